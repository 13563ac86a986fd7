//! Further players in a session, each with a client of its own on the caller's thread.

use serde_json::Value;
use towbar::catalog::text::fold;
use towbar::replication::Player;
use towbar::{Reply, Result, Side};

use crate::half::{Half, Packet, Role};
use crate::{Game, Session, Setup};

pub struct Guest<G: Game> {
    pub name: String,
    player: Player,
    client: Half<G>,
}

impl<G: Game> Half<G> {
    /// The local player's packet. Those of the others are put aside.
    pub(crate) fn packet_among_guests(&mut self) -> Packet {
        let (mut all, notices) = (self.game.take_for_all(), self.mods.take_notices());
        let mut packet_of = |player: Player| {
            let own = all.iter_mut().find(|it| it.0 == player);
            Packet {
                notices: notices.clone(),
                game: own.map(|it| std::mem::take(&mut it.1)).unwrap_or_default(),
            }
        };
        self.for_guests.iter_mut().for_each(|(player, waiting)| waiting.push(packet_of(*player)));
        packet_of(Player::LOCAL)
    }

    fn take_waiting(&mut self, player: Player) -> Vec<Packet> {
        let waiting = self.for_guests.iter_mut().find(|it| it.0 == player);
        waiting.map(|it| std::mem::take(&mut it.1)).unwrap_or_default()
    }
}

impl<G: Game> Session<G> {
    /// Lets a further player join. No replay has that.
    ///
    /// # Errors
    /// If the game has only one player, or one of this name is playing.
    pub fn join(&mut self, name: &str) -> Result {
        if self.place_of_guest(name).is_ok() {
            return Err(format!("{name} has joined already").into());
        }
        self.deliver()?;
        let last =
            self.guests.iter().map(|it| it.player).chain([Player::LOCAL]).map(|it| it.0).max();
        let (player, key) = (Player(last.unwrap_or_default() + 1), name.to_owned());
        let (own, first, tick) = self.on(Side::Server, move |server| -> Result<_> {
            server.game.join(&mut server.mods, player, &fold(&key), &key)?;
            server.for_guests.push((player, Vec::new()));
            let (own, game) = (server.packet(), server.take_waiting(player).remove(0).game);
            Ok((
                own,
                Packet { notices: server.mods.all_notices(), game },
                server.mods.current_tick(),
            ))
        })?;
        self.on(Side::Client, move |client| client.take_in(&own))?;
        let client = Half::new(Side::Client, &self.prepared);
        self.guests.push(Guest { name: name.to_owned(), player, client });
        self.on_guest(self.guests.len() - 1, |it| {
            it.start(&Setup::default(), Role::Client(&first, tick))
        })
    }

    /// Takes such a player out again.
    ///
    /// # Errors
    /// If none of this name has joined.
    pub fn leave(&mut self, name: &str) -> Result {
        let place = self.place_of_guest(name)?;
        self.on_guest(place, Half::stop);
        let player = self.guests.remove(place).player;
        self.on(Side::Server, move |server| {
            server.for_guests.retain(|it| it.0 != player);
            server.game.leave(&mut server.mods, player)
        })
    }

    /// Works on such a player's own game.
    ///
    /// # Errors
    /// If none of this name has joined.
    pub fn with_guest<R>(&mut self, name: &str, work: impl FnOnce(&mut G) -> R) -> Result<R> {
        self.place_of_guest(name).map(|place| self.on_guest(place, |client| work(&mut client.game)))
    }

    pub(crate) fn use_widget_of(
        &mut self,
        name: &str,
        widget: &str,
        value: Option<&Value>,
    ) -> Result {
        self.on_guest(self.place_of_guest(name)?, |Half { game, mods, .. }| {
            game.check_reach(mods, widget)?;
            match value {
                Some(value) => game.fill_in(mods, widget, value),
                None => game.click(mods, widget),
            }
        })
    }

    pub(crate) fn command_of(&mut self, name: &str, line: &str) -> Result<Reply> {
        let place = self.place_of_guest(name)?;
        match self.on_guest(place, |client| client.own_command(line)) {
            Some(reply) => Ok(reply),
            None => self.command_on_server(line, self.guests[place].player),
        }
    }

    pub(crate) fn stage_of(&mut self, name: &str) -> Result<Value> {
        let place = self.place_of_guest(name)?;
        Ok(self.on_guest(place, |Half { game, mods, .. }| game.describe_stage(mods)))
    }

    /// Has each take in all but the last of its packets, and gives `step` that one.
    pub(crate) fn step_guests(
        &mut self,
        step: impl Fn(&mut Half<G>, Option<Packet>) -> Result<Option<Packet>>,
    ) -> Result {
        for place in 0..self.guests.len() {
            let player = self.guests[place].player;
            let mut waiting = self.on(Side::Server, move |server| server.take_waiting(player));
            let last = waiting.pop();
            let reply = self.on_guest(place, |client| {
                waiting.iter().try_for_each(|packet| client.take_in(packet))?;
                step(client, last)
            })?;
            if let Some(Packet { game: bytes, .. }) = reply {
                self.on(Side::Server, move |Half { game, mods, .. }| {
                    game.receive_from(mods, player, &bytes)
                })?;
            }
        }
        Ok(())
    }

    fn place_of_guest(&self, name: &str) -> Result<usize> {
        let place = self.guests.iter().position(|it| fold(&it.name) == fold(name));
        place.ok_or_else(|| format!("no player {name} has joined").into())
    }

    fn on_guest<R>(&mut self, place: usize, job: impl FnOnce(&mut Half<G>) -> R) -> R {
        let outcome = crate::session::Outcome::of(&mut self.guests[place].client, job);
        self.keep(outcome)
    }
}
