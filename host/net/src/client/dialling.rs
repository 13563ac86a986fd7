//! On the network's thread: reaching a server, and asking it for a part of a mod.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use quinn::{Connection, ConnectionError, Endpoint, TransportErrorCode};
use serde_bytes::ByteBuf;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::timeout;
use towbar::catalog::{KnownServers, Problem};

use super::greeting::{Greeted, greet};
use crate::address;
use crate::link::{Unread, frame, read_frame};
use crate::network::Endpoints;
use crate::transport::{self, PATIENCE, SERVER_NAME};
use crate::wire::Closing;

/// More than a part of a mod has.
const ANSWER_BYTES: usize = 1 << 20;

/// A server to join, and as whom.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Destination {
    /// A host's name or number, with a port or without.
    pub address: String,
    /// The server's password. An empty one is none.
    pub password: String,
    /// What the other players see. Without one, a player goes by their avatar's name.
    pub name: String,
    /// A [new key](Ending::new_key) that the player has agreed is that same server's.
    pub accepted_key: String,
    /// The owner's, in place of the one that the player's home has for this server.
    pub(crate) ticket: Option<String>,
}

/// Why a client is not, or no longer, on its server.
#[derive(Clone, Debug)]
pub struct Ending {
    pub(super) problem: Problem,
    pub(super) wants_password: bool,
    pub(super) new_key: Option<String>,
}

impl Destination {
    /// With no password and no name.
    pub fn new(address: impl Into<String>) -> Self {
        Self { address: address.into(), ..Self::default() }
    }
}

impl Ending {
    /// What to tell the player.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether another password may help.
    pub fn wants_password(&self) -> bool {
        self.wants_password
    }

    /// The server's key, if that is another than the last time. The server has been told nothing.
    /// To go on, ask the player, and connect again with [`Destination::accepted_key`].
    pub fn new_key(&self) -> Option<&str> {
        self.new_key.as_deref()
    }

    pub(crate) fn of(cause: &ConnectionError) -> Self {
        let message = match cause {
            ConnectionError::ApplicationClosed(closed) => {
                let why = String::from_utf8_lossy(&closed.reason);
                let problem = Problem::new(format!("the server has closed the connection: {why}"));
                return Self {
                    wants_password: closed.error_code == (Closing::Password as u8).into(),
                    ..problem.into()
                };
            }
            ConnectionError::ConnectionClosed(closed)
                if closed.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                "the server has too many connections".into()
            }
            ConnectionError::TimedOut | ConnectionError::Reset => {
                "the server has stopped answering: it has gone down, or the network has".into()
            }
            cause => format!("the connection to the server has failed: {cause}"),
        };
        Problem::new(message).into()
    }

    pub(super) fn malformed(why: impl std::fmt::Display) -> Self {
        Problem::new(format!("the server has sent what cannot be used: {why}")).into()
    }

    pub(super) async fn unread(connection: &Connection, unread: Unread) -> Self {
        match unread {
            Unread::Refused(why) => Self::malformed(why),
            Unread::Closed => Self::of(&connection.closed().await),
        }
    }
}

impl From<Problem> for Ending {
    fn from(problem: Problem) -> Self {
        Self { problem, wants_password: false, new_key: None }
    }
}

pub async fn dial(
    to: Destination,
    game: String,
    known: KnownServers,
    endpoints: Endpoints,
) -> Result<Greeted, Ending> {
    let address = address::parse(&to.address)?;
    let shown = address::shown(&address);
    let silent = Problem::new(format!("no server answers at {shown}"))
        .help("check the address, and that the server listens there and UDP gets through to it");
    let connection =
        timeout(PATIENCE, connect(address, endpoints)).await.map_err(|_| silent.clone())??;
    timeout(2 * PATIENCE, greet(connection, (to, shown), game, known)).await.map_err(|_| silent)?
}

/// A name may have several addresses, of which the server listens on one.
async fn connect(address: (String, u16), endpoints: Endpoints) -> Result<Connection, Ending> {
    let shown = address::shown(&address);
    let failed =
        |cause: &dyn std::fmt::Display| Problem::new(format!("cannot connect to {shown}: {cause}"));
    let all =
        spawn_blocking(move || address::resolve(&address)).await.map_err(|it| failed(&it))??;
    let (mut attempts, mut ending) = (JoinSet::new(), Ending::from(failed(&"it has no address")));
    for mut remote in all {
        // That is how a server says that it listens on every address.
        if remote.ip().is_unspecified() {
            remote.set_ip(if remote.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let local: IpAddr = match remote.ip() {
            own if own.is_loopback() => own,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let attempt = || -> Result<_, Box<dyn std::error::Error>> {
            let endpoint = Endpoint::client(SocketAddr::new(local, 0))?;
            let connecting = endpoint.connect_with(transport::client()?, remote, SERVER_NAME)?;
            Ok(async move { connecting.await.map(|connection| (connection, endpoint)) })
        };
        match attempt() {
            Ok(connecting) => drop(attempts.spawn(connecting)),
            Err(cause) => ending = failed(&cause).into(),
        }
    }
    while let Some(Ok(outcome)) = attempts.join_next().await {
        match outcome {
            Ok((connection, endpoint)) => {
                endpoints.add(&endpoint);
                return Ok(connection);
            }
            Err(cause) => ending = Ending::of(&cause),
        }
    }
    Err(ending)
}

pub async fn ask(connection: Connection, request: Vec<u8>) -> Result<ByteBuf, Ending> {
    let exchange = async {
        let (mut send, mut receive) = connection.open_bi().await.map_err(|it| Ending::of(&it))?;
        send.write_all(&frame(&ByteBuf::from(request))).await.ok();
        drop(send);
        match read_frame(&mut receive, ANSWER_BYTES).await {
            Ok((part, _)) => Ok(part),
            Err(unread) => Err(Ending::unread(&connection, unread).await),
        }
    };
    let stalled =
        Problem::new("the download has stalled").help("join again, and it goes on from here");
    timeout(transport::LONGEST_PATIENCE, exchange).await.map_err(|_| stalled)?
}
