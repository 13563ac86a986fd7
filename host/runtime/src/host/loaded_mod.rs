//! One mod's place in a host.

use std::env;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use towbar_catalog::Settings;
use towbar_catalog::text::fold;

use super::fuel::{Allowance, LANES, Lane};
use super::functions::FunctionProfile;
use super::kept::KeptState;
use super::life::{Life, Stage};
use super::physics_use::PhysicsMeter;
use super::profile::Profile;
use super::script_use::ScriptUse;
use super::tiers::{self, Tier};
use crate::api::Permission;
use crate::backend::{Code, Instance, native};
use crate::call::{InstanceState, SideState};
use crate::prepare::{Linked, Linker, OwnHook, Shared};
use crate::{Backend, EnterReason, FaultKind, ModIndex, PreparedMod, quotas};

/// What every call needs comes first, so that it takes few cache lines.
#[repr(C)]
pub struct LoadedMod<G> {
    pub instance: Instance<G>,
    pub is_timed: bool,
    /// Whether it has older hooks, or is a script.
    pub adapts_arguments: bool,
    pub fuel_used: u64,
    /// By lane.
    pub allowances: [Allowance; LANES],
    pub state: InstanceState,
    /// For what other mods use in the hooks that it causes.
    pub caused: Allowance,
    /// What its hooks have used since the last tick, beyond what short ones may.
    pub long_requests: i64,
    pub linker: Arc<Linker<G>>,
    pub linked: Arc<Linked<G>>,
    pub prepared: PreparedMod,
    pub backend: Backend,
    /// In the load order. None once it has left the plan.
    pub place: Option<usize>,
    /// How often it had been asked to start again when it was loaded.
    pub restarts: u32,
    /// For each of the game's hooks, where it is among the mod's own.
    pub entry_points: Box<[Option<u16>]>,
    pub scripts: ScriptUse,
    /// What it has used within other mods' calls, which is a part of their `fuel_used`.
    pub fuel_sold: u64,
    /// The tick in which it entered the world, and the fuel that it had used by then.
    pub entered: (u64, u64),
    pub last_tick: Option<u64>,
    pub has_dipped_into_reserve: bool,
    pub memory_bytes: u64,
    pub profile: Option<Box<Profile>>,
    pub tier: Tier<G>,
    pub physics: PhysicsMeter,
    pub life: Life,
    /// What this or an earlier load of it has left, once one has been in the world.
    pub kept: Option<KeptState>,
    /// How many ticks had run when that was last brought up to date.
    pub kept_at: u64,
    pub enter_reason: EnterReason,
    /// Its settings, as it has last heard of them.
    pub told_settings: Settings,
}

impl<G: 'static> LoadedMod<G> {
    pub fn new(index: ModIndex, side: &SideState, prepared: &Shared<G>, place: usize) -> Self {
        let (Linker { table, options, .. }, prepared_mod) =
            (&*prepared.linker, &prepared.mods[place]);
        let manifest = prepared_mod.files().map(|files| files.manifest());
        let manifest =
            manifest.filter(|it| it.sides.iter().any(|&it| table.is_on(side.side, Some(it))));
        let permitted = |&Permission { side: only, capability }: &Permission| {
            let listed =
                |name: &str| manifest.is_some_and(|it| it.capabilities.iter().any(|it| it == name));
            table.is_on(side.side, only) && capability.is_none_or(listed)
        };
        let permitted = table.permissions.iter().map(permitted).collect();
        let (linked, mut entry_points) = (&prepared.code[place], vec![None; table.hooks.len()]);
        for (hook, own) in linked.hooks.iter().zip(0..) {
            if let OwnHook::Game(hook) = *hook {
                entry_points[hook] =
                    manifest.filter(|_| table.calls(side.side, table.hooks[hook])).map(|_| own);
            }
        }
        let quota = if linked.program.is_some() { &quotas::SCRIPT_MOD_FUEL } else { &quotas::FUEL };
        let fuel = manifest.and_then(|it| it.fuel).unwrap_or_else(|| options.quotas.get(quota));
        let labels = linked.hooks.iter().map(|hook| hook.label(table));
        let profile = manifest.filter(|_| options.timing).and_then(|_| Profile::new(labels));
        let mut state = InstanceState::new(index, prepared_mod.id(), side, permitted);
        if let Code::Wasm(code) = &linked.code
            && options.profiling
        {
            state.functions = Some(FunctionProfile::new(code.parts.profiled_names()).into());
        }
        (state.settings, state.bindings) =
            (prepared_mod.settings().clone(), prepared.bindings[place].clone());
        Self {
            instance: Instance::None,
            is_timed: profile.is_some(),
            adapts_arguments: !linked.older_hooks.is_empty() || linked.program.is_some(),
            fuel_used: 0,
            allowances: Lane::ALL.map(|lane| Allowance::new(lane, fuel)),
            caused: Allowance::new(Lane::Tick, fuel),
            long_requests: 0,
            state,
            linker: prepared.linker.clone(),
            linked: linked.clone(),
            prepared: prepared_mod.clone(),
            backend: prepared_mod.backend(),
            place: Some(place),
            restarts: prepared.restarts.get(&fold(prepared_mod.id())).copied().unwrap_or(0),
            entry_points: entry_points.into(),
            scripts: ScriptUse::default(),
            fuel_sold: 0,
            entered: (side.tick, 0),
            last_tick: None,
            has_dipped_into_reserve: false,
            memory_bytes: 0,
            profile: profile.map(Box::new),
            tier: Tier::new(),
            physics: PhysicsMeter::default(),
            life: Life::Alive(if manifest.is_some() { Stage::Waiting } else { Stage::NoInstance }),
            kept: None,
            kept_at: side.tick,
            enter_reason: EnterReason::NewWorld,
            told_settings: prepared_mod.settings().clone(),
        }
    }

    /// Carries the instance over into another plan, which has the same manifest and code.
    pub fn go_on(&mut self, next: &Shared<G>, place: usize) {
        let prepared = &next.mods[place];
        self.state.settings = prepared.settings().clone();
        self.state.bindings = next.bindings[place].clone();
        (self.prepared, self.place) = (prepared.clone(), Some(place));
    }

    /// The game's hooks that the mod has on this side, each with its place among the mod's own.
    pub fn hooks(&self) -> impl Iterator<Item = (usize, u16)> {
        self.entry_points.iter().enumerate().filter_map(|(hook, own)| Some((hook, (*own)?)))
    }

    pub fn has_instance(&self) -> bool {
        self.life.stage() != Stage::NoInstance
    }

    pub fn has_started(&self) -> bool {
        self.life.stage() >= Stage::Started
    }

    pub fn has_entered(&self) -> bool {
        self.life.stage() == Stage::Entered
    }

    /// The fuel that its own code has used, whoever paid for it.
    pub fn own_fuel(&self) -> u64 {
        (self.fuel_used + self.fuel_sold)
            .saturating_sub(self.state.fuel_bought + self.state.fuel_caused + self.scripts.fuel)
    }

    /// A failure is left as a fault.
    pub fn instantiate(&mut self, prepared: &Shared<G>, deadline: Instant) {
        let instance: Result<Instance<G>, Box<dyn Error>> = match &self.linked.code {
            Code::None => Ok(Instance::None),
            Code::Wasm(code) => {
                let (instance, obstacle) = tiers::first_instance(code, prepared, deadline);
                self.tier.obstacle = obstacle;
                if let Ok(Instance::Compiled(_)) = instance {
                    self.backend = Backend::Wasmtime;
                }
                instance.map_err(Into::into)
            }
            Code::Native(image) => {
                let home = prepared.plan.home();
                let cache =
                    || home.map_or_else(env::temp_dir, |home| home.join("cache").join("native"));
                let scratch = self.linker.options.scratch_folder.clone().unwrap_or_else(cache);
                let witness = native::Witness::new(home.zip(self.prepared.files()));
                native::Instance::new(image, &scratch, witness)
                    .map(|it| Instance::Native(it.into()))
            }
        };
        (self.state.is_metered, self.state.needs_review) = (self.backend.is_wasm(), true);
        match instance {
            Ok(instance) => self.instance = instance,
            Err(error) => {
                let causes = std::iter::successors(Some(&*error), |&error| error.source());
                let causes: Vec<String> = causes.map(ToString::to_string).collect();
                self.state.fail(
                    FaultKind::Load,
                    format!("it could not be loaded: {}", causes.join(": ")),
                );
            }
        }
    }

    /// Looks at the guards of what the mod fetched in the call that has just ended.
    pub fn release_buffers(&mut self) {
        self.state.needs_review = false;
        self.state.check_guards(&self.instance.memory()).ok();
        self.state.buffers.clear();
    }
}
