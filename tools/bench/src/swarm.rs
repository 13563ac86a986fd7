//! Whole ticks of the sandbox with `mods/swarm`: both sides, with replication between them.

use std::path::Path;

use anyhow::{Result, ensure};
use towbar::catalog::Plan;
use towbar::{Backend, Prepared};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::game::{BACK_ENDS, plan_on};
use crate::race::{Contestant, Rounds, milliseconds, print_table, race};

fn start(built: &Path, backend: Backend) -> Result<Session<Sandbox>> {
    start_plan(&plan_on(backend, &[&built.join("neighbours"), &built.join("swarm")]))
}

fn start_plan(plan: &Plan) -> Result<Session<Sandbox>> {
    let mut setup = Setup::default();
    setup.level = Some("swarm_res/levels/Meadow.scene".into());
    Ok(Session::start(&Prepared::with_options(plan, Sandbox::api(), Sandbox::options()), &setup)?)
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
    report_whole_runs(built)
}

/// From reading the mods to the 600th tick, with the default runtime.
fn report_whole_runs(built: &Path) -> Result<()> {
    let mut times = [const { Rounds(Vec::new()) }; 3];
    for _ in 0..5 {
        let home = tempfile::tempdir()?;
        for (times, is_native) in times.iter_mut().zip([true, false, false]) {
            let plan = Plan::of_paths(["neighbours", "swarm"].map(|id| built.join(id)));
            let plan = plan.prefer_native(is_native).in_home(home.path());
            times.0.push(milliseconds(|| ticking(&mut start_plan(&plan).expect("it starts"))(600)));
        }
    }
    let names = ["native", "by default, the first time", "by default, again"];
    print_table("600 ticks of the swarm, ms", names.into_iter().zip(&times));
    (1..3).for_each(|at| times[at].over(&times[0]).print_aim(names[at], 1.3));
    Ok(())
}
