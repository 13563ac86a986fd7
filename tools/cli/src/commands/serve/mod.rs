//! `towbar serve`.

mod following;
mod load;
mod saving;
mod terminal;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, value_parser};
use towbar::{Clock, Level, Prepared};
use towbar_harness::Game;
use towbar_net::{DEFAULT_PORT, Listening, Server};
use towbar_sandbox::{PLAYGROUND, Sandbox};

use super::run::KeptLog;
use super::run::staging::{self, BackEnd, Start};
use crate::connecting::Password;
use crate::output::{Outcome, Output};
use crate::progress::Starting;
use crate::{Global, interrupt};
use following::Source;
use load::{Pulse, log_heaviest};
use saving::{Keeper, Saving};
use terminal::Terminal;

#[derive(Args)]
pub struct Serve {
    /// Mod folders or zips, in load order [default: the active profile]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// An address, a UDP port, or both; 0.0.0.0 lets other computers join
    #[arg(long, default_value_t = format!("127.0.0.1:{DEFAULT_PORT}"), value_name = "ADDRESS")]
    listen: String,
    #[command(flatten)]
    password: Password,
    /// How many may play at once
    #[arg(long, default_value_t = 64, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    max_players: u16,
    /// How long either end waits for one that has fallen silent
    #[arg(long, default_value_t = 10, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=120))]
    timeout: u64,
    #[command(flatten)]
    back_end: BackEnd,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    saving: Saving,
    /// How often to save, and to log the heaviest mods
    #[arg(long, default_value_t = 300, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    save_every: u32,
    /// End after this many ticks [default: at Ctrl+C or SIGTERM]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Report on the object with this id, path or name at the end
    #[arg(long, value_name = "OBJECT")]
    watch: Vec<String>,
}

impl Serve {
    pub fn run(mut self, global: &Global, output: &mut Output) -> Result<Outcome> {
        crate::sandbox::require(global, "serve")?;
        let (mut source, bar) =
            (Source::new(&self.mods, self.back_end, global, output)?, Starting::new());
        let (plan, claim) = (source.plan(), self.saving.claim(&mut self.start, global, output)?);
        let (mut setup, game) = self.start.setup(global, output)?;
        let mut keeper = claim.map(|claim| Keeper::new(claim, game));
        setup.level.get_or_insert_with(|| PLAYGROUND.into());
        let options = bar.listening_to(staging::options(global)?.timing(true));
        let prepared = Prepared::with_options(&plan, Sandbox::api(), options);
        bar.aside(|| {
            staging::show_problems(&prepared, self.mods.is_empty().then_some(global), output);
            self.start.show_mismatches(&setup, &prepared, global, output)
        })?;
        let listening = Listening::new().on(&self.listen).password(self.password.given());
        let listening =
            listening.max_players(self.max_players).timeout(Duration::from_secs(self.timeout));
        let supply = prepared.supply(None)?;
        let mut server = Server::start(&prepared, supply.clone(), &setup, listening)?;
        drop(bar);
        let changes = source.follow(prepared, supply);
        interrupt::listen()?;
        let is_private = server.address().ip().is_loopback();
        let reach =
            if is_private { " For other computers to join, add --listen 0.0.0.0" } else { "" };
        output.aside(format_args!("Listening on {} (UDP).{reach}", server.address()));
        output.aside(format_args!("Its key is {}.", server.key()));

        let terminal = Terminal::listen();
        let (mut log, mut clock, first) = (KeptLog::default(), Clock::new(), server.ticks());
        let last = first.saturating_add(self.ticks.unwrap_or(u64::MAX));
        let period = Duration::from_secs(self.save_every.into());
        let (mut pulse, mut saved_at) = (Pulse::new(), Instant::now());
        while server.ticks() < last && !interrupt::is_asked() {
            for _ in (server.ticks()..last).take(staging::wait_for_ticks(&mut clock)) {
                server.tick();
                pulse.count_tick(&mut server);
                // By the clock, since a server that cannot keep up has the most need of it.
                if saved_at.elapsed() >= period && server.ticks() < last {
                    saved_at = Instant::now();
                    log_heaviest(&mut server);
                    keeper.iter_mut().for_each(|keeper| keeper.save_in_background(&mut server));
                }
            }
            terminal.obey(&mut server, output);
            changes.try_iter().for_each(|change| following::apply(&mut server, change));
            keeper.iter_mut().for_each(|keeper| keeper.tell(&mut server));
            log.take(server.take_log(), output);
        }
        log_heaviest(&mut server);
        let is_saved = keeper.is_none_or(|keeper| keeper.save_at_end(&mut server));
        let report = log.finish(server.finish(&self.watch), output);
        Outcome::new(report.all_is_well() && is_saved, report)
    }
}

fn note(server: &mut Server<Sandbox>, level: Level, text: impl AsRef<str>) {
    server.with_game(|_, mods| mods.log(None, level, text.as_ref()));
}
