//! What a host can tell about its mods.

use serde::{Deserialize, Serialize};
use towbar_abi::ErrorKind;
use towbar_catalog::text::fold;

use super::{HookUse, Host, Lane, PhysicsUse, TickUse};
use crate::backend::Code;
use crate::{Backend, Fault, ModIndex, PreparedMod, QuotaUse, quotas};

/// Whether a mod is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ModState {
    /// Nothing has gone wrong with it.
    Running,
    /// It faulted, or a mod that it requires did.
    Stopped,
    /// It never loaded.
    Skipped,
    /// It has left the plan.
    Unloaded,
}

impl std::fmt::Display for ModState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The time that a mod takes in a tick, in microseconds, to about 1%.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct TickTimes {
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

/// How one instance is doing.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct ModStatus {
    /// What it runs on.
    pub backend: Backend,
    /// Why it stays on WAMR, if it was to be compiled.
    pub not_compiled: Option<String>,
    /// Whether it keeps using so much fuel on WAMR that the player should be offered [`Runtime::Auto`](towbar_catalog::Runtime::Auto).
    pub would_gain_from_compiling: bool,
    /// How many of the scripts that it pays for have moved to the compiled tier.
    pub compiled_scripts: usize,
    /// Whether it is running.
    pub state: ModState,
    /// Why not, in one line.
    pub reason: Option<String>,
    /// The fault that stopped it, if that happened in this instance.
    pub fault: Option<Fault>,
    /// Its time per tick, if timing is on.
    pub tick_us: Option<TickTimes>,
    /// What each of its hooks has used, the heaviest first, if timing is on.
    pub hooks: Vec<HookUse>,
    /// What each of its own functions has used, the heaviest first, if the options ask for a profile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<super::FunctionUse>,
    /// Its calls to the host.
    pub host_calls: u64,
    /// All the fuel that it has paid, for other mods' services and for the hooks that it has caused
    /// too. Native code pays none.
    pub fuel_used: u64,
    /// The mean of that over its ticks, without what starting took.
    pub fuel_per_tick: u64,
    /// What physics does for its bodies, if it has had any.
    pub physics: Option<PhysicsUse>,
    /// The size of its wasm memory, with that of its scripts.
    pub memory_bytes: u64,
    /// The resources that it holds.
    pub resources: u32,
    /// The callbacks that it has given.
    pub callbacks: usize,
    /// The log lines that went past its quota.
    pub dropped_log_lines: u64,
    /// The events of its own that did not fit in a ring.
    pub dropped_events: u64,
    /// Each quota that it has used any of, in order of name. For `fuel`, that is the mean of its own code.
    pub quotas: Vec<QuotaUse>,
}

/// A call that a mod made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallRecord {
    /// The mod.
    pub caller: ModIndex,
    /// The API that it called.
    pub api: &'static str,
    /// The function, such as `Body.add_force`.
    pub function: &'static str,
    /// Why it was refused, if it was.
    pub refusal: Option<ErrorKind>,
}

impl<G: 'static> Host<G> {
    /// Every mod of the plan with its id, in order.
    pub fn mods(&self) -> impl Iterator<Item = (ModIndex, &str)> {
        self.order.iter().map(|&index| (index, self.id(index)))
    }

    pub(crate) fn game_id(&self) -> &str {
        self.prepared.linker.options.game_id.as_deref().unwrap_or(self.api_name())
    }

    pub(crate) fn has_started(&self) -> bool {
        self.has_world
    }

    pub(crate) fn api_name(&self) -> &'static str {
        self.prepared.linker.table.name
    }

    /// A mod's id.
    pub fn id(&self, index: ModIndex) -> &str {
        self.mods[index].prepared.id()
    }

    /// What preparing found out about a mod.
    pub fn prepared_mod(&self, index: ModIndex) -> &PreparedMod {
        &self.mods[index].prepared
    }

    /// The mod with this [`ModIndex::number`].
    pub fn numbered(&self, number: usize) -> Option<ModIndex> {
        (number < self.mods.len()).then_some(ModIndex(number))
    }

    /// A mod's place in the load order, from 0, unless it has left the plan.
    pub fn place(&self, index: ModIndex) -> Option<usize> {
        self.mods[index].place
    }

    /// The mod of the plan that has this id, in any letter case.
    pub fn find(&self, id: &str) -> Option<ModIndex> {
        self.side.indices.get(&fold(id)).copied()
    }

    /// Whether a mod has started on this side, and has not stopped.
    pub fn is_running(&self, index: ModIndex) -> bool {
        self.side.is_running[index.0]
    }

    /// Whether this load of a mod has been let into the world.
    pub fn has_entered(&self, index: ModIndex) -> bool {
        self.mods[index].has_entered()
    }

    /// The [number](crate::Call::load_number) of a mod's present load.
    #[doc(hidden)]
    pub fn load_number(&self, index: ModIndex) -> u64 {
        self.mods[index].state.load
    }

    /// Whether a mod's manifest gives it an instance on this side, and it was not skipped.
    pub fn has_instance(&self, index: ModIndex) -> bool {
        self.mods[index].has_instance()
    }

    /// How a mod is doing on this side.
    pub fn status(&self, index: ModIndex) -> ModStatus {
        let (loaded, prepared) = (&self.mods[index], &self.mods[index].prepared);
        let (state, reason) = match (prepared.skipped(), loaded.life.stopped()) {
            _ if loaded.place.is_none() => (ModState::Unloaded, None),
            (Some(problem), _) => (ModState::Skipped, Some(problem.summary())),
            (None, Some(stopped)) => (ModState::Stopped, Some(stopped.reason.clone())),
            (None, None) => (ModState::Running, None),
        };
        let (first_tick, fuel_to_start) = loaded.entered;
        let ticks = loaded.last_tick.unwrap_or(self.side.tick).saturating_sub(first_tick);
        let ticks =
            self.turns.map_or(ticks, |turns| (ticks * turns).div_ceil(self.side.tick.max(1)));
        let is_interpreted = loaded.backend == Backend::Wamr;
        ModStatus {
            backend: loaded.backend,
            not_compiled: loaded.tier.obstacle.clone(),
            would_gain_from_compiling: is_interpreted && loaded.tier.is_heavy(),
            compiled_scripts: loaded.scripts.compiled,
            state,
            reason,
            fault: loaded.life.stopped().and_then(|stopped| stopped.fault.clone()),
            tick_us: loaded.profile.as_ref().map(|profile| profile.tick_times()),
            hooks: loaded.profile.iter().flat_map(|profile| profile.hooks()).collect(),
            functions: loaded.state.functions.iter().flat_map(|profile| profile.used()).collect(),
            host_calls: loaded.state.host_calls,
            fuel_used: loaded.fuel_used,
            fuel_per_tick: (loaded.fuel_used - fuel_to_start).checked_div(ticks).unwrap_or(0),
            physics: loaded.physics.read(self.prepared.linker.options.timing),
            memory_bytes: loaded.memory_bytes,
            resources: self.side.handles.resources_of(index),
            callbacks: loaded.state.callbacks.len(),
            dropped_log_lines: loaded.state.log.dropped,
            dropped_events: loaded.state.dropped_events,
            quotas: self.quotas_used(index, ticks),
        }
    }

    /// The ledger's accounts, and the quotas that are counted where their things are kept.
    fn quotas_used(&self, index: ModIndex, ticks: u64) -> Vec<QuotaUse> {
        let (loaded, side) = (&self.mods[index], &self.side);
        let storage = side.storages.of(&loaded.state.id);
        let saved = loaded.kept.as_ref().and_then(|kept| kept.data.as_ref());
        let held = [
            (&quotas::RESOURCES, side.handles.resources_of(index) as usize),
            (&quotas::CALLBACKS, loaded.state.callbacks.len()),
            (&quotas::STORAGE, storage.map_or(0, |it| it.bytes())),
            (&quotas::STORAGE_KEYS, storage.map_or(0, |it| it.values().len())),
            (&quotas::ATTACHED_DATA, side.lasting.bytes_of(index)),
            (&quotas::SAVED_DATA, saved.map_or(0, |(_, data)| data.len())),
        ];
        let mut all = side.ledger.used_by(index);
        all.extend(held.map(|(quota, used)| quota.used(used as u64, side.ledger.limit(quota))));
        // A manifest can ask for more of these two.
        if let Code::Wasm(code) = &loaded.linked.code {
            let in_ticks =
                (loaded.fuel_used - loaded.entered.1).saturating_sub(loaded.scripts.fuel);
            let fuel = loaded.allowances[Lane::Tick as usize].per_period() as u64;
            all.push(quotas::FUEL.used(in_ticks.checked_div(ticks).unwrap_or(0), fuel));
            let memory = u64::from(code.parts.memory_mib) << 20;
            all.push(quotas::MEMORY.used(loaded.instance.memory_bytes(), memory));
        }
        all.retain(|it| it.used > 0);
        all.sort_by(|one, other| one.name.cmp(&other.name));
        all
    }

    /// What a mod used in each of its last few seconds' ticks, oldest first, if timing is on.
    pub fn history(&self, index: ModIndex) -> impl Iterator<Item = TickUse> {
        self.mods[index].profile.iter().flat_map(|profile| &profile.history).copied()
    }

    /// The calls that mods made since the last time, if the options ask for them to be recorded.
    pub fn take_calls(&mut self) -> Vec<CallRecord> {
        self.side.calls.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
