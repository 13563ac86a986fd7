//! The host and the gate, with modules written as text and run on the real runtimes.

mod any_game;
mod clock;
mod console;
mod floats;
mod fuel;
mod luau;
mod luau_limits;
mod random_modules;
mod replica;
mod rig;
mod rings;
mod services;
mod simd;
mod starting;
mod tiers;
mod timing;
mod wamr;
