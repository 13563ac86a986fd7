//! What a game can choose about how its mods run.

use std::path::PathBuf;
use std::sync::Arc;

use towbar_catalog::Pack;

use crate::Limits;

/// A game's choices. Each has a default.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) game_id: Option<String>,
    pub(crate) game_packs: Vec<Arc<Pack>>,
    pub(crate) limits: Limits,
    pub(crate) seed: u64,
    pub(crate) scratch_folder: Option<PathBuf>,
    pub(crate) timing: bool,
    pub(crate) record_calls: bool,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// What a manifest's `game` must be. By default it is the name of the game's API.
    pub fn game_id(self, id: impl Into<String>) -> Self {
        Self { game_id: Some(id.into()), ..self }
    }

    /// Adds resources of the game's own, which mods can read and override.
    pub fn game_pack(mut self, pack: Pack) -> Self {
        self.game_packs.push(Arc::new(pack));
        self
    }

    /// How much mods may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The world's seed, from which each mod's random numbers come. By default it is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Where native libraries are copied to be loaded. By default it is `cache/native` in the
    /// plan's home, or without one the system's temporary folder.
    pub fn scratch_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch_folder: Some(folder.into()), ..self }
    }

    /// Whether to time each mod. It is off by default, since it reads the clock twice per hook.
    pub fn timing(self, timing: bool) -> Self {
        Self { timing, ..self }
    }

    /// Whether to note every call that mods make, for [`Host::take_calls`](crate::Host::take_calls).
    pub fn record_calls(self, record_calls: bool) -> Self {
        Self { record_calls, ..self }
    }
}
