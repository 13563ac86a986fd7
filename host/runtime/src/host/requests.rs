//! Fuel for the work that a game asks for on its own: its hooks, and callbacks. Those may come in
//! any number between two ticks, as in a pause, so each has an allowance of its own. What long
//! ones take is charged to the next tick, but only so far that no single pause can stop a mod.

use super::Host;
use super::fuel::{Allowance, Lane, Period};
use super::loaded_mod::LoadedMod;
use crate::FaultKind;
use crate::fault::Cause;

/// A hook is short if it takes no more than a tick's fuel over this.
const SHORT: i64 = 100;

/// The most that is charged to one tick, in ticks' worth.
const CHARGED_AT_ONCE: i64 = 2;

/// After so many requests with no tick, what waits for the end of a tick is done all the same.
const TIDYING: u64 = 256;

impl<G> LoadedMod<G> {
    pub(super) fn note_request(&mut self, spent: i64) {
        let short = self.allowances[Lane::Request as usize].per_period() / SHORT;
        self.long_requests = self.long_requests.saturating_add((spent - short).max(0));
    }
}

impl<G: 'static> Host<G> {
    /// Call it before the game's own hook, or with none a callback. It returns what
    /// [`end_request`](Self::end_request) takes.
    #[inline]
    pub(super) fn begin_request(&mut self, hook: Option<usize>) -> Option<Period> {
        let is_own = hook.is_none_or(|hook| self.prepared.linker.table.is_games_own[hook]);
        if !is_own || !self.side.on_stack.is_empty() {
            return None;
        }
        let (outer, budget) = (self.side.period, hook.map_or(0, |it| self.side.hooks[it].cost));
        if budget == 0 && outer.lane != Lane::Tick {
            return None;
        }
        self.side.requests += 1;
        self.side.log.requests += 1;
        self.side.ledger.set_hooks(self.side.requests);
        self.side.period = Period { lane: Lane::Request, number: self.side.requests };
        if budget > 0 {
            self.give_budget(budget.into(), outer.lane);
        }
        Some(outer)
    }

    #[cold]
    fn give_budget(&mut self, budget: i64, usual: Lane) {
        self.side.period.lane = Lane::Budget;
        for loaded in self.mods.iter_mut() {
            let fuel = budget.max(loaded.allowances[usual as usize].capacity());
            loaded.allowances[Lane::Budget as usize] = Allowance::once(fuel, self.side.requests);
        }
    }

    #[inline]
    pub(super) fn end_request(&mut self, game: &mut G, outer: Option<Period>) {
        let Some(outer) = outer else { return };
        self.side.period = outer;
        if outer.lane != Lane::Tick {
            return;
        }
        self.side.save_storage_between_ticks();
        if self.has_no_ticks || self.side.requests - self.requests_at_tick >= TIDYING {
            self.tidy_between_ticks(game);
        }
    }

    #[cold]
    fn tidy_between_ticks(&mut self, game: &mut G) {
        if self.has_no_ticks {
            return self.finish_tick(game);
        }
        self.requests_at_tick = self.side.requests;
        // On a request's fuel, since the tick's must last until the pause is over.
        let outer = self.side.period;
        self.side.period = Period { lane: Lane::Request, number: self.side.requests };
        self.release_callbacks(game);
        self.enforce_memory_ceiling(game);
        self.side.period = outer;
    }

    #[cold]
    pub(super) fn charge_long_requests(&mut self, game: &mut G) {
        for index in self.order.clone() {
            let loaded = &mut self.mods[index];
            let allowance = &mut loaded.allowances[Lane::Tick as usize];
            let limit = allowance.per_period();
            let fuel = std::mem::take(&mut loaded.long_requests).min(limit * CHARGED_AT_ONCE);
            allowance.open(self.side.tick);
            allowance.spend(fuel);
            self.side.fuel_spent[Lane::Tick as usize] += fuel as u64;
            if fuel > 0 && allowance.left < 0 {
                let message =
                    format!("its hooks kept using more than its {limit} units of fuel a tick");
                self.stop_for_fault(game, index, Cause::new(FaultKind::Fuel, message), None);
            }
        }
    }
}
