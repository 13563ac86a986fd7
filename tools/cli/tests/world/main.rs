//! The world, through the command and through really compiled mods.

mod assets;
mod components;
mod determinism;
mod input;
mod languages;
mod sandbox_physics;
mod scenarios;
mod scene_command;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
