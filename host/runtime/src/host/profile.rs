//! Where a mod's time goes: by hook, and tick by tick.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use hdrhistogram::Histogram;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::TickTimes;

/// How many ticks a history has.
const HISTORY: usize = 240;

/// What a mod has used in one of its hooks, without the services that it called from there.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct HookUse {
    /// The hook, a function of its service, a component or a script.
    pub hook: String,
    /// How often it ran.
    pub calls: u64,
    /// All its time, in microseconds.
    pub total_us: f64,
    /// Its longest run.
    pub max_us: f64,
    /// All its fuel.
    pub fuel: u64,
    /// Its calls to the host.
    pub host_calls: u64,
    /// What the mod's memory grew by while it ran.
    pub memory_bytes: u64,
}

/// What a mod used in one tick, and in the frames since the tick before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TickUse {
    /// The tick's number.
    pub tick: u64,
    /// Its time, in microseconds.
    pub time_us: f64,
    /// Its fuel.
    pub fuel: u64,
    /// Its calls to the host.
    pub host_calls: u64,
    /// The size of its memory as the tick ended.
    pub memory_bytes: u64,
}

/// One run of a hook.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Run {
    pub time: Duration,
    pub fuel: u64,
    pub host_calls: u64,
    pub growth_bytes: u64,
}

pub struct Profile {
    /// The mod's own hooks come first, in their order.
    rows: Vec<(Arc<str>, HookUse)>,
    named: FxHashMap<Arc<str>, usize>,
    this_tick: TickUse,
    ticks: Histogram<u32>,
    pub history: VecDeque<TickUse>,
}

impl Profile {
    pub fn new(hooks: impl Iterator<Item = String>) -> Option<Self> {
        let (named, this_tick, history) = Default::default();
        let rows = hooks.map(|hook| (hook.into(), HookUse::default())).collect();
        Some(Self { rows, named, this_tick, ticks: Histogram::new(2).ok()?, history })
    }

    /// The row of something that is not a hook.
    pub fn row_named(&mut self, name: &str) -> usize {
        self.named.get(name).copied().unwrap_or_else(|| {
            let (name, _) = self.rows.push_mut((name.into(), HookUse::default()));
            *self.named.entry(name.clone()).or_insert(self.rows.len() - 1)
        })
    }

    /// Returns the row's name.
    pub fn note(&mut self, row: usize, run: Run, is_of_tick: bool) -> &Arc<str> {
        let ((name, used), time_us) = (&mut self.rows[row], run.time.as_nanos() as f64 / 1000.0);
        used.calls += 1;
        used.total_us += time_us;
        used.max_us = used.max_us.max(time_us);
        used.fuel += run.fuel;
        used.host_calls += run.host_calls;
        used.memory_bytes += run.growth_bytes;
        if is_of_tick {
            self.this_tick.time_us += time_us;
            self.this_tick.fuel += run.fuel;
            self.this_tick.host_calls += run.host_calls;
        }
        name
    }

    pub fn end_tick(&mut self, tick: u64, memory_bytes: u64, is_running: bool) {
        let used = TickUse { tick, memory_bytes, ..std::mem::take(&mut self.this_tick) };
        if is_running || used.time_us > 0.0 {
            // It grows to fit, so it has no reason to refuse.
            self.ticks.record((used.time_us * 1000.0) as u64).ok();
            self.history.drain(..usize::from(self.history.len() == HISTORY));
            self.history.push_back(used);
        }
    }

    pub fn tick_times(&self) -> TickTimes {
        let [p50, p99, max] =
            [0.5, 0.99, 1.0].map(|it| self.ticks.value_at_quantile(it) as f64 / 1000.0);
        TickTimes { p50, p99, max }
    }

    /// The heaviest first.
    pub fn hooks(&self) -> Vec<HookUse> {
        let ran = self.rows.iter().filter(|(_, used)| used.calls > 0);
        let mut hooks = Vec::from_iter(ran.map(|(name, used)| HookUse {
            hook: name.to_string(),
            total_us: (used.total_us * 1000.0).round() / 1000.0,
            ..used.clone()
        }));
        hooks.sort_by(|one, other| other.total_us.total_cmp(&one.total_us));
        hooks
    }
}
