//! Reloading a built mod on both sides of the sandbox, beside loading it for the first time.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use towbar::Prepared;
use towbar::catalog::Plan;
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::game::{BACK_ENDS, plan_on};
use crate::race::{Rounds, milliseconds, print_table, resident_kib};

const ROUNDS: usize = 21;
const RELOADS: usize = 100;

/// Their manifests differ, so each is read, gated and linked anew.
fn two_builds(built: &Path, scratch: &Path) -> Result<[PathBuf; 2]> {
    let builds = ["one", "other"].map(|name| scratch.join(name));
    for (build, padding) in builds.iter().zip(["", "\n"]) {
        fs::create_dir(build)?;
        for file in built.read_dir()?.flatten().filter(|it| it.path().is_file()) {
            fs::copy(file.path(), build.join(file.file_name()))?;
        }
        fs::write(build.join("mod.json"), fs::read_to_string(built.join("mod.json"))? + padding)?;
    }
    Ok(builds)
}

fn without_mods() -> Result<Session<Sandbox>> {
    let prepared = Prepared::with_options(&Plan::default(), Sandbox::api(), Sandbox::options());
    Ok(Session::start(&prepared, &Setup::default())?)
}

pub fn report(built: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let builds = two_builds(built, scratch.path())?;
    for (name, backend) in BACK_ENDS {
        let next = |game: &Session<Sandbox>, turn: usize| {
            game.prepared().next(&plan_on(backend, &[&builds[turn % 2]]))
        };
        let (mut loads, mut reloads, mut game) =
            (Rounds::default(), Rounds::default(), without_mods()?);
        for _ in 0..ROUNDS {
            game = without_mods()?;
            loads.0.push(milliseconds(|| game.apply(&next(&game, 0)).expect("it loads")));
            reloads.0.push(milliseconds(|| game.reload(&next(&game, 1)).expect("it reloads")));
        }
        print_table(
            &format!("The Flying Scout, {name}, ms"),
            [("the first load", &loads), ("a reload", &reloads)],
        );
        reloads.over(&loads).print_aim("a reload / the first load", 2.0);
        let before = resident_kib()?;
        (0..RELOADS).try_for_each(|turn| game.reload(&next(&game, turn)))?;
        println!(
            "  each reload leaves {:.0} KiB resident",
            (resident_kib()? - before) / RELOADS as f64
        );
        ensure!(game.mods_that_are_out().is_empty(), "{:?}", game.take_log());
    }
    Ok(())
}
