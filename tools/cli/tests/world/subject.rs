//! A game in the test's own process, for what only a game or a live change can do.

use towbar::catalog::Plan;
use towbar::{Host, Prepared, Side, TICK_SECONDS};
use towbar_harness::{Game, Save, Session, Setup};
use towbar_sandbox::Sandbox;
use towbar_world::{HasWorld, World};

use crate::support::Scratch;
use crate::support::levels::LEVEL;

pub fn plan(scratch: &Scratch, ids: &str) -> Plan {
    Plan::of_paths(ids.split_whitespace().map(|id| scratch.path(id)))
}

fn prepare(scratch: &Scratch, ids: &str) -> (Prepared<Sandbox>, Setup) {
    let mut setup = Setup::default();
    setup.level = Some(LEVEL.into());
    (Prepared::with_options(&plan(scratch, ids), Sandbox::api(), Sandbox::options()), setup)
}

/// Both sides, in the level of `m`.
pub fn session(scratch: &Scratch, ids: &str) -> Session<Sandbox> {
    let (prepared, setup) = prepare(scratch, ids);
    Session::start(&prepared, &setup).unwrap()
}

pub fn resumed(scratch: &Scratch, ids: &str, save: Save) -> Session<Sandbox> {
    let (prepared, mut setup) = prepare(scratch, ids);
    (setup.level, setup.save) = (None, Some(save.into()));
    Session::start(&prepared, &setup).unwrap()
}

pub fn change_to(session: &mut Session<Sandbox>, scratch: &Scratch, ids: &str) {
    session.apply(&session.prepared().next(&plan(scratch, ids))).unwrap();
}

/// Runs ticks, and returns what one side has logged since the last time.
pub fn said(session: &mut Session<Sandbox>, ticks: u32, side: Side) -> Vec<String> {
    (0..ticks).for_each(|_| session.tick().unwrap());
    session.take_log().into_iter().filter(|line| line.side == side).map(|line| line.text).collect()
}

/// A server with no client.
pub struct Server(Sandbox, Host<Sandbox>);

impl Server {
    pub fn with_level(entities: &str) -> Self {
        let scratch = Scratch::with_level(entities);
        let (prepared, setup) = prepare(&scratch, "m");
        let (mut game, mut mods) = (Sandbox::new(Side::Server), Host::new(Side::Server, &prepared));
        mods.register(&mut game);
        game.begin(&mut mods, &setup).unwrap();
        mods.enter(&mut game);
        game.entered(&mut mods);
        Self(game, mods)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world()
    }

    pub fn tick(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.0.tick(&mut self.1, TICK_SECONDS);
            self.1.end_tick(&mut self.0);
        }
    }
}
