//! `towbar play`.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::Prepared;
use towbar_harness::Game;
use towbar_manager::Manager;
use towbar_sandbox::{PLAYGROUND, Sandbox};
use towbar_sandbox_window::{LATEST_REPLAY, Opening};

use super::manager::own_command;
use super::run::staging::{self, Start};
use crate::connecting::Connect;
use crate::game::SANDBOX;
use crate::output::{Outcome, Output};
use crate::progress::Starting;
use crate::workbench::require_sandbox;
use crate::{Global, interrupt, player};

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    connect: Connect,
}

impl Play {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        require_sandbox(global, "play")?;
        let mut catalog = player::open(global.home(SANDBOX)?, output)?;
        let (home, plan, bar) = (catalog.home().to_owned(), catalog.plan(), Starting::new());
        let mut setup = self.start.setup(&plan, global, output)?;
        setup.level.get_or_insert_with(|| PLAYGROUND.into());
        let prepared = Prepared::with_options(
            &plan,
            Sandbox::api(),
            bar.listening_to(staging::options(global)?.timing(true)),
        );
        bar.aside(|| staging::show_problems(&prepared, Some(global), output));
        drop(bar);
        catalog.check_with(global.game()?.checker()?);
        let manager = Manager::new(SANDBOX, catalog)
            .bisecting(own_command(&["bisect", LATEST_REPLAY], &home)?);
        let ((log, lines), server) = (mpsc::channel(), self.connect.destination());
        interrupt::listen()?;
        thread::scope(|scope| {
            scope.spawn(|| lines.into_iter().for_each(|line| output.line(line)));
            towbar_sandbox_window::play(Opening {
                home,
                plan,
                prepared,
                setup,
                server,
                manager,
                log,
                must_end: interrupt::is_asked,
            })
        })?;
        Outcome::new(true, json!({}))
    }
}
