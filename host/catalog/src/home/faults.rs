//! `logs/faults-<side>.json`: the mods that the last game stopped for a fault.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use towbar_abi::Side;

use super::{Document, Stored};
use crate::text::fold;
use crate::{Edit, JsonFile, Manifest, Problem, write_atomically};

/// The faults that a game ended with.
#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq)]
pub struct LastFaults {
    faults: Vec<LastFault>,
}

#[derive(Clone, Debug, Deserialize, Serialize, PartialEq)]
struct LastFault {
    id: String,
    version: String,
    reason: String,
}

impl Document for LastFaults {
    fn check(&self, _: &JsonFile) -> Result<(), Problem> {
        Ok(())
    }
}

fn path(home: &Path, side: Side) -> PathBuf {
    home.join("logs").join(format!("faults-{side}.json"))
}

impl LastFaults {
    /// Adds a mod, with why it was stopped.
    pub fn add(&mut self, manifest: &Manifest, reason: String) {
        let (id, version) = (fold(&manifest.id), manifest.version.to_string());
        self.faults.push(LastFault { id, version, reason });
    }

    /// Replaces what a home has for one side. It is only advice, so a failure goes untold.
    pub fn write(&self, home: &Path, side: Side) {
        let path = path(home, side);
        if Stored::<Self>::load(&path).refusal.is_some() {
            return;
        }
        if self.faults.is_empty() {
            fs::remove_file(path).ok();
        } else {
            super::to_text(self).and_then(|text| write_atomically(&path, text)).ok();
        }
    }

    pub(crate) fn of_both_sides(home: &Path) -> Self {
        let sides =
            [Side::Server, Side::Client].map(|side| Stored::<Self>::load(&path(home, side)));
        Self { faults: sides.into_iter().flat_map(|side| side.value.faults).collect() }
    }

    /// The warning for a mod, if this version of it is among them.
    pub(crate) fn blame(&self, Manifest { id, version, .. }: &Manifest) -> Option<Problem> {
        let is_its = |it: &&LastFault| it.id == fold(id) && it.version == version.to_string();
        let reason = &self.faults.iter().find(is_its)?.reason;
        let problem = Problem::new(format!("it was stopped in the last game: {reason}"));
        let problem = problem.help(format!("look for an update, or disable {id}"));
        Some(problem.fixed_by(Edit::Disable(vec![id.clone()])))
    }
}
