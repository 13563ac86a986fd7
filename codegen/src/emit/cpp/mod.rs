//! C++, for mods and for engines. Each function converts its values, and calls the C bindings.

mod data;
mod guest;
mod host;
mod host_source;
mod literals;
mod names;
mod unit;

pub use guest::guest_header;
pub use host::host_files;
