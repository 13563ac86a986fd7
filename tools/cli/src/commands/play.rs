//! `towbar play`.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::Prepared;
use towbar::catalog::text::Inert;
use towbar::catalog::{DevLink, SaveLabel};
use towbar_harness::{Game, Setup};
use towbar_manager::Manager;
use towbar_sandbox::{PLAYGROUND, Sandbox};
use towbar_sandbox_window::{LATEST_REPLAY, Opening};

use super::manager::own_command;
use super::run::staging::{self, Start};
use crate::connecting::Connect;
use crate::output::{Outcome, Output};
use crate::progress::Starting;
use crate::{Global, interrupt, player};

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    connect: Connect,
    /// With --load, do not ask when the save's mods differ
    #[arg(long, short, requires = "load")]
    yes: bool,
}

impl Play {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        crate::sandbox::require(global, "play")?;
        let mut catalog = player::open(global, output)?;
        let (home, plan, bar) = (catalog.home().to_owned(), catalog.plan(), Starting::new());
        let (mut setup, mut label) = self.start.setup(global, output)?;
        let is_author = DevLink::from_environment().is_some();
        let options = bar.listening_to(staging::options(global)?.timing(true));
        let options = if is_author { options.exact_lines() } else { options };
        let prepared = Prepared::with_options(&plan, Sandbox::api(), options);
        bar.aside(|| staging::show_problems(&prepared, Some(global), output));
        drop(bar);
        crate::sandbox::check_with_game(&mut catalog, global.game()?)?;
        let ((log, lines), server) = (mpsc::channel(), self.connect.destination());
        let mut manager = Manager::new(&global.game()?.id, catalog)
            .saving()
            .bisecting(own_command(&["bisect", LATEST_REPLAY], &home)?);
        if is_author {
            manager = manager.loading_without_asking();
        }
        let differs = self.start.show_mismatches(&setup, &prepared, global, output)?;
        let should_ask = differs && !self.yes && !is_author && server.is_none();
        if let Some(name) = self.start.load.as_ref().filter(|_| should_ask) {
            // No mod may see the save until the player has answered.
            (setup, label) = (Setup::default(), SaveLabel::new_game());
            manager.load(name);
        }
        setup.level.get_or_insert_with(|| PLAYGROUND.into());
        interrupt::listen()?;
        let losses = thread::scope(|scope| {
            scope.spawn(|| lines.into_iter().for_each(|line| output.line(line)));
            towbar_sandbox_window::play(Opening {
                home,
                plan,
                prepared,
                setup,
                label,
                server,
                manager,
                log,
                must_end: interrupt::is_asked,
            })
        })?;
        losses.iter().for_each(|it| output.aside(format_args!("error: {}", Inert(it))));
        Outcome::new(losses.is_empty(), json!({}))
    }
}
