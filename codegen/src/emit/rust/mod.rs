//! Rust, for engines and for mods.

mod data;
mod guest;
mod guest_crate;
mod guest_functions;
mod guest_hooks;
mod host;
mod host_channels;
mod host_events;
mod host_hooks;
mod host_table;
mod host_trait;
mod literals;
mod names;
mod unit;

pub use guest::guest_module;
pub use guest_crate::guest_crate;
pub use host::host_modules;
