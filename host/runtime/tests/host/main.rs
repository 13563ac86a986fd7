//! The host and the gate, with modules written as text and run on the real WAMR.

mod clock;
mod fuel;
mod random_modules;
mod rig;
mod wamr;
