//! `cargo xtask`: each task does its own set-up first.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::setup::Compilers;
use xtask::shell::{PEERS, cargo, command, run, target};
use xtask::{
    bindings, capi, dist, dotnet, fuzz, games, godot, lint, memcheck, mods, play, programs, system,
    windows,
};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build everything, and play the sandbox with the example mods, in a home of its own
    Play {
        /// Optimise the game, which takes longer to build and runs the swarm faster
        #[arg(long)]
        release: bool,
    },
    /// Install the command, with Luau, where `cargo install` puts programs
    Install,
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
    /// Build each example game but the sandbox, with its mods, into target/games/<name>
    Games,
    /// Set up Godot, test the addon in it, and lay out the example game in target/games/fold
    Godot {
        /// Set mods beside GDScript instead
        #[arg(long)]
        bench: bool,
    },
    /// Set up .NET and Mono, and test the library for C# on each
    Dotnet {
        /// Set a call into C# beside one into C instead
        #[arg(long)]
        bench: bool,
    },
    /// Bring the committed bindings up to date with the IDL files
    Gen {
        /// Change nothing, and fail if anything is outdated
        #[arg(long)]
        check: bool,
    },
    /// Print the `export` lines that point `towbar build` at the compilers that set-up found
    Env,
    /// Build the host as a C library, with its headers, CMake package and pkg-config file
    Capi {
        /// Where to install it [default: target/capi]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Write the archive of a release for this system into target/dist, and try it
    Dist,
    /// Build the command and the example mods for Windows, and fly the Scout under Wine
    Windows,
    /// Look for input that breaks Towbar
    Fuzz {
        /// Only these targets, such as `gate`
        targets: Vec<String>,
        /// How long each gets
        #[arg(long, default_value_t = 10)]
        minutes: u32,
        /// Run under AddressSanitizer, WAMR's C included, which is many times slower
        #[arg(long)]
        sanitize: bool,
    },
    /// Run the conformance and fault tests under AddressSanitizer
    Memcheck,
    /// Play for long with the example mods, and fail if what the game holds grows
    Soak {
        /// How many ticks to run
        #[arg(long, default_value_t = 1_000_000)]
        ticks: u64,
    },
    /// Measure how the command's time and memory grow with what it is given
    Growth,
    /// Measure Towbar beside its peers
    Bench {
        /// Only these parts, such as `world`
        parts: Vec<String>,
    },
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
            programs::build_command()?;
            mods::build_examples(&compilers)
        }
        Task::Install => {
            system::ensure(system::FOR_WINDOW)?;
            run(&mut cargo(["install", "--locked", "--force", "--path", "tools/cli"]))
        }
        Task::Games => games::build_all(&compilers),
        Task::Godot { bench: true } => godot::bench(&compilers),
        Task::Godot { bench: false } => godot::test(&compilers),
        Task::Dotnet { bench: true } => dotnet::bench(&compilers),
        Task::Dotnet { bench: false } => dotnet::test_on_each(&compilers),
        Task::Play { release } => play::open(&compilers, release),
        Task::Demo => {
            programs::build_command_and_demo()?;
            let scout = mods::build(&compilers, "mods/flyingscout")?;
            run(command(programs::built("examples/demo")).arg(scout))
        }
        Task::Test { arguments } => {
            [
                system::FOR_GAMES,
                system::IMGUI,
                system::MINISIGN,
                system::TO_TEST,
                system::FOR_WINDOW,
            ]
            .into_iter()
            .try_for_each(system::ensure)?;
            let mut test = cargo(["test", "--workspace"]);
            // The tests look for the manager's English words.
            run(test.args(arguments).envs(compilers.variables()).env("LANGUAGE", "en"))
        }
        Task::Lint => lint::all(&compilers),
        Task::Capi { out } => {
            let packages =
                ["--package", "towbar-capi", "--package", "towbar-cli", "--no-default-features"];
            let features = "towbar-capi/luau,towbar-capi/wasmtime";
            run(cargo(["build", "--release", "--features", features]).args(packages))?;
            let prefix = out.unwrap_or_else(|| target().join("capi"));
            capi::install(&target().join("release"), &prefix)?;
            println!("Installed in {}", prefix.display());
            Ok(())
        }
        Task::Dist => dist::make(&compilers),
        Task::Windows => windows::build_and_fly(&compilers),
        Task::Fuzz { targets, minutes, sanitize } => fuzz::search(&targets, minutes, sanitize),
        Task::Memcheck => memcheck::run_tests(&compilers),
        Task::Soak { ticks } => {
            programs::build_command_and_demo()?;
            mods::build_examples(&compilers)?;
            let mut soak =
                cargo(["run", "--release", "--package", "towbar-bench", "--bin", "soak"]);
            run(soak.arg(target().join("mods")).arg(ticks.to_string()))
        }
        Task::Growth => {
            system::ensure(system::FOR_WINDOW)?;
            programs::build_everything()?;
            run(command(programs::built("growth")).arg(programs::built("towbar")))
        }
        Task::Bench { parts } => {
            programs::build_command_and_demo()?;
            mods::build_examples(&compilers)?;
            ["tools/bench/subject", "tools/bench/worker"]
                .into_iter()
                .try_for_each(|project| mods::build(&compilers, project).map(drop))?;
            if parts.is_empty() || parts.iter().any(|part| part == "rebuilds" || part == "edits") {
                let mut optimised = cargo([
                    "build",
                    "--release",
                    "--package",
                    "towbar-cli",
                    "--no-default-features",
                    "--features=luau,wasmtime",
                ]);
                run(optimised.arg("--target-dir").arg(target().join("optimised")))?;
            }
            let mut bench = cargo(["run", "--release", "--locked", "--manifest-path", PEERS]);
            bench.arg("--target-dir").arg(target().join("peers")).arg("--").arg(target());
            // Extism needs Rust 1.96, as the compiler that set-up may have installed for wasm is.
            run(bench.args(parts).envs(compilers.variables()).env("RUSTC", compilers.wasm_rustc()))
        }
    }
}
