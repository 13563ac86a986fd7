//! `cargo xtask`: each task does its own set-up first.

use anyhow::Result;
use clap::Parser;
use xtask::setup::Compilers;
use xtask::shell::{cargo, run};
use xtask::{bindings, mods};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the Flying Scout both ways, and watch it fly
    Demo,
    /// Run every test
    Test {
        /// Passed on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Check formatting, lints and generated code, in the workspace and in every mod
    Lint,
    /// Build the example mods, as wasm and as native libraries, into target/mods
    Mods,
    /// Bring the committed bindings up to date with the IDL files
    Gen {
        /// Change nothing, and fail if anything is outdated
        #[arg(long)]
        check: bool,
    },
    /// Print the `export` lines that point `towbar build` at the compilers that set-up found
    Env,
    /// Measure Towbar beside the bare runtimes
    Bench,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Gen { check } => bindings::generate(check),
        Task::Env => Compilers::set_up().map(|compilers| print!("{}", compilers.exports())),
        Task::Mods => mods::build_examples(&Compilers::set_up()?),
        Task::Demo => {
            let compilers = Compilers::set_up()?;
            let scout = mods::build(&compilers, "mods/flyingscout")?;
            run(cargo(["run", "--package", "towbar-cli", "--example", "demo", "--"]).arg(scout))
        }
        Task::Test { arguments } => {
            let compilers = Compilers::set_up()?;
            run(cargo(["test", "--workspace"]).args(arguments).envs(compilers.variables()))
        }
        Task::Lint => {
            let compilers = Compilers::set_up()?;
            bindings::generate(true)?;
            run(&mut cargo(["fmt", "--all", "--check"]))?;
            run(&mut cargo([
                "clippy",
                "--workspace",
                "--all-targets",
                "--",
                "--deny",
                "warnings",
            ]))?;
            mods::lint(&compilers)
        }
        Task::Bench => {
            let compilers = Compilers::set_up()?;
            let subject = mods::build(&compilers, "tools/bench/subject")?;
            run(cargo(["run", "--release", "--package", "towbar-bench", "--"]).arg(subject))
        }
    }
}
