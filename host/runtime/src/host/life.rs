//! The life cycle of one load of a mod on one side.

use std::mem::take;

use super::Host;
use crate::{Fault, ModIndex};

/// How far a load has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// It was skipped, or its manifest gives it no instance here.
    NoInstance,
    Waiting,
    /// It has been instantiated, and `start` has been called or is about to be.
    Started,
    /// It has been let into the world.
    Entered,
}

/// Each case has the stage that the load has reached.
pub enum Life {
    /// Nothing has ended it.
    Alive(Stage),
    /// It has been stopped while it ran, and its last hooks have yet to run.
    Stopping(Stage, Stopped),
    /// It has been unloaded for its next build. To the game, the mod never stops running.
    Replaced(Stage, Option<Stopped>),
    /// It has been unloaded, or was stopped before it ran. There is no cause if it ended in good order.
    Ended(Stage, Option<Stopped>),
}

pub struct Stopped {
    pub reason: String,
    pub fault: Option<Fault>,
}

impl Default for Life {
    fn default() -> Self {
        Self::Alive(Stage::NoInstance)
    }
}

impl Life {
    pub fn stage(&self) -> Stage {
        let (Self::Alive(stage)
        | Self::Stopping(stage, _)
        | Self::Replaced(stage, _)
        | Self::Ended(stage, _)) = self;
        *stage
    }

    pub fn stopped(&self) -> Option<&Stopped> {
        match self {
            Self::Alive(_) => None,
            Self::Stopping(_, stopped) => Some(stopped),
            Self::Replaced(_, stopped) | Self::Ended(_, stopped) => stopped.as_ref(),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped().is_some()
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Alive(Stage::Waiting))
    }

    pub fn is_running(&self) -> bool {
        self.stage() >= Stage::Started && !matches!(self, Self::Ended(..))
    }

    pub fn stop(self, stopped: Stopped) -> Self {
        match self.is_running() {
            true => Self::Stopping(self.stage(), stopped),
            false => Self::Ended(self.stage(), Some(stopped)),
        }
    }

    pub fn end(self) -> Self {
        Self::Ended(self.stage(), self.into_stopped())
    }

    pub fn replace(self) -> Self {
        Self::Replaced(self.stage(), self.into_stopped())
    }

    fn into_stopped(self) -> Option<Stopped> {
        match self {
            Self::Alive(_) => None,
            Self::Stopping(_, stopped) => Some(stopped),
            Self::Replaced(_, stopped) | Self::Ended(_, stopped) => stopped,
        }
    }
}

impl<G> Host<G> {
    /// Every step of a life cycle goes through here.
    pub(super) fn change_life(&mut self, index: ModIndex, change: impl FnOnce(Life) -> Life) {
        let life = &mut self.mods[index].life;
        *life = change(take(life));
        self.side.is_running[index.0] = life.is_running();
    }
}
