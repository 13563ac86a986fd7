//! The quick way to call a hook of every mod, as each tick does: its arguments are made once, and
//! compiled mods that follow each other share one switch of stacks.

use std::ptr;

use super::Host;
use super::loaded_mods::Position;
use crate::ModIndex;
use crate::backend::{EntryPoint, Instance, StandardFloats, compiled, prefetch};
use crate::call::{Hook, HookArgs};

/// With more mods than this, one is no longer in the processor's nearest caches when its turn comes.
const CACHED_MODS: usize = 400;

/// A mod that has a hook. Each plan lists them anew.
#[derive(Clone, Copy)]
pub struct Listener {
    pub index: ModIndex,
    pub position: Position,
    /// The hook's place among the mod's own.
    pub own: u16,
}

/// Where a run of listeners has ended.
struct Reached {
    next: usize,
    called: usize,
    /// The last one, if its call has left something to deal with.
    unfinished: Option<ModIndex>,
}

impl<G: 'static> Host<G> {
    /// For a hook that has one listener, or the same arguments for all. No mod may be in a call.
    #[inline(always)]
    pub(super) fn emit_directly(&mut self, game: &mut G, hook: &impl Hook, index: usize) -> usize {
        let (first, is_alone) = match self.side.listeners[index][..] {
            [only] if self.side.is_running[only.index.0] => (only, true),
            [first, _, ..] => (first, false),
            _ => return 0,
        };
        let mut args = self.args.take().unwrap_or_default();
        self.lower_into(&mut args, first.index, |args, call| hook.lower(args, call));
        let called = if is_alone {
            let floats = StandardFloats::enter();
            let entry = EntryPoint::Hook(first.own.into());
            if self.run_at::<false>(game, first.position, entry, &args) {
                drop(floats);
                self.finish_call(game, first.index, hook.described());
            }
            1
        } else {
            self.emit_to_several(game, index, &args)
        };
        self.args = Some(args);
        called
    }

    #[inline(never)]
    fn emit_to_several(&mut self, game: &mut G, hook: usize, args: &HookArgs) -> usize {
        let (mut next, mut called) = (0, 0);
        while let Some(listener) = self.side.listeners[hook].get(next) {
            let compiled = matches!(self.mods[listener.position].instance, Instance::Compiled(_))
                .then(|| {
                    compiled::on_own_stack(|| self.run_listeners::<true>(game, hook, next, args))
                        .ok()
                });
            let reached = compiled
                .flatten()
                .unwrap_or_else(|| self.run_listeners::<false>(game, hook, next, args));
            (next, called) = (reached.next, called + reached.called);
            if let Some(target) = reached.unfinished {
                self.finish_call(game, target, self.side.hooks[hook]);
            }
        }
        called
    }

    /// Each step reads what an earlier turn has fetched, and asks for what that points to.
    #[inline]
    fn prefetch(&self, coming: &[Listener]) {
        let [_, _, near, _, middle, _, far, ..] = coming else { return };
        let far = &self.mods[far.position];
        prefetch(ptr::from_ref(far).addr(), 2);
        prefetch(ptr::from_ref(&far.state).addr(), 2);
        if let Instance::Wamr(instance) = &self.mods[middle.position].instance {
            prefetch(ptr::from_ref(&**instance).addr(), 2);
        }
        if let Instance::Wamr(instance) = &self.mods[near.position].instance {
            instance.prefetch();
        }
    }

    /// Runs a listener and those after it, for as long as they are all compiled or all not.
    #[inline(always)]
    fn run_listeners<const IS_COMPILED: bool>(
        &mut self,
        game: &mut G,
        hook: usize,
        first: usize,
        args: &HookArgs,
    ) -> Reached {
        let (mut next, mut called, mut floats_are_standard) = (first, 0, false);
        while let Some(&Listener { index, position, own }) = self.side.listeners[hook].get(next) {
            let loaded = &self.mods[position];
            if matches!(loaded.instance, Instance::Compiled(_)) != IS_COMPILED && next > first {
                break;
            }
            if !IS_COMPILED && self.side.listeners[hook].len() > CACHED_MODS {
                self.prefetch(&self.side.listeners[hook][next..]);
            }
            next += 1;
            if !self.side.is_running[index.0] {
                continue;
            }
            called += 1;
            let (is_wasm, host_calls) = (loaded.state.is_metered, loaded.state.host_calls);
            let floats = (!floats_are_standard).then(StandardFloats::enter);
            self.turn_to(index);
            if self.run_at::<IS_COMPILED>(game, position, EntryPoint::Hook(own.into()), args) {
                return Reached { next, called, unfinished: Some(index) };
            }
            // Wasm by itself cannot change the processor's mode, and reading that is slow.
            floats_are_standard = is_wasm
                && self.mods[position].state.host_calls == host_calls
                && floats.as_ref().is_none_or(StandardFloats::was_standard);
        }
        Reached { next, called, unfinished: None }
    }
}
