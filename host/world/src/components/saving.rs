//! Tables in a save, each with the layout that its rows have.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::{Host, Result};

use super::{Driver, Table};
use crate::fields::{Row, Schema, Value};
use crate::saving::damaged;
use crate::{Object, World};

#[derive(Deserialize, Serialize)]
pub struct SavedTable {
    schema: Arc<Schema>,
    /// None for one of the game's.
    owner: Option<String>,
    /// Each as it was last set, and as it is now if live fields make that differ.
    rows: Vec<(Object, Row, Option<Row>)>,
    unborn: BTreeSet<Object>,
    unready: BTreeSet<Object>,
}

impl World {
    pub(crate) fn saved_tables<G: 'static>(&self, mods: &Host<G>) -> Vec<SavedTable> {
        let lighter = |row: &Row| Value::map_layouts(row, &|data| self.assets.saved_layout(data));
        let saved = |(place, table): (usize, &Table)| {
            let row = |(&object, set): (&Object, &Row)| {
                let live = self.row(place, object).filter(|now| now != set);
                (object, lighter(set), live.as_ref().map(lighter))
            };
            SavedTable {
                schema: table.schema.clone(),
                owner: table.owner().map(|owner| mods.id(owner).to_owned()),
                rows: table.rows.iter().map(row).collect(),
                unborn: table.unborn.clone(),
                unready: table.unready.clone(),
            }
        };
        self.components
            .all
            .iter()
            .enumerate()
            .filter(|it| !it.1.rows.is_empty())
            .map(saved)
            .collect()
    }

    pub(crate) fn restore_tables<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        mut all: Vec<SavedTable>,
    ) -> Result {
        // The game has defined each of its own after those that it requires.
        all.sort_by_key(|saved| self.components.get(&saved.schema.name).unwrap_or(usize::MAX));
        for SavedTable { schema, owner, rows, mut unborn, mut unready } in all {
            let table = self.components.get(&schema.name).unwrap_or_else(|| {
                let driver = Driver::Saved(owner.map(|id| mods.index_for(&id)));
                self.components.add(Table::new(schema.clone(), driver));
                self.components.all.len() - 1
            });
            let now = self.components[table].schema.clone();
            for (object, set, live) in rows {
                let whole = |row| Value::map_layouts(&row, &|it| self.assets.restored_layout(it));
                let (set, live) = (whole(set), live.map(whole));
                let is_sound = [&set].into_iter().chain(&live).all(|row| schema.holds(row));
                if !is_sound || self.objects.identity(object).is_none() {
                    return Err(damaged(format!("a row of `{}` does not fit", schema.name)));
                }
                // A later release of the game may have other fields.
                let fitted = |row: &Row| now.migrate(&schema, row, &mut None);
                self.attach_row(table, object, fitted(live.as_ref().unwrap_or(&set)));
                self.components.store(table, object, Some(fitted(&set)));
            }
            let own = &mut self.components[table];
            [&mut unborn, &mut unready]
                .into_iter()
                .for_each(|it| it.retain(|it| own.rows.contains_key(it)));
            (own.unborn, own.unready) = (unborn, unready);
        }
        Ok(())
    }
}
