//! `towbar manager`.

use std::env;
use std::path::{self, PathBuf};

use anyhow::Result;
use serde_json::json;
use towbar::catalog::Catalog;
use towbar_manager::{Launch, Manager};

use crate::Global;
use crate::game::GameInfo;
use crate::output::Outcome;

pub fn run(global: &Global) -> Result<Outcome> {
    let game = global.game()?;
    let mut catalog = Catalog::open(global.home(&game.id)?)?;
    catalog.check_with(game.checker()?);
    let mut manager = Manager::new(&game.id, catalog);
    if let Some(launch) = launch(&game)? {
        manager = manager.launching(launch);
    }
    towbar_manager::open_window(manager)?;
    Outcome::new(true, json!({}))
}

fn launch(game: &GameInfo) -> Result<Option<Launch>> {
    if game.is_sandbox {
        return Ok(Some(Launch::new(
            env::current_exe()?,
            ["run", "--realtime"],
            env::current_dir()?,
        )));
    }
    let Some((program, arguments)) = game.launch.split_first() else { return Ok(None) };
    let folder = path::absolute(game.folder.join("."))?;
    // A bare name that is not beside game.json is a program on the PATH.
    let is_beside = program.components().count() > 1 || folder.join(program).exists();
    let program: PathBuf = if is_beside { folder.join(program) } else { program.clone() };
    Ok(Some(Launch::new(program, arguments, folder)))
}
