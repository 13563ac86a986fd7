//! What generated bindings are written in. It is not part of the SDK's stable API.

mod callbacks;
mod channels;
mod exports;
mod handles;
mod imports;
#[cfg(not(target_family = "wasm"))]
pub mod native;
mod values;

pub use callbacks::{Offered, Subscription, accepted};
pub use channels::{Items, Room};
pub use exports::{State, StateCell, run_hook};
pub use handles::{Class, Handle};
pub use imports::Raw;
pub use towbar_abi::{
    Any, Decode, Encode, FromSlot, Map, Reader, ToSlot, UnknownCase, import_text,
};
pub use towbar_abi::{assert_layout, open_enum, open_flags, record_encoding, variant_encoding};
pub use values::*;

pub use crate::{__class as class, __handle as handle, __resource as resource};
pub use crate::{__export as export, __import as import, __state as state};
