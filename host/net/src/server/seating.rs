//! Who may play. A player whose game has crashed is back before the server has missed them, so a
//! newcomer first waits to see whether those in the way are still there.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};

use towbar::Level;
use towbar::catalog::{Problem, sha256};
use towbar::replication::Player;
use towbar_harness::Game;
use towbar_harness::half::Half;

use super::Server;
use super::guest::{Guest, Parting};
use crate::Destination;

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

/// The player who hosts.
pub struct Owner {
    /// Only this process knows it.
    ticket: String,
    password: String,
    has_joined: bool,
}

impl Owner {
    pub fn new(password: Option<&String>) -> Result<Self, Problem> {
        let random = ring::rand::generate::<[u8; 32]>(&ring::rand::SystemRandom::new());
        let random = random.map_err(|_| Problem::new("the system gives no random numbers"))?;
        let (ticket, password) = (sha256(&random.expose()), password.cloned().unwrap_or_default());
        Ok(Self { ticket, password, has_joined: false })
    }
}

impl<G: Game> Server<G> {
    /// How a client in this process joins, as the owner if it was started [with one](crate::Listening::with_owner).
    pub fn destination_of_owner(&self) -> Destination {
        let mut address = self.address;
        match address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        let (ticket, password) =
            self.owner.as_ref().map(|it| (it.ticket.clone(), it.password.clone())).unzip();
        Destination {
            password: password.unwrap_or_default(),
            accepted_key: self.key.clone(),
            ticket,
            ..Destination::new(address.to_string())
        }
    }

    pub(super) fn ask_for_seat(&mut self, place: usize, ticket: &str) {
        // A save is passed around, and must not give away what lets one be another player.
        let (guest, key) = (&mut self.guests[place], sha256(ticket.as_bytes()));
        guest.is_owner = self.owner.as_ref().is_some_and(|it| sha256(it.ticket.as_bytes()) == key);
        guest.wish_for(Wish::Seat(if guest.is_owner { String::new() } else { key }));
    }

    pub(super) fn usher(&mut self, place: usize) -> Result<(), String> {
        let Some((wish, since)) = self.guests[place].wish.clone() else { return Ok(()) };
        let is_full = self.half.game.players().len() >= self.max_players;
        let is_in_the_way = |other: &Guest| match &wish {
            Wish::Lineup => is_full && other.player.is_some(),
            Wish::Seat(key) => *key == other.key && other.player.is_some(),
        };
        let silent = self.guests.iter().position(|it| is_in_the_way(it) && it.heard < since);
        let awaits_owner = self.owner.as_ref().is_some_and(|it| !it.has_joined);
        match (wish, silent) {
            // Whoever comes first would get the owner's avatar.
            (Wish::Seat(_), _) if awaits_owner && !self.guests[place].is_owner => {}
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
        self.owner.iter_mut().for_each(|owner| owner.has_joined |= guest.is_owner);
        let count = game.players().len();
        mods.log(None, Level::Info, format!("{} has joined, which makes {count}", guest.shown()));
        Ok(())
    }
}
