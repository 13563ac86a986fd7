//! The syntax of the IDL, and the APIs that come with Towbar. The generator builds on all of it.
//! The host needs only the [`Values`] that a mod's IDL file declares.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod diagnostics;
pub mod growth;
pub mod limits;
#[doc(hidden)]
pub mod syntax;
mod values;

pub use diagnostics::Errors;
pub use values::{Numbering, Values};

/// The name and the IDL file of each.
pub const BUILT_IN: [(&str, &str); 3] = [
    ("core", include_str!("core.idl")),
    ("world", include_str!("world.idl")),
    ("stage", include_str!("stage.idl")),
];
