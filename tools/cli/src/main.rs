//! The `towbar` command.

#![forbid(unsafe_code)]

mod commands;
mod connecting;
mod cores;
mod finder;
mod game;
mod interrupt;
mod output;
mod player;
mod progress;
mod project;
mod watching;
mod workbench;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use towbar::catalog::Catalog;

use commands::{
    bisect, build, check, completions, determinism, dev, doctor, idl, mods, new, pack, profile,
    replay, run, saves, scene, schema, sdk, serve, test,
};
use game::GameInfo;
use output::{Outcome, Output};

/// A modding host for games: install, order, make and run mods.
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
    /// Where the game keeps its data [default: TOWBAR_HOME, or a folder in the system's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Print one JSON value, and nothing else, to standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play the sandbox in a window, with the active profile
    #[cfg(feature = "window")]
    Play(commands::play::Play),
    /// Open the mod manager's window
    #[cfg(feature = "window")]
    Manager,
    /// List, install, enable and order the player's mods
    #[command(subcommand)]
    Mods(mods::ModsCommand),
    /// Keep several choices of mods, and share them
    #[command(subcommand)]
    Profile(profile::ProfileCommand),
    /// Run mods in the sandbox, without a window
    Run(run::Run),
    /// Run a dedicated server of the sandbox, which sends its mods to those who join
    Serve(serve::Serve),
    /// List saves, match their mods, and purge mods from them
    #[command(subcommand)]
    Saves(saves::SavesCommand),
    /// Play a recorded game, and name the first tick that differs
    Replay(replay::PlayReplay),
    /// Find the smallest set of mods that gives a recorded fault
    Bisect(bisect::Bisect),
    /// Start a mod project
    New(new::New),
    /// Build a mod project into a mod
    Build(build::Build),
    /// Run a mod project, and reload it whenever a file changes
    Dev(dev::Dev),
    /// Check a mod or a pack
    Check(check::Check),
    /// Run a mod's scenarios, on every back end that is built
    Test(test::Test),
    /// Compare back ends, cores and builds, tick by tick
    Determinism(determinism::Compare),
    /// List every component, and write JSON Schema for editors
    Schema(schema::Schema),
    /// Look into a scene, and change it
    #[command(subcommand)]
    Scene(scene::SceneCommand),
    /// Make a .bp4 pack from a folder
    Pack(pack::PackFolder),
    /// Check that this machine can build and run mods
    Doctor,
    /// Check and compare IDL files, and generate bindings from them
    #[command(subcommand)]
    Idl(idl::IdlCommand),
    /// Write all that an author needs to build mods for a game
    Sdk(sdk::Sdk),
    /// Print the script that lets a shell complete these commands
    Completions(completions::Completions),
}

impl Global {
    fn game(&self) -> Result<GameInfo> {
        self.game.as_deref().map_or_else(GameInfo::sandbox, GameInfo::load)
    }

    fn home(&self, game_id: &str) -> Result<PathBuf> {
        Ok(self.home.clone().map_or_else(|| Catalog::default_home(game_id), Ok)?)
    }
}

fn main() -> ExitCode {
    let Cli { global, command } = Cli::parse();
    let mut output = Output::new(global.json);
    let outcome: Result<Outcome> = match command {
        #[cfg(feature = "window")]
        Command::Manager => commands::manager::run(&global),
        #[cfg(feature = "window")]
        Command::Play(command) => command.run(&global, &mut output),
        Command::Mods(command) => command.run(&global, &mut output),
        Command::Profile(command) => command.run(&global, &mut output),
        Command::Run(command) => command.run(&global, &mut output),
        Command::Serve(command) => command.run(&global, &mut output),
        Command::Saves(command) => command.run(&global, &mut output),
        Command::Replay(command) => command.run(&global, &mut output),
        Command::Bisect(command) => command.run(&global, &mut output),
        Command::Dev(command) => command.run(&global, &mut output),
        Command::New(command) => command.run(&global, &mut output),
        Command::Build(command) => command.run(&global, &mut output),
        Command::Check(command) => command.run(&global, &mut output),
        Command::Test(command) => command.run(&global, &mut output),
        Command::Determinism(command) => command.run(&global, &mut output),
        Command::Schema(command) => command.run(&global, &mut output),
        Command::Scene(command) => command.run(&global, &mut output),
        Command::Pack(command) => command.run(&mut output),
        Command::Doctor => doctor::run(&global, &mut output),
        Command::Idl(command) => command.run(&global, &mut output),
        Command::Completions(command) => command.run(&mut output),
        Command::Sdk(command) => command.run(&global, &mut output),
    };
    output.finish(outcome)
}
