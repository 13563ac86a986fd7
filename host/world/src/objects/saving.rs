//! Objects in a save, without their components.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use towbar::{Host, Result};

use super::{Identity, Objects, Placement};
use crate::replication::Frames;
use crate::saving::damaged;
use crate::signals::Connection;
use crate::{Object, World};

#[derive(Deserialize, Serialize)]
pub struct SavedObjects {
    last_key: u64,
    /// Oldest first.
    all: Vec<SavedObject>,
}

#[derive(Deserialize, Serialize)]
struct SavedObject {
    key: Object,
    id: Arc<str>,
    name: Arc<str>,
    parent: Option<Object>,
    frames: Frames,
    classes: Vec<Arc<str>>,
    connections: Vec<Connection>,
    owner: Option<String>,
    blueprint: Option<Arc<str>>,
    foreign: Vec<(String, Json)>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    shed: BTreeSet<String>,
    is_dormant: bool,
}

impl Objects {
    pub fn saved<G: 'static>(&self, mods: &Host<G>) -> SavedObjects {
        let saved = |&key: &Object| {
            let it = self.identity(key)?;
            Some(SavedObject {
                key,
                id: it.id.clone(),
                name: it.name.clone(),
                parent: it.parent,
                frames: self.placement(key)?.to_wire(),
                classes: it.classes.clone(),
                connections: it.connections.clone(),
                owner: it.owner.map(|owner| mods.id(owner).to_owned()),
                blueprint: it.blueprint.clone(),
                foreign: it.foreign.clone(),
                shed: it.shed.clone(),
                is_dormant: it.is_dormant,
            })
        };
        SavedObjects { last_key: self.last_key, all: self.all.iter().filter_map(saved).collect() }
    }
}

impl World {
    pub(crate) fn restore_objects<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        saved: SavedObjects,
    ) -> Result {
        let links = Vec::from_iter(saved.all.iter().filter_map(|it| Some((it.key, it.parent?))));
        for object in saved.all {
            let SavedObject {
                key,
                id,
                name,
                frames,
                classes,
                connections,
                owner,
                blueprint,
                foreign,
                shed,
                is_dormant,
                ..
            } = object;
            if key.0 <= self.objects.last_key || key.0 > saved.last_key.min(1 << 62) {
                return Err(damaged("its objects are out of order"));
            }
            let owner = owner.map(|id| mods.index_for(&id));
            let identity = Identity {
                id,
                name,
                classes,
                connections,
                owner,
                blueprint,
                foreign,
                shed,
                is_dormant,
                ..Identity::default()
            };
            self.create(key, identity, Placement::from_wire(frames).map_err(damaged)?);
            if let Some(owned) = owner.and_then(|owner| self.objects.owned.get_mut(&owner)) {
                // One may lie dormant only with the avatar above it.
                owned.is_dormant = is_dormant && (owned.is_dormant || owned.objects.len() == 1);
            }
        }
        self.objects.last_key = saved.last_key.min(1 << 62);
        links.into_iter().try_for_each(|(object, parent)| {
            self.objects.check_parent(object, Some(parent)).map_err(damaged)?;
            self.link(object, Some(parent));
            Ok(())
        })
    }
}
