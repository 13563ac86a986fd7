//! Tables in a save, each with the layout that its rows have.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::{Host, Result, Side};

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
    /// Format 1 does not have it.
    told: Option<Vec<(Object, Row)>>,
    unborn: BTreeSet<Object>,
    unready: BTreeSet<Object>,
}

impl World {
    pub(crate) fn saved_tables<G: 'static>(
        &self,
        mods: &Host<G>,
        layouts: &mut Layouts,
    ) -> Vec<SavedTable> {
        let saved = |table: &Table| {
            let refresh = table.hooks().and_then(|hooks| hooks.refresh);
            let row = |(object, set): (Object, Row)| {
                let live = refresh.map(|it| it(&set, self, object)).filter(|now| *now != set);
                (object, layouts.saved(&set), live.map(|live| layouts.saved(&live)))
            };
            let rows = table.rows.iter().map(row).collect();
            SavedTable {
                schema: table.schema.clone(),
                owner: table.owner().map(|owner| mods.id(owner).to_owned()),
                rows,
                told: Some(table.told.iter().map(|(it, row)| (it, layouts.saved(&row))).collect()),
                unborn: table.unborn.clone(),
                unready: table.unready.clone(),
            }
        };
        self.components.all.iter().filter(|table| !table.rows.is_empty()).map(saved).collect()
    }

    /// The game builds its physics from these, so a save gets no further than a file would.
    fn within_ranges(&self, table: usize, row: Row) -> Row {
        let Table { schema, .. } = &self.components[table];
        let Some(hooks) = self.components[table].hooks() else { return row };
        let fields = schema.members.iter().zip(row.iter().zip(&*schema.defaults));
        let checked = fields.map(|(member, (own, default))| {
            if member.is_read_only || member.ty.check_all(own).is_ok() { own } else { default }
                .clone()
        });
        let checked = Row::from_iter(checked);
        if (hooks.check)(&checked).is_ok() { checked } else { schema.defaults.clone() }
    }

    pub(crate) fn restore_tables<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        mut all: Vec<SavedTable>,
        layouts: &Layouts,
    ) -> Result {
        // The game has defined each of its own after those that it requires.
        all.sort_by_key(|saved| self.components.get(&saved.schema.name).unwrap_or(usize::MAX));
        for SavedTable { schema, owner, rows, told, mut unborn, mut unready } in all {
            schema.require_sound()?;
            let table = self.components.get(&schema.name).unwrap_or_else(|| {
                let driver = Driver::Saved(owner.map(|id| mods.index_for(&id)));
                self.components.add(Table::new(schema.clone(), driver));
                self.components.all.len() - 1
            });
            let now = self.components[table].schema.clone();
            // A later release of the game may have other fields.
            let fitted = |row: &Row| now.migrate(&schema, row, &mut None);
            for (object, set, live) in rows {
                let set = layouts.restored(&schema, &set)?;
                let live = live.map(|live| layouts.restored(&schema, &live)).transpose()?;
                if self.objects.identity(object).is_none() {
                    return Err(damaged(format!("a row of `{}` has no object", schema.name)));
                }
                let live = fitted(live.as_ref().unwrap_or(&set));
                self.attach_row(table, object, self.within_ranges(table, live));
                let set = self.within_ranges(table, fitted(&set));
                self.components.store(table, object, Some(set));
                if told.is_none() && self.side == Side::Server {
                    self.components.remember_as_told(table, object, now.defaults.clone());
                }
            }
            for (object, row) in told.into_iter().flatten() {
                let row = fitted(&layouts.restored(&schema, &row)?);
                if self.components[table].rows.contains(object) {
                    self.components.remember_as_told(table, object, row);
                }
            }
            let own = &mut self.components[table];
            [&mut unborn, &mut unready]
                .into_iter()
                .for_each(|it| it.retain(|it| own.rows.contains(*it)));
            (own.unborn, own.unready) = (unborn, unready);
        }
        Ok(())
    }
}
