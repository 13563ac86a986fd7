//! The world, through the command and through really compiled mods.

mod absent_mods;
mod assets;
mod components;
mod determinism;
mod heavy_rows;
mod input;
mod languages;
mod limits;
mod migrations;
mod replication;
mod sandbox_physics;
mod scenarios;
mod scene_command;
mod scenes;
mod scripts;
mod shaking;
mod signals;
mod subject;
#[path = "../support/mod.rs"]
mod support;
