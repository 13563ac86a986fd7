//! `towbar locate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::Global;
use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct Locate {
    /// The folder that the game is installed in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Locate {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let game = global.game()?;
        let folder = game.locate(&self.folder)?;
        output.line(format_args!("This SDK now starts {} from {}", game.id, folder.display()));
        Outcome::new(true, json!({ "game": game.id, "folder": folder.to_string_lossy() }))
    }
}
