//! The world, in a small game with no stage and no window.

mod absent_mods;
mod animation;
mod assets;
mod budget;
mod components;
mod hashing;
mod heavy_rows;
mod joints;
mod limits;
mod luau;
mod migrations;
mod patches;
mod physics;
mod physics_limits;
mod replication;
mod scenes;
mod script_costs;
mod scripts;
mod shaking;
mod signals;
