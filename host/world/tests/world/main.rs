//! The world, in a small game of its own with no stage and no window.

mod budget;
mod hashing;
mod joints;
mod level;
mod physics;
mod physics_limits;
mod scripts;
mod yard;
