//! What the worker does with the saves.

use crate::words::say_of;
use towbar::catalog::{Catalog, Mismatch, Problem, SavedGame, Saves, Stamp};

pub enum SaveJob {
    /// Unless they are still at this revision.
    List(Option<u64>),
    /// Finds how a save's mods differ from those that will load.
    Compare(String),
    /// Switches to a save's mods, and compares again.
    Match(String),
    Delete(String),
    Restore(String),
}

pub enum SaveNews {
    Listed {
        revision: u64,
        games: Vec<SavedGame>,
    },
    Compared(Comparison),
    /// With the name that brings it back.
    Deleted {
        name: String,
        kept_as: String,
    },
    Restored(String),
}

pub struct Comparison {
    pub name: String,
    pub mismatches: Vec<Mismatch>,
    /// The save's builds that are neither installed nor in the store.
    pub lacking: Vec<Stamp>,
    /// Whether the player's mods have been changed to the save's.
    pub is_matched: bool,
}

impl SaveJob {
    /// What to call it while the player waits for it.
    pub fn label(&self) -> Option<String> {
        match self {
            Self::List(_) => None,
            Self::Compare(name) => Some(say_of("opening", name)),
            Self::Match(name) => Some(say_of("switching", name)),
            Self::Delete(name) => Some(say_of("deleting", name)),
            Self::Restore(name) => Some(say_of("restoring", name)),
        }
    }

    pub fn run(self, catalog: &mut Catalog) -> Result<Option<SaveNews>, Problem> {
        let saves = Saves::in_home(catalog.home());
        Ok(Some(match self {
            Self::List(known) => match saves.revision() {
                revision if known == Some(revision) => return Ok(None),
                revision => SaveNews::Listed { revision, games: saves.games() },
            },
            Self::Compare(name) => SaveNews::Compared(compare(catalog, name, false)?),
            Self::Match(name) => {
                catalog.match_mods(&name, &saves.label(&name)?.mods)?;
                SaveNews::Compared(compare(catalog, name, true)?)
            }
            Self::Delete(name) => SaveNews::Deleted { kept_as: saves.delete(&name)?, name },
            Self::Restore(name) => SaveNews::Restored(saves.restore(&name)?),
        }))
    }
}

fn compare(catalog: &mut Catalog, name: String, is_matched: bool) -> Result<Comparison, Problem> {
    catalog.refresh();
    let (label, listing) = (Saves::in_home(catalog.home()).label(&name)?, catalog.listing());
    let mismatches = listing.mismatches(&label.mods, &label.dormant);
    let lacking = mismatches.iter().filter_map(|mismatch| match mismatch {
        Mismatch::Missing { saved, .. } | Mismatch::Changed { saved, .. } => Some(saved.clone()),
        _ => None,
    });
    let is_lacking = |it: &Stamp| !it.sha256.is_empty() && listing.build(it).is_none();
    Ok(Comparison { name, lacking: lacking.filter(is_lacking).collect(), mismatches, is_matched })
}
