//! Components and their fields, into changes and out of them.

use std::sync::Arc;

use serde_bytes::{ByteBuf, Bytes};
use towbar::replication::{damaged, encode};
use towbar::{Host, Level, Result};

use super::batches::Batches;
use super::values::{field_id, next, next_number, push_number};
use crate::changes::{Change, FieldId};
use crate::components::{Cell, TRANSFORM};
use crate::fields::{FIELDS, Row, Schema, Value};
use crate::{Object, World};

impl World {
    /// `schema` is the table's.
    pub(super) fn added<'s>(
        &self,
        schema: &'s Schema,
        table: usize,
        object: Object,
        row: &Row,
    ) -> Change<'s> {
        let row = self.components[table].as_told(object, row);
        let all = schema.members.iter().zip(row.iter().zip(&*schema.defaults));
        let differing = all.filter(|(member, (value, default))| {
            value != default && (member.is_replicated || !member.is_read_only)
        });
        let fields =
            differing.map(|(it, (value, _))| (field_id(it), self.to_wire(it, value).into()));
        Change::Added { object: object.0, component: &schema.name, fields: fields.collect() }
    }

    /// The fields in a mask, of those objects that still have the component, which come oldest first.
    /// A change has at most `room` bytes, unless one object alone needs more.
    pub(super) fn pack_fields(
        &self,
        (table, mask): (usize, u64),
        objects: impl Iterator<Item = Object>,
        room: usize,
        add: &mut impl FnMut(Change<'_>),
    ) {
        let table = &self.components[table];
        let members = table.schema.members.iter().enumerate();
        let sent = Vec::from_iter(
            members.filter(|(place, it)| mask >> place & 1 == 1 && it.is_replicated),
        );
        let (component, fields) =
            (&*table.schema.name, || sent.iter().map(|it| field_id(it.1)).collect());
        let empty = Change::Fields { component, fields: fields(), values: Bytes::new(&[]) };
        let send = |values: Vec<u8>| {
            add(Change::Fields { component, fields: fields(), values: Bytes::new(&values) })
        };
        let (mut batches, mut next_slot) =
            (Batches::new(room.saturating_sub(encode(&empty).len()), send), 0);
        for object in objects {
            let Some(slot) = table.rows.seek(object, &mut next_slot) else { continue };
            batches.add(object, |out| {
                for &(place, member) in &sent {
                    let bytes = match table.rows.cell(slot, place) {
                        Cell::Bytes(bytes) => bytes,
                        Cell::Value(value) => &self.to_wire(member, value),
                    };
                    push_number(bytes.len() as u64, out);
                    out.extend_from_slice(bytes);
                }
            });
        }
        batches.finish();
    }

    /// The component's mod may have no instance on this side.
    pub(super) fn table_for_server(&self, name: &str) -> Option<usize> {
        self.components.get(name).filter(|&table| table != TRANSFORM)
    }

    pub(super) fn take_row<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        (object, name): (Object, &str),
        fields: Vec<(FieldId, ByteBuf)>,
        stamp: Option<u64>,
    ) -> Result {
        let Some(table) = self.table_for_server(name) else { return Ok(()) };
        self.objects.identity(object).ok_or_else(|| damaged("a component has no object"))?;
        let schema = self.components[table].schema.clone();
        let mut row = schema.defaults.clone();
        for (field, bytes) in fields {
            if let Some(place) = self.place_of(mods, table, &field)
                && let Some(value) = self.take_value(mods, table, place, &bytes)
            {
                Arc::make_mut(&mut row)[place] = value;
            }
        }
        let earlier = self.row(table, object);
        for (member, place) in schema.members.iter().zip(0u8..) {
            if let Some(earlier) = earlier.as_ref().filter(|_| !member.is_replicated) {
                Arc::make_mut(&mut row)[usize::from(place)] = earlier[usize::from(place)].clone();
            }
            if member.is_unreliable {
                self.replication.admits((object, table, place), stamp);
            }
        }
        if self.can_take(mods, table, &row, earlier.as_ref()) {
            self.life.keep(table, object);
            match earlier {
                Some(earlier) => self.replace_row(table, object, row, &earlier),
                None => self.attach_row(table, object, row),
            }
        }
        Ok(())
    }

    pub(super) fn take_fields<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        (name, fields): (&str, &[FieldId]),
        mut rest: &[u8],
        stamp: Option<u64>,
    ) -> Result {
        let Some(table) = self.table_for_server(name) else { return Ok(()) };
        let schema = self.components[table].schema.clone();
        if fields.is_empty() || fields.len() > FIELDS {
            return Err(damaged("a change has no fields, or too many"));
        }
        let places = Vec::from_iter(fields.iter().map(|it| self.place_of(mods, table, it)));
        let (mut object, mut next_slot) = (Object(0), 0);
        while !rest.is_empty() {
            object.0 = object.0.wrapping_add(next_number(&mut rest)?);
            let slot = self.components[table].rows.seek(object, &mut next_slot);
            let mut decoded = Vec::new();
            for &place in &places {
                let bytes = next(&mut rest)?;
                let (Some(place), Some(slot)) = (place, slot) else { continue };
                let member = &schema.members[place];
                let (key, stamp) =
                    ((object, table, place as u8), stamp.filter(|_| member.is_unreliable));
                let range = self.components[table].rows.range_of(place);
                match range
                    .filter(|it| it.len() == bytes.len() && member.ty.accepts_fixed(&mut &*bytes))
                {
                    Some(range) if self.replication.admits(key, stamp) => {
                        self.components.store_bytes(
                            &mut self.objects.log,
                            table,
                            (object, slot),
                            range.start,
                            bytes,
                        )
                    }
                    Some(_) => {}
                    None => {
                        let value = self.take_value(mods, table, place, bytes);
                        let value = value.filter(|_| self.replication.admits(key, stamp));
                        decoded.extend(value.map(|value| (place, value)));
                    }
                }
            }
            if !decoded.is_empty() {
                self.take_decoded(mods, table, object, decoded);
            }
        }
        Ok(())
    }

    fn take_decoded<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        table: usize,
        object: Object,
        values: Vec<(usize, Value)>,
    ) {
        let Some(earlier) = self.row(table, object) else { return };
        let mut row = earlier.clone();
        values.into_iter().for_each(|(place, value)| Arc::make_mut(&mut row)[place] = value);
        if self.can_take(mods, table, &row, Some(&earlier)) {
            self.replace_row(table, object, row, &earlier);
        }
    }

    /// A mod can define a component differently on the two sides, and the game must go on.
    fn place_of<G: 'static>(
        &self,
        mods: &mut Host<G>,
        table: usize,
        field: &FieldId,
    ) -> Option<usize> {
        let members = &self.components[table].schema.members;
        let place = members.iter().position(|member| member.name == field.0)?;
        if field_id(&members[place]) != *field {
            self.note_refusal(mods, table, format!("`{}` has another type on the server", field.0));
            return None;
        }
        Some(place)
    }

    fn take_value<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        table: usize,
        place: usize,
        bytes: &[u8],
    ) -> Option<Value> {
        let schema = self.components[table].schema.clone();
        let value = self.read_wire(&schema.members[place], bytes);
        value.map_err(|why| self.note_refusal(mods, table, why)).ok()
    }

    /// Its values may not go together where one was refused. And a client's own fields can fill a
    /// mod's quota while the server has room.
    pub(super) fn can_take<G: 'static>(
        &self,
        mods: &mut Host<G>,
        table: usize,
        row: &Row,
        earlier: Option<&Row>,
    ) -> bool {
        let has_room = |()| {
            let had = earlier.map_or(0, |it| Value::weigh(it));
            let growth = Value::weigh(row).saturating_sub(had);
            self.components.require_room(table, growth).map_err(|it| it.message().to_owned())
        };
        let verdict = Value::check_size(row)
            .map_err(|why| format!("the row {why}"))
            .and_then(has_room)
            .and_then(|()| self.check_row(table, row, |_| true));
        verdict.map_err(|why| self.note_refusal(mods, table, why)).is_ok()
    }

    fn note_refusal<G: 'static>(&self, mods: &mut Host<G>, table: usize, why: String) {
        let table = &self.components[table];
        if let Some(owner) = table.owner() {
            let text = format!("the server's `{}` was refused: {why}", table.schema.name);
            mods.log_folded(owner, Level::Warn, &text);
        }
    }
}
