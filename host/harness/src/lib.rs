//! Runs a game's server and client on two threads, in step and without a window, so that a run
//! repeats exactly.

#![forbid(unsafe_code)]

mod changing;
mod difference;
mod game;
/// What `towbar-net` runs on each end. It is not part of the stable API.
#[doc(hidden)]
pub mod half;
mod hold;
mod replay;
mod report;
mod save;
mod scenario;
mod session;

pub use difference::Difference;
pub use game::{Game, Setup};
pub use hold::Hold;
pub use replay::{Divergence, Playback, RecordedFault, RecordedMod, Recording, Replay};
pub use report::{ModReport, Report};
pub use save::{Save, SaveSummary};
pub use scenario::{Failure, Photographer, Play, Scenario, Screenshot};
pub use session::Session;
