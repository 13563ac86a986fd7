//! Who may play. A player whose game has crashed is back before the server has missed them, so a
//! newcomer first waits to see whether those in the way are still there.

use std::time::{Duration, Instant};

use towbar::Level;
use towbar::replication::Player;
use towbar_harness::Game;
use towbar_harness::half::Half;

use super::Server;
use super::guest::{Guest, Parting};

/// A client that is there speaks several times in this.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
pub enum Wish {
    Lineup,
    /// With what its player is known by.
    Seat(String),
}

impl Guest {
    pub fn wish_for(&mut self, wish: Wish) {
        self.wish = Some((wish, Instant::now()));
    }
}

impl<G: Game> Server<G> {
    pub(super) fn usher(&mut self, place: usize) -> Result<(), String> {
        let Some((wish, since)) = self.guests[place].wish.clone() else { return Ok(()) };
        let is_full = self.half.game.players().len() >= self.max_players;
        let is_in_the_way = |other: &Guest| match &wish {
            Wish::Lineup => is_full && other.player.is_some(),
            Wish::Seat(key) => *key == other.key,
        };
        let silent = self.guests.iter().position(|it| is_in_the_way(it) && it.heard < since);
        match (wish, silent) {
            (_, Some(_)) if since.elapsed() < GRACE => {}
            (_, None) if is_full => {
                return Err(format!(
                    "the server is full, since its limit on players is {}",
                    self.max_players
                ));
            }
            (Wish::Lineup, _) => {
                self.guests[place].wish = None;
                self.guests[place].link.send(&self.listed());
            }
            (Wish::Seat(_), Some(twin)) => {
                self.guests[twin].parting =
                    Some(Parting::Dropped("its player has joined again".into()));
            }
            (Wish::Seat(key), None) => self.seat(place, key)?,
        }
        Ok(())
    }

    fn seat(&mut self, place: usize, key: String) -> Result<(), String> {
        let (Half { game, mods, .. }, guest) = (&mut self.half, &mut self.guests[place]);
        self.last_player = self.last_player.checked_add(1).unwrap_or(1);
        let player = Player(self.last_player);
        guest.name = game.join(mods, player, &key, &guest.name).map_err(|it| it.to_string())?;
        (guest.player, guest.key, guest.wish) = (Some(player), key, None);
        let count = game.players().len();
        mods.log(None, Level::Info, format!("{} has joined, which makes {count}", guest.shown()));
        Ok(())
    }
}
