//! What players type: chat, and commands with their replies.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use towbar::Reply;
use towbar::catalog::{Phrase, limits};

/// The lines that a player may send at once, and in a second.
const LINES_AT_ONCE: f64 = 5.0;
const LINES_A_SECOND: f64 = 2.0;

/// More than any reply has, with the game's quota raised sixteen times.
const REPLY_BYTES: usize = 256 << 10;

/// Something for a player's console. Its text is anyone's, so show it with no markup.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Heard {
    /// What a player with this name has said to all, or with none the server's terminal.
    Chat(Option<String>, String),
    /// The answer to this player's command.
    Reply(Reply),
}

impl Heard {
    pub(crate) fn chat(speaker: Option<&str>, line: &str) -> Self {
        Self::Chat(speaker.map(String::from), Phrase::defused(line.trim()))
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        match self {
            Self::Chat(speaker, text) => {
                speaker.iter().chain([text]).all(|it| check_length(it).is_ok())
            }
            Self::Reply(Reply { lines, refusal, .. }) => {
                lines.iter().chain(refusal).map(|it| it.len() + 64).sum::<usize>() <= REPLY_BYTES
            }
        }
    }
}

/// Whether a line is a command, and not chat.
pub fn is_command(line: &str) -> bool {
    line.trim_start().starts_with('/')
}

pub fn check_length(line: &str) -> Result<(), String> {
    let refusal = || format!("a line has at most {} bytes", limits::LINE_BYTES);
    (line.len() <= limits::LINE_BYTES).then_some(()).ok_or_else(refusal)
}

/// How many lines a player may still send, as of when.
pub struct Allowance(f64, Instant);

impl Allowance {
    pub fn full() -> Self {
        Self(LINES_AT_ONCE, Instant::now())
    }

    pub fn take(&mut self) -> Result<(), String> {
        let waited = std::mem::replace(&mut self.1, Instant::now()).elapsed().as_secs_f64();
        self.0 = (self.0 + waited * LINES_A_SECOND).min(LINES_AT_ONCE);
        if self.0 < 1.0 {
            return Err("that was too soon after your last lines, so wait a moment".into());
        }
        self.0 -= 1.0;
        Ok(())
    }
}
