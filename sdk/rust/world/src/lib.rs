//! Objects and components, for mods of games that use Towbar's world.

mod behaviour;
#[doc(hidden)]
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(unused_imports)]
pub mod idl;

pub use behaviour::{Component, FieldValue, Fields, register};
#[doc(inline)]
pub use idl::*;
pub use towbar_sdk_macros::{Fields, component};

/// What a mod needs to work with the world.
pub mod prelude {
    pub use crate::{Blueprint, Body, Component, Fields, Object, Transform, component, register};
}
