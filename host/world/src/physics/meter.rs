//! What physics has done for each mod in this tick, on its way to the log and the mods' reports.

use std::collections::BTreeMap;
use std::time::Duration;

use towbar::{Host, Level, Limits};

use super::budget::Payer;
use super::excess::{QUIET_TICKS, first_and_count};
use crate::{Object, World};

pub struct Meter {
    /// The game's [`Limits::physics_fuel`].
    pub limit: u64,
    pub time: Duration,
    /// Each payer stays listed, so that its report falls to zero when its bodies rest.
    fuel: BTreeMap<Payer, u64>,
    quiet_until: BTreeMap<Payer, u64>,
}

impl Default for Meter {
    fn default() -> Self {
        let (time, fuel, quiet_until) = Default::default();
        Self { limit: Limits::default().physics_fuel, time, fuel, quiet_until }
    }
}

impl Meter {
    pub fn charge(&mut self, payer: Payer, fuel: u64) {
        *self.fuel.entry(payer).or_default() += fuel;
    }
}

impl World {
    pub(crate) fn limit_physics(&mut self, limits: &Limits) {
        self.physics.meter.limit = limits.physics_fuel;
    }

    /// Call it at the end of each tick.
    pub(crate) fn report_physics<G: 'static>(&mut self, mods: &mut Host<G>) {
        let mut held = BTreeMap::<Payer, Vec<Object>>::new();
        if !self.physics.held.objects.is_empty() {
            let (payers, all) = (self.payers(), self.physics.held.objects.iter().copied());
            for object in all.filter(|&object| self.objects.is_awake(object)) {
                held.entry(payers.of(self, object)).or_default().push(object);
            }
        }
        let Meter { time, fuel, .. } = &mut self.physics.meter;
        let in_all = fuel.values().sum::<u64>().max(1);
        let microseconds_each = std::mem::take(time).as_secs_f64() * 1e6 / in_all as f64;
        for (payer, fuel) in fuel {
            let (fuel, held) = (std::mem::take(fuel), held.get(payer).map_or(0, Vec::len));
            if let Some(payer) = *payer {
                mods.note_physics(payer, fuel, fuel as f64 * microseconds_each, held);
            }
        }
        for (payer, objects) in held {
            let quiet_until = self.physics.meter.quiet_until.entry(payer).or_default();
            if mods.current_tick() >= *quiet_until {
                *quiet_until = mods.current_tick() + QUIET_TICKS;
                let whose = payer.map_or("the game", |payer| mods.id(payer));
                let text = format!(
                    "too many things overlap or move for the physics budget of {whose}, so {} \
                     must be held still until there is room",
                    first_and_count(self, &objects)
                );
                mods.log(payer, Level::Warn, text);
            }
        }
    }
}
