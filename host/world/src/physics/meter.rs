//! What physics has done for each mod in this tick, on its way to the log and the mods' reports.

use std::collections::BTreeMap;
use std::time::Duration;

use towbar::{Host, Level};

use super::Simulation;
use super::budget::Payer;
use super::excess::{QUIET_TICKS, first_and_count};
use crate::payers::Payers;
use crate::{Object, quotas};

#[derive(Default)]
pub struct Meter {
    pub time: Duration,
    /// Each payer stays listed, so that its report falls to zero when its bodies rest.
    fuel: BTreeMap<Payer, u64>,
    quiet_until: BTreeMap<Payer, u64>,
}

impl Meter {
    pub fn charge(&mut self, payer: Payer, fuel: u64) {
        *self.fuel.entry(payer).or_default() += fuel;
    }
}

impl Simulation<'_> {
    /// Call it at the end of each tick.
    pub fn report<G: 'static>(&mut self, payers: &Payers, mods: &mut Host<G>) {
        let (is_new, was_told) = &mut self.physics.restarted;
        if std::mem::take(is_new) && !std::mem::replace(was_told, true) {
            let text = "physics could not go on, and has started again with every body at rest; \
                        look for a joint with extreme numbers";
            mods.log(None, Level::Warn, text);
        }
        self.report_use(payers, mods);
        self.meshes.report(self.ledger, mods);
        for text in self.physics.excess.take_lines(self.objects, mods.current_tick()) {
            mods.log(None, Level::Warn, text);
        }
    }

    fn report_use<G: 'static>(&mut self, payers: &Payers, mods: &mut Host<G>) {
        let mut held = BTreeMap::<Payer, Vec<Object>>::new();
        for &object in self.physics.held.objects.iter().filter(|&&it| self.objects.is_awake(it)) {
            held.entry(payers.of(self.objects, object)).or_default().push(object);
        }
        let Meter { time, fuel, .. } = &mut self.physics.meter;
        let in_all = fuel.values().sum::<u64>().max(1);
        let microseconds_each = std::mem::take(time).as_secs_f64() * 1e6 / in_all as f64;
        for (payer, fuel) in fuel {
            let (fuel, held) = (std::mem::take(fuel), held.get(payer).map_or(0, Vec::len));
            if let Some(payer) = *payer {
                self.ledger.set(payer, &quotas::PHYSICS_FUEL, fuel as usize);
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
                    first_and_count(self.objects, &objects)
                );
                mods.log(payer, Level::Warn, text);
            }
        }
    }
}
