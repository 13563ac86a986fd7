//! The sandbox with the example mods.

use std::env::consts::EXE_SUFFIX;

use anyhow::Result;

use crate::setup::Compilers;
use crate::shell::{cargo, command, root, run, target};
use crate::{mods, system};

/// In the checkout, and not in `target`, so that `cargo clean` leaves the player's saves.
const HOME: &str = ".play";

/// Builds the command and the mods, brings the home's copies up to date, and opens the window.
pub fn open(compilers: &Compilers, is_release: bool) -> Result<()> {
    system::ensure(system::FOR_WINDOW)?;
    run(cargo(["build", "--package", "towbar-cli"]).args(is_release.then_some("--release")))?;
    let program = target()
        .join(if is_release { "release" } else { "debug" })
        .join(format!("towbar{EXE_SUFFIX}"));
    let (home, built) = (root().join(HOME), target().join("play-mods"));
    let is_new = !home.join("profiles").exists();
    let towbar = |arguments: &[&str]| {
        let mut towbar = command(&program);
        towbar.arg("--home").arg(&home).args(arguments);
        towbar
    };
    let projects = mods::examples()?;
    for project in &projects {
        let mut build = towbar(&["build", project, "--out"]);
        run(build
            .arg(&built)
            .envs(compilers.variables())
            .env("CARGO_TARGET_DIR", mods::compile_folder()))?;
    }
    let folders = projects.iter().map(|project| built.join(project.trim_start_matches("mods/")));
    run(towbar(&["mods", "install"]).args(folders))?;
    if is_new {
        run(&mut towbar(&["mods", "sort"]))?;
        // The first drive is seen from behind.
        run(&mut towbar(&["mods", "disable", "fpcamera"]))?;
    }
    let has_jetpack = crate::shell::output_of(&mut towbar(&[
        "run",
        "--ticks",
        "0",
        "--avatar",
        "Vehicles/FlyingScout",
    ]))
    .is_some();
    run(&mut towbar(if has_jetpack {
        &["play", "--avatar", "Vehicles/FlyingScout"]
    } else {
        &["play"]
    }))
}
