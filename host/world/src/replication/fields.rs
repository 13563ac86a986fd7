//! Components and their fields, into changes and out of them.

use std::sync::Arc;

use towbar::replication::damaged;
use towbar::{Host, Level, Result};

use super::{Change, Wire};
use crate::components::TRANSFORM;
use crate::fields::{Row, Value};
use crate::{Object, World};

impl World {
    pub(super) fn added(&self, table: usize, object: Object, row: &Row) -> Change {
        let (schema, row) =
            (&self.components[table].schema, self.components[table].as_told(object, row));
        let all = schema.members.iter().zip(row.iter().zip(&*schema.defaults));
        let differing = all.filter(|(member, (value, default))| {
            value != default && (member.is_replicated || !member.is_read_only)
        });
        let fields =
            differing.map(|(it, (value, _))| (it.name.clone(), self.to_wire([(it, value)])));
        Change::Added { object: object.0, component: schema.name.clone(), fields: fields.collect() }
    }

    /// The fields in a mask, of those objects that still have the component.
    pub(super) fn fields(&self, table: usize, mask: u64, objects: &[Object]) -> Change {
        let table = &self.components[table];
        let members = table.schema.members.iter().enumerate();
        let sent = members.filter(|(place, it)| mask >> place & 1 == 1 && it.is_replicated);
        let values = objects.iter().filter_map(|object| {
            let row = table.rows.get(object)?;
            Some((object.0, self.to_wire(sent.clone().map(|(place, it)| (it, &row[place])))))
        });
        Change::Fields {
            component: table.schema.name.clone(),
            names: sent.clone().map(|(_, member)| member.name.clone()).collect(),
            values: values.collect(),
        }
    }

    /// The component's mod may have no instance on this side.
    pub(super) fn table_for_server(&self, name: &str) -> Option<usize> {
        self.components.get(name).filter(|&table| table != TRANSFORM)
    }

    pub(super) fn take_row<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        (object, name): (Object, &str),
        fields: Vec<(String, Wire)>,
        stamp: Option<u64>,
    ) -> Result {
        let Some(table) = self.table_for_server(name) else { return Ok(()) };
        self.objects.identity(object).ok_or_else(|| damaged("a component has no object"))?;
        let schema = self.components[table].schema.clone();
        let mut row = Row::from(&*schema.defaults);
        for (name, wire) in fields {
            let place = schema.members.iter().position(|member| member.name == name);
            let value = self.take_value(mods, table, place, &mut &**wire)?;
            value.into_iter().for_each(|(place, value)| Arc::make_mut(&mut row)[place] = value);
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
        (name, names): (&str, &[String]),
        values: Vec<(u64, Wire)>,
        stamp: Option<u64>,
    ) -> Result {
        let Some(table) = self.table_for_server(name) else { return Ok(()) };
        let schema = self.components[table].schema.clone();
        let place_of = |name: &String| schema.members.iter().position(|it| it.name == *name);
        let places = Vec::from_iter(names.iter().map(place_of));
        for (object, wire) in values {
            let Some(earlier) = self.row(table, Object(object)) else { continue };
            let (mut row, mut rest) = (earlier.clone(), &**wire);
            for &place in &places {
                let Some((place, value)) = self.take_value(mods, table, place, &mut rest)? else {
                    continue;
                };
                let stamp = stamp.filter(|_| schema.members[place].is_unreliable);
                if self.replication.admits((Object(object), table, place as u8), stamp) {
                    Arc::make_mut(&mut row)[place] = value;
                }
            }
            if self.can_take(mods, table, &row, Some(&earlier)) {
                self.replace_row(table, Object(object), row, &earlier);
            }
        }
        Ok(())
    }

    /// A mod can define a component differently on the two sides, and the game must go on.
    fn take_value<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        table: usize,
        place: Option<usize>,
        rest: &mut &[u8],
    ) -> Result<Option<(usize, Value)>> {
        let (schema, bytes) = (self.components[table].schema.clone(), super::values::next(rest)?);
        let Some(place) = place else { return Ok(None) };
        let value = self.read_wire(&schema.members[place], bytes);
        Ok(value.map_err(|why| self.note_refusal(mods, table, why)).ok().map(|it| (place, it)))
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
