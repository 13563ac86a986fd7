//! A module per command.

pub mod bisect;
pub mod build;
pub mod check;
pub mod completions;
pub mod determinism;
pub mod dev;
pub mod doctor;
mod driven;
pub mod idl;
pub mod idl_diff;
pub mod index;
pub mod locate;
#[cfg(feature = "window")]
pub mod manager;
pub mod mods;
pub mod new;
pub mod pack;
pub mod package;
#[cfg(feature = "window")]
pub mod play;
pub mod profile;
pub mod replay;
pub mod run;
pub mod saves;
pub mod scene;
pub mod schema;
pub mod sdk;
pub mod serve;
pub mod sources;
pub mod test;
