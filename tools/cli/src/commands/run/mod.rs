//! `towbar run`.

mod summary;
mod tracing;

use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use clap::Args;
use towbar::catalog::text::Inert;
use towbar::catalog::{Edit, Plan, Problem, Runtime};
use towbar::{Clock, Determinism, Level, LogEntry, Options, Prepared, Side, TICKS_PER_SECOND};
use towbar_harness::{Game, Hold, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::game::SANDBOX;
use crate::output::{Outcome, Output};
use crate::progress::Starting;
use crate::workbench::require_sandbox;
use crate::{Global, player};
use tracing::TraceFile;

/// The text that a JSON report's log may hold, counting each line's own fields.
const REPORTED_LOG_BYTES: usize = 64 << 20;

#[derive(Args)]
pub struct Run {
    /// Mod folders or zips, in load order [default: the active profile]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// How many ticks to run; there are 60 in a second
    #[arg(long, default_value_t = 600, value_name = "N")]
    ticks: u64,
    /// Run at the speed of play, not as fast as possible
    #[arg(long)]
    realtime: bool,
    /// What runs wasm: wamr, wasmtime, or auto to compile busy mods [default: the profile's, or wamr]
    #[arg(long, value_parser = player::runtime)]
    runtime: Option<Runtime>,
    /// Allow native code, and prefer it to wasm. It can do anything on this computer
    #[arg(long)]
    native: bool,
    /// The resource path of the scene to play in [default: sandbox_res/levels/Field.scene]
    #[arg(long, value_name = "PATH")]
    level: Option<String>,
    /// The blueprint of the player's object [default: Vehicles/Scout]
    #[arg(long, value_name = "BLUEPRINT")]
    avatar: Option<String>,
    /// Hold an input action, always or from one tick up to another
    #[arg(long, value_name = "ACTION[@FROM..TO]")]
    hold: Vec<Hold>,
    /// Report on the object with this id, path or name
    #[arg(long, value_name = "OBJECT")]
    watch: Vec<String>,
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
    /// Write when each hook ran, for ui.perfetto.dev
    #[arg(long, value_name = "FILE", conflicts_with = "no_timing")]
    trace: Option<PathBuf>,
}

impl Run {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        require_sandbox(global, "run")?;
        let mut session = self.start(global, output)?;
        let mut trace = self.trace.as_deref().map(TraceFile::create).transpose()?;
        let mut log = KeptLog::default();
        let mut clock = Clock::new();
        while session.ticks() < self.ticks {
            let due = if self.realtime { wait_for_ticks(&mut clock) } else { 1 };
            for tick in (session.ticks()..self.ticks).take(due) {
                let held = self.hold.iter().filter(|hold| hold.covers(tick)).map(Hold::action);
                session.hold(&held.collect::<Vec<_>>())?;
                session.tick()?;
                log.take(session.take_log(), output);
                trace.iter_mut().try_for_each(|trace| trace.write(&session.take_trace()))?;
                if self.realtime && session.ticks() % u64::from(TICKS_PER_SECOND / 2) == 0 {
                    self.show_watched(&mut session, output);
                }
            }
        }
        if let Some(mut trace) = trace {
            trace.write(&session.take_trace())?;
            trace.finish()?;
        }
        let mut report = session.finish(&self.watch);
        log.take(std::mem::take(&mut report.log), output);
        (report.log, report.dropped_log_lines) = (log.entries, log.dropped);
        summary::summarise(&report, output);
        if self.hooks {
            summary::list_hooks(&report, output);
        }
        Outcome::new(report.all_is_well(), report)
    }

    fn start(&self, global: &Global, output: &mut Output) -> Result<Session<Sandbox>> {
        self.mods.iter().try_for_each(|path| super::require_existing(path))?;
        let plan = self.plan(global, output)?.prefer_native(self.native);
        let (plan, bar) =
            (self.runtime.into_iter().fold(plan, Plan::with_runtime), Starting::new());
        let options = bar.listening_to(self.options(global)?);
        let prepared = Prepared::with_options(&plan, Sandbox::api(), options);
        bar.aside(|| self.show_problems(&prepared, global, output));
        let mut setup = Setup::default();
        (setup.avatar, setup.level) = (self.avatar.clone(), self.level.clone());
        let start = || -> towbar::Result<_> {
            let mut session = Session::start(&prepared, &setup)?;
            self.hold
                .iter()
                .try_for_each(|hold| session.set_input(hold.action(), 0.0))
                .map(|()| session)
        };
        start().map_err(|error| anyhow::anyhow!("{}", Inert(error)))
    }

    fn options(&self, global: &Global) -> Result<Options> {
        let home = global.home(SANDBOX)?;
        let options = Sandbox::options().determinism(self.determinism).timing(!self.no_timing);
        let options = options.cache_folder(home.join("cache")).storage_home(home);
        let options = self.seed.into_iter().fold(options, Options::seed);
        Ok(if self.trace.is_some() { options.tracing() } else { options })
    }

    fn show_problems(&self, prepared: &Prepared<Sandbox>, global: &Global, output: &mut Output) {
        let shown = |problem: Problem| match (self.mods.is_empty(), problem.fix()) {
            (true, _) => player::with_command(global, &problem),
            (false, Some(Edit::Allow { .. })) => {
                problem.help("if you trust it, add --native").to_string()
            }
            (false, _) => problem.to_string(),
        };
        for found in prepared.mods() {
            for warning in found.warnings() {
                output
                    .aside(format_args!("warning: {}", shown(warning.clone().within(found.id()))));
            }
            if let Some(problem) = found.skipped() {
                let problem = problem.clone().within(format_args!("{} was skipped", found.id()));
                output.aside(format_args!("error: {}", shown(problem)));
            }
        }
    }

    fn plan(&self, global: &Global, output: &mut Output) -> Result<Plan> {
        if self.mods.is_empty() {
            return Ok(player::open(global.home(SANDBOX)?, output)?.plan());
        }
        let plan = Plan::of_paths(&self.mods);
        Ok(if self.native { plan.in_home(global.home(SANDBOX)?) } else { plan })
    }

    fn show_watched(&self, session: &mut Session<Sandbox>, output: &mut Output) {
        for name in &self.watch {
            let object = session.describe(Side::Server, name).unwrap_or_default();
            output.line(format_args!(
                "{:>5} {}",
                session.ticks(),
                Inert(format_args!("{name}: {object}"))
            ));
        }
    }
}

fn wait_for_ticks(clock: &mut Clock) -> usize {
    thread::sleep(clock.until_next_tick());
    clock.due().len()
}

/// People get the log as it comes. JSON gets it at the end, so it is kept.
#[derive(Default)]
struct KeptLog {
    entries: Vec<LogEntry>,
    bytes: usize,
    dropped: u64,
}

impl KeptLog {
    fn take(&mut self, entries: Vec<LogEntry>, output: &mut Output) {
        for entry in entries {
            if !output.is_json() {
                output.line(&entry);
                continue;
            }
            if entry.level == Level::Error {
                output.aside(&entry);
            }
            self.bytes += size_of::<LogEntry>() + entry.text.len();
            if self.bytes <= REPORTED_LOG_BYTES {
                self.entries.push(entry)
            } else {
                self.dropped += 1
            }
        }
    }
}
