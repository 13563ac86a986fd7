//! The checkout's own programs.
//!
//! Cargo builds a dependency anew for each set of features, and the set follows from the packages
//! that are named. So there are few ways to build here, and CI uses only one of them.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::Result;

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
    run(build.args(["--bins", "--examples", "--no-default-features", "--features", "towbar-cli/luau"]))
}

/// Builds every program and library, with the features that the tests have.
pub fn build_everything() -> Result<()> {
    run(&mut cargo(["build", "--quiet", "--workspace", "--lib", "--bins", "--examples"]))
}

/// A program that has been built, such as `towbar` or `examples/demo`.
pub fn built(name: &str) -> PathBuf {
    target().join(format!("debug/{name}{EXE_SUFFIX}"))
}
