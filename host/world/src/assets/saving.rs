//! Assets in a save: their types, and the shared ones as mods have left them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::{Host, ModIndex, Result};

use super::files::File;
use super::{Assets, Defined};
use crate::World;
use crate::fields::{Data, Row, Schema, Value};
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
        let saved = |file: &File| {
            let mut file = file.clone();
            file.data = file.data.map_layouts(&|data| self.saved_layout(data));
            file
        };
        SavedAssets { types: types.collect(), files: self.files.values().map(saved).collect() }
    }

    pub fn restore<G: 'static>(&mut self, mods: &mut Host<G>, saved: SavedAssets) -> Result {
        let require_fit = |schema: &Schema, row: &Row| {
            let misfit = || damaged(format!("an asset of the type `{}` does not fit", schema.name));
            schema.holds(row).then_some(()).ok_or_else(misfit)
        };
        for (id, schema) in saved.types {
            require_fit(&schema, &schema.defaults)?;
            let defined = Defined { owner: mods.index_for(&id), is_saved: true, schema };
            self.types.insert(fold(&defined.schema.name), defined);
        }
        for mut file in saved.files {
            file.data = file.data.map_layouts(&|data| self.restored_layout(data));
            require_fit(&file.data.schema, &file.data.row)?;
            self.files.insert(fold(&file.path).into(), file);
        }
        Ok(())
    }

    /// A layout may be far larger than its data. A save has each type's once, and only its name elsewhere.
    pub fn saved_layout(&self, Data { schema, .. }: &Data) -> Arc<Schema> {
        match self.types.get(&fold(&schema.name)) {
            Some(defined) if Arc::ptr_eq(&defined.schema, schema) => {
                Schema { name: schema.name.clone(), ..Schema::default() }.into()
            }
            _ => schema.clone(),
        }
    }

    pub fn restored_layout(&self, Data { schema, row }: &Data) -> Arc<Schema> {
        let is_named_only = schema.members.is_empty() && !row.is_empty();
        let defined = self.types.get(&fold(&schema.name)).filter(|_| is_named_only);
        defined.map_or(schema, |it| &it.schema).clone()
    }

    pub fn purge(&mut self, gone: ModIndex) {
        self.types.retain(|_, defined| defined.owner != gone);
        let is_gone = |_: &_, it: &mut File| !self.types.contains_key(&fold(&it.data.schema.name));
        for (_, file) in self.files.extract_if(.., is_gone) {
            *self.file_bytes.entry(file.owner).or_default() -= file.weight;
        }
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
