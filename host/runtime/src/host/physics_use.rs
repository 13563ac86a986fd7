//! What a game's physics does on each mod's behalf, for the reports. The world counts and limits it.

use serde::{Deserialize, Serialize};

use super::Host;
use crate::ModIndex;

/// Over about how many ticks the figures are averaged.
const TICKS: u32 = 60;

/// The work of simulating the bodies that a mod has spawned, or that its level holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct PhysicsUse {
    /// What they count toward the quota `physics_fuel`, as a mean over about the last second.
    pub fuel_per_tick: u64,
    /// Their share of the time that physics takes in a tick, likewise, if timing is on.
    pub tick_us: Option<f64>,
    /// How many bodies and colliders are held still, because there is no room for them in that limit.
    pub held: usize,
}

#[derive(Default)]
pub struct PhysicsMeter {
    ticks: u32,
    fuel: f64,
    microseconds: f64,
    held: usize,
}

impl PhysicsMeter {
    /// None for a mod that has never had a body.
    pub fn read(&self, is_timed: bool) -> Option<PhysicsUse> {
        (self.ticks > 0).then(|| PhysicsUse {
            fuel_per_tick: self.fuel as u64,
            tick_us: is_timed.then_some(self.microseconds),
            held: self.held,
        })
    }
}

impl<G: 'static> Host<G> {
    /// Call it in each tick for each mod that has ever had a body.
    #[doc(hidden)]
    pub fn note_physics(&mut self, index: ModIndex, fuel: u64, microseconds: f64, held: usize) {
        let meter = &mut self.mods[index].physics;
        (meter.ticks, meter.held) = (TICKS.min(meter.ticks + 1), held);
        meter.fuel += (fuel as f64 - meter.fuel) / f64::from(meter.ticks);
        meter.microseconds += (microseconds - meter.microseconds) / f64::from(meter.ticks);
    }
}
