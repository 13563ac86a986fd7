//! The `towbar` command.

#![forbid(unsafe_code)]

mod commands;
mod game;
mod output;
mod project;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::{Args, Parser, Subcommand};
use etcetera::BaseStrategy;

use commands::{build, check, doctor, idl, new, pack, run, sdk};
use game::GameInfo;
use output::{Outcome, Output};

/// A modding host for games: make, build, check and run mods.
#[derive(Parser)]
#[command(name = "towbar", version)]
#[command(
    after_help = "Exit status: 0 all is well; 1 a mod was skipped or stopped, or a check failed; \
                        2 unusable arguments or input."
)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
struct Global {
    /// Another game's game.json, or its folder, in place of the sandbox
    #[arg(long, global = true, value_name = "FILE")]
    game: Option<PathBuf>,
    /// Where the game keeps its data [default: a folder per game in the system's data folder]
    #[arg(long, global = true, value_name = "DIR", env = "TOWBAR_HOME")]
    home: Option<PathBuf>,
    /// Print one JSON value, and nothing else, to standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run mods in the sandbox, without a window
    Run(run::Run),
    /// Start a mod project
    New(new::New),
    /// Build a mod project into a mod
    Build(build::Build),
    /// Check a mod or a pack
    Check(check::Check),
    /// Make a .bp4 pack from a folder
    Pack(pack::PackFolder),
    /// Check that this machine can build and run mods
    Doctor,
    /// Check and compare IDL files, and generate bindings from them
    #[command(subcommand)]
    Idl(idl::IdlCommand),
    /// Write all that an author needs to build mods for a game
    Sdk(sdk::Sdk),
}

impl Global {
    fn game(&self) -> Result<GameInfo> {
        self.game.as_deref().map_or_else(GameInfo::sandbox, GameInfo::load)
    }

    fn home(&self, game_id: &str) -> Result<PathBuf> {
        let default = || {
            let system = etcetera::base_strategy::choose_native_strategy();
            Ok(system
                .context("there is no data folder: name one with --home")?
                .data_dir()
                .join("towbar")
                .join(game_id))
        };
        self.home.clone().map_or_else(default, Ok)
    }
}

fn main() -> ExitCode {
    let Cli { global, command } = Cli::parse();
    let mut output = Output::new(global.json);
    let outcome: Result<Outcome> = match command {
        Command::Run(command) => command.run(&global, &mut output),
        Command::New(command) => command.run(&global, &mut output),
        Command::Build(command) => command.run(&global, &mut output),
        Command::Check(command) => command.run(&global, &mut output),
        Command::Pack(command) => command.run(&mut output),
        Command::Doctor => doctor::run(&global, &mut output),
        Command::Idl(command) => command.run(&mut output),
        Command::Sdk(command) => command.run(&global, &mut output),
    };
    output.finish(outcome)
}
