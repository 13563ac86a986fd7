//! The `towbar` command.

mod commands;
mod company;
mod connecting;
mod cores;
mod global;
mod interrupt;
mod output;
mod player;
mod progress;
mod sandbox;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use commands::{
    bisect, build, check, completions, determinism, dev, doctor, idl, index, locate, mods, new,
    pack, package, profile, replay, run, saves, scene, schema, sdk, serve, sources, test,
};
use global::{Global, Passed};
use output::{Outcome, Output};

/// A modding host for games: install, order, make and run mods.
#[derive(Parser)]
#[command(name = "towbar", version)]
#[command(
    after_help = "Exit status: 0 all is well; 1 a mod was skipped or stopped, the game died or hung, or a check failed; \
                        2 unusable arguments or input."
)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play the sandbox in a window, with the active profile
    #[cfg(feature = "window")]
    Play(commands::play::Play),
    /// Open the mod manager's window
    #[cfg(feature = "window")]
    Manager(Passed),
    /// List, get, install, update, enable and order the player's mods
    #[command(subcommand)]
    Mods(mods::ModsCommand),
    /// Keep several choices of mods, and share them
    #[command(subcommand)]
    Profile(profile::ProfileCommand),
    /// Choose where mods come from
    #[command(subcommand)]
    Sources(sources::SourcesCommand),
    /// Run the game with mods, without a window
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
    /// Make the zip of a mod that players install
    Package(package::Package),
    /// Publish mods as a signed folder of static files
    #[command(subcommand)]
    Index(index::IndexCommand),
    /// Make a .bp4 pack from a folder
    Pack(pack::PackFolder),
    /// Check that this machine can build and run mods
    Doctor,
    /// Check and compare IDL files, and generate bindings from them
    #[command(subcommand)]
    Idl(idl::IdlCommand),
    /// Write all that an author needs to build mods for a game
    Sdk(sdk::Sdk),
    /// Tell a game's SDK where that game is installed
    Locate(locate::Locate),
    /// Print the script that lets a shell complete these commands
    Completions(completions::Completions),
}

impl Command {
    fn passed(&self) -> Option<&Passed> {
        Some(match self {
            #[cfg(feature = "window")]
            Self::Manager(passed) => passed,
            Self::Mods(mods::ModsCommand::Try(command)) => &command.passed,
            Self::Run(command) => &command.passed,
            Self::Replay(command) => &command.passed,
            Self::Bisect(command) => &command.passed,
            Self::Dev(command) => &command.passed,
            Self::Test(command) => &command.passed,
            Self::Determinism(command) => &command.passed,
            _ => return None,
        })
    }
}

fn main() -> ExitCode {
    let Cli { mut global, command } = Cli::parse();
    global.passed = command.passed().cloned().unwrap_or_default();
    let mut output = Output::new(global.json);
    let outcome: Result<Outcome> = match command {
        #[cfg(feature = "window")]
        Command::Manager(_) => commands::manager::run(&global),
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
        Command::Package(command) => command.run(&global, &mut output),
        Command::Index(command) => command.run(&global, &mut output),
        Command::Sources(command) => command.run(&global, &mut output),
        Command::Doctor => doctor::run(&global, &mut output),
        Command::Idl(command) => command.run(&global, &mut output),
        Command::Completions(command) => command.run(&mut output),
        Command::Sdk(command) => command.run(&global, &mut output),
        Command::Locate(command) => command.run(&global, &mut output),
    };
    output.finish(outcome)
}
