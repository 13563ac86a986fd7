//! A client hears of a field that is not replicated once, as the component is added. One that joins
//! later is told that same value, and never what the server has made of it since.

use super::{Rows, TRANSFORM, Table, Tables};
use crate::changes::ChangeLog;
use crate::fields::{Member, Row, Value};
use crate::{Object, quotas};

impl Member {
    /// Whether only its first value goes to the clients.
    pub(crate) fn is_private(&self) -> bool {
        !self.is_replicated && !self.is_read_only
    }
}

impl Table {
    fn has_private_fields(&self) -> bool {
        self.schema.members.iter().any(Member::is_private)
    }

    /// A row as far as the clients may know it.
    pub fn as_told(&self, object: Object, row: &Row) -> Row {
        let Some(told) = self.told.get(object) else { return row.clone() };
        let fields = self.schema.members.iter().zip(row.iter().zip(&*told));
        fields.map(|(it, (own, told))| if it.is_private() { told } else { own }.clone()).collect()
    }
}

impl Tables {
    /// Call it before a row is stored. The first change to a private field keeps the row as it was.
    pub fn keep_secrets(&mut self, table: usize, object: Object, next: &Row) {
        let own = &self[table];
        if table == TRANSFORM || !own.has_private_fields() || own.told.contains(object) {
            return;
        }
        let differs = |stored: &Row| {
            let mut fields = own.schema.members.iter().zip(stored.iter().zip(&**next));
            fields.any(|(member, (old, new))| member.is_private() && old != new)
        };
        if let Some(stored) = own.rows.get(object).filter(differs) {
            self.remember_as_told(table, object, stored);
        }
    }

    /// The same, before a private field of the row in `slot` is written in place. `next` is for
    /// [`Rows::seek`].
    #[inline]
    pub fn keep_first_values(
        &mut self,
        table: usize,
        object: Object,
        slot: usize,
        next: &mut usize,
    ) {
        if self[table].told.seek(object, next).is_none() {
            self.remember_as_told(table, object, self[table].rows.at(slot));
        }
    }

    /// Past as much as a mod's rows may hold, a later client gets the defaults.
    pub fn remember_as_told(&mut self, table: usize, object: Object, row: Row) {
        if table == TRANSFORM || !self[table].has_private_fields() {
            return;
        }
        self.forget_told(table, object);
        let taken = self.told_weights.get(&self[table].owner()).copied().unwrap_or(0);
        let has_room =
            self.ledger.allows(&quotas::WORLD_MEMORY, taken + Value::weigh(&row)).is_ok();
        let row = if has_room { row } else { self[table].schema.defaults.clone() };
        self.edit_told(table, |rows| rows.insert(object, row));
    }

    pub fn forget_told(&mut self, table: usize, object: Object) {
        if self[table].told.contains(object) {
            self.edit_told(table, |rows| rows.remove(object));
        }
    }

    pub(super) fn edit_told(&mut self, table: usize, edit: impl FnOnce(&mut Rows)) {
        let own = &mut self.all[table];
        let before = own.told.weight();
        edit(&mut own.told);
        let taken = self.told_weights.entry(own.owner()).or_default();
        *taken = (*taken + own.told.weight()).saturating_sub(before);
    }

    /// Carries a table's rows over, and what the clients were told of them. `carry` hears which it has.
    pub fn carry(
        &mut self,
        log: &mut ChangeLog,
        table: usize,
        mut carry: impl FnMut(&Row, bool) -> Row,
    ) {
        for (object, row) in Vec::from_iter(self[table].rows.iter()) {
            self.store(log, table, object, Some(carry(&row, false)));
        }
        for (object, row) in Vec::from_iter(self[table].told.iter()) {
            self.forget_told(table, object);
            self.remember_as_told(table, object, carry(&row, true));
        }
    }
}
