//! `towbar manager`.

use std::{env, io};

use anyhow::Result;
use serde_json::json;
use towbar::catalog::Catalog;
use towbar_manager::{Launch, Manager};

use crate::Global;
use crate::output::Outcome;

/// In the home.
const REPLAY: &str = "logs/latest.replay";

pub fn run(global: &Global) -> Result<Outcome> {
    let game = global.game()?;
    let mut catalog = Catalog::open(global.home(&game.id)?)?;
    catalog.check_with(game.checker()?);
    let (home, mut manager) = (catalog.home().to_owned(), Manager::new(&game.id, catalog));
    if game.is_sandbox {
        let own = |arguments: &[&str]| {
            Ok::<_, io::Error>(Launch::new(env::current_exe()?, arguments, home.clone()))
        };
        manager = manager
            .launching(own(&["run", "--realtime", "--record", REPLAY, "--hash-every", "60"])?)
            .bisecting(own(&["bisect", REPLAY])?);
    } else if let Some((program, arguments, folder)) = game.launch()? {
        manager = manager.launching(Launch::new(program, arguments, folder));
    }
    towbar_manager::open_window(manager)?;
    Outcome::new(true, json!({}))
}
