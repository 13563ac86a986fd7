//! Entering mods. A host is borrowed while a mod runs, so no instance is ever entered twice.

use towbar_abi::{Decode, Descriptor, Encode, decode_exactly};

use super::Host;
use super::fuel::{Lane, Period};
use crate::backend::EntryPoint;
use crate::call::{Call, Callback, Crossing, Event, Hook, HookArgs, Lowered};
use crate::gate::GROW_FUEL_PER_PAGE;
use crate::idl::hooks::AbiRunCallback;
use crate::prepare::hook_label;
use crate::{Level, ModIndex};

/// The mods that a question has not reached yet.
struct Unasked<'a, G> {
    host: &'a mut Host<G>,
    mods: std::vec::IntoIter<Lowered>,
}

impl<G> Drop for Unasked<'_, G> {
    fn drop(&mut self) {
        for handle in self.mods.by_ref().flat_map(|lowered| lowered.resources) {
            self.host.side.handles.take_back(handle);
        }
    }
}

impl<G: 'static> Host<G> {
    /// Calls a hook of every running mod that has it, in order. Returns how many that was.
    #[inline]
    pub fn emit<H: Hook<Answer = ()>>(&mut self, game: &mut G, hook: &H) -> usize {
        let Some(index) = self.side.hook_index(hook.described()) else { return 0 };
        // Only an integer can be a handle, or the size of what is held.
        if self.side.listeners[index].len() > 1 && hook.described().signature.contains('i') {
            return self.emit_to_several(game, hook, index);
        }
        let mut called = 0;
        for position in 0..self.side.listeners[index].len() {
            let (target, own) = self.side.listeners[index][position];
            if self.side.is_running[target.0] {
                if self.enter_own(game, target, own, |args, call| hook.lower(args, call)) {
                    self.settle(game, target, hook.described());
                }
                called += 1;
            }
        }
        called
    }

    fn emit_to_several(&mut self, game: &mut G, hook: &impl Hook, index: usize) -> usize {
        let all = self.lower_for_listeners(hook, index);
        let count = all.len();
        for lowered in all {
            self.deliver(game, index, lowered);
        }
        count
    }

    /// All get their arguments before the first runs, since it may have the game destroy them.
    fn lower_for_listeners(&mut self, hook: &impl Hook, index: usize) -> Vec<Lowered> {
        match self.side.listeners[index].first() {
            Some(&(first, _)) => self.call_for(first).lower_for_listeners(hook, index),
            None => Vec::new(),
        }
    }

    fn deliver(&mut self, game: &mut G, hook: usize, lowered: Lowered) {
        let target = lowered.target;
        if self.enter_hook(game, target, hook, |args, call| lowered.restore(args, call)) {
            self.settle(game, target, self.side.hooks[hook]);
        }
    }

    /// Each mod's answer to a hook, in order. A mod is called only when its answer is asked for,
    /// so stop iterating to stop early. A mod that fails or faults gives none. A later mod may
    /// have an object destroyed that an earlier answer names.
    pub fn ask<'a, H>(
        &'a mut self,
        game: &'a mut G,
        hook: &'a H,
    ) -> impl Iterator<Item = (ModIndex, H::Answer)>
    where
        H: Hook<Answer: for<'c> Decode<Crossing<'c, G>>>,
    {
        let index = self.side.hook_index(hook.described());
        let all = index.map(|index| self.lower_for_listeners(hook, index)).unwrap_or_default();
        let mut unasked = Unasked { host: self, mods: all.into_iter() };
        std::iter::from_fn(move || {
            let Unasked { host, mods } = &mut unasked;
            mods.find_map(|lowered| {
                let target = lowered.target;
                let restore = |args: &mut _, call: &mut Call<'_>| lowered.restore(args, call);
                Some((target, host.call_for_answer(game, target, hook.described(), restore)?))
            })
        })
    }

    /// Calls one mod's hook. There is no answer if it lacks the hook, is stopped, fails or faults.
    pub fn call<H>(&mut self, game: &mut G, target: ModIndex, hook: &H) -> Option<H::Answer>
    where
        H: Hook<Answer: for<'c> Decode<Crossing<'c, G>>>,
    {
        self.call_for_answer(game, target, hook.described(), |args, call| hook.lower(args, call))
    }

    /// Runs a callback. There is no answer if it is dead, fails or faults.
    pub fn invoke<A, R>(
        &mut self,
        game: &mut G,
        callback: &Callback<A, R>,
        arguments: A,
    ) -> Option<R>
    where
        A: for<'c> Encode<Call<'c>>,
        R: for<'c> Decode<Crossing<'c, G>>,
    {
        let own = &self.seats[callback.owner()].state.callbacks;
        let token = own.can_run(callback.ticket()).then(|| callback.ticket().token())?;
        let lower =
            |args: &mut HookArgs, call: &mut Call<'_>| args.callback(token, &arguments, call);
        self.call_for_answer(game, callback.owner(), AbiRunCallback::descriptor(), lower)
    }

    fn call_for_answer<R: for<'c> Decode<Crossing<'c, G>>>(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: &'static Descriptor,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) -> Option<R> {
        self.side.answer.clear();
        if !self.enter_hook(game, target, self.side.hook_index(hook)?, lower) {
            return None;
        }
        let has_faulted = self.seats[target].state.fault.is_some();
        let bytes = std::mem::take(&mut self.side.answer);
        // First, since that runs mods, which may destroy an object that the answer names.
        self.settle(game, target, hook);
        let answer = if has_faulted { None } else { self.read_answer(game, target, hook, &bytes) };
        self.side.answer = bytes;
        answer
    }

    fn read_answer<R: for<'c> Decode<Crossing<'c, G>>>(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: &Descriptor,
        bytes: &[u8],
    ) -> Option<R> {
        let instance = &mut self.seats[target].state;
        let expects_one = size_of::<R>() > 0;
        if expects_one && bytes.is_empty() {
            return None;
        }
        // The mod paid for these bytes as it gave them, and has returned cleanly.
        instance.fuel = i64::MAX;
        let mut cx =
            Crossing { game, call: Call { side: &mut self.side, instance }, earlier: &mut [] };
        let answer = decode_exactly(if expects_one { bytes } else { &[] }, &mut cx);
        if let Err(error) = &answer {
            cx.call.log_folded(
                Level::Error,
                &format!("its answer to {} was refused: {error}", hook_label(hook)),
            );
        }
        answer.ok()
    }

    /// Returns whether the mod was entered. If so, it must be settled next.
    #[inline]
    fn enter_hook(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: usize,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) -> bool {
        let own = self.seats[target].entry_points[hook].filter(|_| self.side.is_running[target.0]);
        own.map(|own| self.enter_own(game, target, own, lower)).is_some()
    }

    /// Returns whether there may be anything to settle.
    #[inline(always)]
    fn enter_own(
        &mut self,
        game: &mut G,
        target: ModIndex,
        own: u16,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) -> bool {
        self.turn_to(target);
        let instance = &mut self.seats[target].state;
        lower(&mut self.args, &mut Call { side: &mut self.side, instance });
        self.run(game, target, EntryPoint::Hook(own.into()))
    }

    /// It comes before each entry. What another mod left unfetched is not this one's to see.
    #[inline(always)]
    pub(super) fn turn_to(&mut self, target: ModIndex) {
        self.side.held.clear();
        self.side.handles.recipient = target;
        self.args.clear();
    }

    /// Returns whether there may be anything to settle.
    #[inline(always)]
    pub(super) fn run(&mut self, game: &mut G, target: ModIndex, entry: EntryPoint) -> bool {
        let ((seat, earlier), Period { lane, number }) =
            (self.seats.with_earlier(target), self.side.period);
        if !seat.state.is_metered {
            seat.run(game, &mut self.side, earlier, entry, &self.args, i64::MAX);
            let needs_review = seat.state.needs_review;
            if needs_review {
                self.review_call(target);
            }
            return needs_review | self.side.needs_settling;
        }
        let allowance = &mut seat.allowances[lane as usize];
        allowance.open(number);
        let fuel = allowance.left;
        let spent = seat.run(game, &mut self.side, earlier, entry, &self.args, fuel);
        let allowance = &mut seat.allowances[lane as usize];
        allowance.spend(spent);
        seat.fuel_used += spent as u64;
        self.side.fuel_spent[lane as usize] += spent as u64;
        // Only a call that could pay for a page can have grown the memory.
        if seat.state.needs_review | (spent >= GROW_FUEL_PER_PAGE) | allowance.is_into_reserve() {
            self.review_call(target);
            return true;
        }
        self.side.needs_settling
    }

    #[cold]
    fn review_call(&mut self, target: ModIndex) {
        self.note_memory(target);
        let seat = &mut self.seats[target];
        seat.end_loans();
        let allowance = seat.allowances[self.side.period.lane as usize];
        let dipped = allowance.is_into_reserve()
            && self.side.period.lane != Lane::Start
            && seat.state.fault.is_none();
        if dipped && !std::mem::replace(&mut seat.has_dipped_into_reserve, true) {
            let text = format!(
                "it used more than its {} units of fuel at once, and will be stopped if it keeps that up",
                allowance.per_period()
            );
            self.log(Some(target), Level::Warn, text);
        }
    }

    /// Deals with what a call left behind: faults, a damaged pack, or events.
    #[inline]
    pub(super) fn settle(&mut self, game: &mut G, target: ModIndex, hook: &Descriptor) {
        if self.side.needs_settling || self.seats[target].state.fault.is_some() {
            self.settle_slowly(game, target, hook);
        }
    }

    #[cold]
    fn settle_slowly(&mut self, game: &mut G, target: ModIndex, hook: &Descriptor) {
        // All are marked first, since stopping one mod runs others, which may call the rest.
        let mut faults = Vec::new();
        for (provider, own) in std::mem::take(&mut self.side.served) {
            self.note_memory(provider);
            let label = self.seats[provider].linked.hooks[own].label(&self.prepared.linker.table);
            faults.push((provider, label));
        }
        // A provider's last call is the one in which it faulted.
        faults.reverse();
        faults.push((target, hook_label(hook)));
        let faults = faults.into_iter().filter_map(|(index, label)| {
            let cause = self.seats[index].state.fault.take()?;
            Some(self.faulted(index, *cause, Some(label)))
        });
        let faults = Vec::from_iter(faults);
        if !faults.is_empty() {
            self.stop_with_dependents(game, faults);
        }
        self.deliver_events(game);
    }

    pub(super) fn deliver_events(&mut self, game: &mut G) {
        self.stop_damaged(game);
        if std::mem::replace(&mut self.is_delivering, true) {
            return;
        }
        while let Some(Event { hook, lowered, callback }) = self.side.events.pop_front() {
            if callback.is_none_or(|it| self.seats[lowered.target].state.callbacks.can_run(&it)) {
                self.deliver(game, hook, lowered);
            }
        }
        self.is_delivering = false;
        self.side.needs_settling = self.side.is_registering && self.side.game_has_events;
        if !self.side.is_registering && std::mem::take(&mut self.side.game_has_events) {
            (self.event_handler)(game, self);
        }
    }
}
