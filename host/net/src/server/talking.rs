//! Passing on chat, and giving commands to the mods.

use towbar::{Level, Reply};
use towbar_harness::Game;

use super::Server;
use crate::talk::{Heard, check_length, is_command};
use crate::wire::ToClient;

impl<G: Game> Server<G> {
    /// Gives a command as the server's owner, between ticks.
    pub fn command(&mut self, line: &str) -> Reply {
        self.half.command(line, None, true)
    }

    /// Says something to every player.
    ///
    /// # Errors
    /// If the line is too long.
    pub fn say(&mut self, line: &str) -> towbar::Result {
        check_length(line)?;
        self.tell_all(None, line);
        Ok(())
    }

    fn tell_all(&mut self, speaker: Option<&str>, line: &str) {
        let heard = ToClient::Heard(Heard::chat(speaker, line));
        self.guests.iter().filter(|it| it.has_world).for_each(|it| it.link.send(&heard));
        self.half.mods.log(
            None,
            Level::Info,
            format!("{} says: {line}", speaker.unwrap_or("the server")),
        );
    }

    /// An error drops the player, whose own client would not have sent that.
    pub(super) fn hear_line(&mut self, place: usize, line: &str) -> Result<(), String> {
        check_length(line)?;
        let guest = &mut self.guests[place];
        let (name, player, is_owner) = (guest.name.clone(), guest.player, guest.is_owner);
        let reply = match guest.lines.take() {
            Err(why) if !is_owner => Reply::refused(why),
            _ if is_command(line) => {
                self.half.mods.log(None, Level::Info, format!("{name} gives the command {line}"));
                self.half.command(line, player, is_owner)
            }
            _ => {
                self.tell_all(Some(&name), line);
                return Ok(());
            }
        };
        let heard = Some(Heard::Reply(reply)).filter(Heard::is_within_limits);
        let too_long = || Heard::Reply(Reply::refused("the reply is too long to send"));
        self.guests[place].link.send(&ToClient::Heard(heard.unwrap_or_else(too_long)));
        Ok(())
    }
}
