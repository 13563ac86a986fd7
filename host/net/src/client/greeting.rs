//! What a client and a server say first: whether it is the server of last time, and the password.

use std::net::SocketAddr;

use quinn::{Connection, RecvStream, SendStream};
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use towbar::Side;
use towbar::catalog::{KnownServers, Problem};

use super::{Destination, Ending};
use crate::identity::fingerprint_of_server;
use crate::link::{Link, frame, read_frame};
use crate::password::{Exchange, SharedKey};
use crate::wire::{GREETING_BYTES, Greeting, Hello, PROTOCOL, TO_CLIENT_BYTES, ToClient};

/// With the name that the player's profile for this server is kept under.
pub type Greeted = (Link<ToClient>, String);

struct Talk<'c> {
    connection: &'c Connection,
    send: SendStream,
    receive: RecvStream,
}

/// `address` is the destination's, in its usual spelling.
pub async fn greet(
    connection: Connection,
    (to, address): (Destination, String),
    game: String,
    known: KnownServers,
) -> Result<Greeted, Ending> {
    let key =
        fingerprint_of_server(&connection).ok_or_else(|| Ending::malformed("it has no key"))?;
    if let Some(old) = known.key_at(&address)?.filter(|old| *old != key && to.accepted_key != key) {
        let problem = Problem::new(format!(
            "the server at {address} has the key {key}, and had {old} the last time, so it may not be the one that you mean"
        ));
        return Err(Ending { new_key: Some(key), ..problem.into() });
    }
    let (send, receive) = connection.open_bi().await.map_err(|it| Ending::of(&it))?;
    let mut talk = Talk { connection: &connection, send, receive };
    let password = Some(&to.password).filter(|it| !it.is_empty());
    let begun =
        password.map(|it| Exchange::begin(it, &connection, Side::Client).ok_or_else(impostor));
    let (exchange, offer) = begun.transpose()?.unzip();
    talk.say([frame(&PROTOCOL), frame(&Hello { game, name: to.name, offer })].concat()).await;
    let shared = match exchange {
        Some(exchange) => Some(talk.prove(exchange).await?),
        None => None,
    };
    let Greeting { proof, has_lasting_key } = talk.hear().await?;
    if shared.is_some_and(|shared| !shared.is_proven(Side::Server, proof)) {
        return Err(impostor());
    }
    let name = match has_lasting_key {
        true => known.meet(&key, &address, &aliases(connection.remote_address()))?,
        false => known.name_without_key(&address)?,
    };
    let streams = (talk.send, talk.receive);
    Ok((Link::open(connection, streams, TO_CLIENT_BYTES), name))
}

fn impostor() -> Ending {
    let message = "the server does not know the password, so it may not be the one that you mean";
    Ending {
        wants_password: true,
        ..Problem::new(message).help("if it has none, give none").into()
    }
}

/// The other ways in which a player may have typed an address.
fn aliases(remote: SocketAddr) -> Vec<String> {
    let own = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].into_iter();
    let own =
        own.filter(|_| remote.ip().is_loopback()).map(|host| format!("{host}:{}", remote.port()));
    [remote.to_string()].into_iter().chain(own).collect()
}

impl Talk<'_> {
    /// Reading tells why this has failed.
    async fn say(&mut self, frames: Vec<u8>) {
        self.send.write_all(&frames).await.ok();
    }

    async fn hear<T: DeserializeOwned>(&mut self) -> Result<T, Ending> {
        match read_frame(&mut self.receive, GREETING_BYTES).await {
            Ok((item, _)) => Ok(item),
            Err(unread) => Err(Ending::unread(self.connection, unread).await),
        }
    }

    async fn prove(&mut self, exchange: Exchange) -> Result<SharedKey, Ending> {
        let offer: Option<ByteBuf> = self.hear().await?;
        let shared = offer.and_then(|offer| exchange.finish(&offer)).ok_or_else(impostor)?;
        self.say(frame(&shared.prove(Side::Client))).await;
        Ok(shared)
    }
}
