//! Provenance in a save. It holds what play has changed, and not the values that the files gave.

use serde::{Deserialize, Serialize};

use super::{Provenance, Sources};
use crate::{Object, World};

#[derive(Deserialize, Serialize)]
pub struct SavedProvenance {
    sources: Sources,
    objects: Vec<(Object, Provenance)>,
}

/// That of a save of format 1.
impl Default for SavedProvenance {
    fn default() -> Self {
        Self { sources: Sources { is_unknown: true, ..Sources::default() }, objects: Vec::new() }
    }
}

impl World {
    pub(crate) fn saved_provenance(&self) -> SavedProvenance {
        let saved = |&object: &Object| {
            let Provenance { root, parked, withdrawn, .. } = self.provenance(object)?;
            let (root, parked, withdrawn) = (root.clone(), parked.clone(), withdrawn.clone());
            let played = self.played(object)?;
            Some((
                object,
                Provenance { root, played, parked, withdrawn, given: Default::default() },
            ))
        };
        let objects = self.objects.all.iter().filter_map(saved).collect();
        SavedProvenance { sources: self.sources.clone(), objects }
    }

    /// All else has been restored.
    pub(crate) fn restore_provenance(&mut self, saved: SavedProvenance) {
        self.sources = saved.sources;
        for (object, provenance) in saved.objects {
            if let Some(identity) = self.objects.identity_mut(object) {
                identity.provenance = Some(provenance.into());
            }
        }
        self.rebase();
    }
}
