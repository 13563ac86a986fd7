//! The checkout's own programs.
//!
//! Cargo builds a dependency anew for each set of features, and the set follows from the packages
//! that are named. So there are few ways to build here, and CI uses only one of them.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{cargo, run, target};
use crate::system;

/// Builds the command as players have it.
pub fn build_command() -> Result<()> {
    system::ensure(system::FOR_WINDOW)?;
    run(&mut cargo(["build", "--package", "towbar-cli"]))
}

/// Builds the command and the demo, without the window and without what only tests need.
pub fn build_command_and_demo() -> Result<()> {
    let mut build = cargo(["build", "--package", "towbar-cli", "--package", "towbar-sandbox"]);
    run(build.args([
        "--bins",
        "--examples",
        "--no-default-features",
        "--features",
        "towbar-cli/luau",
    ]))
}

/// Builds every program and library, with the features that the tests have.
pub fn build_everything() -> Result<()> {
    run(&mut cargo(["build", "--quiet", "--workspace", "--lib", "--bins", "--examples"]))
}

/// Builds these targets of what a release has: the command, the C library and Godot's addon.
pub fn build_release(targets: &[&str]) -> Result<()> {
    system::ensure(system::FOR_WINDOW)?;
    let packages =
        ["towbar-cli", "towbar-capi", "towbar-godot-addon"].map(|it| format!("--package={it}"));
    run(cargo(["build", "--release", "--locked", crate::godot::FEATURE])
        .args(packages)
        .args(targets))
}

/// A file that the latest build of Luau's VM has left, in the profile `debug` or `release`.
pub fn of_luau_build(profile: &str, name: &str) -> Result<PathBuf> {
    let builds = target().join(profile).join("build").read_dir()?.flatten();
    let builds = builds.filter(|it| it.file_name().to_string_lossy().starts_with("towbar-luau-"));
    let files = builds.map(|it| it.path().join("out").join(name));
    let dated = files.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    Ok(dated.max().context("Luau's VM has not been built")?.1)
}

/// A program that has been built, such as `towbar` or `examples/demo`.
pub fn built(name: &str) -> PathBuf {
    target().join(format!("debug/{name}{EXE_SUFFIX}"))
}
