//! Write Towbar mods in Rust. The same source builds as wasm and as a native library.
//!
//! A mod is a type with a `Default`, of which each side has its own value. `#[export]` on an
//! `impl` of [`Mod`] makes the host call the hooks in it:
//!
//! ```
//! use towbar_sdk::prelude::*;
//!
//! #[derive(Default)]
//! struct Counter {
//!     ticks: u32,
//! }
//!
//! #[export]
//! impl Mod for Counter {
//!     fn server_tick(&mut self, _dt: f32) -> Result<()> {
//!         self.ticks += 1;
//!         info!("{} ticks so far", self.ticks);
//!         Ok(())
//!     }
//! }
//! ```

extern crate self as towbar_sdk;

#[cfg(target_arch = "wasm32")]
mod comparing;

#[cfg(getrandom_backend = "custom")]
mod entropy;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod glue;
#[doc(hidden)]
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(unused_imports, clippy::undocumented_unsafe_blocks)]
pub mod idl;
mod logging;
pub mod math;
pub mod print;

pub use glue::{Class, Items, Subscription};
pub use idl::{
    Any, AnyObject, CoreHooks as Mod, EnterReason, Side, Slot, command, instance, log, random,
    resources, settings, storage, time, translation,
};
pub use towbar_abi::{Error, ErrorKind, Map, Result, UnknownCase};
pub use towbar_sdk_macros::export;

/// What nearly every mod uses.
pub mod prelude {
    pub use crate::math::{self, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};
    pub use crate::{
        Class, EnterReason, Error, ErrorKind, Mod, Result, Side, Slot, Subscription, export,
    };
    pub use crate::{
        command, instance, log, random, resources, settings, storage, time, translation,
    };
    pub use crate::{debug, error, info, warn};
}
