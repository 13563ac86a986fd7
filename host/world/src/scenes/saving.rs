//! What a save has of the level and the blueprints. Their objects are in it, so their files need
//! not be there.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use towbar::{Host, ModIndex};

use super::following::Given;
use super::{Fixture, Scenes};
use crate::{Object, World};

#[derive(Deserialize, Serialize)]
pub struct SavedScenes {
    level: Option<String>,
    next_level: Option<String>,
    /// The mods that have heard of the level, and of which avatars.
    told: BTreeMap<String, Vec<Object>>,
    fixtures: Vec<Fixture>,
    spawned: BTreeMap<String, u64>,
    /// The components of each object of each blueprint that is in use.
    blueprints: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
}

impl World {
    pub(crate) fn saved_scenes<G: 'static>(&self, mods: &Host<G>) -> SavedScenes {
        let Scenes { level, next_level, saved_next_level, told, fixtures, spawned, .. } =
            &self.scenes;
        let names = |nodes: super::following::Design| {
            nodes
                .into_iter()
                .map(|(id, components)| (id, components.into_keys().collect()))
                .collect()
        };
        SavedScenes {
            level: level.clone(),
            next_level: next_level.as_ref().map(|it| it.path.clone()).or(saved_next_level.clone()),
            told: told
                .iter()
                .map(|(&index, known)| (mods.id(index).to_owned(), known.clone()))
                .collect(),
            fixtures: fixtures.clone(),
            spawned: spawned.clone(),
            blueprints: self.designs().into_iter().map(|(name, it)| (name, names(it))).collect(),
        }
    }
}

impl Scenes {
    pub fn restore<G: 'static>(&mut self, mods: &mut Host<G>, saved: SavedScenes) {
        let SavedScenes { level, next_level, told, fixtures, spawned, blueprints } = saved;
        (self.level, self.saved_next_level, self.fixtures, self.spawned) =
            (level, next_level, fixtures, spawned);
        self.told = told.into_iter().map(|(id, known)| (mods.index_for(&id), known)).collect();
        for (name, nodes) in blueprints {
            let unknown = |names: BTreeSet<String>| {
                names.into_iter().map(|it| (it, Given::Json(Json::Null))).collect()
            };
            self.unread.insert(name, nodes.into_iter().map(|(id, it)| (id, unknown(it))).collect());
        }
    }

    pub fn purge(&mut self, gone: ModIndex, is_its: &dyn Fn(&str) -> bool) {
        self.told.remove(&gone);
        let nodes = self.unread.values_mut().flat_map(BTreeMap::values_mut);
        nodes.for_each(|components| components.retain(|name, _| !is_its(name)));
    }
}
