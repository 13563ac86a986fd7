//! A game in the test's own process, for what only a game or a live change can do.

use towbar::catalog::Plan;
use towbar::{Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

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

pub fn change_to(session: &mut Session<Sandbox>, scratch: &Scratch, ids: &str) {
    session.apply(&session.prepared().next(&plan(scratch, ids))).unwrap();
}

/// Runs ticks, and returns what one side has logged since the last time.
pub fn said(session: &mut Session<Sandbox>, ticks: u32, side: Side) -> Vec<String> {
    (0..ticks).for_each(|_| session.tick().unwrap());
    session.take_log().into_iter().filter(|line| line.side == side).map(|line| line.text).collect()
}
