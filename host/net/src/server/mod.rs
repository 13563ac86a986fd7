//! A game's server side with no client of its own, for any that connect.

mod door;
mod guest;
mod listening;
mod seating;
mod talking;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::mpsc;
use std::time::Duration;

use quinn::Endpoint;
use tokio::sync::watch;
use towbar::catalog::{Problem, Supply};
use towbar::replication::{Outgoing, Player};
use towbar::{Host, Level, LogEntry, Prepared, Side};
use towbar_harness::half::{Half, Role};
use towbar_harness::{Game, Report, Save, Setup};

use crate::link::{close, size_of_all};
use crate::network::Network;
use crate::wire::{Closing, HEARTBEAT_TICKS, TO_CLIENT_BYTES, Tick, ToClient, ToServer};
use crate::{Traffic, address, identity, telling, transport};
use door::{Arrival, Door};
use guest::{Guest, Parting};
pub use listening::Listening;
use seating::{Owner, Wish};

/// A dedicated server. It stays on the thread that made it, which calls [`tick`](Self::tick) 60 times a second.
///
/// ```
/// use towbar::{Clock, Prepared, catalog::Problem};
/// use towbar_harness::{Game, Report, Setup};
/// use towbar_net::{Listening, Server};
///
/// fn serve_for_a_minute<G: Game>(mods: &Prepared<G>) -> Result<Report, Problem> {
///     let listening = Listening::new().password("secret");
///     let mut server = Server::start(mods, mods.supply(None)?, &Setup::default(), listening)?;
///     let mut clock = Clock::new();
///     while server.ticks() < 3600 {
///         clock.due().for_each(|_| server.tick());
///         std::thread::sleep(clock.until_next_tick());
///     }
///     Ok(server.finish(&["Player"]))
/// }
/// ```
///
/// # Errors
/// Starting fails if it cannot listen at the address, or if the level or the save does not load. A tick
/// cannot fail: a client that sends something wrong is dropped, and the log says why.
pub struct Server<G: Game> {
    half: Half<G>,
    /// Before the guests, so that they hear why it closes.
    _network: Network,
    guests: Vec<Guest>,
    arrivals: mpsc::Receiver<Arrival>,
    supply: watch::Sender<Supply>,
    /// How often the mods have changed.
    lineup: u64,
    address: SocketAddr,
    key: String,
    owner: Option<Owner>,
    max_players: usize,
    patience: Duration,
    last_player: u32,
    first_tick: u64,
}

impl<G: Game> Server<G> {
    /// Starts the game, with no players, and listens. `supply` is [that of the mods](Prepared::supply).
    /// Its [key](Self::key) is kept in [their home](Prepared::home).
    pub fn start(
        prepared: &Prepared<G>,
        supply: Supply,
        setup: &Setup,
        listening: Listening,
    ) -> Result<Self, Problem> {
        let Listening { address, password, max_players, patience, has_owner } = listening;
        let owner = has_owner.then(|| Owner::new(password.as_ref())).transpose()?;
        let (address, network) = (
            address::parse(&address)?,
            Network::start("server network", "the server has shut down")?,
        );
        let key = identity::server_key(prepared.home())?;
        let bind = |at: &[SocketAddr]| -> Result<_, Box<dyn std::error::Error>> {
            let (config, _within) = (transport::server(patience, &key)?, network.runtime.enter());
            let endpoint = Endpoint::server(config, *at.first().ok_or("it has no address")?)?;
            Ok((endpoint.local_addr()?, endpoint))
        };
        let (address, endpoint) = bind(&address::resolve(&address)?).map_err(|cause| {
            Problem::new(format!("cannot listen on {}: {cause}", address::shown(&address)))
        })?;
        let half = begin(prepared, setup).map_err(|error| Problem::new(error.message()))?;
        let connections_per_address = max_players + 8;
        let ((arrivals, arrived), (supply, supplied)) =
            (mpsc::sync_channel(8 * connections_per_address), watch::channel(supply));
        let door = Door {
            game: G::simulation(),
            password: password.map(|password| (password, Default::default())),
            has_lasting_key: prepared.home().is_some(),
            patience,
            connections_per_address,
            supply: supplied,
            arrivals,
        };
        network.endpoints.add(&endpoint);
        network.runtime.spawn(door.keep(endpoint));
        Ok(Self {
            first_tick: half.mods.current_tick(),
            half,
            _network: network,
            guests: Vec::new(),
            arrivals: arrived,
            supply,
            key: identity::fingerprint_of_own(&key),
            owner,
            lineup: 0,
            address,
            max_players,
            patience,
            last_player: Player::LOCAL.0,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The fingerprint of its key, as a client shows it.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Takes in what the clients have sent, runs a tick, and sends them what has changed.
    pub fn tick(&mut self) {
        let _floats = towbar::StandardFloats::enter();
        self.see_off();
        self.greet();
        for place in 0..self.guests.len() {
            let refusal = self.hear(place).and_then(|()| self.usher(place)).err();
            let guest = &mut self.guests[place];
            let parting = guest.parting.take().or(refusal.map(Parting::Dropped));
            guest.parting = parting.or_else(|| guest.check(self.patience));
        }
        self.half.run_tick(false);
        let (notices, ticks) = (self.half.mods.take_notices(), self.ticks());
        self.send(ticks, |guest, mods, has_changes| {
            match std::mem::replace(&mut guest.has_world, true) {
                false => Some(ToClient::Welcome(Tick::without_game(ticks, mods.all_notices()))),
                true if notices.is_empty() && !has_changes => None,
                true => Some(ToClient::Tick(Tick::without_game(ticks, notices.clone()))),
            }
        });
    }

    fn greet(&mut self) {
        while let Ok(arrival) = self.arrivals.try_recv() {
            match arrival {
                Arrival::Refused(line) => self.half.mods.log(None, Level::Warn, line),
                Arrival::Admitted(link, name) => {
                    self.guests.push_mut(Guest::new(link, name)).wish_for(Wish::Lineup);
                }
            }
        }
    }

    fn listed(&self) -> ToClient {
        ToClient::Lineup {
            number: self.lineup,
            bytes: self.supply.borrow().lineup().to_vec().into(),
        }
    }

    fn hear(&mut self, place: usize) -> Result<(), String> {
        while let Some(item) = self.guests[place].receive()? {
            let Half { game, mods, .. } = &mut self.half;
            match (item, self.guests[place].player) {
                (ToServer::Alive, _) => {}
                (ToServer::Game(bytes), Some(player)) => {
                    game.receive_from(mods, player, &bytes).map_err(|it| it.to_string())?
                }
                // It has been sent the next lineup already.
                (ToServer::Ready { lineup, .. }, None) if lineup < self.lineup => {}
                (ToServer::Ready { ticket, .. }, None) if self.guests[place].wish.is_none() => {
                    self.ask_for_seat(place, &ticket)
                }
                (ToServer::Line(line), Some(_)) => self.hear_line(place, &line)?,
                _ => return Err("it has spoken out of turn".into()),
            }
        }
        Ok(())
    }

    fn see_off(&mut self) {
        let Half { game, mods, .. } = &mut self.half;
        for mut guest in self.guests.extract_if(.., |guest| guest.parting.is_some()) {
            match guest.parting.take() {
                Some(Parting::Dropped(why)) => {
                    close(&guest.link.connection, Closing::Ordinary, &why);
                    mods.log(None, Level::Warn, format!("{} was dropped: {why}", guest.shown()));
                }
                _ if guest.player.is_none() => mods.log(
                    None,
                    Level::Info,
                    format!("{} has left without joining", guest.shown()),
                ),
                _ => mods.log(None, Level::Info, format!("{} has left", guest.shown())),
            }
            if let Some(Err(error)) = guest.player.map(|player| game.leave(mods, player)) {
                mods.log(None, Level::Error, error.to_string());
            }
        }
    }

    /// `framed` makes what carries the game's reliable packet, and is told whether there is one.
    fn send(
        &mut self,
        ticks: u64,
        mut framed: impl FnMut(&mut Guest, &Host<G>, bool) -> Option<ToClient>,
    ) {
        let Half { game, mods, .. } = &mut self.half;
        let mut packets: HashMap<_, _> = HashMap::from_iter(
            game.take_for_players(mods.current_tick()).into_iter().map(|(it, all)| (it.0, all)),
        );
        for guest in &mut self.guests {
            let Some(Outgoing { reliable, mut unreliable, .. }) =
                guest.player.and_then(|it| packets.remove(&it.0))
            else {
                continue;
            };
            let size = size_of_all(&reliable);
            if size > TO_CLIENT_BYTES - (1 << 20) {
                let why = format!("the world is too large to send, at {} MiB", size >> 20);
                guest.parting = Some(Parting::Dropped(why));
                continue;
            }
            if let Some(frame) = framed(guest, mods, size > 0) {
                guest.link.send_ending_with(&frame, reliable);
            }
            if unreliable.is_empty() && ticks.is_multiple_of(HEARTBEAT_TICKS) {
                unreliable.push([].into());
            }
            // Where not all fit, it is not always the same ones that are left out.
            let turn = (ticks as usize).checked_rem(unreliable.len()).unwrap_or(0);
            unreliable.rotate_left(turn);
            let loose = |game: &std::sync::Arc<[u8]>| Tick {
                ticks,
                notices: Default::default(),
                game: game.to_vec().into(),
            };
            guest.link.send_loose(unreliable.iter().map(loose).map(ToClient::Loose));
        }
    }

    /// Changes to other mods between two ticks, as [`Host::apply`] describes, and has each client follow.
    pub fn apply(&mut self, prepared: &Prepared<G>, supply: Supply) -> towbar::Result {
        let loads = |mods: &Host<G>| -> HashMap<String, u64> {
            mods.mods().map(|(index, id)| (id.to_owned(), mods.load_number(index))).collect()
        };
        let before = loads(&self.half.mods);
        self.half.apply(prepared, None)?;
        self.half.mods.take_notices();
        telling::log_change(&mut self.half.mods);
        let mut restarted = loads(&self.half.mods);
        restarted.retain(|id, load| before.get(id).is_some_and(|earlier| earlier != load));
        let (lineup, ticks) = (supply.lineup().to_vec(), self.ticks() + 1);
        self.supply.send_replace(supply);
        self.lineup += 1;
        let outside = self.guests.iter_mut().filter(|it| it.player.is_none());
        outside.for_each(|guest| guest.wish_for(Wish::Lineup));
        self.send(ticks, |_, mods, _| {
            let then = Tick::without_game(ticks, mods.all_notices());
            Some(ToClient::Change {
                lineup: lineup.clone().into(),
                restarted: restarted.keys().cloned().collect(),
                then,
            })
        });
        Ok(())
    }

    /// The same, but only if all that it starts does start. After an error, the mods go on as they were.
    pub fn reload(&mut self, prepared: &Prepared<G>, supply: Supply) -> towbar::Result {
        self.half.mods.offer(&mut self.half.game, prepared)?;
        self.apply(prepared, supply)
    }

    /// How many ticks have run, those before a save too.
    pub fn ticks(&self) -> u64 {
        self.half.mods.current_tick()
    }

    /// Each player's name, and what has crossed their connection.
    pub fn players(&self) -> Vec<(&str, Traffic)> {
        let playing = self.guests.iter().filter(|guest| guest.player.is_some());
        playing.map(|guest| (&*guest.name, guest.link.traffic())).collect()
    }

    /// Works on the game between ticks.
    pub fn with_game<R>(&mut self, work: impl FnOnce(&mut G, &mut Host<G>) -> R) -> R {
        work(&mut self.half.game, &mut self.half.mods)
    }

    /// The lines that were logged since the last call: the mods', and those about players.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.half.mods.take_log()
    }

    /// The game as it is now. It goes on as if it had not been saved.
    pub fn save(&mut self) -> towbar::Result<Save> {
        self.half.save_alone()
    }

    /// Stops the mods, tells the clients, and reports.
    pub fn finish(self, watch: &[impl AsRef<str>]) -> Report {
        let report = self.half.finish(self.first_tick, watch);
        drop(self._network);
        report
    }
}

fn begin<G: Game>(prepared: &Prepared<G>, setup: &Setup) -> towbar::Result<Half<G>> {
    let mut half = Half::new(Side::Server, prepared);
    half.start(setup, Role::OpenServer).map(|()| half)
}
