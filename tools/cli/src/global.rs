//! What every command is told: which game, and where its home is.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use towbar::catalog::Catalog;
use towbar_build::GameInfo;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Another game's game.json, or its folder, in place of the sandbox
    #[arg(long, global = true, value_name = "FILE")]
    pub game: Option<PathBuf>,
    /// Where the game keeps its data [default: TOWBAR_HOME, or a folder in the system's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Print one JSON value, and nothing else, to standard output
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(skip)]
    pub passed: Passed,
    #[arg(skip)]
    loaded: OnceCell<Arc<GameInfo>>,
}

/// What a command that starts the game passes on to it.
#[derive(Args, Clone, Default)]
pub struct Passed {
    /// Arguments for the game's own program
    #[arg(last = true, value_name = "GAME_ARGS")]
    game_arguments: Vec<OsString>,
}

impl Global {
    pub fn game(&self) -> Result<&Arc<GameInfo>> {
        if let Some(game) = self.loaded.get() {
            return Ok(game);
        }
        let game = self.game.as_deref().map_or_else(crate::sandbox::info, GameInfo::load)?;
        let game = game.passing(&self.passed.game_arguments)?;
        Ok(self.loaded.get_or_init(|| game.into()))
    }

    pub fn home(&self) -> Result<PathBuf> {
        let id = &self.game()?.id;
        Ok(self.home.clone().map_or_else(|| Catalog::default_home(id), Ok)?)
    }
}
