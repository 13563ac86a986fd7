//! One mod's place in a host.

use std::env;
use std::error::Error;

use hdrhistogram::Histogram;
use towbar_abi::Side;

use super::fuel::{Allowance, Lane};
use crate::api::Permission;
use crate::backend::{Code, Instance, native, wamr};
use crate::call::InstanceState;
use crate::prepare::Shared;
use crate::{Fault, FaultKind, ModIndex};

pub struct Seat<G> {
    pub instance: Instance<G>,
    pub state: InstanceState,
    /// For each of the game's hooks, where it is among the mod's own.
    pub entry_points: Box<[Option<u16>]>,
    /// By lane.
    pub allowances: [Allowance; 3],
    pub fuel_used: u64,
    pub has_dipped_into_reserve: bool,
    pub memory_bytes: u64,
    pub timing: Option<Box<Timing>>,
    /// Whether the mod has an instance on this side.
    pub is_here: bool,
    pub has_started: bool,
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
    pub fn new(index: ModIndex, side: Side, prepared: &Shared<G>) -> Self {
        let (table, options, prepared_mod) =
            (&prepared.table, &prepared.options, &prepared.mods[index.0]);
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
        for (&hook, own) in prepared.code[index.0].hooks.iter().zip(0..) {
            let fits = manifest.is_some() && table.hooks[hook].side.is_none_or(|only| only == side);
            entry_points[hook] = fits.then_some(own);
        }
        let fuel = manifest.and_then(|manifest| manifest.fuel).unwrap_or(options.limits.fuel);
        let ticks =
            (options.timing && manifest.is_some()).then(|| Histogram::new(2).ok()).flatten();
        Self {
            instance: Instance::None,
            state: InstanceState::new(index, prepared_mod.id(), side, options.seed, permitted),
            entry_points,
            allowances: [Lane::Tick, Lane::Frame, Lane::Start]
                .map(|lane| Allowance::new(lane, fuel)),
            fuel_used: 0,
            has_dipped_into_reserve: false,
            memory_bytes: 0,
            timing: ticks.map(|ticks| Box::new(Timing { nanoseconds_this_tick: 0, ticks })),
            is_here: manifest.is_some(),
            has_started: false,
            stopped: None,
        }
    }

    /// The game's hooks that the mod has on this side.
    pub fn hooks(&self) -> impl Iterator<Item = usize> {
        self.entry_points.iter().enumerate().filter_map(|(hook, own)| own.map(|_| hook))
    }

    pub fn is_waiting(&self) -> bool {
        self.is_here && !self.has_started && self.stopped.is_none()
    }

    /// A failure is left as a fault.
    pub fn instantiate(&mut self, prepared: &Shared<G>) {
        self.has_started = true;
        let instance: Result<Instance<G>, Box<dyn Error>> = match &prepared.code[self.state.index.0]
            .code
        {
            Code::None => Ok(Instance::None),
            Code::Wamr(module) => {
                wamr::Instance::new(module).map(Instance::Wamr).map_err(Into::into)
            }
            Code::Native(image) => {
                let scratch = prepared.options.scratch_folder.clone().unwrap_or_else(env::temp_dir);
                native::Instance::new(image, &scratch).map(Instance::Native)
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
        if let Some(timing) = &mut self.timing {
            let nanoseconds = std::mem::take(&mut timing.nanoseconds_this_tick);
            if nanoseconds > 0 || self.stopped.is_none() {
                // It grows to fit, so it has no reason to refuse.
                timing.ticks.record(nanoseconds).ok();
            }
        }
    }
}
