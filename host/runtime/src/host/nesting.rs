//! Running a mod within another's call. A hook never enters an instance that is on the stack, and
//! nothing is stopped or started until the outermost mod has returned.

use std::panic::{self, AssertUnwindSafe};

use towbar_abi::{ErrorKind, Result};

use super::Host;
use super::fuel::Lane;
use crate::ModIndex;
use crate::backend::{EntryPoint, compiled};
use crate::call::{Call, HookArgs, Lowered};
use crate::gate::GROW_FUEL_PER_PAGE;
use crate::prepare::OwnHook;

/// How many mods may be in a call at once.
const DEPTH: usize = 16;

impl Call<'_> {
    /// Lends the game its host, so that code which calls hooks need not know that a mod is running.
    /// Every other mod is reached at once. A mod that is running is left out of a question, and
    /// gets a plain hook once it has returned.
    ///
    /// ```
    /// # use towbar::{Call, Host, Result};
    /// struct Game;
    ///
    /// impl Game {
    ///     /// The game's own code calls this too.
    ///     fn damage(&mut self, mods: &mut Host<Self>, amount: i32) { /* mods.ask(self, …) */ }
    ///
    ///     fn monster_hurt(&mut self, call: &mut Call<'_>, amount: i32) -> Result {
    ///         call.with_host(|mods| self.damage(mods, amount))
    ///     }
    /// }
    /// ```
    ///
    /// # Errors
    /// `work` does not run if calls nest too deep, or the mod has caused too much work lately.
    ///
    /// # Panics
    /// If `work` ticks, saves, starts, stops or changes the mods. That stops the calling mod.
    pub fn with_host<G: 'static, R>(&mut self, work: impl FnOnce(&mut Host<G>) -> R) -> Result<R> {
        self.check_may_nest::<G>()?;
        self.with_host_unchecked(work)
    }

    /// Refuses a call that would lead to more hooks. Nobody is stopped for what others use.
    #[doc(hidden)]
    pub fn check_may_nest<G: 'static>(&mut self) -> Result {
        self.check_depth()?;
        if compiled::is_crowded() {
            return Err(ErrorKind::Quota.because("calls nest too deep for the game's stack"));
        }
        let payer = self.side.on_stack.first().copied().unwrap_or(self.caller());
        self.lend_host(|host: &mut Host<G>| host.check_may_cause(payer)).unwrap_or(Ok(()))
    }

    pub(crate) fn check_depth(&self) -> Result {
        let refusal = || ErrorKind::Quota.because(format!("calls nest {DEPTH} mods deep"));
        (self.side.on_stack.len() + 1 < DEPTH).then_some(()).ok_or_else(refusal)
    }

    #[doc(hidden)]
    #[inline]
    pub fn with_host_unchecked<G: 'static, R>(
        &mut self,
        work: impl FnOnce(&mut Host<G>) -> R,
    ) -> Result<R> {
        let (index, fuel, side) = (self.caller(), self.instance.fuel, &mut *self.side);
        let callers = (
            std::mem::take(&mut side.held),
            std::mem::take(&mut side.answer),
            side.failure.take(),
            side.handles.recipient,
        );
        side.on_stack.push(index);
        self.instance.scope.iter_mut().for_each(|scope| scope.fuel = fuel);
        let result = panic::catch_unwind(AssertUnwindSafe(|| self.lend_host(work)));
        let side = &mut *self.side;
        side.on_stack.pop();
        (side.held, side.answer, side.failure, side.handles.recipient) = callers;
        self.instance.fuel = self.instance.scope.as_ref().map_or(fuel, |scope| scope.fuel);
        let result = result.unwrap_or_else(|panic| panic::resume_unwind(panic));
        result.ok_or_else(|| ErrorKind::WrongTime.because("this call cannot reach other mods"))
    }
}

impl<G: 'static> Host<G> {
    /// Whether a mod is in a call to the game just now, so that no hook can enter it.
    pub fn is_in_a_call(&self, index: ModIndex) -> bool {
        self.side.on_stack.contains(&index)
    }

    #[track_caller]
    #[inline]
    pub(super) fn require_no_call(&self) {
        assert!(
            self.side.on_stack.is_empty(),
            "a mod is running, so this must wait until it returns"
        );
    }

    fn clock_of_causes(&self) -> u64 {
        self.side.moment() + self.frames
    }

    fn check_may_cause(&mut self, payer: ModIndex) -> Result {
        let (now, loaded) = (self.clock_of_causes(), &mut self.mods[payer]);
        loaded.caused.open(now);
        if loaded.caused.left < 0 {
            let (id, fuel) = (&loaded.state.id, loaded.caused.per_period());
            return Err(ErrorKind::Quota.because(format!(
                "{id} has caused more than its {fuel} units of fuel a tick in other mods"
            )));
        }
        self.side.ledger.require_room(payer, &crate::quotas::EVENTS, 1)
    }

    /// Has a hook wait for a mod that is on the stack.
    pub(super) fn defer(
        &mut self,
        hook: usize,
        lowered: Lowered,
        ticket: Option<crate::call::Ticket>,
    ) {
        let mut call = self.call_for(self.side.on_stack[0]);
        // Past the quota, the call that would lead here is refused.
        call.count_event().ok();
        call.queue(hook, lowered, ticket);
    }

    /// Runs a hook that the game has called within a call. The outermost mod pays for it, and the
    /// one that runs pays only for what no tick of its own could take.
    #[cold]
    pub(super) fn run_caused(
        &mut self,
        game: &mut G,
        target: ModIndex,
        own: usize,
        args: &HookArgs,
    ) {
        let loaded = &self.mods[target];
        let budget = match loaded.linked.hooks[own] {
            OwnHook::Game(hook) => self.side.hooks[hook].cost.into(),
            OwnHook::Service(_) => 0,
        };
        let (usual, lane) =
            (loaded.allowances[Lane::Tick as usize].per_period(), self.side.period.lane);
        let spent = self.run_within(game, target, own, args, budget);
        if spent > usual.max(budget) && !matches!(lane, Lane::Start | Lane::Budget) {
            self.mods[target].long_requests += spent;
            self.has_long_requests = true;
        }
        if self.mods[target].state.fault.is_none() {
            self.charge_cause(spent);
            let payer = &mut self.mods[self.side.on_stack[0]];
            let counted = if payer.state.is_metered { spent as u64 } else { 0 };
            payer.state.fuel_caused += counted;
            payer.fuel_used += counted;
        }
    }

    /// Takes it from what the outermost mod may cause. That is never stopped for it.
    pub(super) fn charge_cause(&mut self, spent: i64) {
        let (now, payer) = (self.clock_of_causes(), &mut self.mods[self.side.on_stack[0]]);
        payer.caused.open(now);
        // Loading a level may well lead to more than a tick could.
        let is_loading = matches!(self.side.period.lane, Lane::Start | Lane::Budget);
        let fuel = if is_loading { spent / 100 } else { spent };
        payer.caused.spend(fuel.min(payer.caused.left + payer.caused.capacity()).max(0));
    }

    /// Runs a mod on a fresh allowance, or on this budget if that is more. Returns what it used.
    pub(super) fn run_within(
        &mut self,
        game: &mut G,
        target: ModIndex,
        own: usize,
        args: &HookArgs,
        budget: i64,
    ) -> i64 {
        let given = self.mods[target].allowances[self.side.period.lane as usize].capacity();
        let spent = self.run_on(game, target, EntryPoint::Hook(own), args, given.max(budget));
        let loaded = &mut self.mods[target];
        loaded.fuel_sold += spent as u64;
        if loaded.state.needs_review || spent >= GROW_FUEL_PER_PAGE {
            loaded.release_buffers();
            if self.side.served.last() != Some(&(target, own)) {
                self.side.served.push((target, own));
            }
            self.side.has_work_after_call = true;
        }
        spent
    }
}
