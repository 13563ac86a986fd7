//! Entering mods. A host is borrowed while a mod runs, so no instance is ever entered twice.

use std::time::Instant;

use towbar_abi::{Decode, Descriptor, Encode, decode_exactly};

use super::Host;
use super::fuel::Lane;
use crate::backend::EntryPoint;
use crate::call::{Call, Callback, Crossing, Event, Hook, HookArgs};
use crate::gate::GROW_FUEL_PER_PAGE;
use crate::idl::hooks::AbiRunCallback;
use crate::{Level, ModIndex};

impl<G: 'static> Host<G> {
    /// Calls a hook of every running mod that has it, in order. Returns how many that was.
    #[inline]
    pub fn emit<H: Hook<Answer = ()>>(&mut self, game: &mut G, hook: &H) -> usize {
        self.side.hook_index(hook.described()).map_or(0, |index| self.emit_at(game, index, hook))
    }

    #[inline]
    pub(super) fn emit_at(&mut self, game: &mut G, index: usize, hook: &impl Hook) -> usize {
        let mut called = 0;
        for position in 0..self.side.listeners[index].len() {
            let target = self.side.listeners[index][position];
            if self.enter_hook(game, target, index, |args, call| hook.lower(args, call)) {
                self.settle(game, target, Some(hook.described()));
                called += 1;
            }
        }
        called
    }

    /// Each mod's answer to a hook, in order. A mod is called only when its answer is asked for,
    /// so stop iterating to stop early. A mod that fails or faults gives none.
    pub fn ask<'a, H>(
        &'a mut self,
        game: &'a mut G,
        hook: &'a H,
    ) -> impl Iterator<Item = (ModIndex, H::Answer)>
    where
        H: Hook<Answer: for<'c> Decode<Crossing<'c, G>>>,
    {
        let index = self.side.hook_index(hook.described());
        let count = index.map_or(0, |index| self.side.listeners[index].len());
        (0..count).filter_map(move |position| {
            let target = self.side.listeners[index?][position];
            Some((target, self.call(game, target, hook)?))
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
        let token = callback.is_alive().then(|| callback.ticket().token())?;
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
        let answer = self.read_answer(game, target, hook);
        self.settle(game, target, Some(hook));
        answer
    }

    fn read_answer<R: for<'c> Decode<Crossing<'c, G>>>(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: &Descriptor,
    ) -> Option<R> {
        let instance = &mut self.seats[target.0].state;
        let expects_one = size_of::<R>() > 0;
        if instance.fault.is_some() || (expects_one && self.side.answer.is_empty()) {
            return None;
        }
        // The mod paid for these bytes as it gave them, and has returned cleanly.
        instance.fuel = i64::MAX;
        let bytes = std::mem::take(&mut self.side.answer);
        let mut cx = Crossing { game, call: Call { side: &mut self.side, instance } };
        let answer = decode_exactly(if expects_one { &bytes } else { &[] }, &mut cx);
        if let Err(error) = &answer {
            cx.call.log_folded(
                Level::Error,
                &format!("its answer to {} was refused: {error}", hook_label(hook)),
            );
        }
        self.side.answer = bytes;
        answer.ok()
    }

    /// Returns whether the mod was entered. If so, it must be settled next.
    #[inline]
    pub(super) fn enter_hook(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: usize,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) -> bool {
        let seat = &mut self.seats[target.0];
        let Some(own) = seat.entry_points[hook].filter(|_| self.side.is_running[target.0]) else {
            return false;
        };
        // What another mod left unfetched is not this one's to see.
        self.side.held.clear();
        self.side.handles.recipient = target;
        let mut args = HookArgs::default();
        lower(&mut args, &mut Call { side: &mut self.side, instance: &mut seat.state });
        self.run(game, target, EntryPoint::Hook(own.into()), &args);
        true
    }

    #[inline(always)]
    pub(super) fn run(
        &mut self,
        game: &mut G,
        target: ModIndex,
        entry: EntryPoint,
        args: &HookArgs,
    ) {
        let seat = &mut self.seats[target.0];
        let allowance = &mut seat.allowances[self.period.lane as usize];
        allowance.open(self.period.number);
        seat.state.fuel = if seat.state.is_metered { allowance.left } else { i64::MAX };
        let began = (seat.timing.is_some() && self.period.lane != Lane::Start).then(Instant::now);
        let cx = Crossing { game, call: Call { side: &mut self.side, instance: &mut seat.state } };
        seat.instance.run(entry, args.slots(), cx, &seat.linker.table);
        if let (Some(began), Some(timing)) = (began, &mut seat.timing) {
            timing.nanoseconds_this_tick += began.elapsed().as_nanos() as u64;
        }
        if seat.state.is_metered {
            let spent = allowance.left - seat.state.fuel;
            allowance.spend(spent);
            seat.fuel_used += spent as u64;
            // Only a call that could pay for a page can have grown the memory.
            if spent >= GROW_FUEL_PER_PAGE
                || allowance.is_into_reserve()
                || matches!(entry, EntryPoint::Initialise)
            {
                self.note_heavy_call(target);
            }
        }
    }

    #[cold]
    fn note_heavy_call(&mut self, target: ModIndex) {
        self.note_memory(target);
        let seat = &mut self.seats[target.0];
        let allowance = seat.allowances[self.period.lane as usize];
        let dipped = allowance.is_into_reserve()
            && self.period.lane != Lane::Start
            && seat.state.fault.is_none();
        if dipped && !std::mem::replace(&mut seat.has_dipped_into_reserve, true) {
            let text = format!(
                "it used more than its {} units of fuel at once, and will be stopped if it keeps that up",
                allowance.per_period()
            );
            self.log(Some(target), Level::Warn, text);
        }
    }

    /// Deals with what a call left behind: a fault, a damaged pack, or events.
    #[inline]
    pub(super) fn settle(&mut self, game: &mut G, target: ModIndex, hook: Option<&Descriptor>) {
        let is_calm = self.side.events.is_empty()
            && self.side.damaged.is_empty()
            && !self.side.game_has_events;
        if !is_calm || self.seats[target.0].state.fault.is_some() {
            self.settle_slowly(game, target, hook);
        }
    }

    #[cold]
    fn settle_slowly(&mut self, game: &mut G, target: ModIndex, hook: Option<&Descriptor>) {
        if let Some(cause) = self.seats[target.0].state.fault.take() {
            self.stop_for_fault(game, target, *cause, hook.map(hook_label));
        }
        self.deliver_events(game);
    }

    pub(super) fn deliver_events(&mut self, game: &mut G) {
        self.stop_damaged(game);
        if std::mem::replace(&mut self.is_delivering, true) {
            return;
        }
        while let Some(Event { target, hook, args, held, callback }) = self.side.events.pop_front()
        {
            let restore = |lowered: &mut HookArgs, call: &mut Call<'_>| {
                (*lowered, call.side.held) = (args, held)
            };
            if callback.is_none_or(|callback| callback.is_alive())
                && self.enter_hook(game, target, hook, restore)
            {
                self.settle(game, target, Some(self.side.hooks[hook]));
            }
        }
        self.is_delivering = false;
        if !self.side.is_registering && std::mem::take(&mut self.side.game_has_events) {
            (self.event_handler)(game, self);
        }
    }
}

/// What reports call a hook.
fn hook_label(hook: &Descriptor) -> String {
    if hook == AbiRunCallback::descriptor() { "callback".into() } else { hook.hook_name() }
}
