//! Runs a game's server and client on two threads, in step and without a window, so that a run
//! repeats exactly.

#![forbid(unsafe_code)]

mod difference;
mod game;
mod half;
mod hold;
mod report;
mod scenario;
mod session;

pub use difference::Difference;
pub use game::{Game, Setup};
pub use hold::Hold;
pub use report::{ModReport, Report};
pub use scenario::{Failure, Play, Scenario};
pub use session::Session;
