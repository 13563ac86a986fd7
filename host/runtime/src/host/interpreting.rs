//! Entering a script mod. Its interpreter has one entry point for all of the mod's hooks.

use super::Host;
use super::loaded_mods::Position;
use crate::backend::EntryPoint;
use crate::call::HookArgs;
use crate::host::loaded_mod::LoadedMod;

/// How many of a hook's arguments that entry point takes.
const DIRECT_SLOTS: usize = 3;

/// For naming the functions that were running at a fault. The mod does not pay it.
const REPORT_FUEL: i64 = 1_000_000;

impl<G> LoadedMod<G> {
    /// The interpreter's own hook and its arguments. None unless the mod is a script.
    #[inline]
    pub fn through_interpreter(
        &mut self,
        own: usize,
        args: &HookArgs,
    ) -> Option<(usize, HookArgs)> {
        let (run, mut passed) = (self.linked.program.as_ref()?.run, HookArgs::default());
        let (direct, later) = args.slots().split_at(args.slots().len().min(DIRECT_SLOTS));
        passed.set(0, own as u64);
        (0..DIRECT_SLOTS).for_each(|at| passed.set(1 + at, direct.get(at).map_or(0, |it| *it)));
        later.clone_into(&mut self.state.later_slots);
        Some((run, passed))
    }
}

impl<G: 'static> Host<G> {
    #[cfg(feature = "luau")]
    #[inline]
    pub(crate) fn program_of(
        &self,
        index: crate::ModIndex,
    ) -> Option<&crate::interpreter::Program<G>> {
        self.mods[index].linked.program.as_deref()
    }

    /// The gate knows only the interpreter's functions, so that is asked for the script's. Whatever
    /// state the fault has left it in, it stays in the sandbox, and can do no more than a mod can.
    #[cold]
    pub(super) fn ask_for_stack(&mut self, game: &mut G, target: Position) {
        let loaded = &mut self.mods[target];
        let Some(hook) = loaded.linked.program.as_ref().map(|it| it.report_stack) else { return };
        let (Some(mut fault), fuel) = (loaded.state.fault.take(), loaded.state.fuel) else {
            return;
        };
        if loaded.state.told_stack.is_empty() {
            let entry = EntryPoint::Hook(hook);
            self.run_untimed::<false>(game, target, entry, &HookArgs::default(), REPORT_FUEL);
        }
        let state = &mut self.mods[target].state;
        fault.stack = std::mem::take(&mut state.told_stack);
        (state.fault, state.fuel) = (Some(fault), fuel);
    }
}
