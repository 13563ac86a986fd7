//! The world's state from outside: as a hash, and as JSON.

use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

use crate::fields::{Value, float_json};
use crate::objects::Placement;
use crate::{Object, World};

impl World {
    /// A hash of the objects, their fields and their motion. Which mods are loaded is not in it.
    pub fn hash(&self) -> String {
        let (mut hash, mut bytes) = (Sha256::new(), Vec::new());
        for &object in &self.objects.all {
            let Some(it) = self.objects.identity(object) else { continue };
            let frames =
                self.objects.part::<Placement>(object).map(|placement| placement.to_wire());
            let classes = Vec::from_iter(it.classes.iter().map(|class| &**class));
            let connections = Vec::from_iter(
                it.connections.iter().map(|it| (&*it.signal, it.target.0, &*it.handler)),
            );
            let state = (
                object.0,
                &*it.id,
                &*it.name,
                it.parent.map(|it| it.0),
                it.is_dormant,
                frames,
                classes,
                connections,
            );
            bytes.clear();
            bytes = postcard::to_extend(&state, bytes).unwrap_or_default();
            let mut tables = it.tables.clone();
            tables.sort_by_key(|&table| &self.components[table].schema.name);
            for table in tables {
                bytes.extend(self.components[table].schema.name.bytes());
                Value::fingerprint(&self.row(table, object).unwrap_or_default(), &mut bytes);
            }
            hash.update(&bytes);
        }
        hex::encode(hash.finalize())
    }

    /// An object with all its fields, its place in the world, and its velocity where physics runs.
    pub fn describe(&self, object: Object) -> Option<Json> {
        let (identity, frame) = (self.objects.identity(object)?, self.objects.frame(object)?);
        let vector = |parts: [f32; 3]| Json::from_iter(parts.map(float_json));
        let mut described = json!({ "position": vector(frame.position.to_array()) });
        if let Some((velocity, _)) = self.velocities(object) {
            described["velocity"] = vector(velocity.to_array());
        }
        let component = |&table: &usize| {
            let schema = &self.components[table].schema;
            Some((schema.name.clone(), self.row_json(&schema.members, &self.row(table, object)?)))
        };
        described["id"] = (*identity.id).into();
        described["name"] = (*identity.name).into();
        described["parent"] = identity.parent.and_then(|parent| self.id(parent)).into();
        described["classes"] = identity.classes.iter().map(|class| &**class).collect();
        described["components"] =
            Map::from_iter(identity.tables.iter().filter_map(component)).into();
        Some(described)
    }

    /// Every object that is awake, by id, oldest first.
    pub fn snapshot(&self) -> Map<String, Json> {
        self.objects()
            .filter_map(|object| Some((self.id(object)?.to_owned(), self.describe(object)?)))
            .collect()
    }
}
