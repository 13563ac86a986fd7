//! Moving busy scripts to the compiled tier, between two ticks, as [mods](super::tiers) move.

use towbar_catalog::Runtime;

use super::Host;
use super::scripts::Running;
use crate::backend::wasm::WasmCode;
use crate::backend::{Code, EntryPoint, compiled, wamr};
use crate::call::Crossing;

/// A script is busy for good once so many calls in a row have each used so much fuel.
const BUSY_CALLS: u8 = 16;
pub const BUSY_FUEL: i64 = 20_000;

/// Each takes several of the mappings that a system allows a process.
const MOST_COMPILED: usize = 4096;

/// Each move copies a memory and makes an instance, so a tick has only a few.
const MOVES_PER_TICK: usize = 32;

pub enum ScriptInstance<G> {
    Interpreted(wamr::Instance<G>),
    Compiled(Box<compiled::Instance<G>>),
}

impl<G: 'static> ScriptInstance<G> {
    #[inline]
    pub fn run(&mut self, entry: EntryPoint, slots: &[u64], cx: Crossing<'_, G>) {
        match self {
            Self::Interpreted(instance) => instance.run(entry, slots, cx),
            Self::Compiled(instance) => instance.run::<false>(entry, slots, cx),
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        match self {
            Self::Interpreted(instance) => instance.memory_bytes(),
            Self::Compiled(instance) => instance.memory_bytes(),
        }
    }

    pub fn memory(&mut self) -> &mut [u8] {
        match self {
            Self::Interpreted(instance) => instance.memory(),
            Self::Compiled(instance) => instance.memory(),
        }
    }

    pub fn globals(&mut self) -> Vec<u64> {
        match self {
            Self::Interpreted(instance) => instance.globals(),
            Self::Compiled(instance) => instance.globals(),
        }
    }

    /// Only of the pages that this instance has written itself.
    #[inline]
    pub fn marks_of_writes(&mut self) -> u64 {
        match self {
            Self::Interpreted(instance) => instance.marks_of_writes(),
            Self::Compiled(instance) => instance.marks_of_writes(),
        }
    }

    pub fn is_compiled(&self) -> bool {
        matches!(self, Self::Compiled(_))
    }
}

impl<G: 'static> Running<G> {
    pub fn is_busy(&self) -> bool {
        self.busy_calls >= BUSY_CALLS
    }

    /// The fuel that was left as its last call trapped. Compiled code keeps that in a register, which a
    /// trap loses. So a busy script has none left, on either tier, and the tiers give the same results.
    pub fn fuel_at_trap(&self) -> i64 {
        match &self.instance {
            ScriptInstance::Interpreted(instance) if !self.is_busy() => instance.stored_fuel(),
            _ => 0,
        }
    }

    /// None while its code is being compiled. Then whether it has moved, since not every script can.
    fn try_move(&mut self, waits: bool) -> Option<bool> {
        let Code::Wasm(WasmCode { parts, compilation, .. }) = &self.code.code else {
            return Some(false);
        };
        if parts.state.is_none() {
            return Some(false);
        }
        let compiled =
            if waits { compilation.wait(super::tiers::deadline()) } else { compilation.poll() };
        let next = compiled?.and_then(|compiled| {
            let (mut next, globals) =
                (compiled::Instance::new(&compiled, parts)?, self.instance.globals());
            next.take_over(self.instance.memory(), self.written, &globals).map(|()| next)
        });
        Some(next.map(|next| self.instance = ScriptInstance::Compiled(next.into())).is_ok())
    }
}

impl<G: 'static> Host<G> {
    #[cold]
    pub(super) fn move_busy_scripts(&mut self) {
        let (scripts, waits) = (
            &mut self.scripts,
            self.prepared.plan.runtime() == Runtime::Wasmtime
                || self.prepared.linker.options.waits_for_compiler,
        );
        let room = MOST_COMPILED.saturating_sub(scripts.compiled).min(MOVES_PER_TICK);
        for script in Vec::from_iter(scripts.to_compile.iter().copied().take(room)) {
            let Some(running) = scripts.running.get_mut(script) else { continue };
            let Some(has_moved) = running.try_move(waits) else { continue };
            scripts.to_compile.remove(&script);
            scripts.compiled += usize::from(has_moved);
            if let Some(payer) = running.mods.payer {
                self.mods[payer].scripts.compiled += usize::from(has_moved);
            }
        }
    }
}
