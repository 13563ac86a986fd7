//! One side of a session: a game and its mods.

use towbar::replication::Player;
use towbar::{Host, Prepared, Result, Side, StandardFloats, TICK_SECONDS};

use crate::save::Part;
use crate::{Game, Save, Setup};

/// All that passes from one side to the other.
pub struct Packet {
    pub notices: Vec<u8>,
    pub game: Vec<u8>,
}

/// What a side starts as.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// A server that has its own player from the start.
    LocalServer,
    /// A server that starts with no players, and that they then join.
    OpenServer,
    /// A client, with its server's first packet and the tick that the server is at.
    Client(&'a Packet, u64),
}

pub struct Half<G: Game> {
    pub game: G,
    pub mods: Host<G>,
    has_registered: bool,
    /// On a session's server: what waits for each further player's client.
    pub(crate) for_guests: Vec<(Player, Vec<Packet>)>,
}

impl<G: Game> Half<G> {
    pub fn new(side: Side, prepared: &Prepared<G>) -> Self {
        let (game, mods) = (G::new(side), Host::new(side, prepared));
        Self { game, mods, has_registered: false, for_guests: Vec::new() }
    }

    /// Starts this side, from the setup's save or in a new world.
    pub fn start(&mut self, setup: &Setup, role: Role<'_>) -> Result {
        let _floats = StandardFloats::enter();
        let is_open = matches!(role, Role::OpenServer);
        let first = if let Role::Client(first, _) = role { Some(first) } else { None };
        let notices = first.map_or(&[][..], |packet| &packet.notices);
        match role {
            Role::Client(_, tick) if setup.save.is_none() => self.mods.skip_to(tick),
            // A new world would be made with an avatar for the local player.
            Role::OpenServer if setup.save.is_none() => self.dismiss_players()?,
            _ => {}
        }
        match self.has_registered {
            true => self.mods.apply_notices(&mut self.game, notices)?,
            false => self.register(setup, notices)?,
        }
        let Self { game, mods, .. } = self;
        match setup.save {
            Some(_) => game.follow_mods(mods)?,
            None => game.begin(mods, setup)?,
        }
        first.iter().try_for_each(|packet| game.receive(mods, &packet.game))?;
        mods.enter(game);
        game.entered(mods);
        if is_open { self.dismiss_players() } else { Ok(()) }
    }

    /// The first step of [`start`](Self::start). Two sides that load one save take it ahead of the
    /// rest, to agree on which mods have migrated.
    ///
    /// A client has the server's notices first, so it never starts a mod that has stopped.
    pub(crate) fn register(&mut self, setup: &Setup, notices: &[u8]) -> Result {
        setup.save.iter().try_for_each(|save| self.restore(save))?;
        let Self { game, mods, .. } = self;
        mods.apply_notices(game, notices)?;
        if setup.records_signals && mods.side() == Side::Server {
            game.take_signals();
        }
        mods.register(game);
        self.has_registered = true;
        Ok(())
    }

    pub fn restore(&mut self, save: &Save) -> Result {
        let part = if self.mods.side() == Side::Server {
            Some(&save.server)
        } else {
            save.client.as_ref()
        };
        let Some(part) = part else { return Ok(()) };
        self.mods.restore(&part.mods)?;
        self.game.restore(&mut self.mods, &part.game)
    }

    pub(crate) fn save_mods(&mut self) -> Result<Vec<u8>> {
        self.mods.save(&mut self.game)
    }

    pub(crate) fn save_game(&mut self, mods: Vec<u8>) -> Result<Part> {
        Ok(Part { mods: mods.into(), game: self.game.save(&mut self.mods)?.into() })
    }

    /// Of a dedicated server.
    pub fn save_alone(&mut self) -> Result<Save> {
        let server = self.save_mods().and_then(|mods| self.save_game(mods))?;
        Ok(Save {
            server,
            client: None,
            held: Vec::new(),
            level: self.game.level(),
            is_games_own: false,
        })
    }

    fn dismiss_players(&mut self) -> Result {
        self.game.players().into_iter().try_for_each(|it| self.game.leave(&mut self.mods, it))
    }

    pub fn purge(&mut self, id: &str) -> Result {
        let gone = self.mods.index_for(id);
        self.game.purge(&mut self.mods, gone)
    }

    pub fn apply_on_server(&mut self, prepared: &Prepared<G>) -> Result<Packet> {
        self.apply(prepared, None).map(|()| self.packet())
    }

    pub fn apply(&mut self, prepared: &Prepared<G>, from_server: Option<&Packet>) -> Result {
        let Self { game, mods, .. } = self;
        mods.begin_apply(game, prepared);
        from_server.iter().try_for_each(|packet| mods.apply_notices(game, &packet.notices))?;
        mods.register(game);
        game.follow_mods(mods)?;
        from_server.iter().try_for_each(|packet| game.receive(mods, &packet.game))?;
        mods.finish_apply(game);
        game.entered(mods);
        Ok(())
    }

    pub fn take_in(&mut self, incoming: &Packet) -> Result {
        let Self { game, mods, .. } = self;
        mods.apply_notices(game, &incoming.notices)?;
        mods.traced("receive", |mods| game.receive(mods, &incoming.game))
    }

    pub fn tick(&mut self, incoming: Option<Packet>, with_frame: bool) -> Result<Packet> {
        incoming.iter().try_for_each(|incoming| self.take_in(incoming))?;
        self.run_tick(with_frame);
        Ok(self.packet())
    }

    pub fn run_tick(&mut self, with_frame: bool) {
        let _floats = StandardFloats::enter();
        let Self { game, mods, .. } = self;
        mods.traced("tick", |mods| game.tick(mods, TICK_SECONDS));
        if with_frame {
            self.frame(TICK_SECONDS, 1.0);
        }
        self.mods.end_tick(&mut self.game);
    }

    pub fn frame(&mut self, dt: f32, fraction: f32) {
        let (game, _floats) = (&mut self.game, StandardFloats::enter());
        self.mods.traced("frame", |mods| {
            game.start_frame(mods, dt, fraction);
            mods.update_with(game, dt, |game, mods| game.update(mods, dt));
        });
    }

    pub fn stop(&mut self) {
        self.game.end(&mut self.mods);
        self.mods.stop(&mut self.game);
    }

    pub fn packet(&mut self) -> Packet {
        if !self.for_guests.is_empty() {
            return self.packet_among_guests();
        }
        let game = self.mods.traced("send", |_| self.game.take_outgoing());
        Packet { notices: self.mods.take_notices(), game }
    }
}

impl<G: Game> Drop for Half<G> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.stop();
        }
    }
}
