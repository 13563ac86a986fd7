//! A client's chat and commands.

use towbar::Reply;
use towbar_harness::Game;

use super::Client;
use crate::talk::{Heard, check_length, is_command};
use crate::wire::ToServer;

/// So many wait for the game to take them. Then the oldest goes.
const WAITING: usize = 128;

impl<G: Game> Client<G> {
    /// Takes a line that the player has typed: a command if it begins with `/`, and otherwise chat.
    /// What comes of it is [heard](Self::take_heard) later.
    pub fn say(&mut self, line: &str) {
        let reply = match (check_length(line), &mut self.playing, &self.link) {
            (Err(why), ..) => Some(Reply::refused(why)),
            (_, Some(playing), Some(link)) => {
                let own = is_command(line).then(|| playing.half.own_command(line)).flatten();
                if own.is_none() {
                    link.send(&ToServer::Line(line.into()));
                }
                own
            }
            _ => Some(Reply::refused("you are not on the server")),
        };
        reply.into_iter().for_each(|reply| self.keep_heard(Heard::Reply(reply)));
    }

    pub(super) fn keep_heard(&mut self, heard: Heard) {
        self.heard.drain(..self.heard.len().saturating_sub(WAITING - 1));
        self.heard.push(heard);
    }

    /// The chat and the replies that have come since the last call.
    pub fn take_heard(&mut self) -> Vec<Heard> {
        std::mem::take(&mut self.heard)
    }
}
