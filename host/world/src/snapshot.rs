//! The world's state from outside: as a hash, and an object at a time as JSON.

use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

use crate::components::{Table, Value};
use crate::objects::Identity;
use crate::{Object, World};

impl World {
    /// A hash of the objects, their fields and their motion. Which mods are loaded is not in it.
    pub fn hash(&self) -> String {
        let mut tables: Vec<&Table> = self.components.0.iter().collect();
        tables.sort_by_key(|table| &table.name);
        let mut hash = Sha256::new();
        for &object in self.entities.keys() {
            let identity = self.part(object).map(|it: &Identity| (&it.name, &it.prototype.name));
            let transform = self.transform(object).map(crate::Transform::to_array);
            let motion =
                self.body(object).map(|body| (body.linvel().to_array(), body.angvel().to_array()));
            let rows: Vec<_> =
                tables.iter().filter_map(|it| Some((&it.name, it.rows.get(&object)?))).collect();
            let state = (object.0, identity, self.is_awake(object), transform, motion, rows);
            hash.update(postcard::to_stdvec(&state).unwrap_or_default());
        }
        hex::encode(hash.finalize())
    }

    /// An object's position, its velocity where physics runs, and the fields of mods' components.
    pub fn describe(&self, object: Object) -> Option<Json> {
        let [x, y, z, ..] = self.transform(object)?.to_array();
        let mut described = json!({ "position": Value::Vector([x, y, z]).to_json() });
        if let Some(body) = self.body(object) {
            described["velocity"] = Value::Vector(body.linvel().to_array()).to_json();
        }
        let component = |table: &Table| {
            let fields = table.fields.iter().zip(table.rows.get(&object)?);
            Some((
                table.name.clone(),
                fields.map(|(field, value)| (field.name.clone(), value.to_json())).collect(),
            ))
        };
        described["components"] =
            self.components.0.iter().filter_map(component).collect::<Map<_, _>>().into();
        Some(described)
    }
}
