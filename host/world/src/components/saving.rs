//! Tables in a save, each with the layout that its rows have.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::{Host, Result};

use super::{Driver, Table};
use crate::fields::{Layouts, Row, Schema};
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
    pub(crate) fn saved_tables<G: 'static>(
        &self,
        mods: &Host<G>,
        layouts: &mut Layouts,
    ) -> Vec<SavedTable> {
        let saved = |(place, table): (usize, &Table)| {
            let row = |(&object, set): (&Object, &Row)| {
                let live = self.row(place, object).filter(|now| now != set);
                (object, layouts.saved(set), live.map(|live| layouts.saved(&live)))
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
        layouts: &Layouts,
    ) -> Result {
        // The game has defined each of its own after those that it requires.
        all.sort_by_key(|saved| self.components.get(&saved.schema.name).unwrap_or(usize::MAX));
        for SavedTable { schema, owner, rows, mut unborn, mut unready } in all {
            schema.require_sound()?;
            let table = self.components.get(&schema.name).unwrap_or_else(|| {
                let driver = Driver::Saved(owner.map(|id| mods.index_for(&id)));
                self.components.add(Table::new(schema.clone(), driver));
                self.components.all.len() - 1
            });
            let now = self.components[table].schema.clone();
            for (object, set, live) in rows {
                let set = layouts.restored(&schema, &set)?;
                let live = live.map(|live| layouts.restored(&schema, &live)).transpose()?;
                if self.objects.identity(object).is_none() {
                    return Err(damaged(format!("a row of `{}` has no object", schema.name)));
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
