//! Where a server listens, and whom it lets in.

use std::time::Duration;

use crate::transport::{LONGEST_PATIENCE, PATIENCE};

/// A server's choices. By default it is for up to 64 players on this machine alone.
#[derive(Clone)]
pub struct Listening {
    pub(super) address: String,
    pub(super) password: Option<String>,
    pub(super) max_players: usize,
    pub(super) patience: Duration,
    pub(super) has_owner: bool,
}

impl Default for Listening {
    fn default() -> Self {
        Self {
            address: crate::DEFAULT_PORT.to_string(),
            password: None,
            max_players: 64,
            patience: PATIENCE,
            has_owner: false,
        }
    }
}

impl Listening {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// An address, a port on loopback, or both. With port 0, the system chooses one.
    pub fn on(self, address: impl Into<String>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// What each client must know. An empty one is none.
    pub fn password(self, password: impl Into<String>) -> Self {
        Self { password: Some(password.into()).filter(|it| !it.is_empty()), ..self }
    }

    /// For a player who opens their own game to others. They [join](crate::Server::destination_of_owner)
    /// first, have the avatar that they had alone, and may give every command.
    pub fn with_owner(self) -> Self {
        Self { has_owner: true, ..self }
    }

    /// How many may play at once.
    pub fn max_players(self, max_players: u16) -> Self {
        Self { max_players: max_players.into(), ..self }
    }

    /// How long either end waits for one that has fallen silent: from 1 to 120 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { patience: timeout.clamp(Duration::from_secs(1), LONGEST_PATIENCE), ..self }
    }
}
