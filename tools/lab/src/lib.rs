//! Games and APIs that exist to test Towbar.

pub mod bounce;
mod game;
mod scenario;

pub use bindings::lab;
pub use game::Lab;
pub use scenario::{BACKENDS, Played, comparable, plan_on, play};

mod bindings {
    include!(concat!(env!("OUT_DIR"), "/lab/host/rust/mod.rs"));
}

/// The bindings of a game with one side, which its tests implement.
pub mod arena {
    include!(concat!(env!("OUT_DIR"), "/arena/host/rust/mod.rs"));
}

/// Holds the folders `lab`, `arena`, `names` and `bounce`, each with all that is generated for that game.
pub const GENERATED: &str = env!("OUT_DIR");
