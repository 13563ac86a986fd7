//! The `towbar` command, run as its users run it, on mods that are really compiled.

mod authoring;
mod bad_files;
mod bad_wasm;
mod blueprints;
mod conformance;
mod engines;
mod flying_scout;
mod idl;
mod lab;
mod languages;
mod names;
mod order;
mod rust_faults;
#[path = "../support/mod.rs"]
mod support;
mod versions;
