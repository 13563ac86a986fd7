//! The world's state as JSON.

use serde_json::{Map, Value as Json, json};

use crate::fields::float_json;
use crate::{Object, World};

impl World {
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
