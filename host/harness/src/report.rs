//! How a run went. As JSON, this is what `towbar run --json` prints.

use std::collections::BTreeMap;

use serde::Serialize;
use towbar::catalog::Problem;
use towbar::{LogEntry, ModState, ModStatus, PreparedMod, Side};

use crate::Game;
use crate::half::Half;

/// The end of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many ticks ran.
    pub ticks: u64,
    /// The number of the first of them, which is 0 unless the game went on from a save.
    pub first_tick: u64,
    /// The server's hash of objects, fields and physics.
    pub world_hash: String,
    /// Every mod, in order.
    pub mods: Vec<ModReport>,
    /// The watched objects by name, as the server sees them. One that does not exist is null.
    pub objects: BTreeMap<String, serde_json::Value>,
    /// What the client showed and sounded at the end. It is null in a game with no stage.
    pub stage: serde_json::Value,
    /// Both sides' lines, in the order in which they were written.
    pub log: Vec<LogEntry>,
    /// How many lines were left out of `log` for its size.
    pub dropped_log_lines: u64,
    /// Each mod whose `save` hook has failed, or whose storage could not be written, with the cause.
    pub failed_writes: BTreeMap<String, String>,
}

/// One mod's row.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModReport {
    /// Its id.
    pub id: String,
    /// Its version, unless its manifest is broken.
    pub version: Option<String>,
    /// The server's status where it has an instance, with the client's fault if only that stopped.
    #[serde(flatten)]
    pub status: ModStatus,
    /// What looks wrong in its files.
    pub warnings: Vec<String>,
    /// Its status on each side where it has an instance, under `server` and `client`.
    pub instances: BTreeMap<&'static str, ModStatus>,
}

impl Report {
    /// Whether no mod was skipped or stopped, and nothing of a mod's failed to be kept.
    pub fn all_is_well(&self) -> bool {
        self.failed_writes.is_empty()
            && self.mods.iter().all(|row| row.status.state == ModState::Running)
    }
}

impl ModReport {
    pub(crate) fn new(
        prepared: &PreparedMod,
        server: (ModStatus, bool),
        client: (ModStatus, bool),
    ) -> Self {
        let mut status = if client.1 && !server.1 { client.0.clone() } else { server.0.clone() };
        // A fault in a mod's data can be found on a side where it has no instance.
        let sides = [&server, &client]
            .map(|(status, is_here)| (status, *is_here || status.fault.is_some()));
        let stopped =
            sides.into_iter().find(|&(status, counts)| counts && status.state == ModState::Stopped);
        if let Some((stopped, _)) = stopped {
            (status.state, status.reason, status.fault) =
                (stopped.state, stopped.reason.clone(), stopped.fault.clone());
        }
        let instances = [("server", server), ("client", client)]
            .into_iter()
            .filter(|(_, (_, is_here))| *is_here);
        Self {
            id: prepared.id().to_owned(),
            version: prepared.version().map(ToString::to_string),
            status,
            warnings: prepared.warnings().iter().map(Problem::summary).collect(),
            instances: instances.map(|(side, (status, _))| (side, status)).collect(),
        }
    }
}

impl<G: Game> Half<G> {
    pub(crate) fn failed_writes(&self) -> BTreeMap<String, String> {
        self.mods.failed_writes().map(|(id, why)| (id.to_owned(), why.to_owned())).collect()
    }

    /// Each mod's status as the run ended, with whether it has an instance here.
    pub(crate) fn stop_and_tell(&mut self) -> Vec<(ModStatus, bool)> {
        let before =
            Vec::from_iter(self.mods.mods().map(|(index, _)| (index, self.mods.status(index))));
        self.stop();
        let mods = &self.mods;
        let latest = |(index, before): (_, ModStatus)| {
            let after = mods.status(index);
            (if after.state == before.state { before } else { after }, mods.has_instance(index))
        };
        before.into_iter().map(latest).collect()
    }

    /// Stops the mods, and reports on this side alone.
    #[doc(hidden)]
    pub fn finish(mut self, first_tick: u64, watch: &[impl AsRef<str>]) -> Report {
        let (world_hash, side) = (self.game.world_hash(), self.mods.side());
        let watched = |name: &str| (name.to_owned(), self.game.describe(name).unwrap_or_default());
        let objects = watch.iter().map(AsRef::as_ref).map(watched).collect();
        let stage = (side == Side::Client).then(|| self.game.describe_stage(&self.mods));
        let statuses = self.stop_and_tell();
        let row = |((status, is_here), (index, _)): ((ModStatus, bool), _)| {
            let on = |wanted| (status.clone(), is_here && side == wanted);
            ModReport::new(self.mods.prepared_mod(index), on(Side::Server), on(Side::Client))
        };
        let mods = statuses.into_iter().zip(self.mods.mods()).map(row).collect();
        Report {
            ticks: self.mods.current_tick() - first_tick,
            first_tick,
            world_hash,
            mods,
            objects,
            stage: stage.unwrap_or_default(),
            log: self.mods.take_log(),
            dropped_log_lines: 0,
            failed_writes: self.failed_writes(),
        }
    }
}
