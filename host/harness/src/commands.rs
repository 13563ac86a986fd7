//! Giving mods' commands, on the side that each is for.

use towbar::replication::Player;
use towbar::{Reply, Result, Sender, Side, StandardFloats};

use crate::half::Half;
use crate::replay::Entry;
use crate::{Game, Session};

impl<G: Game> Half<G> {
    /// From a player, or with none from the server's terminal.
    pub fn command(&mut self, line: &str, player: Option<Player>, is_owner: bool) -> Reply {
        let (Self { game, mods, .. }, _floats) = (self, StandardFloats::enter());
        let sender = Sender { player: player.and_then(|it| game.player_id(it)), is_owner };
        mods.command(game, line, &sender)
    }

    /// On a client. There is no reply if the line is for the server.
    pub fn own_command(&mut self, line: &str) -> Option<Reply> {
        self.mods.is_command_for_client(line).then(|| self.command(line, None, true))
    }
}

impl<G: Game> Session<G> {
    /// Gives a command such as `/give 100`, as the player, who owns the game. A replay keeps it.
    ///
    /// # Errors
    /// Only if a side cannot read what the other has sent. The reply says why a command was refused.
    pub fn command(&mut self, line: &str) -> Result<Reply> {
        self.record(|| Entry::Command(line.to_owned()));
        let own = line.to_owned();
        match self.on(Side::Client, move |client| client.own_command(&own)) {
            Some(reply) => Ok(reply),
            None => self.command_on_server(line, Player::LOCAL),
        }
    }

    /// The client hears of what it has done at once, so that it shows in a pause.
    pub(crate) fn command_on_server(&mut self, line: &str, player: Player) -> Result<Reply> {
        let (line, is_owner) = (line.to_owned(), player == Player::LOCAL);
        let reply =
            self.on(Side::Server, move |server| server.command(&line, Some(player), is_owner));
        self.deliver().map(|()| reply)
    }
}
