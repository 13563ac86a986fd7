//! Objects in a save, without their components.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use towbar::{Host, Result};

use super::{Connection, Identity, Objects, Placement};
use crate::changes::Frames;
use crate::{Object, damaged_save as damaged};

#[derive(Deserialize, Serialize)]
pub struct SavedObjects {
    last_key: u64,
    /// Oldest first.
    all: Vec<SavedObject>,
}

/// What is empty is left out, which is most of it for most objects.
#[derive(Deserialize, Serialize)]
struct SavedObject {
    key: Object,
    id: Arc<str>,
    /// None if it is the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<Object>,
    frames: Frames,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    classes: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    connections: Vec<Connection>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    blueprint: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    foreign: Vec<(String, Json)>,
    /// Only format 1 has it: the components that play had removed before its blueprint lost them too.
    #[serde(default, skip_serializing)]
    shed: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_dormant: bool,
}

impl SavedObjects {
    pub fn take_shed(&mut self) -> BTreeMap<Object, BTreeSet<String>> {
        let having = self.all.iter_mut().filter(|it| !it.shed.is_empty());
        having.map(|it| (it.key, std::mem::take(&mut it.shed))).collect()
    }
}

impl Objects {
    pub fn saved<G: 'static>(&self, mods: &Host<G>) -> SavedObjects {
        let saved = |&key: &Object| {
            let it = self.identity(key)?;
            Some(SavedObject {
                key,
                id: it.id.clone(),
                name: (it.name != it.id).then(|| it.name.clone()),
                parent: it.parent,
                frames: self.placement(key)?.to_wire(),
                classes: it.classes.clone(),
                connections: it.connections.clone(),
                owner: it.owner.map(|owner| mods.id(owner).to_owned()),
                blueprint: it.blueprint.clone(),
                foreign: it.foreign.clone(),
                shed: BTreeSet::new(),
                is_dormant: it.is_dormant,
            })
        };
        let mut all = Vec::with_capacity(self.all.len());
        all.extend(self.all.iter().filter_map(saved));
        SavedObjects { last_key: self.last_key, all }
    }

    pub fn restore<G: 'static>(&mut self, mods: &mut Host<G>, saved: SavedObjects) -> Result {
        let links = Vec::from_iter(saved.all.iter().filter_map(|it| Some((it.key, it.parent?))));
        self.reserve(saved.all.len());
        for it in saved.all {
            if it.key.0 <= self.last_key || it.key.0 > saved.last_key.min(1 << 62) {
                return Err(damaged("its objects are out of order"));
            }
            let owner = it.owner.map(|id| mods.index_for(&id));
            let identity = Identity {
                name: it.name.unwrap_or_else(|| it.id.clone()),
                id: it.id,
                classes: it.classes,
                connections: it.connections,
                owner,
                blueprint: it.blueprint,
                foreign: it.foreign,
                is_dormant: it.is_dormant,
                ..Identity::default()
            };
            self.create(it.key, identity, Placement::from_wire(it.frames).map_err(damaged)?);
            if let Some(owned) = owner.and_then(|owner| self.owned.get_mut(&owner)) {
                // One may lie dormant only with the avatar above it.
                owned.is_dormant = it.is_dormant && (owned.is_dormant || owned.objects.len() == 1);
            }
        }
        self.last_key = saved.last_key.min(1 << 62);
        links.into_iter().try_for_each(|(object, parent)| {
            self.check_parent(object, Some(parent)).map_err(damaged)?;
            self.link(object, Some(parent));
            Ok(())
        })
    }
}
