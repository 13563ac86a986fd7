//! C, for mods and for engines. The C++ bindings are written on top of it.

mod compounds;
mod data;
mod guest;
mod guest_functions;
mod guest_hooks;
mod host;
mod host_channels;
mod host_events;
mod host_table;
pub mod macros;
pub mod names;
pub mod text;
pub mod unit;

pub use guest::guest_header;
pub use host::host_header;
pub use host_table::host_table;
