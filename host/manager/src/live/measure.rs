//! The four things that a mod uses.

use crate::words::say;
use towbar::{HookUse, PhysicsUse, TickUse};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    Time,
    Fuel,
    HostCalls,
    Memory,
}

impl Measure {
    pub const ALL: [Self; 4] = [Self::Time, Self::Fuel, Self::HostCalls, Self::Memory];

    pub fn name(self) -> String {
        say(["measure-time", "measure-fuel", "measure-calls", "measure-memory"][self as usize])
    }

    pub fn of_tick(self, tick: &TickUse) -> f64 {
        [tick.time_us, tick.fuel as f64, tick.host_calls as f64, tick.memory_bytes as f64]
            [self as usize]
    }

    pub fn of_physics(self, physics: &PhysicsUse) -> Option<f64> {
        [physics.tick_us, Some(physics.fuel_per_tick as f64), None, None][self as usize]
    }

    /// In an average run, but for memory, which is all that it has grown by.
    pub fn of_hook(self, hook: &HookUse) -> f64 {
        let totals = [hook.total_us, hook.fuel as f64, hook.host_calls as f64];
        totals.get(self as usize).map_or(hook.memory_bytes as f64, |it| it / hook.calls as f64)
    }

    pub fn text(self, figure: f64) -> String {
        match self {
            Self::Time if figure >= 1e3 => format!("{:.2} ms", figure / 1e3),
            Self::Time => format!("{figure:.1} µs"),
            Self::Memory => format!("{:.1} MiB", figure / f64::from(1 << 20)),
            _ if figure >= 1e6 => format!("{:.1} million", figure / 1e6),
            _ if figure >= 1e4 => format!("{:.0},000", figure / 1e3),
            _ => format!("{figure:.0}"),
        }
    }
}
