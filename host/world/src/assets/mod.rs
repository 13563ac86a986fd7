//! Data assets: their types, the shared copy of each file, and mods' duplicates.

mod files;
mod saving;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use towbar::catalog::text::{fold, suggestion};
use towbar::{Ledger, ModIndex, Result};

use crate::fields::{Data, Kind, Member, Schema, Value};
use crate::idl::Asset;
use crate::invalid;
use crate::quotas::WORLD_MEMORY;
pub use saving::SavedAssets;
pub use views::{Place, View};

/// What a duplicate counts as beside its values, for its handle and its place in the maps.
const DUPLICATE_BYTES: usize = 1024;

#[derive(Clone, Default)]
pub struct Assets {
    /// By folded name. One outlasts its mod, as the data of its type does.
    types: BTreeMap<String, Defined>,
    /// By folded path.
    files: BTreeMap<Arc<str>, files::File>,
    ledger: Ledger,
    /// The paths of the files that are being read.
    loading: Vec<String>,
    copies: BTreeMap<u64, Duplicate>,
    last_key: u64,
    keys: BTreeMap<View, Asset>,
    views: FxHashMap<Asset, View>,
    /// Those whose handles have yet to be killed.
    retired: Vec<Asset>,
}

#[derive(Clone)]
struct Defined {
    schema: Arc<Schema>,
    owner: ModIndex,
    /// Only a save has defined it.
    is_saved: bool,
}

#[derive(Clone)]
struct Duplicate {
    owner: ModIndex,
    data: Data,
    weight: usize,
}

impl Schema {
    pub fn check_as_asset(&self) -> Result {
        let holds_objects = |it: &&Member| it.ty.has(&|kind| *kind == Kind::Object);
        let Some(Member { name, .. }) = self.members.iter().find(holds_objects) else {
            return Ok(());
        };
        Err(invalid(format!("`{}.{name}` holds an object, and an asset outlasts those", self.name)))
    }
}

impl Assets {
    pub fn use_ledger(&mut self, ledger: &Ledger) {
        self.ledger = ledger.clone();
        self.files.values().for_each(|file| ledger.add(file.payer, &WORLD_MEMORY, file.weight));
        self.copies.values().for_each(|copy| ledger.add(copy.owner, &WORLD_MEMORY, copy.weight));
    }

    /// Returns whether the layout is a new one.
    pub fn define(&mut self, owner: ModIndex, schema: Arc<Schema>) -> bool {
        let same = self.layout(&schema.name).filter(|earlier| **earlier == schema).cloned();
        let (is_new, schema) = (same.is_none(), same.unwrap_or(schema));
        self.types.insert(fold(&schema.name), Defined { schema, owner, is_saved: false });
        is_new
    }

    pub fn layout(&self, type_name: &str) -> Option<&Arc<Schema>> {
        self.types.get(&fold(type_name)).map(|defined| &defined.schema)
    }

    /// Whether only a save has defined a type.
    pub fn is_saved(&self, type_name: &str) -> bool {
        self.types.get(&fold(type_name)).is_some_and(|defined| defined.is_saved)
    }

    /// The shared ones that mods have changed, each as it is and as its file gave it.
    /// The files of the rest have all that those hold.
    pub fn changed(&self) -> impl Iterator<Item = [&Data; 2]> {
        self.files.values().filter_map(|file| Some([&file.data, file.unchanged.as_ref()?]))
    }

    /// The same with their folded paths, of one mod's types.
    pub fn changed_of(&self, owner: ModIndex) -> Vec<(Arc<str>, [Data; 2])> {
        let own = self.files.iter().filter(|(_, file)| {
            self.types.get(&fold(&file.data.schema.name)).is_some_and(|it| it.owner == owner)
        });
        own.filter_map(|(path, it)| Some((path.clone(), [it.data.clone(), it.unchanged.clone()?])))
            .collect()
    }

    /// Puts others in their places, in the same order.
    pub fn replace_changed(&mut self, all: Vec<[Data; 2]>) {
        let files = self.files.values_mut().filter(|file| file.unchanged.is_some());
        for (file, [data, unchanged]) in files.zip(all) {
            (file.data, file.unchanged) = (data, Some(unchanged));
        }
    }

    pub fn follow_mods(&mut self, goes_on: impl Fn(ModIndex) -> bool) {
        let orphans = self.copies.iter().filter(|(_, copy)| !goes_on(copy.owner));
        Vec::from_iter(orphans.map(|it| *it.0)).into_iter().for_each(|key| self.remove_copy(key));
    }

    pub fn schemas(&self) -> impl Iterator<Item = &Arc<Schema>> {
        self.types.values().map(|defined| &defined.schema)
    }

    pub fn schema(&self, name: &str) -> Result<Arc<Schema>, String> {
        self.layout(name).cloned().ok_or_else(|| {
            let ending = format!(".{}", fold(name));
            let similar = match self.schemas().find(|known| fold(&known.name).ends_with(&ending)) {
                Some(whole) => format!("; did you mean `{}`?", whole.name),
                None => suggestion(name, self.schemas().map(|schema| &*schema.name)),
            };
            format!("there is no type of asset `{name}`{similar}")
        })
    }

    pub fn add_copy(&mut self, owner: ModIndex, data: Data) -> Result<Asset> {
        self.store_copy(self.last_key + 1, owner, data)?;
        self.last_key += 1;
        Ok(self.viewing(Place::Copy(self.last_key).into()))
    }

    fn store_copy(&mut self, key: u64, owner: ModIndex, data: Data) -> Result {
        let weight = DUPLICATE_BYTES + Value::weigh(&data.row);
        let had = self.copies.get(&key).map_or(0, |copy| copy.weight);
        self.ledger.take(owner, &WORLD_MEMORY, weight.saturating_sub(had))?;
        self.ledger.give_back(owner, &WORLD_MEMORY, had.saturating_sub(weight));
        self.copies.insert(key, Duplicate { owner, data, weight });
        Ok(())
    }

    fn remove_copy(&mut self, key: u64) {
        if let Some(Duplicate { owner, weight, .. }) = self.copies.remove(&key) {
            self.ledger.give_back(owner, &WORLD_MEMORY, weight);
        }
        self.forget(Place::Copy(key));
    }
}
