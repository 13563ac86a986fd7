//! Whole ticks of the sandbox with `mods/swarm`: both sides, with replication between them.

use std::path::Path;

use anyhow::{Result, ensure};
use towbar::{Backend, Prepared};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::game::{BACK_ENDS, plan_on};
use crate::race::{Contestant, print_table, race};

fn start(built: &Path, backend: Backend) -> Result<Session<Sandbox>> {
    let plan = plan_on(backend, &[&built.join("neighbours"), &built.join("swarm")]);
    let mut setup = Setup::default();
    setup.level = Some("swarm_res/levels/Meadow.scene".into());
    Ok(Session::start(&Prepared::with_options(&plan, Sandbox::api(), Sandbox::options()), &setup)?)
}

fn ticking(session: &mut Session<Sandbox>) -> Contestant<'_> {
    Box::new(|ticks| (0..ticks).for_each(|_| session.tick().expect("the sandbox ticks")))
}

pub fn report(built: &Path) -> Result<()> {
    let sessions = BACK_ENDS.iter().map(|&(_, backend)| start(built, backend));
    let mut sessions = sessions.collect::<Result<Vec<_>>>()?;
    let times = race(61, 2, &mut Vec::from_iter(sessions.iter_mut().map(ticking)));
    let times = Vec::from_iter(times.iter().map(|it| it.scaled(1e-6)));
    let mut hashes = Vec::new();
    for (mut session, (name, backend)) in sessions.into_iter().zip(BACK_ENDS) {
        ensure!(session.mods_that_are_out().is_empty(), "{name}: {:?}", session.take_log());
        let report = session.finish(&["Player"]);
        ensure!(report.mods.iter().all(|it| it.status.backend == backend), "it was not {name}");
        hashes.push(report.world_hash);
    }
    ensure!(hashes.iter().all(|hash| *hash == hashes[0]), "the worlds differ: {hashes:?}");
    print_table("A tick of the swarm, ms", BACK_ENDS.map(|it| it.0).into_iter().zip(&times));
    times[1].over(&times[0]).print_aim("compiled / native", 1.5);
    Ok(())
}
