//! The back ends, and the one path by which all of them call the game.
//! This is the only part of the host that holds `unsafe` code.

#![allow(unsafe_code)]

#[cfg_attr(not(feature = "wasmtime"), path = "compiled/absent.rs")]
pub mod compiled;
mod dispatch;
mod floats;
mod lending;
mod memory;
pub mod native;
pub mod residence;
mod scope;
pub mod wamr;
pub mod wasm;

use std::sync::Arc;

#[cfg(feature = "luau")]
pub use dispatch::forward;
pub use floats::StandardFloats;
pub use lending::{HostPointer, Lent};
pub use memory::Memory;
pub use scope::Scope;

use crate::call::Crossing;

/// What a mod runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// Nothing: the mod is only data, or it was skipped.
    None,
    /// A native library.
    Native,
    /// The WAMR interpreter.
    Wamr,
    /// Wasm that Wasmtime has compiled.
    Wasmtime,
}

impl Backend {
    /// Whether this build has the compiled tier, which is the cargo feature `wasmtime`.
    pub const CAN_COMPILE: bool = cfg!(feature = "wasmtime");

    /// Whether it is in the sandbox, where fuel and memory are counted.
    pub fn is_wasm(self) -> bool {
        matches!(self, Self::Wamr | Self::Wasmtime)
    }
}

impl std::fmt::Display for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// A mod's code, checked and ready to be instantiated on any side.
pub enum Code<G> {
    None,
    Native(Arc<native::Image<G>>),
    Wasm(wasm::WasmCode<G>),
}

/// A mod's code on one side.
pub enum Instance<G> {
    None,
    /// It has been taken out of its `LoadedMod`, and is running.
    OnStack,
    Native(Box<native::Instance<G>>),
    Wamr(Box<wamr::Instance<G>>),
    Compiled(Box<compiled::Instance<G>>),
}

impl<G> Code<G> {
    pub fn backend(&self) -> Backend {
        match self {
            Self::None => Backend::None,
            Self::Native(_) => Backend::Native,
            Self::Wasm(code) if code.interpreted.is_some() => Backend::Wamr,
            Self::Wasm(_) => Backend::Wasmtime,
        }
    }
}

/// A mod's entry points. The usual few lie within its instance, which spares each call a cache miss.
type Hooks<T> = smallvec::SmallVec<[T; 8]>;

/// Where to enter a mod.
#[derive(Clone, Copy)]
pub enum EntryPoint {
    /// What the language runs before any hook.
    Initialise,
    /// A position among the mod's own hooks.
    Hook(usize),
}

impl<G: 'static> Instance<G> {
    /// Runs the mod with the fuel that is in `cx`, where what is left and any fault end up.
    /// The thread must have [`StandardFloats`].
    /// Each back end makes `cx` where it keeps it, since a copy would stall the processor.
    #[inline(always)]
    pub fn run<'a, const IS_ON_STACK: bool>(
        &mut self,
        entry: EntryPoint,
        slots: &[u64],
        cx: impl FnOnce() -> Crossing<'a, G>,
    ) {
        match self {
            Self::None | Self::OnStack => {}
            Self::Native(instance) => instance.run(entry, slots, cx()),
            Self::Wamr(instance) => instance.run(entry, slots, cx()),
            Self::Compiled(instance) => instance.run::<IS_ON_STACK>(entry, slots, cx()),
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        match self {
            Self::Wamr(instance) => instance.memory_bytes(),
            Self::Compiled(instance) => instance.memory_bytes(),
            _ => 0,
        }
    }

    /// Its memory, between calls.
    pub fn memory(&mut self) -> Memory<'_> {
        match self {
            Self::None | Self::OnStack => Memory::of(&mut []),
            // SAFETY: only ranges that the library has named are looked at.
            Self::Native(_) => unsafe { Memory::process(None) },
            Self::Wamr(instance) => Memory::of(instance.memory()),
            Self::Compiled(instance) => Memory::of(instance.memory()),
        }
    }
}

/// Asks the processor to fetch some cache lines. No address can fault.
#[inline(always)]
pub fn prefetch(_start: usize, _lines: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0.._lines {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: it reads nothing that the program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_start.wrapping_add(line * 64) as *const i8) }
    }
}
