//! One mod's place in a host.

use std::env;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use hdrhistogram::Histogram;
use towbar_abi::Side;
use towbar_catalog::text::fold;

use super::fuel::{Allowance, Lane};
use crate::api::Permission;
use crate::backend::{Code, Instance, native, wamr};
use crate::call::InstanceState;
use crate::prepare::{Linked, Linker, Shared};
use crate::{Fault, FaultKind, ModIndex, PreparedMod};

pub struct Seat<G> {
    // Declared first, since it points into what is linked.
    pub instance: Instance<G>,
    pub linker: Arc<Linker<G>>,
    pub linked: Arc<Linked<G>>,
    pub prepared: PreparedMod,
    /// In the load order. None once it has left the plan.
    pub place: Option<usize>,
    /// How often it had been asked to start again when it was seated.
    pub restarts: u32,
    pub state: InstanceState,
    /// For each of the game's hooks, where it is among the mod's own.
    pub entry_points: Box<[Option<u16>]>,
    /// By lane.
    pub allowances: [Allowance; 3],
    /// Only what is used of it counts, since each call to a script has its own limit.
    pub script_fuel: Allowance,
    pub script_bytes: u64,
    pub fuel_used: u64,
    pub fuel_to_start: u64,
    /// How many it has run for.
    pub ticks: u64,
    pub has_dipped_into_reserve: bool,
    pub memory_bytes: u64,
    pub timing: Option<Box<Timing>>,
    /// Whether the mod has an instance on this side.
    pub is_here: bool,
    pub has_started: bool,
    pub has_entered: bool,
    /// Whether this or an earlier load of it has entered the world.
    pub knows_the_world: bool,
    /// The settings that it has yet to be told about.
    pub changed_settings: Vec<String>,
    pub stopped: Option<Stopped>,
}

pub struct Stopped {
    pub reason: String,
    pub fault: Option<Fault>,
}

pub struct Timing {
    pub nanoseconds_this_tick: u64,
    pub ticks: Histogram<u32>,
}

impl<G: 'static> Seat<G> {
    pub fn new(index: ModIndex, side: Side, prepared: &Shared<G>, place: usize) -> Self {
        let (Linker { table, options, .. }, prepared_mod) =
            (&*prepared.linker, &prepared.mods[place]);
        let manifest = prepared_mod
            .files()
            .map(|files| files.manifest())
            .filter(|it| it.sides.contains(&side));
        let permitted = |&Permission { side: only, capability }: &Permission| {
            let listed =
                |name: &str| manifest.is_some_and(|it| it.capabilities.iter().any(|it| it == name));
            only.is_none_or(|only| only == side) && capability.is_none_or(listed)
        };
        let permitted = table.permissions.iter().map(permitted).collect();
        let mut entry_points: Box<[_]> = vec![None; table.hooks.len()].into();
        for (&hook, own) in prepared.code[place].hooks.iter().zip(0..) {
            let fits = manifest.is_some() && table.hooks[hook].side.is_none_or(|only| only == side);
            entry_points[hook] = fits.then_some(own);
        }
        let fuel = manifest.and_then(|manifest| manifest.fuel).unwrap_or(options.limits.fuel);
        let ticks =
            (options.timing && manifest.is_some()).then(|| Histogram::new(2).ok()).flatten();
        let mut state =
            InstanceState::new(index, prepared_mod.id(), side, prepared.linker.seed, permitted);
        state.settings = prepared_mod.settings().clone();
        Self {
            instance: Instance::None,
            linker: prepared.linker.clone(),
            linked: prepared.code[place].clone(),
            prepared: prepared_mod.clone(),
            place: Some(place),
            restarts: prepared.restarts.get(&fold(prepared_mod.id())).copied().unwrap_or(0),
            state,
            entry_points,
            allowances: [Lane::Tick, Lane::Frame, Lane::Start]
                .map(|lane| Allowance::new(lane, fuel)),
            script_fuel: Allowance::new(Lane::Tick, 0),
            script_bytes: 0,
            fuel_used: 0,
            fuel_to_start: 0,
            ticks: 0,
            has_dipped_into_reserve: false,
            memory_bytes: 0,
            timing: ticks.map(|ticks| Box::new(Timing { nanoseconds_this_tick: 0, ticks })),
            is_here: manifest.is_some(),
            has_started: false,
            has_entered: false,
            knows_the_world: false,
            changed_settings: Vec::new(),
            stopped: None,
        }
    }

    /// Carries the instance over into another plan, which has the same manifest and code.
    pub fn go_on(&mut self, prepared: &PreparedMod, place: usize) {
        let pairs = self.state.settings.iter().zip(prepared.settings().iter());
        self.changed_settings
            .extend(pairs.filter(|(old, new)| old.1 != new.1).map(|(old, _)| old.0.name.clone()));
        self.state.settings = prepared.settings().clone();
        (self.prepared, self.place) = (prepared.clone(), Some(place));
    }

    /// The game's hooks that the mod has on this side.
    pub fn hooks(&self) -> impl Iterator<Item = usize> {
        self.entry_points.iter().enumerate().filter_map(|(hook, own)| own.map(|_| hook))
    }

    pub fn is_waiting(&self) -> bool {
        self.is_here && !self.has_started && self.stopped.is_none()
    }

    /// A failure is left as a fault.
    pub fn instantiate(&mut self, home: Option<&Path>) {
        self.has_started = true;
        let instance: Result<Instance<G>, Box<dyn Error>> = match &self.linked.code {
            Code::None => Ok(Instance::None),
            Code::Wamr(module) => {
                wamr::Instance::new(module).map(Instance::Wamr).map_err(Into::into)
            }
            Code::Native(image) => {
                let cache =
                    || home.map_or_else(env::temp_dir, |home| home.join("cache").join("native"));
                let scratch = self.linker.options.scratch_folder.clone().unwrap_or_else(cache);
                let witness = native::Witness::new(home.zip(self.prepared.files()));
                native::Instance::new(image, &scratch, witness).map(Instance::Native)
            }
        };
        self.state.is_metered = matches!(instance, Ok(Instance::Wamr(_)));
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

    pub fn end_tick(&mut self) {
        self.ticks += u64::from(self.stopped.is_none());
        if let Some(timing) = &mut self.timing {
            let nanoseconds = std::mem::take(&mut timing.nanoseconds_this_tick);
            if nanoseconds > 0 || self.stopped.is_none() {
                // It grows to fit, so it has no reason to refuse.
                timing.ticks.record(nanoseconds).ok();
            }
        }
    }
}
