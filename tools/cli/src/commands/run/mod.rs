//! `towbar run`.

mod kept_log;
pub mod staging;
mod summary;
mod tracing;
mod visit;

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use towbar::catalog::Plan;
use towbar::catalog::text::Inert;
use towbar::{Clock, Determinism, Options};
use towbar_harness::{Driver, Recording, Setup};

use super::saves::Place;
use crate::connecting::Connect;
use crate::output::{Outcome, Output, inert};
use crate::progress::Starting;
use crate::{Global, Passed, player, sandbox};
pub use kept_log::KeptLog;
use staging::{BackEnd, Staging};
pub use summary::physics_in_words;
use tracing::TraceFile;

#[derive(Args)]
#[command(mut_arg("connect", |it| it.conflicts_with_all(["save", "record", "seed", "determinism", "trace", "settings", "profile"])))]
pub struct Run {
    /// Mod folders or zips, in load order [default: the active profile]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// How many ticks to run; the sandbox has 60 in a second
    #[arg(long, default_value_t = 600, value_name = "N")]
    ticks: u64,
    /// Run at the speed of play, not as fast as possible
    #[arg(long)]
    realtime: bool,
    #[command(flatten)]
    back_end: BackEnd,
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    connect: Connect,
    /// Download the server's wasm and data mods that this computer lacks
    #[arg(long, requires = "connect")]
    accept_mods: bool,
    /// Save the game at the end
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Write a replay as the game goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Keep the world's hash in the replay only every so many ticks
    #[arg(long, default_value = "1", value_name = "N", requires = "record")]
    hash_every: NonZeroU32,
    /// The seed of the mods' random numbers [default: 0, or a new one with determinism off]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How far results must repeat: off, local or cross-platform
    #[arg(long, default_value = "local", value_name = "LEVEL")]
    determinism: Determinism,
    /// Do not time the mods, which makes the whole report repeat exactly
    #[arg(long)]
    no_timing: bool,
    /// List the time, fuel, host calls and memory of each mod's hooks
    #[arg(long, conflicts_with = "no_timing")]
    hooks: bool,
    /// List the time and fuel of each mod's own functions. With --trace, those are in the trace too
    #[arg(long, conflicts_with = "no_timing")]
    profile: bool,
    /// Write when each hook ran, for ui.perfetto.dev
    #[arg(long, value_name = "FILE", conflicts_with = "no_timing")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    pub passed: Passed,
}

impl Run {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        if let Some(destination) = self.connect.destination() {
            sandbox::require(global, "run --connect")?;
            return self.visit(destination, global, output);
        }
        let place = self.save.as_ref().map(|name| Place::of(name, global)).transpose()?;
        let (setup, game) = self.staging.setup(global, output)?;
        place.iter().try_for_each(|place| place.check_is_writable_by(&game))?;
        let mut session = self.start(setup, global, output)?;
        let mut trace = self.trace.as_deref().map(TraceFile::create).transpose()?;
        let (mut log, mut clock) = (KeptLog::default(), Clock::at_rate(session.ticks_per_second()));
        let last = session.ticks().saturating_add(self.ticks);
        while session.ticks() < last {
            let due = if self.realtime { staging::wait_for_ticks(&mut clock) } else { 1 };
            for _ in (session.ticks()..last).take(due) {
                self.staging.tick(&mut *session)?;
                log.take(session.take_log(), output);
                trace.iter_mut().try_for_each(|trace| trace.write(&session.take_trace()))?;
                if self.realtime {
                    self.staging.show_watched_in(&mut *session, output)?;
                }
            }
        }
        if let Some((name, place)) = self.save.as_ref().zip(place) {
            let save = session.save().map_err(inert)?;
            log.take(session.take_log(), output);
            place.write(&save, &game)?;
            output.line(format_args!("Saved as {}.", Inert(name)));
        }
        if let Some(mut trace) = trace {
            trace.write(&session.take_trace())?;
            trace.finish()?;
        }
        let failure = session.recording_failure().cloned();
        let report = log.finish(session.report(&self.staging.watch).map_err(inert)?, output);
        if self.hooks {
            summary::list_hooks(&report, output);
        }
        if self.profile {
            summary::list_functions(&report, output);
        }
        failure.map_or(Ok(()), |problem| Err(problem.within("the replay ends early")))?;
        Outcome::new(report.all_is_well(), report)
    }

    fn start(
        &self,
        mut setup: Setup,
        global: &Global,
        output: &mut Output,
    ) -> Result<Box<dyn Driver>> {
        let (plan, bar) =
            (self.staging.with_settings(self.plan(global, output)?)?, Starting::new());
        setup.recording =
            self.record.as_ref().map(|it| Recording::to(it).hashing_every(self.hash_every));
        let options = bar.listening_to(self.options(global)?);
        let launch = global.game()?.launcher()?.prepare(&plan, options);
        bar.aside(|| {
            staging::show_problems(&*launch, self.mods.is_empty().then_some(global), output);
            self.staging.start.show_mismatches(&setup, &*launch, global, output)
        })?;
        let mut game = launch.start(&setup).map_err(inert)?;
        self.staging.check_holds(&mut *game).map(|()| game)
    }

    fn options(&self, global: &Global) -> Result<Options> {
        let options = staging::options(global)?
            .determinism(self.determinism)
            .timing(!self.no_timing)
            .wait_for_compiler(self.no_timing);
        let options = self.seed.into_iter().fold(options, Options::seed);
        let options = if self.profile { options.profiling() } else { options };
        Ok(if self.trace.is_some() { options.tracing() } else { options })
    }

    fn plan(&self, global: &Global, output: &mut Output) -> Result<Plan> {
        self.mods.iter().try_for_each(|path| towbar_build::require_existing(path))?;
        let home = global.home()?;
        Ok(match self.mods.is_empty() {
            true => self.back_end.chosen_in(player::open(global, output)?.plan()),
            false => self.back_end.plan_of(&self.mods, &home),
        })
    }
}
