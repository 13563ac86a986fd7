//! `towbar sdk`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::Global;
use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct Sdk {
    /// The folder to write it to: a new one, or one that holds an earlier SDK
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sdk {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let (game, out) = (global.game()?, &self.out);
        towbar_build::write_sdk(game, out)?;
        output.line(format_args!("Wrote the SDK for {} to {}", game.id, out.display()));
        Outcome::new(
            true,
            json!({ "game": game.id, "path": std::path::absolute(out)?.to_string_lossy() }),
        )
    }
}
