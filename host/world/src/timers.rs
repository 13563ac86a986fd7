//! Timers, which count ticks: those of a mod's instance, and the `timer` component.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::{Call, Host, ModIndex, Result, TICKS_PER_SECOND};

use crate::idl::hooks::TimerFired;
use crate::objects::require_short;
use crate::{EngineComponent, HasWorld, Object, World, invalid, quotas};

const LONGEST_SECONDS: f32 = 1e6;

/// The nearest whole number, and at least one.
fn ticks(seconds: f32) -> u64 {
    ((f64::from(seconds) * f64::from(TICKS_PER_SECOND)).round() as u64).max(1)
}

fn seconds(ticks: u64) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}

#[derive(Default)]
pub struct Timers {
    pub by_mod: BTreeMap<ModIndex, OwnTimers>,
    started: u64,
}

/// Those of one mod, by name.
pub type OwnTimers = BTreeMap<String, Running>;

#[derive(Clone, Deserialize, Serialize)]
pub struct Running {
    due: u64,
    /// Of two that are due together, the one that was started first fires first.
    number: u64,
    period: Option<u64>,
}

#[derive(Deserialize, Serialize)]
pub struct SavedTimers {
    /// By mod and name. Each is due in that many ticks.
    by_mod: BTreeMap<String, OwnTimers>,
    started: u64,
    /// The ticks that are left of each `timer` component.
    countdowns: Vec<(Object, u64)>,
}

impl Timers {
    pub fn start(&mut self, call: &Call<'_>, name: &str, after: f32, repeats: bool) -> Result {
        let (owner, now) = (call.caller(), call.tick());
        require_short("the name of a timer", name)?;
        if !(0.0..=LONGEST_SECONDS).contains(&after) {
            return Err(invalid(format!(
                "a timer runs for 0 to {LONGEST_SECONDS} seconds, not {after}"
            )));
        }
        let own = self.by_mod.entry(owner).or_default();
        if !own.contains_key(name) {
            call.ledger().allows(&quotas::TIMERS, own.len() + 1)?;
        }
        self.started += 1;
        let period = repeats.then(|| ticks(after));
        own.insert(
            name.to_owned(),
            Running { due: now + ticks(after), number: self.started, period },
        );
        Ok(())
    }

    /// A mod's, each due in so many ticks from `now`.
    pub fn of(&self, owner: ModIndex, now: u64) -> OwnTimers {
        let mut own = self.by_mod.get(&owner).cloned().unwrap_or_default();
        own.values_mut().for_each(|it| it.due = it.due.saturating_sub(now));
        own
    }

    /// The reverse.
    pub fn put_back(&mut self, owner: ModIndex, mut own: OwnTimers, now: u64) {
        own.values_mut().for_each(|it| it.due = it.due.saturating_add(now));
        self.by_mod.insert(owner, own);
    }

    pub fn stop(&mut self, owner: ModIndex, name: &str) -> bool {
        self.by_mod.get_mut(&owner).and_then(|own| own.remove(name)).is_some()
    }

    pub fn left(&self, owner: ModIndex, now: u64, name: &str) -> Option<f32> {
        Some(seconds(self.by_mod.get(&owner)?.get(name)?.due.saturating_sub(now)))
    }

    /// Returns false if an earlier one's hook has stopped it, or started it anew.
    fn fire(&mut self, owner: ModIndex, now: u64, name: &str) -> bool {
        match self
            .by_mod
            .get_mut(&owner)
            .and_then(|own| own.get_mut(name))
            .filter(|it| it.due <= now)
        {
            Some(Running { due, period: Some(period), .. }) => {
                *due = now + *period;
                true
            }
            Some(_) => self.stop(owner, name),
            None => false,
        }
    }
}

crate::described! {
    /// Emits `timeout` after a while. The handler `start_timer` starts it anew.
    pub struct Timer {
        /// How long it runs for.
        seconds: f32 = 1.0 => unit("s") range(0.0, 1e6),
        /// Whether it then starts again.
        repeats: bool = false,
        /// Whether it is counting. Setting this starts it from the beginning.
        running: bool = true,
        /// How long is left, on the server.
        left: f32 = 0.0 => unit("s") read_only(),
    }
}

/// The ticks that are left.
struct Countdown(u64);

impl EngineComponent for Timer {
    const NAME: &'static str = "timer";
    const LOGS_LIVE_FIELDS: bool = true;

    fn apply(&self, earlier: Option<&Self>, world: &mut World, object: Object) {
        if earlier.is_none_or(|earlier| earlier.running != self.running) {
            let left = if self.running { ticks(self.seconds) } else { 0 };
            world.objects.insert_part(object, Countdown(left));
        }
    }

    fn refresh(&mut self, world: &World, object: Object) {
        self.left = world.objects.part(object).map_or(0.0, |left: &Countdown| seconds(left.0));
    }
}

impl World {
    pub(crate) fn restart_timer(&mut self, object: Object) -> Result {
        self.existing_row(object, Timer::NAME)?;
        let timer = self.component::<Timer>(object).unwrap_or_default();
        self.objects.insert_part(object, Countdown(ticks(timer.seconds)));
        self.set_component(object, &Timer { running: true, ..timer })
    }

    pub(crate) fn saved_timers<G: 'static>(&self, mods: &Host<G>) -> SavedTimers {
        let of_mod =
            |&it: &ModIndex| (mods.id(it).to_owned(), self.timers.of(it, mods.current_tick()));
        let left = |&object: &Object| Some((object, self.objects.part::<Countdown>(object)?.0));
        SavedTimers {
            by_mod: self.timers.by_mod.keys().map(of_mod).collect(),
            started: self.timers.started,
            countdowns: self.components.objects_with::<Timer>().iter().filter_map(left).collect(),
        }
    }

    pub(crate) fn restore_timers<G: 'static>(&mut self, mods: &mut Host<G>, saved: SavedTimers) {
        for (id, own) in saved.by_mod {
            self.timers.put_back(mods.index_for(&id), own, mods.current_tick());
        }
        self.timers.started = saved.started;
        saved
            .countdowns
            .into_iter()
            .for_each(|(it, left)| self.objects.insert_part(it, Countdown(left)));
    }

    pub(crate) fn count_down(&mut self) {
        for object in self.having::<Timer>() {
            let Some(Countdown(left @ 1..)) = self.objects.part_mut(object) else { continue };
            *left -= 1;
            let Some(timer) = (*left == 0).then(|| self.component::<Timer>(object)).flatten()
            else {
                continue;
            };
            self.signal(object, "timeout", None);
            match timer.repeats {
                true => self.objects.insert_part(object, Countdown(ticks(timer.seconds))),
                false => drop(self.set_component(object, &Timer { running: false, ..timer })),
            }
        }
    }

    pub(crate) fn fire_timers<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        let (now, mut due) = (mods.current_tick(), Vec::new());
        for (&owner, own) in &mut game.world().timers.by_mod {
            mods.ledger().set(owner, &quotas::TIMERS, own.len());
            // Time stands still for a mod that is not running.
            let wait = u64::from(!mods.is_running(owner));
            own.values_mut().for_each(|timer| timer.due = timer.due.max(now).saturating_add(wait));
            let ripe = own.iter().filter(|(_, timer)| timer.due <= now);
            due.extend(ripe.map(|(name, it)| (mods.place(owner), it.number, owner, name.clone())));
        }
        due.sort();
        for (.., owner, name) in due {
            if game.world().timers.fire(owner, now, &name) {
                mods.call(game, owner, &TimerFired { name });
            }
        }
    }
}
