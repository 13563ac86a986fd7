//! `cargo xtask`: each task does its own set-up first.

use anyhow::Result;
use clap::Parser;
use xtask::setup::Compilers;
use xtask::shell::{cargo, command, run};
use xtask::{bindings, mods, programs};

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
    /// Build the command, and the example mods as wasm and as native libraries into target/mods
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
    let task = Task::parse();
    let compilers = Compilers::set_up()?;
    match task {
        Task::Gen { check } => bindings::generate(check),
        Task::Env => {
            print!("{}", compilers.exports());
            Ok(())
        }
        Task::Mods => {
            programs::build_command_and_demo()?;
            mods::build_examples(&compilers)
        }
        Task::Demo => {
            programs::build_command_and_demo()?;
            let scout = mods::build(&compilers, "mods/flyingscout")?;
            run(command(programs::built("examples/demo")).arg(scout))
        }
        Task::Test { arguments } => {
            run(cargo(["test", "--workspace"]).args(arguments).envs(compilers.variables()))
        }
        Task::Lint => {
            bindings::generate(true)?;
            run(&mut cargo(["fmt", "--all", "--check"]))?;
            let mut clippy = cargo(["clippy", "--workspace", "--all-targets"]);
            run(clippy.args(["--", "--deny", "warnings"]))?;
            programs::build_everything()?;
            mods::lint(&compilers)
        }
        Task::Bench => {
            programs::build_command_and_demo()?;
            let subject = mods::build(&compilers, "tools/bench/subject")?;
            run(cargo(["run", "--release", "--package", "towbar-bench", "--"]).arg(subject))
        }
    }
}
