//! What the two ends say to each other. Each is one frame on the stream, or one datagram.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::replication::{damaged, take};

use crate::Heard;
use crate::password::Proof;

/// Rises whenever an end of one release would misread that of another.
pub const PROTOCOL: u32 = 2;

/// The most of one frame: before the password is known, from a client, and from a server.
pub const GREETING_BYTES: usize = 1 << 10;
pub const TO_SERVER_BYTES: usize = 1 << 20;
pub const TO_CLIENT_BYTES: usize = 64 << 20;

/// The most of a player's name, in characters.
pub const NAME_LENGTH: usize = 32;

/// A server sends something at least this often, in ticks, for its clients to keep time by.
pub const HEARTBEAT_TICKS: u64 = 6;

/// Why a connection was closed, beside the words that come with that.
#[derive(Clone, Copy)]
pub enum Closing {
    Ordinary = 0,
    Password = 1,
}

/// It follows a frame with the [`PROTOCOL`] alone.
#[derive(Deserialize, Serialize)]
pub struct Hello {
    /// Its [`simulation`](towbar_harness::Game::simulation).
    pub game: String,
    pub name: String,
    /// Its half of the password's exchange, if it has a password. A server that has one too answers
    /// with a frame of its own half, and gets a frame with the client's proof. One that has none
    /// answers with an empty option.
    pub offer: Option<ByteBuf>,
}

/// The server's last word before the game.
#[derive(Deserialize, Serialize)]
pub struct Greeting {
    pub proof: Option<Proof>,
    /// Whether it will have the same key the next time.
    pub has_lasting_key: bool,
}

#[derive(Deserialize, Serialize)]
pub enum ToServer {
    /// It has the mods of the lineup with this number.
    Ready {
        lineup: u64,
        ticket: String,
    },
    Game(ByteBuf),
    /// It has nothing to say, but its game is not stuck.
    Alive,
    /// What its player has typed.
    Line(String),
}

#[derive(Deserialize, Serialize)]
pub enum ToClient {
    /// To one that has yet to join, again whenever the mods change.
    Lineup {
        number: u64,
        bytes: ByteBuf,
    },
    /// With the whole state.
    Welcome(Tick),
    Tick(Tick),
    /// The mods have changed, just before this tick.
    Change {
        lineup: ByteBuf,
        restarted: Vec<String>,
        then: Tick,
    },
    /// Only this comes as a datagram. It may have nothing but its count of ticks.
    Loose(Tick),
    Heard(Heard),
}

#[derive(Deserialize, Serialize)]
pub struct Tick {
    /// How many have ended, with this one.
    pub ticks: u64,
    pub notices: ByteBuf,
    /// It comes last, here and in each frame, so that the server need not copy it for each player.
    pub game: ByteBuf,
}

impl Tick {
    pub fn without_game(ticks: u64, notices: Vec<u8>) -> Self {
        Self { ticks, notices: notices.into(), game: ByteBuf::new() }
    }
}

pub fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> towbar::Result<T> {
    let item = take(&mut bytes)?;
    bytes.is_empty().then_some(item).ok_or_else(|| damaged("there is more than belongs there"))
}

pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = towbar::catalog::text::Inert(name).to_string() == name;
    let refusal = || {
        format!("a player's name has at most {NAME_LENGTH} characters, and no control characters")
    };
    (is_plain && name.chars().count() <= NAME_LENGTH).then_some(()).ok_or_else(refusal)
}
