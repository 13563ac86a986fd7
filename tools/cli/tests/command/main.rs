//! The `towbar` command, run as its users run it, on mods that are really compiled.

mod authoring;
mod bad_files;
mod bad_saves;
mod bad_wasm;
mod blueprints;
#[cfg(target_os = "linux")]
mod bombs;
mod channels;
mod conformance;
mod crashes;
mod debugging;
mod dev;
mod downloads;
mod engines;
mod flying_scout;
#[cfg(target_os = "linux")]
mod games;
mod heavy_media;
mod idl;
#[cfg(target_os = "linux")]
mod killed;
mod lab;
mod languages;
mod large_apis;
mod lifetimes;
mod live;
mod manager;
#[cfg(unix)]
mod manual;
mod model;
#[cfg(unix)]
mod multiplayer;
mod names;
mod order;
#[cfg(target_os = "linux")]
mod oversized;
mod player;
mod publishing;
mod released;
mod reloading;
mod replays;
mod rust_faults;
mod safety;
mod saves;
mod services;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod text;
mod tiers;
mod tutorial;
mod versions;
