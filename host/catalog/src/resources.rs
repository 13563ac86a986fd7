//! One file system over the packs of the game and of all mods.

use std::collections::HashMap;
use std::sync::Arc;

use crate::text::fold;
use crate::{Pack, Problem};

const OVERRIDES: &str = "overrides/";

/// Every resource by its path. Paths use `/` and ignore letter case.
#[derive(Debug, Default)]
pub struct Resources {
    /// In the order in which they were added.
    all: Vec<Resource>,
    winners: HashMap<String, usize>,
}

/// An entry of a pack, at the path that it serves.
#[derive(Debug)]
pub struct Resource {
    path: String,
    size: u64,
    pack: Arc<Pack>,
    entry: String,
    owner: Option<usize>,
    is_override: bool,
}

impl Resources {
    /// Lays a pack over those that were added before. `owner` is its mod's place in the plan.
    pub fn add(&mut self, pack: &Arc<Pack>, owner: Option<usize>) {
        for (entry, size) in pack.entries() {
            let overridden =
                entry.split_at_checked(OVERRIDES.len()).filter(|it| fold(it.0) == OVERRIDES);
            let path =
                overridden.map_or_else(|| format!("{}/{entry}", pack.name()), |it| it.1.to_owned());
            let is_override = overridden.is_some();
            // An override holds even when the pack that it is aimed at comes later.
            if is_override || !self.get(&path).is_some_and(|earlier| earlier.is_override) {
                self.winners.insert(fold(&path), self.all.len());
            }
            self.all.push(Resource {
                path,
                size,
                pack: pack.clone(),
                entry: entry.to_owned(),
                owner,
                is_override,
            });
        }
    }

    /// What a path leads to.
    pub fn get(&self, path: &str) -> Option<&Resource> {
        self.winners.get(&fold(path)).map(|&winner| &self.all[winner])
    }

    /// Every resource, the hidden ones too. Each comes after any that it hides.
    pub fn layers(&self) -> impl Iterator<Item = &Resource> {
        let of_kind =
            |is_override: bool| self.all.iter().filter(move |it| it.is_override == is_override);
        of_kind(false).chain(of_kind(true))
    }
}

impl Resource {
    /// The path that it serves.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The place in the plan of the mod that it belongs to. None if it is the game's.
    pub fn owner(&self) -> Option<usize> {
        self.owner
    }

    /// Where it really is, for messages: its pack and its entry.
    pub fn shown(&self) -> String {
        format!("{}/{}", self.pack.name(), self.entry)
    }

    /// Reads it, and checks it against its hash.
    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        self.pack.read(&self.entry)
    }
}
