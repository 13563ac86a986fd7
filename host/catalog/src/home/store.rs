//! `store/<id>/<number>-<why>/`: every copy of a mod that has left `mods/`. Only pruning deletes any.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::{Home, entries};
use crate::files::Found;
use crate::text::fold;
use crate::{Manifest, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Replaced,
    Removed,
    /// A second copy, or one that the player went back from.
    Aside,
}

const WORDS: [(Why, &str); 3] =
    [(Why::Replaced, "replaced"), (Why::Removed, "removed"), (Why::Aside, "aside")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Folded.
    pub id: String,
    pub number: u64,
    pub why: Why,
    /// The folder or zip in it, under the name that it had.
    pub item: PathBuf,
}

/// A copy of a mod that was replaced or removed, and can be brought back.
#[derive(Clone, Debug)]
pub struct Kept {
    pub(crate) slot: Slot,
    pub(crate) found: Found,
}

impl Slot {
    /// By id, and the latest first.
    pub fn all(home: &Home) -> Vec<Self> {
        let read = |folder: PathBuf| {
            let (_, word) = folder.file_name()?.to_str()?.split_once('-')?;
            let is_leftover = |path: &PathBuf| {
                path.file_name()
                    .and_then(|it| it.to_str())
                    .is_some_and(crate::files::names::is_leftover)
            };
            Some(Self {
                id: folder
                    .parent()?
                    .file_name()?
                    .to_str()
                    .filter(|id| !id.starts_with('.'))?
                    .to_owned(),
                number: Self::number_of(&folder)?,
                why: WORDS.iter().find(|it| it.1 == word)?.0,
                item: entries(&folder).find(|path| !is_leftover(path))?,
            })
        };
        let mut slots: Vec<_> = home
            .stores()
            .iter()
            .flat_map(|it| entries(it))
            .flat_map(|id| entries(&id))
            .filter_map(read)
            .collect();
        slots.sort_by_cached_key(|slot| (slot.id.clone(), Reverse(slot.number)));
        slots
    }

    pub fn number_of(folder: &Path) -> Option<u64> {
        folder.file_name()?.to_str()?.split_once('-')?.0.parse().ok()
    }

    /// Where `item` would lie in a slot.
    pub fn place_for(home: &Home, id: &str, number: u64, why: Why, item: &Path) -> PathBuf {
        let word = WORDS.iter().find(|it| it.0 == why).map_or("", |it| it.1);
        let slot = home.nearest_store().join(fold(id)).join(format!("{number}-{word}"));
        slot.join(item.file_name().unwrap_or_default())
    }
}

impl Kept {
    /// A zip may hold several mods, and is filed under only one.
    pub(crate) fn all_in(slot: &Slot) -> Vec<Self> {
        let all = Found::all_in(&slot.item);
        let is_alone = all.len() == 1;
        let id = |found: &Found| if is_alone { slot.id.clone() } else { fold(&found.id) };
        all.into_iter()
            .map(|found| Self { slot: Slot { id: id(&found), ..slot.clone() }, found })
            .collect()
    }

    /// The mod's id.
    pub fn id(&self) -> &str {
        &self.found.id
    }

    /// What it says about itself, unless that is broken.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.found.manifest()
    }

    /// Its version, unless its manifest is broken.
    pub fn version(&self) -> Option<&Version> {
        self.manifest().map(|manifest| &manifest.version)
    }

    /// Where it is kept.
    pub fn path(&self) -> &Path {
        &self.slot.item
    }
}
