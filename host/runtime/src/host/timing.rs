//! Reading the clock around a mod's code, for its profile and for a trace.

use std::time::{Duration, Instant};

use super::Host;
use super::fuel::Lane;
use super::loaded_mod::LoadedMod;
use super::profile::Run;
use crate::call::{InstanceState, SideState};
use crate::trace::Span;

/// Where the counters stood as a hook began.
pub struct Stopwatch {
    began: Instant,
    /// The time of the services that the enclosing call had used by then.
    outer_nested: Duration,
    fuel_bought: u64,
    host_calls: u64,
}

/// What a run is listed under.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    Hook(usize),
    Named(&'a str),
}

impl Stopwatch {
    pub fn start(side: &mut SideState, state: &InstanceState) -> Self {
        let InstanceState { fuel_bought, host_calls, .. } = *state;
        let outer_nested = std::mem::take(&mut side.nested_time);
        Self { outer_nested, fuel_bought, host_calls, began: Instant::now() }
    }

    pub fn stop<G>(
        self,
        side: &mut SideState,
        loaded: &mut LoadedMod<G>,
        row: Row<'_>,
        spent: i64,
        growth_bytes: u64,
    ) {
        let whole = self.began.elapsed();
        let nested = std::mem::replace(&mut side.nested_time, self.outer_nested + whole);
        let run = Run {
            time: whole.saturating_sub(nested),
            fuel: (spent as u64).saturating_sub(loaded.state.fuel_bought - self.fuel_bought),
            host_calls: loaded.state.host_calls - self.host_calls,
            growth_bytes,
        };
        let is_of_tick = side.period.lane != Lane::Start;
        let Some(profile) = &mut loaded.profile else { return };
        let row = match row {
            Row::Hook(own) => own,
            Row::Named(name) => profile.row_named(name),
        };
        let name = profile.note(row, run, is_of_tick);
        if let Some(trace) = &mut side.trace {
            let used = Some((loaded.state.id.clone(), run, loaded.memory_bytes + growth_bytes));
            trace.add(name.clone(), side.tick, self.began, whole, used);
        }
    }
}

impl<G: 'static> Host<G> {
    /// Runs a phase of the game's own, which a trace shows under this name.
    pub fn traced<R>(&mut self, name: &str, phase: impl FnOnce(&mut Self) -> R) -> R {
        let (tick, began) = (self.side.tick, self.side.trace.is_some().then(Instant::now));
        let result = phase(self);
        if let Some((trace, began)) = self.side.trace.as_mut().zip(began) {
            trace.add(name.into(), tick, began, began.elapsed(), None);
        }
        result
    }

    /// Says what the next callback is, for the report. `name` is called only if timing is on.
    #[doc(hidden)]
    pub fn name_next_callback(&mut self, name: impl FnOnce() -> String) {
        self.side.callback_name = self.prepared.linker.options.timing.then(name);
    }

    /// What has run since the last call, if the options ask for a trace.
    pub fn take_trace(&mut self) -> Vec<Span> {
        self.side.trace.as_mut().map(|trace| std::mem::take(&mut trace.spans)).unwrap_or_default()
    }
}
