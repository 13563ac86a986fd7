//! On the network's thread: letting clients in, and sending them mods. No tick has a part in that.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream};
use serde_bytes::ByteBuf;
use tokio::sync::{Mutex, watch};
use tokio::time::{sleep, timeout};
use towbar::Side;
use towbar::catalog::Supply;

use crate::link::{Link, Unread, close, frame, read_frame};
use crate::password::{Exchange, Proof};
use crate::wire::{
    Closing, GREETING_BYTES, Greeting, Hello, PROTOCOL, TO_SERVER_BYTES, ToServer, check_name,
};

/// How long the next password waits after a wrong one.
const AFTER_WRONG_PASSWORD: Duration = Duration::from_millis(250);

/// How often a client may download all that there is, on one connection.
const DOWNLOADS: u64 = 3;

/// The connections in all, as so many times those of one address.
const ADDRESSES: usize = 4;

pub struct Door {
    pub game: String,
    /// It is locked while a wrong guess is waited out.
    pub password: Option<(String, Mutex<()>)>,
    pub has_lasting_key: bool,
    pub patience: Duration,
    pub connections_per_address: usize,
    pub supply: watch::Receiver<Supply>,
    pub arrivals: mpsc::SyncSender<Arrival>,
}

pub enum Arrival {
    /// With its player's name.
    Admitted(Link<ToServer>, String),
    /// A line for the log.
    Refused(String),
}

type Refusal = (Closing, String);

fn refusal(why: String) -> Refusal {
    (Closing::Ordinary, why)
}

fn unread(unread: Unread) -> Refusal {
    match unread {
        Unread::Refused(why) => refusal(why),
        Unread::Closed => refusal("it left at once".into()),
    }
}

impl Door {
    pub async fn keep(self, endpoint: Endpoint) {
        // Each connection holds a clone of its address's.
        let (door, mut counts) = (Arc::new(self), HashMap::<IpAddr, Arc<()>>::new());
        while let Some(incoming) = endpoint.accept().await {
            // A packet can name any sender, so one must answer before it takes any room.
            if !incoming.remote_address_validated() {
                incoming.retry().ok();
                continue;
            }
            counts.retain(|_, count| Arc::strong_count(count) > 1);
            let in_all: usize = counts.values().map(|count| Arc::strong_count(count) - 1).sum();
            let (count, most) = (
                counts.entry(incoming.remote_address().ip()).or_default(),
                door.connections_per_address,
            );
            if Arc::strong_count(count) > most || in_all >= most * ADDRESSES {
                incoming.refuse();
                continue;
            }
            let (door, counted) = (door.clone(), count.clone());
            tokio::spawn(async move {
                door.serve(incoming).await;
                drop(counted);
            });
        }
    }

    async fn serve(&self, incoming: Incoming) -> Option<()> {
        let connection = timeout(self.patience, incoming).await.ok()?.ok()?;
        let slow = || Err((Closing::Ordinary, "it took too long to say who it is".into()));
        match timeout(self.patience, self.greet(&connection)).await.unwrap_or_else(|_| slow()) {
            Ok((streams, name)) => {
                let link = Link::open(connection.clone(), streams, TO_SERVER_BYTES);
                self.arrivals.try_send(Arrival::Admitted(link, name)).ok()?;
                self.send_mods(&connection).await
            }
            Err((code, why)) => {
                close(&connection, code, &why);
                let line = format!("{} was refused: {why}", connection.remote_address());
                self.arrivals.try_send(Arrival::Refused(line)).ok()
            }
        }
    }

    async fn greet(
        &self,
        connection: &Connection,
    ) -> Result<((SendStream, RecvStream), String), Refusal> {
        let (mut send, mut receive) =
            connection.accept_bi().await.map_err(|_| unread(Unread::Closed))?;
        let (protocol, _) =
            read_frame::<u32>(&mut receive, GREETING_BYTES).await.map_err(unread)?;
        if protocol != PROTOCOL {
            let behind = if protocol < PROTOCOL { "client" } else { "server" };
            return Err(refusal(format!(
                "the server speaks protocol {PROTOCOL}, and the client {protocol}; update the {behind}"
            )));
        }
        let (Hello { game, name, offer }, _) =
            read_frame(&mut receive, GREETING_BYTES).await.map_err(unread)?;
        let proof = self.check_password(connection, (&mut send, &mut receive), offer).await?;
        if game != self.game {
            return Err(refusal(format!(
                "the server's game is `{}`, and the client's `{game}`; both need the same release",
                self.game
            )));
        }
        check_name(&name).map_err(refusal)?;
        send.write_all(&frame(&Greeting { proof, has_lasting_key: self.has_lasting_key }))
            .await
            .map_err(|_| unread(Unread::Closed))?;
        Ok(((send, receive), name.trim().to_owned()))
    }

    /// Returns the server's own proof. The client proves itself first, so each guess is counted.
    async fn check_password(
        &self,
        connection: &Connection,
        (send, receive): (&mut SendStream, &mut RecvStream),
        offer: Option<ByteBuf>,
    ) -> Result<Option<Proof>, Refusal> {
        let Some((password, turn)) = &self.password else {
            // Reading tells why this has failed.
            send.write_all(&offer.map_or(Vec::new(), |_| frame(&None::<ByteBuf>))).await.ok();
            return Ok(None);
        };
        let wrong = || (Closing::Password, "the password is wrong".to_owned());
        let offer = offer.ok_or((Closing::Password, "the server has a password".into()))?;
        let (exchange, own) =
            Exchange::begin(password, connection, Side::Server).ok_or_else(wrong)?;
        let key = exchange.finish(&offer).ok_or_else(wrong)?;
        send.write_all(&frame(&Some(own))).await.ok();
        let (proof, _) = read_frame(receive, GREETING_BYTES).await.map_err(unread)?;
        let _turn = turn.lock().await;
        if !key.is_proven(Side::Client, proof) {
            sleep(AFTER_WRONG_PASSWORD).await;
            return Err(wrong());
        }
        Ok(key.prove(Side::Server))
    }

    /// Each request has a stream of its own, and they are answered one at a time.
    async fn send_mods(&self, connection: &Connection) -> Option<()> {
        let (mut supply, mut sent) = (self.supply.clone(), 0);
        loop {
            let (mut send, mut receive) = connection.accept_bi().await.ok()?;
            sent = if supply.has_changed().ok()? { 0 } else { sent };
            let now = supply.borrow_and_update().clone();
            let allowed = DOWNLOADS * now.bytes();
            let answer = match read_frame::<ByteBuf>(&mut receive, GREETING_BYTES).await {
                Ok((request, _)) => tokio::task::spawn_blocking(move || now.answer(&request))
                    .await
                    .ok()?
                    .map_err(|it| it.summary()),
                Err(Unread::Refused(why)) => Err(why),
                Err(Unread::Closed) => return None,
            };
            sent += answer.as_ref().map_or(0, Vec::len) as u64;
            match answer.and_then(|part| {
                (sent <= allowed).then_some(part).ok_or("it keeps downloading the same mods".into())
            }) {
                Ok(part) => send.write_all(&frame(&ByteBuf::from(part))).await.ok()?,
                Err(why) => {
                    close(connection, Closing::Ordinary, &why);
                    let line =
                        format!("{} was refused a download: {why}", connection.remote_address());
                    return self.arrivals.try_send(Arrival::Refused(line)).ok();
                }
            }
        }
    }
}
