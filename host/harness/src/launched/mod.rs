//! Any game, in a process of its own. Its library answers: see [`towbar::tools`].

mod process;
mod running;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use towbar::catalog::{Plan, Storage};
use towbar::tools::protocol::{Choices, PlannedMod, Start};
use towbar::{Api, Backend, Options, Prepared, PreparedMod, Result, Side};

use crate::{Driver, Launch, Launcher, RecordedMod, Setup};
use running::Running;

/// A game's program, and all that is known of the game without running it.
///
/// ```
/// use std::time::Duration;
///
/// let (program, folder) = ("games/crypt/crypt".into(), "games/crypt".into());
/// let game = towbar_harness::Program::new((program, folder), ["--quiet"], towbar::idl::api, towbar::Options::new())
///     .with_patience(Duration::from_secs(10));
/// ```
///
/// # Errors
/// Launching fails if the program does not start or does not answer. One that dies or hangs later is a [`Breakdown`](crate::Breakdown).
#[derive(Clone)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
    api: Arc<dyn Fn() -> Api<()> + Send + Sync>,
    options: Options,
    patience: Duration,
}

impl Program {
    /// It runs in `folder`. `api` [describes](Api::described) the game's API, and `options` has its
    /// id and its packs.
    pub fn new(
        (path, folder): (PathBuf, PathBuf),
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        api: impl Fn() -> Api<()> + Send + Sync + 'static,
        options: Options,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self {
            path,
            arguments,
            folder,
            api: Arc::new(api),
            options,
            patience: Duration::from_secs(60),
        }
    }

    /// How long it may take to start, or to answer, before it counts as hung. By default that is a minute.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }
}

impl Launcher for Program {
    fn simulation(&self) -> String {
        let api = (self.api)();
        format!("host {}, {} {}", towbar::SIMULATION, api.name(), api.version())
    }

    fn options(&self) -> Options {
        self.options.clone()
    }

    fn prepare(&self, plan: &Plan, options: Options) -> Box<dyn Launch> {
        let checked = Prepared::with_options(plan, (self.api)(), options.clone());
        // So that a replay has the very seed, also if it was drawn.
        let options = options.seed(checked.seed());
        Box::new(Planned { program: self.clone(), plan: plan.clone(), options, checked })
    }

    fn has_own_saves(&self) -> bool {
        true
    }
}

struct Planned {
    program: Program,
    plan: Plan,
    options: Options,
    /// What this process makes of the mods. The game prepares them again, by its own limits.
    checked: Prepared<()>,
}

impl Planned {
    fn start_with(&self, setup: &Setup, options: &Options) -> Result<Box<dyn Driver>> {
        let absolute = |path: &std::path::Path| std::path::absolute(path).ok();
        let planned = |(entry, checked): (&towbar::catalog::PlanEntry, &PreparedMod)| {
            let library = checked
                .files()
                .filter(|_| checked.backend() == Backend::Native)
                .and_then(|it| it.library());
            PlannedMod {
                id: entry.id().to_owned(),
                path: entry.files().ok().and_then(|files| absolute(files.path())),
                settings: entry.settings().chosen(),
                library: library.and_then(|it| Some(it.sha256().ok()?.to_owned())),
            }
        };
        let start = Start {
            mods: self.plan.entries().iter().zip(self.checked.mods()).map(planned).collect(),
            home: self.plan.home().and_then(absolute),
            prefers_native: self.plan.prefers_native(),
            runtime: self.plan.runtime(),
            choices: Choices::of(options),
            level: setup.level.clone(),
            avatar: setup.avatar.clone(),
        };
        Ok(Box::new(Running::start(&self.program, &self.checked, &start, setup)?))
    }
}

impl Launch for Planned {
    fn mods(&self) -> &[PreparedMod] {
        self.checked.mods()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Driver>> {
        self.start_with(setup, &self.options)
    }

    fn start_recorded(&self, setup: &Setup, mods: &[RecordedMod]) -> Result<Box<dyn Driver>> {
        let mut options = self.options.clone();
        for (id, both) in mods.iter().filter_map(|it| Some((&it.id, it.storage.clone()?))) {
            for (side, values) in [Side::Server, Side::Client].into_iter().zip(both) {
                options = options.stored_on(side, id, Storage::from_iter(values));
            }
        }
        self.start_with(setup, &options)
    }
}
