//! Assets within a save's rows. A layout may be far larger than its data, so a save has each once.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::Result;

use super::{Data, Row, Schema, Value};
use crate::damaged_save as damaged;

/// The number of an asset's layout, and its row.
pub type SavedData = (usize, Row);

#[derive(Default, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Layouts {
    all: Vec<Arc<Schema>>,
    #[serde(skip)]
    numbers: HashMap<*const Schema, usize>,
}

impl Layouts {
    pub fn number(&mut self, schema: &Arc<Schema>) -> usize {
        *self.numbers.entry(Arc::as_ptr(schema)).or_insert_with(|| {
            self.all.push(schema.clone());
            self.all.len() - 1
        })
    }

    pub fn saved(&mut self, row: &Row) -> Row {
        Value::map_assets(row, &mut |data| Some(Value::Saved(self.saved_data(data))))
    }

    pub fn saved_data(&mut self, Data { schema, row }: &Data) -> SavedData {
        (self.number(schema), self.saved(row))
    }

    /// Call it before anything is restored.
    pub fn check(&self) -> Result {
        self.all.iter().try_for_each(|schema| schema.require_sound())
    }

    pub fn get(&self, number: usize) -> Result<Arc<Schema>> {
        self.all.get(number).cloned().ok_or_else(|| damaged("an asset has no layout"))
    }

    /// Refuses a row that does not fit its layout.
    pub fn restored(&self, schema: &Schema, row: &Row) -> Result<Row> {
        let row = Value::map(row, &mut |value| match value {
            Value::Saved(saved) => Some(self.restored_data(saved).map(|it| Value::Own(it.into()))),
            _ => None,
        })?;
        let misfit = || damaged(format!("a row of `{}` does not fit", schema.name));
        schema.holds(&row).then_some(row).ok_or_else(misfit)
    }

    pub fn restored_data(&self, (number, row): &SavedData) -> Result<Data> {
        let schema = self.get(*number)?;
        Ok(Data { row: self.restored(&schema, row)?, schema })
    }
}

impl Schema {
    pub(crate) fn require_sound(&self) -> Result {
        let misfit = || damaged(format!("the defaults of `{}` do not fit", self.name));
        self.is_sound().then_some(()).ok_or_else(misfit)
    }
}
