//! `towbar manager`.

use std::path::Path;
use std::{env, io};

use anyhow::Result;
use serde_json::json;
use towbar_manager::{Launch, Manager};
use towbar_sandbox_window::LATEST_REPLAY;

use crate::Global;
use crate::output::Outcome;

pub fn run(global: &Global) -> Result<Outcome> {
    let game = global.game()?;
    let mut catalog = crate::player::catalog(global)?;
    crate::sandbox::check_with_game(&mut catalog, game)?;
    let (home, mut manager) = (catalog.home().to_owned(), Manager::new(&game.id, catalog));
    if game.is_built_in() {
        manager = manager
            .launching(own_command(&["play"], &home)?.loading_with(["--yes", "--load="]))
            .bisecting(own_command(&["bisect", LATEST_REPLAY], &home)?);
    } else if let Ok(Some((program, arguments, folder))) = game.launch() {
        manager = manager.launching(Launch::new(program, arguments, folder));
    }
    towbar_manager::open_window(manager)?;
    Outcome::new(true, json!({}))
}

pub fn own_command(arguments: &[&str], home: &Path) -> io::Result<Launch> {
    Ok(Launch::new(env::current_exe()?, arguments, home.to_owned()))
}
