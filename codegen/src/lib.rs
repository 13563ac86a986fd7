//! Checks Towbar IDL files and generates bindings from them.
//!
//! The work goes through four layers, and each knows only the one before it: the syntax, the
//! checked `model`, the `lower`ed ABI, and an emitter per output.
//!
//! ```
//! let idl = towbar_codegen::Idl::parse("bell.idl", "api bell 1; module bell { fn ring(); }")?;
//! assert!(idl.rust_host().get("bell.rs").is_some_and(|text| text.contains("fn bell_ring")));
//! # Ok::<(), towbar_codegen::Errors>(())
//! ```

#![forbid(unsafe_code)]

mod case;
mod check;
mod contents;
mod diff;
mod emit;
mod files;
mod idl;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
mod sdk;
mod source_words;
mod sources;
mod used_values;
mod written;

use towbar_idl::{diagnostics, limits, syntax};

pub use diagnostics::{ErrorPlace, Errors};
pub use diff::Change;
pub use emit::{OUTPUTS, Output};
#[doc(hidden)]
pub use emit::{graph, methods::Methods};
pub use files::{Files, WriteError};
pub use idl::{ApiDescription, Idl};
pub use sources::ModIdl;
