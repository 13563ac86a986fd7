//! Objects, components and data assets, for mods of games that use Towbar's world.

mod behaviour;
mod data;
mod fields;
#[doc(hidden)]
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(unused_imports)]
pub mod idl;

pub use behaviour::{Component, on_signal, register};
pub use data::{Data, register_asset};
pub use fields::{FieldValue, Fields, size_of_group};
#[doc(inline)]
pub use idl::*;
#[doc(hidden)]
pub use towbar_sdk::glue;
pub use towbar_sdk_macros::{Fields, component};

/// What a mod needs to work with the world.
pub mod prelude {
    pub use crate::{Blueprint, Body, Component, Data, Fields, Object, Prefab, Press, Signal};
    pub use crate::{
        Delivery, Transform, WorldHooks, component, on_signal, register, register_asset,
    };
    pub use crate::{input, levels, messages, physics, signals, timers, transforms};
}
