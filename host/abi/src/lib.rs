//! What generated code, hosts and SDKs agree on. `docs/abi.md` is the specification.

mod any;
mod descriptor;
mod encoding;
mod error;
#[doc(hidden)]
pub mod form;
mod maps;
#[doc(hidden)]
pub mod native;
mod open_types;
mod primitives;
mod records;
mod sequences;
#[doc(hidden)]
pub mod shared;
mod variants;

pub use any::Any;
pub use descriptor::{Descriptor, Genre, Side};
pub use encoding::{Context, Decode, Encode, FromSlot, Reader, ToSlot, decode_exactly};
pub use error::{Error, ErrorKind, Result};
pub use maps::Map;
pub use variants::UnknownCase;
#[doc(hidden)]
pub use variants::{encode_case, unknown_case};

/// The API that every game has.
pub const CORE_API: &str = "core";
