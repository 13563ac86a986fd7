//! The sandbox as it is played: what the example mods add to a tick, and the draw calls of crowds.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;
use towbar::catalog::Plan;
use towbar::{Prepared, TICK_SECONDS};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::{PLAYGROUND, Sandbox};

use crate::race::{Contestant, Rounds, print_table, race};

/// All of them but the swarm.
pub const EXAMPLES: [&str; 9] = [
    "doors",
    "flyingscout",
    "fpcamera",
    "neighbours",
    "horde",
    "ringrace",
    "speedometer",
    "truck",
    "zigscout",
];

fn start(plan: &Plan, level: &str, avatar: &str) -> Result<Session<Sandbox>> {
    let mut setup = Setup::default();
    (setup.level, setup.avatar) = (Some(level.into()), Some(format!("Vehicles/{avatar}")));
    Ok(Session::start(&Prepared::with_options(plan, Sandbox::api(), Sandbox::options()), &setup)?)
}

/// The player goes in circles, and keeps lighting the jetpack.
fn playing(session: &mut Session<Sandbox>) -> Contestant<'_> {
    Box::new(|ticks| {
        for _ in 0..ticks {
            let held = ["vehicle.forward", "vehicle.left", "vehicle.mod"];
            let count = if session.ticks() % 100 < 45 { 3 } else { 2 };
            session.hold(&held[..count]).and_then(|()| session.tick()).expect("the sandbox ticks");
            std::hint::black_box(session.with_client(Sandbox::show));
        }
    })
}

pub fn report(built: &Path) -> Result<()> {
    let all = Plan::of_paths(EXAMPLES.map(|id| built.join(id)));
    let mut sessions = [
        start(&Plan::default(), PLAYGROUND, "Scout")?,
        start(&all, PLAYGROUND, "FlyingScout")?,
        start(&all, "ringrace_res/levels/Circuit.scene", "FlyingScout")?,
        start(&all, "horde_res/levels/Siege.scene", "FlyingScout")?,
    ];
    let times = race(31, 20, &mut Vec::from_iter(sessions.iter_mut().map(playing)));
    for session in &mut sessions {
        ensure!(session.mods_that_are_out().is_empty(), "{:?}", session.take_log());
    }
    let parts = Vec::from_iter(times.iter().map(|it| it.scaled(1e-7 / f64::from(TICK_SECONDS))));
    let names =
        ["no mods", "the examples", "the examples, in the race", "the examples, in the siege"];
    print_table("Both sides' tick and a frame's show, % of 1/60 s", names.into_iter().zip(&parts));
    let added =
        Rounds(parts[1].0.iter().zip(&parts[0].0).map(|(with, without)| with - without).collect());
    let tick = Rounds(vec![100.0; added.0.len()]);
    added.over(&tick).print_aim("what the examples add / the length of a tick", 0.02);
    count_draws(built)?;
    count_sprays()
}

/// The renderer's tests count the real calls.
fn count_sprays() -> Result<()> {
    println!("\nThe draw calls of particles");
    for emitters in [1, 10, 500] {
        let folder = tempfile::tempdir()?;
        let emitter =
            json!({ "name": "It", "components": { "emitter": { "rate": 0, "burst": 100 } } });
        let (own, scene) =
            (folder.path().join("smoke"), json!({ "entities": vec![emitter; emitters] }));
        std::fs::create_dir_all(own.join("smoke_res"))?;
        std::fs::write(own.join("mod.json"), json!({ "version": "1.0" }).to_string())?;
        std::fs::write(own.join("smoke_res/Smoke.scene"), scene.to_string())?;
        let mut session = start(&Plan::of_paths([own]), "smoke_res/Smoke.scene", "Scout")?;
        session.tick()?;
        let show = session.with_client(Sandbox::show);
        println!(
            "  {:>6} particles of {emitters} emitters: {}",
            show.particles.len(),
            show.sprays.len()
        );
    }
    Ok(())
}

fn count_draws(built: &Path) -> Result<()> {
    println!("\nThe swarm's draw calls, in each pass");
    for agents in [10, 1000, 16_000] {
        let folder = tempfile::tempdir()?;
        let (own, hive) = (
            folder.path().join("hive"),
            json!({ "name": "Hive", "components": { "swarm.hive": { "agents": agents } } }),
        );
        std::fs::create_dir_all(own.join("hive_res"))?;
        std::fs::write(own.join("mod.json"), json!({ "version": "1.0" }).to_string())?;
        std::fs::write(own.join("hive_res/Hive.scene"), json!({ "entities": [hive] }).to_string())?;
        let mut session = start(
            &Plan::of_paths([built.join("neighbours"), built.join("swarm"), own]),
            "hive_res/Hive.scene",
            "Scout",
        )?;
        session.tick()?;
        let show = session.with_client(Sandbox::show);
        println!("  {agents:>6} midges: {} for {} copies", show.draws.len(), show.copies.len());
    }
    Ok(())
}
