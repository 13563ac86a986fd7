//! Tables in a save, each with the layout that its rows have.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::{Host, Result, Side};

use super::{Driver, Rows, TRANSFORM, Table};
use crate::fields::{Layouts, Row, Schema};
use crate::transform::ROTATION;
use crate::{Object, World, damaged_save as damaged};

#[derive(Deserialize, Serialize)]
pub struct SavedTable {
    schema: Arc<Schema>,
    /// None for one of the game's.
    owner: Option<String>,
    /// Each as it was last set, and as it is now if live fields make that differ.
    rows: Vec<(Object, Row, Option<Row>)>,
    /// Format 1 does not have it.
    told: Option<Vec<(Object, Row)>>,
    /// In place of those two, if every field has a fixed size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    encoded: Option<[EncodedRows; 2]>,
    unborn: BTreeSet<Object>,
    unready: BTreeSet<Object>,
}

/// Some objects, and their rows one after the other, as a mod is lent them.
#[derive(Default, Deserialize, Serialize)]
struct EncodedRows(Vec<Object>, ByteBuf);

impl EncodedRows {
    fn of(rows: &Rows) -> Option<Self> {
        rows.all_encoded().map(|bytes| Self(rows.objects().into_owned(), bytes.into()))
    }

    fn decoded(self, schema: &Schema) -> Result<Vec<(Object, Row)>> {
        let (mut rest, misfit) =
            (&self.1[..], || damaged(format!("a row of `{}` does not fit", schema.name)));
        let row = |object| {
            let fields = schema.members.iter().map(|member| member.ty.try_read_fixed(&mut rest));
            Ok((object, fields.collect::<Option<Row>>().ok_or_else(misfit)?))
        };
        self.0.into_iter().map(row).collect()
    }
}

impl World {
    pub(crate) fn saved_tables<G: 'static>(
        &self,
        mods: &Host<G>,
        layouts: &mut Layouts,
    ) -> Vec<SavedTable> {
        let saved = |(place, table): (usize, &Table)| {
            let encoded = EncodedRows::of(&table.rows).zip(EncodedRows::of(&table.told));
            let told = table.told.iter().take_while(|_| encoded.is_none());
            SavedTable {
                schema: table.schema.clone(),
                owner: table.owner().map(|owner| mods.id(owner).to_owned()),
                told: Some(told.map(|(it, row)| (it, layouts.saved(&row))).collect()),
                rows: if encoded.is_some() { Vec::new() } else { self.saved_rows(place, layouts) },
                encoded: encoded.map(Into::into),
                unborn: table.unborn.clone(),
                unready: table.unready.clone(),
            }
        };
        let tables = self.components.all.iter().enumerate();
        tables.filter(|(_, table)| !table.rows.is_empty()).map(saved).collect()
    }

    fn saved_rows(&self, place: usize, layouts: &mut Layouts) -> Vec<(Object, Row, Option<Row>)> {
        let table = &self.components[place];
        // An object's placement is in the save. Its row only adds the angles that its rotation was given as.
        let is_needed = |(_, row): &(Object, Row)| {
            place != TRANSFORM || row[ROTATION] != table.schema.defaults[ROTATION]
        };
        let refresh = table.hooks().and_then(|hooks| hooks.refresh).filter(|_| place != TRANSFORM);
        let row = |(object, set): (Object, Row)| {
            let live = refresh.map(|it| it(&set, self, object)).filter(|now| *now != set);
            (object, layouts.saved(&set), live.map(|live| layouts.saved(&live)))
        };
        table.rows.iter().filter(is_needed).map(row).collect()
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
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            self.attach_row(TRANSFORM, object, self.components[TRANSFORM].schema.defaults.clone());
        }
        // The game has defined each of its own after those that it requires.
        all.sort_by_key(|saved| self.components.get(&saved.schema.name).unwrap_or(usize::MAX));
        all.into_iter().try_for_each(|saved| self.restore_table(mods, saved, layouts))
    }

    fn restore_table<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        SavedTable { schema, owner, mut rows, mut told, encoded, mut unborn, mut unready }: SavedTable,
        layouts: &Layouts,
    ) -> Result {
        schema.require_sound()?;
        if let Some([own, of_clients]) = encoded {
            rows.extend(own.decoded(&schema)?.into_iter().map(|(object, row)| (object, row, None)));
            told = Some(of_clients.decoded(&schema)?);
        }
        let table = self.components.get(&schema.name).unwrap_or_else(|| {
            let driver = Driver::Saved(owner.map(|id| mods.index_for(&id)));
            self.components.add(Table::new(schema.clone(), driver));
            self.components.all.len() - 1
        });
        let now = self.components[table].schema.clone();
        // A later release of the game may have other fields.
        let is_same = *now == *schema;
        let fitted = |row: &Row| -> Result<Row> {
            let row = layouts.restored(&schema, row)?;
            Ok(if is_same { row } else { now.migrate(&schema, &row, &mut None) })
        };
        for (object, set, live) in rows {
            if self.objects.identity(object).is_none() {
                return Err(damaged(format!("a row of `{}` has no object", schema.name)));
            }
            let set = self.within_ranges(table, fitted(&set)?);
            match live {
                Some(live) => {
                    self.attach_row(table, object, self.within_ranges(table, fitted(&live)?));
                    self.components.store(&mut self.objects.log, table, object, Some(set));
                }
                None => self.attach_row(table, object, set),
            }
            if told.is_none() && self.side == Side::Server {
                self.components.remember_as_told(table, object, now.defaults.clone());
            }
        }
        for (object, row) in told.into_iter().flatten() {
            let row = fitted(&row)?;
            if self.components[table].rows.contains(object) {
                self.components.remember_as_told(table, object, row);
            }
        }
        let own = &mut self.components[table];
        [&mut unborn, &mut unready]
            .into_iter()
            .for_each(|it| it.retain(|it| own.rows.contains(*it)));
        (own.unborn, own.unready) = (unborn, unready);
        Ok(())
    }
}
