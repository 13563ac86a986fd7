//! One client, and the limits that it must keep to.

use std::time::{Duration, Instant};

use quinn::ConnectionError;
use towbar::replication::Player;

use super::seating::Wish;
use crate::link::Link;
use crate::talk::Allowance;
use crate::wire::ToServer;

/// What a client may send in a second, and at once.
const BYTES_A_SECOND: f64 = (1 << 20) as f64;
const BYTES_AT_ONCE: f64 = (4 << 20) as f64;

/// How far behind the server's stream a client may fall.
const UNSENT_BYTES: usize = 16 << 20;

/// A client's game may be busy for so many times as long as its network may be silent.
const BUSY: u32 = 3;

/// How long one may take to join, without downloading meanwhile.
const DECIDING: Duration = Duration::from_secs(600);

pub struct Guest {
    pub link: Link<ToServer>,
    pub name: String,
    /// Once it has joined.
    pub player: Option<Player>,
    /// What that player is known by.
    pub key: String,
    /// What it waits for, and since when.
    pub wish: Option<(Wish, Instant)>,
    pub has_world: bool,
    pub is_owner: bool,
    pub lines: Allowance,
    /// Why it goes as the next tick begins. Its last messages reach the mods first.
    pub parting: Option<Parting>,
    pub heard: Instant,
    allowance: f64,
    /// What it had been sent when it last had a mebibyte more, and when that was.
    progress: (u64, Instant),
}

pub enum Parting {
    Left,
    Dropped(String),
}

impl Guest {
    pub fn new(link: Link<ToServer>, name: String) -> Self {
        let (heard, allowance) = (Instant::now(), BYTES_AT_ONCE);
        Self {
            link,
            name,
            player: None,
            key: String::new(),
            wish: None,
            has_world: false,
            is_owner: false,
            lines: Allowance::full(),
            parting: None,
            heard,
            allowance,
            progress: (0, heard),
        }
    }

    pub fn receive(&mut self) -> Result<Option<ToServer>, String> {
        let Some((item, room)) = self.link.receive().transpose()? else { return Ok(None) };
        let waited = std::mem::replace(&mut self.heard, Instant::now()).elapsed().as_secs_f64();
        self.allowance =
            (self.allowance + waited * BYTES_A_SECOND).min(BYTES_AT_ONCE) - room.bytes() as f64;
        (self.allowance >= 0.0).then_some(Some(item)).ok_or_else(|| "it floods the server".into())
    }

    /// Call it once all that has come is received.
    pub fn check(&mut self, patience: Duration) -> Option<Parting> {
        let dropped = |why: String| Some(Parting::Dropped(why));
        match self.link.ending() {
            Some(ConnectionError::ApplicationClosed(_) | ConnectionError::LocallyClosed) => {
                Some(Parting::Left)
            }
            Some(ConnectionError::TimedOut) => {
                dropped(format!("it has not answered for {} s", patience.as_secs()))
            }
            Some(cause) => dropped(format!("its connection has failed: {cause}")),
            None if self.link.unsent_bytes() > UNSENT_BYTES => {
                dropped("it has fallen too far behind".into())
            }
            None if self.player.is_none() => {
                let sent = self.link.traffic().sent;
                if sent > self.progress.0 + (1 << 20) {
                    self.progress = (sent, Instant::now());
                }
                (self.progress.1.elapsed() > DECIDING)
                    .then(|| Parting::Dropped("it took too long to join".into()))
            }
            None if self.heard.elapsed() > patience * BUSY => {
                dropped(format!("its game has stood still for {} s", (patience * BUSY).as_secs()))
            }
            None => None,
        }
    }

    pub fn shown(&self) -> String {
        let address = self.link.connection.remote_address();
        if self.player.is_some() {
            format!("{} ({address})", self.name)
        } else {
            address.to_string()
        }
    }
}
