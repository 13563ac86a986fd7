//! What each version of a mod last had in the world, put aside as another takes over. It comes back
//! with that version, so an update can be undone while all that other mods have done stays.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::glue::VersionChange;
use towbar::{Host, ModIndex, Result, Side};

use super::Migrated;
use crate::fields::{Data, Layouts, SavedData, Value};
use crate::provenance::Played;
use crate::timers::OwnTimers;
use crate::{Object, World};

/// By mod, and then by version.
#[derive(Default)]
pub struct OtherVersions(BTreeMap<ModIndex, BTreeMap<String, State<Data>>>);

/// By the mod's id.
pub type SavedVersions = BTreeMap<String, BTreeMap<String, State<SavedData>>>;

#[derive(Clone, Deserialize, Serialize)]
pub struct State<D> {
    /// Of its components, each with what play had decided of it.
    rows: Vec<(Object, D, Played)>,
    /// The shared assets of its types that mods had changed: as they were, and as their files gave them.
    assets: Vec<(Arc<str>, [D; 2])>,
    timers: OwnTimers,
}

/// A mod that has started in another version, with its state before any migration.
pub type Changing = (ModIndex, VersionChange, State<Data>);

impl<D> State<D> {
    fn map<T, E>(&self, mut turn: impl FnMut(&D) -> Result<T, E>) -> Result<State<T>, E> {
        let mut mapped =
            State { rows: Vec::new(), assets: Vec::new(), timers: self.timers.clone() };
        for (object, data, played) in &self.rows {
            mapped.rows.push((*object, turn(data)?, played.clone()));
        }
        for (path, [data, unchanged]) in &self.assets {
            mapped.assets.push((path.clone(), [turn(data)?, turn(unchanged)?]));
        }
        Ok(mapped)
    }
}

impl OtherVersions {
    pub fn purge(&mut self, gone: ModIndex) {
        self.0.remove(&gone);
    }

    pub fn saved<G: 'static>(&self, mods: &Host<G>, layouts: &mut Layouts) -> SavedVersions {
        let mut saved = SavedVersions::new();
        for (&owner, versions) in &self.0 {
            for (version, state) in versions {
                let Ok(state) =
                    state.map::<_, std::convert::Infallible>(|it| Ok(layouts.saved_data(it)));
                saved.entry(mods.id(owner).to_owned()).or_default().insert(version.clone(), state);
            }
        }
        saved
    }

    pub fn restore<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        saved: SavedVersions,
        layouts: &Layouts,
    ) -> Result {
        for (id, versions) in saved {
            let own = self.0.entry(mods.index_for(&id)).or_default();
            for (version, state) in versions {
                own.insert(version, state.map(|data| layouts.restored_data(data))?);
            }
        }
        Ok(())
    }
}

impl World {
    pub(crate) fn states_before_migration<G: 'static>(&self, mods: &Host<G>) -> Vec<Changing> {
        let changing = |(owner, _)| {
            Some((owner, mods.version_change(owner)?, self.state_of(owner, mods.current_tick())))
        };
        mods.mods().filter_map(changing).collect()
    }

    fn state_of(&self, owner: ModIndex, now: u64) -> State<Data> {
        let mut rows = Vec::new();
        for table in self.components.current().filter(|table| table.owner() == Some(owner)) {
            let name = fold(&table.schema.name);
            rows.extend(table.rows.iter().map(|(object, row)| {
                let played = self.provenance(object).map(|it| it.played.of_component(&name));
                (object, Data { schema: table.schema.clone(), row }, played.unwrap_or_default())
            }));
        }
        State { rows, assets: self.assets.changed_of(owner), timers: self.timers.of(owner, now) }
    }

    /// The data has been migrated. A mod that was stopped on the way has not changed its version.
    pub(crate) fn change_versions<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        all: Vec<Changing>,
        migrated: &mut Migrated,
    ) {
        migrated.tables.iter().for_each(|&table| self.migrate_provenance(table));
        for (owner, VersionChange { left, resumed, kept }, state) in all {
            if !mods.is_running(owner) {
                continue;
            }
            mods.take_over(owner);
            let versions = self.other_versions.0.entry(owner).or_default();
            let resumed = resumed.and_then(|version| versions.get(&version).cloned());
            versions.insert(left, state);
            versions.retain(|version, _| kept.contains(version));
            if let Some(State { rows, assets, timers }) = resumed {
                migrated.losses.retain(|(loser, _)| *loser != owner);
                rows.into_iter().for_each(|row| _ = self.put_row_back(owner, row));
                assets.into_iter().for_each(|(path, both)| self.put_asset_back(&path, both));
                self.timers.put_back(owner, timers, mods.current_tick());
            }
        }
    }

    /// None if its object has gone, or if this version has no room or no use for it.
    fn put_row_back(
        &mut self,
        owner: ModIndex,
        (object, data, mut played): (Object, Data, Played),
    ) -> Option<()> {
        let table = self.components.get(&data.schema.name)?;
        let table = Some(table).filter(|&it| self.components[it].owner() == Some(owner))?;
        let schema = self.components[table].schema.clone();
        let row = schema.migrate(&data.schema, &data.row, &mut None);
        let row = self.up_to_date(&Data { schema: schema.clone(), row }).row;
        let had = self.components[table].rows.get(object).map(|row| Value::weigh(&row));
        Value::check_size(&row).ok()?;
        self.components
            .require_room(table, Value::weigh(&row).saturating_sub(had.unwrap_or(0)))
            .ok()?;
        if had.is_none() {
            self.add_row(table, object, schema.defaults.clone()).ok()?;
        }
        if self.side == Side::Server {
            self.components.keep_secrets(table, object, &row);
        }
        let earlier = self.row(table, object)?;
        self.replace_row(table, object, row, &earlier);
        played.migrate(&schema);
        let (own, name) = (&mut self.provenance_mut(object)?.played, fold(&schema.name));
        own.0.retain(|aspect| aspect.component() != Some(&name));
        own.0.extend(played.0);
        Some(())
    }
}
