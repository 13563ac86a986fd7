//! Calling mods' hooks and callbacks. Each way works within a mod's call too.

use towbar_abi::{Decode, Descriptor, Encode, decode_exactly};

use super::Host;
use super::fuel::Period;
use crate::backend::EntryPoint;
use crate::call::{Call, Callback, Crossing, Hook, HookArgs, Lowered};
use crate::idl::hooks::AbiRunCallback;
use crate::prepare::hook_label;
use crate::{Level, ModIndex};

/// A question, and the mods that it has not reached yet.
struct Asking<'a, G: 'static> {
    host: &'a mut Host<G>,
    game: &'a mut G,
    unasked: std::vec::IntoIter<Lowered>,
    request: Option<Period>,
}

impl<G: 'static> Drop for Asking<'_, G> {
    fn drop(&mut self) {
        for handle in self.unasked.by_ref().flat_map(|lowered| lowered.resources) {
            self.host.side.handles.take_back(handle);
        }
        self.host.end_request(self.game, self.request);
    }
}

impl<G: 'static> Host<G> {
    /// Calls a hook of every running mod that has it, in order. Returns how many that was. A mod
    /// that is [in a call](Self::is_in_a_call) gets it once it has returned.
    #[inline]
    pub fn emit<H: Hook<Answer = ()>>(&mut self, game: &mut G, hook: &H) -> usize {
        let Some(index) = self.side.hook_index(hook.described()) else { return 0 };
        let request = self.begin_request(Some(index));
        // Handles and the size of what is held are passed as integers, and must be made up front.
        let may_go_stale =
            self.side.listeners[index].len() > 1 && hook.described().signature.contains('i');
        let called = match may_go_stale || !self.side.on_stack.is_empty() {
            true => self.emit_lowered(game, hook, index),
            false => self.emit_directly(game, hook, index),
        };
        self.end_request(game, request);
        called
    }

    fn emit_lowered(&mut self, game: &mut G, hook: &impl Hook, index: usize) -> usize {
        let all = self.lower_for_listeners(hook, index, &[]);
        let count = all.len();
        for lowered in all {
            match self.is_in_a_call(lowered.target) {
                true => self.defer(index, lowered, None),
                false => self.deliver(game, index, lowered),
            }
        }
        count
    }

    /// All get their arguments before the first runs, since it may have the game destroy them.
    fn lower_for_listeners(
        &mut self,
        hook: &impl Hook,
        index: usize,
        left_out: &[ModIndex],
    ) -> Vec<Lowered> {
        match self.side.listeners[index].first() {
            Some(first) => self.call_for(first.index).lower_for_listeners(hook, index, left_out),
            None => Vec::new(),
        }
    }

    pub(super) fn deliver(&mut self, game: &mut G, hook: usize, lowered: Lowered) {
        let target = lowered.target;
        if self.enter_hook(game, target, hook, |args, call| lowered.restore(args, call)) {
            self.finish_call(game, target, self.side.hooks[hook]);
        }
    }

    /// Each mod's answer to a hook, in order. A mod is called only when its answer is asked for,
    /// so stop iterating to stop early. A mod that fails, faults or is [in a call](Self::is_in_a_call)
    /// gives none. A later mod may have an object destroyed that an earlier answer names.
    pub fn ask<'a, H>(
        &'a mut self,
        game: &'a mut G,
        hook: &'a H,
    ) -> impl Iterator<Item = (ModIndex, H::Answer)>
    where
        H: Hook<Answer: for<'c> Decode<Crossing<'c, G>>>,
    {
        let (index, running) = (self.side.hook_index(hook.described()), self.side.on_stack.clone());
        let request = index.and_then(|index| self.begin_request(Some(index)));
        let all = index.map(|it| self.lower_for_listeners(hook, it, &running)).unwrap_or_default();
        let mut asking = Asking { host: self, game, unasked: all.into_iter(), request };
        std::iter::from_fn(move || {
            let Asking { host, game, unasked, .. } = &mut asking;
            unasked.find_map(|lowered| {
                let target = lowered.target;
                let restore = |args: &mut _, call: &mut Call<'_>| lowered.restore(args, call);
                Some((target, host.call_for_answer(game, target, index?, restore)?))
            })
        })
    }

    /// Calls one mod's hook. There is no answer if it lacks the hook, is stopped, fails or faults.
    /// One that is [in a call](Self::is_in_a_call) gets it later, unless it has a result.
    pub fn call<H>(&mut self, game: &mut G, target: ModIndex, hook: &H) -> Option<H::Answer>
    where
        H: Hook<Answer: for<'c> Decode<Crossing<'c, G>>>,
    {
        let index = self.side.hook_index(hook.described())?;
        let lower = |args: &mut HookArgs, call: &mut Call<'_>| hook.lower(args, call);
        if self.is_in_a_call(target) {
            if size_of::<H::Answer>() == 0 && self.mods[target].entry_points[index].is_some() {
                let lowered = self.call_for(target).lower_for(target, lower);
                self.defer(index, lowered, None);
            }
            return None;
        }
        // Asking a mod that lacks the hook is no work.
        self.mods[target].entry_points[index]?;
        let request = self.begin_request(Some(index));
        let answer = self.call_for_answer(game, target, index, lower);
        self.end_request(game, request);
        answer
    }

    /// Runs a callback. There is no answer if it is dead, fails or faults. If its mod is
    /// [in a call](Self::is_in_a_call), it runs later, unless it has a result. One that is
    /// [scoped](Callback::is_scoped) runs at once, and only within the call that brought it.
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
        let request = self.begin_request(None);
        let answer = self.invoke_in_tick(game, callback, arguments);
        self.end_request(game, request);
        answer
    }

    /// The same on the tick's fuel, for callbacks whose number is up to the mod.
    #[doc(hidden)]
    pub fn invoke_in_tick<A, R>(
        &mut self,
        game: &mut G,
        callback: &Callback<A, R>,
        arguments: A,
    ) -> Option<R>
    where
        A: for<'c> Encode<Call<'c>>,
        R: for<'c> Decode<Crossing<'c, G>>,
    {
        if callback.is_scoped() {
            return self.invoke_scoped(game, callback, arguments);
        }
        if self.is_in_a_call(callback.owner()) {
            (size_of::<R>() == 0).then(|| self.invoke_later(callback, arguments));
            return None;
        }
        let own = &self.mods[callback.owner()].state.callbacks;
        let token = own.can_run(callback.ticket()).then(|| callback.ticket().token())?;
        let lower =
            |args: &mut HookArgs, call: &mut Call<'_>| args.callback(token, &arguments, call);
        let hook = self.side.hook_index(AbiRunCallback::descriptor())?;
        self.call_for_answer(game, callback.owner(), hook, lower)
    }

    /// For a callback whose mod is in a call.
    #[doc(hidden)]
    pub fn invoke_later<A: for<'c> Encode<Call<'c>>, R>(
        &mut self,
        callback: &Callback<A, R>,
        arguments: A,
    ) {
        let (owner, ticket) = (callback.owner(), callback.ticket().clone());
        let hook = self.side.hook_index(AbiRunCallback::descriptor());
        if let Some(hook) = hook.filter(|_| callback.is_alive() && self.is_in_a_call(owner)) {
            let lower = |args: &mut HookArgs, call: &mut Call<'_>| {
                args.callback(ticket.token(), &arguments, call)
            };
            let lowered = self.call_for(owner).lower_for(owner, lower);
            self.defer(hook, lowered, Some(ticket));
        }
    }

    fn call_for_answer<R: for<'c> Decode<Crossing<'c, G>>>(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: usize,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) -> Option<R> {
        self.side.answer.clear();
        if !self.enter_hook(game, target, hook, lower) {
            return None;
        }
        let (hook, has_faulted) = (self.side.hooks[hook], self.mods[target].state.fault.is_some());
        let bytes = std::mem::take(&mut self.side.answer);
        // First, since that runs mods, which may destroy an object that the answer names.
        self.finish_call(game, target, hook);
        let answer = if has_faulted { None } else { self.read_answer(game, target, hook, &bytes) };
        self.side.answer = bytes;
        answer
    }

    pub(super) fn read_answer<R: for<'c> Decode<Crossing<'c, G>>>(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: &Descriptor,
        bytes: &[u8],
    ) -> Option<R> {
        let instance = &mut self.mods[target].state;
        let expects_one = size_of::<R>() > 0;
        if expects_one && bytes.is_empty() {
            return None;
        }
        // The mod paid for these bytes as it gave them, and has returned cleanly.
        instance.fuel = i64::MAX;
        let mut cx = Crossing { game, call: Call::new(&mut self.side, instance) };
        let answer = decode_exactly(if expects_one { bytes } else { &[] }, &mut cx);
        if let Err(error) = &answer {
            cx.call.log_folded(
                Level::Error,
                &format!("its answer to {} was refused: {error}", hook_label(hook)),
            );
        }
        answer.ok()
    }

    /// Returns whether the mod was entered. If so, [`finish_call`](Self::finish_call) must come next.
    #[inline]
    pub(super) fn enter_hook(
        &mut self,
        game: &mut G,
        target: ModIndex,
        hook: usize,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) -> bool {
        let loaded = &self.mods[target];
        // One that has faulted within another's call is stopped only once that has returned.
        let is_fit = self.side.is_running[target.0] && loaded.state.fault.is_none();
        let Some(own) = loaded.entry_points[hook].filter(|_| is_fit) else { return false };
        let mut args = self.args.take().unwrap_or_default();
        self.lower_into(&mut args, target, lower);
        match self.side.on_stack.is_empty() {
            true => _ = self.run(game, target, EntryPoint::Hook(own.into()), &args),
            false => self.run_caused(game, target, own.into(), &args),
        }
        self.args = Some(args);
        true
    }

    #[inline(always)]
    pub(super) fn lower_into(
        &mut self,
        args: &mut HookArgs,
        target: ModIndex,
        lower: impl FnOnce(&mut HookArgs, &mut Call<'_>),
    ) {
        self.turn_to(target);
        args.clear();
        lower(args, &mut Call::new(&mut self.side, &mut self.mods[target].state));
    }
}
