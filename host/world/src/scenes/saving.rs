//! What a save has of the level. Its objects are in the save, so its file need not be there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::Host;
use towbar::catalog::text::fold;

use super::copies::FileCopy;
use super::patch_ids::PatchIds;
use super::{Fixture, Key, Scenes, Sort};
use crate::{Object, World};

#[derive(Deserialize, Serialize)]
pub struct SavedScenes {
    level: Option<String>,
    next_level: Option<String>,
    /// The mods that have heard of the level, and of which avatars.
    told: BTreeMap<String, Vec<Object>>,
    fixtures: Vec<Fixture>,
    spawned: BTreeMap<String, u64>,
    #[serde(default)]
    patch_ids: PatchIds,
    #[serde(default)]
    copies: Vec<(Key, FileCopy)>,
}

impl World {
    pub(crate) fn saved_scenes<G: 'static>(&self, mods: &Host<G>) -> SavedScenes {
        let Scenes { level, next_level, saved_next_level, told, fixtures, spawned, .. } =
            &self.scenes;
        let mut used = Vec::from_iter(self.sources.files());
        used.extend(level.iter().map(|path| (Sort::Scene, fold(path))));
        used.extend(fixtures.iter().map(|it| (Sort::Blueprint, fold(&it.blueprint))));
        SavedScenes {
            copies: self.scenes.copies_for(used),
            level: level.clone(),
            next_level: next_level.as_ref().map(|it| it.path.clone()).or(saved_next_level.clone()),
            told: told
                .iter()
                .map(|(&index, known)| (mods.id(index).to_owned(), known.clone()))
                .collect(),
            fixtures: fixtures.clone(),
            spawned: spawned.clone(),
            patch_ids: self.scenes.patch_ids.clone(),
        }
    }
}

impl Scenes {
    pub fn restore<G: 'static>(&mut self, mods: &mut Host<G>, saved: SavedScenes) {
        let SavedScenes { level, next_level, told, fixtures, spawned, patch_ids, copies } = saved;
        (self.patch_ids, self.copies) = (patch_ids, copies.into_iter().collect());
        (self.level, self.saved_next_level, self.fixtures, self.spawned) =
            (level, next_level, fixtures, spawned);
        self.told = told.into_iter().map(|(id, known)| (mods.index_for(&id), known)).collect();
    }
}
