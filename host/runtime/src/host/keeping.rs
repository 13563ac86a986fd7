//! Asking a running mod for its data: for a save, before it leaves, and now and then in case it faults.

use super::Host;
use super::fuel::{Lane, Period};
use crate::backend::Instance;
use crate::idl::hooks;
use crate::{Level, ModIndex, TICKS_PER_SECOND, quotas};

/// The most play that a fault takes from a usual mod. Mods take their turns within the last second,
/// so that no one tick pays for them all.
const CHECKPOINT_SECONDS: u64 = 10;

/// The same, at the usual rate.
pub const CHECKPOINT_TICKS: u64 = CHECKPOINT_SECONDS * TICKS_PER_SECOND as u64;

/// What a mod's checkpoints may cost for each tick between them. A unit of fuel is about a
/// nanosecond in the interpreter, so this is 0.3% of a tick.
const CHECKPOINT_FUEL_PER_TICK: u64 = 50_000;

/// Native code pays no fuel, so its cost is told from what it gives.
const FUEL_PER_BYTE: u64 = 16;

const MOST_DOUBLINGS: u8 = 16;

impl<G: 'static> Host<G> {
    /// Each mod whose `save` hook has failed, or whose storage could not be written, with the cause.
    /// A game that ends with any has lost something, and should say so.
    pub fn failed_writes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.side.failed_writes.iter().map(|(id, why)| (&**id, &**why))
    }

    /// At ticks that follow from the clock and a mod's id alone, so that a replay has the same.
    #[inline]
    pub(super) fn take_checkpoints(&mut self, game: &mut G) {
        let rate = self.side.timeline.ticks_per_second();
        if self.side.tick / rate % CHECKPOINT_SECONDS == CHECKPOINT_SECONDS - 1 {
            self.take_due_checkpoints(game, rate);
        }
    }

    #[cold]
    fn take_due_checkpoints(&mut self, game: &mut G, rate: u64) {
        let Some(hook) = self.side.hook_index(hooks::Save::descriptor()) else { return };
        for super::Listener { index, .. } in self.side.listeners[hook].clone() {
            let loaded = &self.mods[index];
            let turn = loaded.state.id.bytes().map(u64::from).sum::<u64>() % rate;
            let doublings = loaded.kept.as_ref().map_or(0, |it| it.checkpoint_doublings);
            let interval = (CHECKPOINT_SECONDS * rate) << doublings.min(MOST_DOUBLINGS);
            if (self.side.tick + 1 + turn).is_multiple_of(interval) && self.is_running(index) {
                self.take_checkpoint(game, index);
            }
        }
    }

    fn take_checkpoint(&mut self, game: &mut G, index: ModIndex) {
        let before = self.mods[index].fuel_used;
        let failure = self.ask_for_data(game, index, self.side.tick + 1);
        let loaded = &mut self.mods[index];
        let Some(kept) = &mut loaded.kept else { return };
        let bytes = kept.data.as_ref().map_or(0, |(_, data)| data.len() as u64);
        let cost = (loaded.fuel_used - before).max(bytes * FUEL_PER_BYTE);
        let periods = cost.div_ceil(CHECKPOINT_FUEL_PER_TICK * CHECKPOINT_TICKS);
        kept.checkpoint_doublings = periods.next_power_of_two().ilog2() as u8;
        let is_known = self.side.failed_writes.contains_key(&*loaded.state.id);
        failure.filter(|_| !is_known).into_iter().for_each(|why| self.report_failure(index, why));
    }

    /// Brings what is kept of a running mod up to date. If its hook fails, its earlier data stays.
    pub(super) fn keep(&mut self, game: &mut G, index: ModIndex) {
        if let Some(why) = self.ask_for_data(game, index, self.side.tick) {
            self.report_failure(index, why);
        }
    }

    fn report_failure(&mut self, index: ModIndex, why: String) {
        let text = format!("its `save` failed, so only what it gave before is kept: {why}");
        self.side.failed_writes.insert(self.id(index).to_owned(), text.clone());
        self.log(Some(index), Level::Error, text);
    }

    /// `ticks` is how many have run. Returns why the hook failed.
    fn ask_for_data(&mut self, game: &mut G, index: ModIndex, ticks: u64) -> Option<String> {
        if !(self.is_running(index) && self.has_entered(index)) {
            return None;
        }
        // Each time with a full allowance, however often a paused game is saved.
        self.keeps += 1;
        let period = Period { lane: Lane::Start, number: u64::MAX - self.keeps };
        let outer = std::mem::replace(&mut self.side.period, period);
        let (mut data, mut failure) = self.catching(|host| host.call(game, index, &hooks::Save));
        self.side.period = outer;
        let size = data.as_ref().map_or(0, Vec::len);
        if let Err(refusal) = self.side.ledger.allows(&quotas::SAVED_DATA, size) {
            (data, failure) = (None, Some(refusal.message().to_owned()));
        }
        let hook = self.side.hook_index(hooks::Save::descriptor());
        let loaded = &mut self.mods[index];
        let has_hook = hook.is_some_and(|hook| loaded.entry_points[hook].is_some());
        // One that was stopped for another's fault is in good order, and may just have nothing to save.
        let has_faulted = loaded.life.is_stopped() && matches!(loaded.instance, Instance::None);
        let is_behind = has_hook && data.is_none() && (failure.is_some() || has_faulted);
        let played = ticks.saturating_sub(std::mem::replace(&mut loaded.kept_at, ticks));
        let kept = loaded.kept.as_mut()?;
        kept.ticks_played = kept.ticks_played.saturating_add(played);
        kept.ticks_unsaved = if is_behind { kept.ticks_unsaved.saturating_add(played) } else { 0 };
        kept.random = loaded.state.random.state();
        if let Some(data) = data {
            kept.data = Some((kept.stamp.version.clone(), data.into()));
        }
        failure
    }

    /// Says how much play a mod's data lacks, if it lacks any.
    pub(super) fn tell_age_of_data(&mut self, index: ModIndex) {
        if let Some(kept) = self.mods[index].kept.as_ref().filter(|kept| kept.ticks_unsaved > 0) {
            let (ticks, seconds) =
                (kept.ticks_unsaved, self.side.timeline.seconds_in(kept.ticks_unsaved));
            let text = match kept.data {
                None => {
                    "it starts afresh, since it had failed before it gave any data to save".into()
                }
                _ if self.has_no_ticks => {
                    format!("its saved data lacks what it did in its last {ticks} hooks")
                }
                _ => format!(
                    "its saved data is {seconds:.1} s old: it lacks the last {ticks} ticks that the mod ran"
                ),
            };
            self.log(Some(index), Level::Warn, text);
        }
    }

    /// With the error that a hook ended with, in place of logging that.
    pub(super) fn catching<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> (R, Option<String>) {
        let outer = self.side.failure.replace(None);
        let result = work(self);
        (result, std::mem::replace(&mut self.side.failure, outer).flatten())
    }
}
