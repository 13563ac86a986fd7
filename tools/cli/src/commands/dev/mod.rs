//! `towbar dev`.

mod builder;

use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Map, Value, json};
use towbar::catalog::text::Inert;
use towbar::catalog::{Catalog, DevLink, Plan};
use towbar::{Clock, Prepared};
use towbar_harness::{Game, Session};
use towbar_sandbox::Sandbox;

use super::run::KeptLog;
use super::run::staging::{self, BackEnd, Staging};
use crate::company::Company;
use crate::output::{Outcome, Output, inert};
use crate::{Global, Passed, interrupt};
use builder::{Builder, Built};
use towbar_build::GameInfo;

#[derive(Args)]
pub struct Dev {
    /// The mod project
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    company: Company,
    #[command(flatten)]
    back_end: BackEnd,
    #[command(flatten)]
    staging: Staging,
    /// Open the sandbox's window, with the active profile beside the project
    #[cfg(feature = "window")]
    #[arg(long, conflicts_with_all = ["ticks", "hold", "watch", "runtime"])]
    play: bool,
    /// End after this many ticks [default: never]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    pub passed: Passed,
}

impl Dev {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        towbar_build::require_existing(&self.folder)?;
        let game = global.game()?;
        let (launch, finder) = (self.launch(game)?, self.company.finder(global)?);
        let builder = Builder::new(&self.folder, game.clone(), finder, self.back_end.native)?;
        let (link, builds) = (builder.link_file(), builder.start());
        let first = loop {
            match builds.recv()?.shown(output) {
                Some(mods) => break mods,
                None if self.ticks.is_some() => {
                    return Outcome::new(false, json!({ "error": "the mod did not build" }));
                }
                None => output.aside("The game starts once that is mended."),
            }
        };
        self.staging.with_settings(Plan::of_paths(&first))?;
        output.line(format_args!("Watching {}. Ctrl+C ends this.", Inert(self.folder.display())));
        match launch {
            Some(game) => self.drive(game, link, first, &builds, global, output),
            None => self.play(first, &builds, global, output),
        }
    }

    /// How to start the game, unless it runs in this process.
    fn launch(&self, game: &GameInfo) -> Result<Option<Command>> {
        let start = self.staging.start.arguments();
        if !game.is_built_in() {
            ensure!(
                self.ticks.is_none() && start.is_empty() && self.staging.has_no_script(),
                "this game is played as usual, so it takes no ticks, levels, saves or input; \
                 put its own arguments after `--`"
            );
            let (program, arguments, folder) = game.required_launch()?;
            let mut command = Command::new(program);
            command.args(arguments).current_dir(folder);
            return Ok(Some(command));
        }
        #[cfg(feature = "window")]
        if self.play {
            let mut own = Command::new(std::env::current_exe()?);
            own.arg("play").args(start);
            return Ok(Some(own));
        }
        Ok(None)
    }

    fn play(
        &self,
        mut mods: Vec<PathBuf>,
        builds: &Receiver<Built>,
        global: &Global,
        output: &mut Output,
    ) -> Result<Outcome> {
        let mut catalog = crate::player::catalog(global)?;
        let mut plan = self.plan(&mods, &catalog);
        let options = staging::options(global)?.timing(true).exact_lines();
        let prepared = Prepared::with_options(&plan, Sandbox::api(), options);
        staging::show_problems(&prepared, None, output);
        let (setup, _) = self.staging.setup(global, output)?;
        self.staging.start.show_mismatches(&setup, &prepared, global, output)?;
        let mut session = Session::start(&prepared, &setup).map_err(inert)?;
        self.staging.check_holds(&mut session)?;
        let (mut log, mut clock) = (KeptLog::default(), Clock::new());
        let last = session.ticks().saturating_add(self.ticks.unwrap_or(u64::MAX));
        while session.ticks() < last {
            for _ in (session.ticks()..last).take(staging::wait_for_ticks(&mut clock)) {
                self.staging.tick(&mut session)?;
                log.take(session.take_log(), output);
                self.staging.show_watched_in(&mut session, output)?;
                let next = match builds.try_recv() {
                    Ok(built) => built.shown(output).or_else(|| kept(None, output)),
                    Err(_) => (session.ticks().is_multiple_of(30) && catalog.refresh())
                        .then(|| mods.clone())
                        .filter(|_| settings_of(&self.plan(&mods, &catalog)) != settings_of(&plan)),
                };
                if let Some(next) = next {
                    plan = self.plan(&next, &catalog);
                    mods = if reload(&mut session, &plan, output) { next } else { mods };
                }
            }
        }
        let report = log.finish(session.finish(&self.staging.watch), output);
        Outcome::new(report.all_is_well(), report)
    }

    /// A mod that is installed too gets the settings that the active profile has for it.
    fn plan(&self, mods: &[PathBuf], catalog: &Catalog) -> Plan {
        let mut plan = self.back_end.chosen_in(Plan::of_paths(mods));
        for row in catalog.listing().rows() {
            plan = plan.clone().with_settings(row.id(), &row.settings().chosen()).unwrap_or(plan);
        }
        // An edit may have taken a setting away.
        self.staging.with_settings(plan.clone()).unwrap_or(plan)
    }

    fn drive(
        &self,
        mut game: Command,
        file: PathBuf,
        first: Vec<PathBuf>,
        builds: &Receiver<Built>,
        global: &Global,
        output: &mut Output,
    ) -> Result<Outcome> {
        let mut link = DevLink::at(&file).with_settings(self.staging.settings.clone());
        link.announce(first, self.back_end.native)?;
        game.env(DevLink::VARIABLE, file)
            .envs(global.home.iter().flat_map(std::path::absolute).map(|it| ("TOWBAR_HOME", it)));
        let mut game = game
            .spawn()
            .with_context(|| format!("cannot start {}", game.get_program().display()))?;
        let (mut is_waiting, mut is_ending) = (true, false);
        interrupt::listen()?;
        loop {
            // After Ctrl+C the game has had its own signal, and gets a moment to heed that.
            if interrupt::is_asked() && !std::mem::replace(&mut is_ending, true) {
                thread::sleep(Duration::from_millis(500));
                if game.try_wait()?.is_none() {
                    interrupt::pass_on(&mut game);
                }
            }
            let ending = game.try_wait()?;
            if let Some(outcome) = link.outcome().filter(|_| is_waiting) {
                is_waiting = false;
                match outcome {
                    Ok(()) => output.line("The game has loaded the new build."),
                    Err(why) => _ = kept(Some(&why), output),
                }
            }
            if let Some(status) = ending {
                output.line(format_args!("The game has ended: {status}"));
                return Outcome::new(status.success(), json!({ "status": status.code() }));
            }
            let Ok(built) = builds.recv_timeout(Duration::from_millis(20)) else { continue };
            built.first_error().into_iter().try_for_each(|error| link.announce_failure(&error))?;
            if let Some(mods) = built.shown(output).or_else(|| kept(None, output)) {
                link.announce(mods, self.back_end.native)?;
                is_waiting = true;
            }
        }
    }
}

fn settings_of(plan: &Plan) -> Vec<Map<String, Value>> {
    plan.entries().iter().map(|entry| entry.settings().chosen()).collect()
}

/// If the project had faulted, it starts again with any change, even one to its packs alone.
fn reload(session: &mut Session<Sandbox>, plan: &Plan, output: &mut Output) -> bool {
    let (mut next, out) = (session.prepared().next(plan), session.mods_that_are_out());
    if let Some(own) = plan.entries().last().filter(|own| out.contains_key(own.id())) {
        next = next.restarting(own.id());
    }
    let outcome = session.reload(&next);
    match &outcome {
        Ok(()) => output.line(format_args!("Reloaded before tick {}.", session.ticks())),
        Err(why) => _ = kept(Some(why.message()), output),
    }
    outcome.is_ok()
}

/// Says that there is no new build to run.
fn kept(why: Option<&str>, output: &mut Output) -> Option<Vec<PathBuf>> {
    why.iter().for_each(|why| output.aside(format_args!("error: {}", Inert(why))));
    output.aside("The last good build keeps running.");
    None
}
