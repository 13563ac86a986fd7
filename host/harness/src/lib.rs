//! Drives a game without a window, so that a run repeats exactly. A [`Session`] runs a [`Game`] in
//! this process, and a [`Program`] is any other game. Both are a [`Driver`] to scenarios, replays
//! and bisecting.

#![forbid(unsafe_code)]

pub mod bisect;
mod changing;
mod commands;
mod difference;
mod driver;
mod foreign_save;
mod game;
mod guests;
/// What `towbar-net` runs on each end. It is not part of the stable API.
#[doc(hidden)]
pub mod half;
mod hold;
mod in_process;
mod launched;
mod replay;
mod report;
mod save;
mod scenario;
mod session;
#[cfg(feature = "world")]
mod world_game;

pub use difference::Difference;
pub use driver::{AnyGame, Breakdown, Driver, Launch, Launcher, Played};
pub use foreign_save::ForeignSave;
pub use game::{Game, Setup};
pub use hold::Hold;
pub use in_process::InProcess;
pub use launched::Program;
pub use replay::{Cast, Divergence, Playback, RecordedFault, RecordedMod, Recording, Replay};
pub use report::{ModReport, Report};
pub use save::{Save, SaveSummary};
pub use scenario::{Failure, Photographer, Play, Scenario, Screenshot};
pub use session::Session;
#[cfg(feature = "world")]
pub use world_game::WorldGame;
