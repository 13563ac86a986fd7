//! What a game can choose about how its mods run.

use std::path::PathBuf;
use std::sync::Arc;

use towbar_abi::Genre;
use towbar_catalog::text::fold;
use towbar_catalog::{Pack, Storage};

use super::progress::{Progress, ProgressListener};
use crate::call::StorageSource;
use crate::ledger::QuotaValues;
use crate::{Limits, Quota, TICKS_PER_SECOND};

/// How far a game promises that the same mods and input give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[non_exhaustive]
pub enum Determinism {
    /// Not at all: random numbers differ from run to run, unless a seed is given.
    Off,
    /// For wasm on every machine, and for native code on one kind of machine.
    #[default]
    Local,
    /// On every machine. Native code cannot be held to that, so it does not run.
    CrossPlatform,
}

impl std::str::FromStr for Determinism {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "off" => Ok(Self::Off),
            "local" => Ok(Self::Local),
            "cross-platform" => Ok(Self::CrossPlatform),
            _ => Err(format!("`{text}` is not `off`, `local` or `cross-platform`")),
        }
    }
}

/// A game's choices. Each has a default.
///
/// ```
/// use towbar::{Options, Prepared, catalog::Plan, quotas};
///
/// let options = Options::new().game_id("crypt").tick_rate(30).quota(&quotas::MEMORY, 256);
/// let prepared = Prepared::<()>::with_options(&Plan::default(), towbar::idl::api(), options);
/// assert_eq!(prepared.game_id(), "crypt");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) game_id: Option<String>,
    pub(crate) game_packs: Vec<Arc<Pack>>,
    pub(crate) quotas: QuotaValues,
    pub(crate) seed: Option<u64>,
    pub(crate) determinism: Determinism,
    pub(crate) storage: StorageSource,
    pub(crate) scratch_folder: Option<PathBuf>,
    pub(crate) cache_folder: Option<PathBuf>,
    pub(crate) progress: ProgressListener,
    pub(crate) timing: bool,
    pub(crate) tracing: bool,
    pub(crate) profiling: bool,
    pub(crate) has_exact_lines: bool,
    pub(crate) record_calls: bool,
    pub(crate) is_without_advice: bool,
    pub(crate) waits_for_compiler: bool,
    pub(crate) copies_log: bool,
    tick_rate: Option<u32>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// What a manifest's `game` must be. By default it is the name of the game's API.
    pub fn game_id(self, id: impl Into<String>) -> Self {
        Self { game_id: Some(id.into()), ..self }
    }

    /// Adds resources of the game's own, which mods can read and override.
    pub fn game_pack(mut self, pack: Pack) -> Self {
        self.game_packs.push(Arc::new(pack));
        self
    }

    /// Names the files that the game keeps in a format of its own, so that a mod's override of one
    /// is shown. Before it reads such a file, the game looks for it among the [resources](crate::Host::resources).
    pub fn game_files(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.game_pack(Pack::of_names(names))
    }

    /// How many ticks the game has in a second, from 1 up. By default it is 60. Time follows the
    /// `dt` that each tick is given, so this counts before the first, as on a client that joins.
    pub fn tick_rate(self, ticks_per_second: u32) -> Self {
        Self { tick_rate: Some(ticks_per_second.max(1)), ..self }
    }

    /// It is 0 for a game with no ticks.
    pub(crate) fn ticks_per_second(&self, genre: Genre) -> u32 {
        if genre.has_no_ticks { 0 } else { self.tick_rate.unwrap_or(TICKS_PER_SECOND) }
    }

    /// Sets the main quotas together.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.quotas.set_limits(limits);
        self
    }

    /// Sets how much mods may use of one thing, in the quota's own [unit](Quota::unit). Those that every
    /// game has are in [`quotas`](mod@crate::quotas), and the world and the stage each have such a module.
    pub fn quota(mut self, quota: &Quota, value: u64) -> Self {
        self.quotas.set(quota, value);
        self
    }

    /// The world's seed, from which each mod's random numbers come. By default it is 0,
    /// or new each time if determinism is off.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// How far results must repeat.
    pub fn determinism(self, determinism: Determinism) -> Self {
        Self { determinism, ..self }
    }

    /// The home in which mods' storage lies. By default it is the plan's. Without one, what mods
    /// store ends with the host.
    pub fn storage_home(mut self, home: impl Into<PathBuf>) -> Self {
        self.storage.home = Some(home.into());
        self
    }

    /// Gives mods a copy of their storage, so that nothing is written.
    pub fn scratch_storage(mut self) -> Self {
        self.storage.is_scratch = true;
        self
    }

    /// What one mod's storage starts with, in place of what the home has.
    pub fn stored(mut self, id: &str, storage: Storage) -> Self {
        self.storage.given.extend([true, false].map(|it| ((fold(id), it), storage.clone())));
        self
    }

    /// The same for one side.
    #[doc(hidden)]
    pub fn stored_on(mut self, side: crate::Side, id: &str, storage: Storage) -> Self {
        self.storage.given.insert((fold(id), side == crate::Side::Server), storage);
        self
    }

    /// Where native libraries are copied to be loaded. By default it is `cache/native` in the
    /// plan's home, or without one the system's temporary folder.
    pub fn scratch_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch_folder: Some(folder.into()), ..self }
    }

    /// Where gated and compiled modules are kept. By default it is `cache` in the plan's home, and
    /// without one nothing is kept. What lies there is run, so it must be the player's alone.
    pub fn cache_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache_folder: Some(folder.into()), ..self }
    }

    /// Names a function that hears of each mod as it is read, and as it starts, on any thread.
    pub fn on_progress(self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { progress: ProgressListener(Some(Arc::new(listener))), ..self }
    }

    /// Whether to time each mod. It is off by default, since it reads the clock twice per hook.
    pub fn timing(self, timing: bool) -> Self {
        let (tracing, profiling) = (self.tracing && timing, self.profiling && timing);
        Self { timing, tracing, profiling, ..self }
    }

    /// Times each mod, and each of its own functions for [`ModStatus::functions`](crate::ModStatus::functions).
    /// That reads the clock twice for each call, so small functions seem slower than they are.
    pub fn profiling(self) -> Self {
        Self { timing: true, profiling: true, ..self }
    }

    /// Has the report of a read or a write outside a mod's memory name its line, as that of any other
    /// fault does. Wasm then notes its line before each of those, which makes it slower.
    pub fn exact_lines(self) -> Self {
        Self { has_exact_lines: true, ..self }
    }

    /// Times each mod, and keeps each run of a hook for [`Host::take_trace`](crate::Host::take_trace).
    pub fn tracing(self) -> Self {
        Self { timing: true, tracing: true, ..self }
    }

    /// Keeps the advice to compile a busy mod out of the log, which is then the same on every runtime.
    pub fn without_advice(self) -> Self {
        Self { is_without_advice: true, ..self }
    }

    /// Under the runtime `auto`, has a busy mod move in the very tick in which it proves busy, whatever
    /// the cache holds. That tick waits for the compiler, and a report is then the same in every run.
    pub fn wait_for_compiler(self, waits: bool) -> Self {
        Self { waits_for_compiler: waits, ..self }
    }

    /// Whether to note every call that mods make, for [`Host::take_calls`](crate::Host::take_calls).
    pub fn record_calls(self, record_calls: bool) -> Self {
        Self { record_calls, ..self }
    }
}
