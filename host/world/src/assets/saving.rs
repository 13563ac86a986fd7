//! Assets in a save: their types, and the shared ones as mods have left them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::{Host, ModIndex, Result};

use super::files::File;
use super::{Assets, Defined};
use crate::World;
use crate::fields::{Data, Schema, Value};
use crate::saving::damaged;

#[derive(Deserialize, Serialize)]
pub struct SavedAssets {
    /// Each with its mod.
    types: Vec<(String, Arc<Schema>)>,
    files: Vec<File>,
}

impl Assets {
    pub fn saved<G: 'static>(&self, mods: &Host<G>) -> SavedAssets {
        let types = self.types.values().map(|it| (mods.id(it.owner).to_owned(), it.schema.clone()));
        SavedAssets { types: types.collect(), files: self.files.values().cloned().collect() }
    }

    pub fn restore<G: 'static>(&mut self, mods: &mut Host<G>, saved: SavedAssets) -> Result {
        let types = saved.types.iter().map(|(_, schema)| (schema, &schema.defaults));
        let mut all = types.chain(saved.files.iter().map(|it| (&it.data.schema, &it.data.row)));
        if let Some((schema, _)) = all.find(|(schema, row)| !schema.holds(row)) {
            return Err(damaged(format!("an asset of the type `{}` does not fit", schema.name)));
        }
        for (id, schema) in saved.types {
            let defined = Defined { owner: mods.index_for(&id), is_saved: true, schema };
            self.types.insert(fold(&defined.schema.name), defined);
        }
        self.files.extend(saved.files.into_iter().map(|file| (fold(&file.path).into(), file)));
        Ok(())
    }

    pub fn purge(&mut self, gone: ModIndex) {
        self.types.retain(|_, defined| defined.owner != gone);
        self.files.retain(|_, file| self.types.contains_key(&fold(&file.data.schema.name)));
    }
}

impl World {
    /// The data of a type that only a save has defined so far, unless its files have all of that.
    pub(crate) fn saved_assets_of(&self, type_name: &str) -> Option<Vec<Data>> {
        let (name, mut found) = (fold(type_name), Vec::new());
        self.assets.types.get(&name).filter(|defined| defined.is_saved)?;
        let changed = self.assets.files.values().filter(|file| file.was_set);
        found.extend(changed.map(|file| file.data.clone()));
        let of_mods = self.components.all.iter().filter(|table| table.hooks().is_none());
        let rows = of_mods.flat_map(|table| table.rows.values().cloned());
        for row in Vec::from_iter(found.iter().map(|data| data.row.clone()).chain(rows)) {
            Value::walk(&row, &mut |value| {
                found.extend(if let Value::Own(data) = value {
                    Some((**data).clone())
                } else {
                    None
                })
            });
        }
        found.retain(|data| fold(&data.schema.name) == name);
        (!found.is_empty()).then_some(found)
    }
}
