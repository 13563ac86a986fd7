//! The back ends, and the one path by which all of them call the game.
//! This is the only part of the host that holds `unsafe` code.

#![allow(unsafe_code)]

mod dispatch;
mod memory;
pub mod native;
pub mod wamr;

pub use memory::Memory;

use crate::api::Table;
use crate::call::Crossing;

/// What a mod runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// Nothing: the mod is only data, or it was skipped.
    None,
    /// A native library.
    Native,
    /// The WAMR interpreter.
    Wamr,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// A mod's code, checked and ready to be instantiated on any side.
pub enum Code<G> {
    None,
    Native(native::Image),
    Wamr(std::sync::Arc<wamr::Module<G>>),
}

/// A mod's code on one side.
pub enum Instance<G> {
    None,
    Native(native::Instance<G>),
    Wamr(wamr::Instance<G>),
}

impl<G> Code<G> {
    pub fn backend(&self) -> Backend {
        match self {
            Self::None => Backend::None,
            Self::Native(_) => Backend::Native,
            Self::Wamr(_) => Backend::Wamr,
        }
    }
}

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
    #[inline]
    pub fn run(&mut self, entry: EntryPoint, slots: &[u64], cx: Crossing<'_, G>, table: &Table<G>) {
        match self {
            Self::None => {}
            Self::Native(instance) => instance.run(entry, slots, cx, table),
            Self::Wamr(instance) => instance.run(entry, slots, cx),
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        match self {
            Self::Wamr(instance) => instance.memory_bytes(),
            _ => 0,
        }
    }
}
