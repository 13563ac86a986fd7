//! Set-up and chores for a checkout of Towbar. Tests use the set-up too.

pub mod bindings;
pub mod capi;
pub mod dist;
pub mod dotnet;
mod dotnet_imports;
mod flight;
pub mod fuzz;
pub mod games;
pub mod godot;
pub mod lint;
pub mod memcheck;
pub mod mods;
pub mod play;
pub mod programs;
pub mod setup;
pub mod shell;
pub mod system;
pub mod windows;
