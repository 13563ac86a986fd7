//! Why a mod was stopped.

use std::fmt;

use serde::{Deserialize, Serialize};
use towbar_abi::Side;

/// The kinds of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FaultKind {
    /// It used up its fuel.
    Fuel,
    /// Its calls nested too deep.
    Depth,
    /// It trapped after it was refused more memory.
    Memory,
    /// It trapped for another reason, such as a read outside its memory.
    Trap,
    /// It panicked.
    Panic,
    /// It gave the host a pointer outside its memory.
    Pointer,
    /// It gave a malformed argument to a function that cannot refuse one.
    Argument,
    /// It was the heaviest when all mods together went past the game's ceiling.
    Ceiling,
    /// One of its packs turned out to be damaged, or to hold something that the game cannot use.
    Pack,
    /// It cannot take the data that an earlier load of it left, or a save has.
    Data,
    /// It wrote outside the items of a channel.
    Overrun,
    /// Its code could not be instantiated.
    Load,
    /// The game's own code panicked in a call from it.
    Game,
}

/// What stopped a mod.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The side that it happened on.
    #[serde(
        serialize_with = "crate::log::as_text",
        deserialize_with = "crate::log::side_from_text"
    )]
    pub side: Side,
    /// The hook that was running, if one was.
    pub hook: Option<String>,
    /// The tick that it happened in.
    pub tick: u64,
    /// What kind of fault it was.
    pub kind: FaultKind,
    /// The cause, in words.
    pub message: String,
    /// The mod's functions that were running, innermost first, if its wasm has their names.
    pub stack: Vec<String>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hook.iter().try_for_each(|hook| write!(f, "in {hook} "))?;
        write!(f, "on the {} at tick {}, {}", self.side, self.tick, self.message)
    }
}

/// The part of a fault that is known where it happens.
pub struct Cause {
    pub kind: FaultKind,
    pub message: String,
    pub stack: Vec<String>,
}

impl Cause {
    pub fn new(kind: FaultKind, message: String) -> Self {
        Self { kind, message, stack: Vec::new() }
    }
}
