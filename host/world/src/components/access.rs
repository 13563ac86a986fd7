//! Adding, reading, changing and removing one object's component.

use serde_json::Value as Json;
use towbar::{Error, ErrorKind, Result, Side};

use super::TRANSFORM;
use crate::assets::Place;
use crate::fields::{Links, Reading, Row, Value};
use crate::objects::alive;
use crate::{Object, World, invalid, refused};

impl World {
    /// Those that are awake, oldest first.
    pub(crate) fn members_of(&self, table: usize) -> Vec<Object> {
        let mut all = self.components[table].rows.objects().into_owned();
        all.retain(|&object| !self.objects.is_dormant(object));
        all
    }

    pub(crate) fn row(&self, table: usize, object: Object) -> Option<Row> {
        let table = &self.components[table];
        let (row, refresh) = (table.rows.get(object)?, table.hooks().and_then(|it| it.refresh));
        Some(refresh.map(|refresh| refresh(&row, self, object)).unwrap_or(row))
    }

    /// The table of a component that an object has, and its row.
    pub(crate) fn existing_row(&self, object: Object, component: &str) -> Result<(usize, Row)> {
        alive(self.objects.is_awake(object).then_some(()))?;
        let table = self.components.find(component).map_err(invalid)?;
        Ok((table, self.row(table, object).ok_or_else(|| self.lacking(object, table))?))
    }

    fn lacking(&self, object: Object, table: usize) -> Error {
        let (name, component) =
            (self.name(object).unwrap_or_default(), &self.components[table].schema.name);
        ErrorKind::NotFound.because(format!("`{name}` has no `{component}`"))
    }

    /// A field of any component as JSON, by a JSON pointer. An empty one gives all the fields.
    pub fn get(&self, object: Object, component: &str, pointer: &str) -> Result<Json> {
        let (table, row) = self.existing_row(object, component)?;
        self.json_at(&self.components[table].schema, &row, pointer).map_err(invalid)
    }

    /// Sets a field of any component, with the checks that a scene gets.
    pub fn set(&mut self, object: Object, component: &str, pointer: &str, json: &Json) -> Result {
        let (table, row) = self.existing_row(object, component)?;
        let schema = self.components[table].schema.clone();
        let mut reading = Reading::new(self, None, &schema.name, Links::Now(Some(object)));
        let row = reading.row_with(&schema, &row, pointer, json).map_err(refused)?;
        self.write_row(table, object, row)
    }

    /// Adds a component. `fields` has those that differ from their defaults.
    pub fn add_component(&mut self, object: Object, component: &str, fields: &Json) -> Result {
        let table = self.components.find(component).map_err(invalid)?;
        let schema = self.components[table].schema.clone();
        let mut reading = Reading::new(self, None, &schema.name, Links::Now(Some(object)));
        let row = reading.row(&schema, &schema.defaults, fields).map_err(refused)?;
        self.unpaid_fuel += Value::weigh(&row) as u64;
        self.add_row(table, object, row)
    }

    /// Removes a component, when the world next settles.
    pub fn remove_component(&mut self, object: Object, component: &str) -> Result {
        self.require_server("removes components")?;
        let (table, _) = self.existing_row(object, component)?;
        if table == TRANSFORM {
            return Err(invalid("every object has a `transform`"));
        }
        if let Some(other) = self.needed_by(table, object) {
            let [name, other] = [table, other].map(|it| &self.components[it].schema.name);
            return Err(invalid(format!("`{other}` needs a `{name}`")));
        }
        self.life.remove_later(table, object);
        Ok(())
    }

    /// Another of an object's tables that requires this one, and stays.
    pub(crate) fn needed_by(&self, table: usize, object: Object) -> Option<usize> {
        let name = &*self.components[table].schema.name;
        let tables = self.objects.identity(object)?.tables.iter().copied();
        let mut staying = tables.filter(|&other| !self.life.is_leaving(other, object));
        staying
            .find(|&it| self.components[it].hooks().is_some_and(|it| it.requires.contains(&name)))
    }

    /// What is wrong with a row of the game's as a whole, on an object that `has` other tables.
    pub(crate) fn check_row(
        &self,
        table: usize,
        row: &Row,
        has: impl Fn(usize) -> bool,
    ) -> Result<(), String> {
        let Some(hooks) = self.components[table].hooks() else { return Ok(()) };
        let name = &self.components[table].schema.name;
        match hooks.requires.iter().find(|it| !self.components.get(it).is_some_and(&has)) {
            Some(missing) => Err(format!("`{name}` needs a `{missing}`")),
            None => (hooks.check)(row).map_err(|why| format!("`{name}`: {why}")),
        }
    }

    pub(crate) fn add_row(&mut self, table: usize, object: Object, row: Row) -> Result {
        self.require_server("adds components")?;
        self.require_staying(object)?;
        let name = &self.components[table].schema.name;
        if self.components[table].rows.contains(object) {
            let object = self.name(object).unwrap_or_default();
            return Err(invalid(format!("`{object}` already has a `{name}`")));
        }
        let has = |other: usize| {
            self.components[other].rows.contains(object) && !self.life.is_leaving(other, object)
        };
        self.check_row(table, &row, has).map_err(invalid)?;
        self.components.require_room(table, Value::weigh(&row))?;
        let signal = format!("added:{name}");
        self.attach_row(table, object, row);
        self.signal(object, &signal, None);
        Ok(())
    }

    /// The row has been checked.
    pub(crate) fn attach_row(&mut self, table: usize, object: Object, row: Row) {
        let Some(identity) = self.objects.identity_mut(object) else { return };
        if let Err(place) = identity.tables.binary_search(&table) {
            identity.tables.insert(place, table);
        }
        self.tell_row(table, object, &row);
        self.components.store(&mut self.objects.log, table, object, Some(row.clone()));
        match self.components[table].hooks() {
            // The object's placement already says the same.
            Some(_) if table == TRANSFORM => {}
            Some(hooks) => (hooks.apply)(&row, None, self, object),
            None => {
                self.components[table].unborn.insert(object);
                self.life.is_pending = true;
            }
        }
    }

    pub(crate) fn detach_row(&mut self, table: usize, object: Object) {
        if let Some(hooks) = self.components[table].hooks() {
            (hooks.detach)(self, object);
        }
        self.components.store(&mut self.objects.log, table, object, None);
        self.components.forget_told(table, object);
        self.assets.forget(Place::Component(table, object));
        let own = &mut self.components[table];
        own.unborn.remove(&object);
        own.unready.remove(&object);
        if let Some(identity) = self.objects.identity_mut(object) {
            identity.tables.retain(|&other| other != table);
        }
    }

    /// Each field has been checked. A client may change only what the server does not send.
    pub(crate) fn write_row(&mut self, table: usize, object: Object, row: Row) -> Result {
        let earlier = self.row(table, object).ok_or_else(|| self.lacking(object, table))?;
        self.write_row_over(table, object, row, &earlier)
    }

    /// The same, for a caller that has just read the row.
    pub(crate) fn write_row_over(
        &mut self,
        table: usize,
        object: Object,
        row: Row,
        earlier: &Row,
    ) -> Result {
        let own = &self.components[table];
        let fields = own.schema.members.iter().zip(earlier.iter().zip(&*row)).zip(0..);
        let changed = fields.filter(|((_, (old, new)), _)| old != new);
        let mut sent =
            changed.filter(|((member, _), _)| member.is_replicated || own.hooks().is_some());
        if self.side == Side::Client
            && let Some(((member, _), _)) = sent.next()
        {
            return self.require_server(&format!("changes `{}.{}`", own.schema.name, member.name));
        }
        let sent = sent.filter(|((member, _), _)| member.is_replicated);
        let mask = sent.fold(0u64, |mask, (_, place)| mask | 1 << place);
        self.check_row(table, &row, |_| true).map_err(invalid)?;
        self.components
            .require_room(table, Value::weigh(&row).saturating_sub(Value::weigh(earlier)))?;
        self.objects.log.note_fields(table, object, mask);
        if self.side == Side::Server {
            self.components.keep_secrets(table, object, &row);
        }
        self.replace_row(table, object, row, earlier);
        Ok(())
    }

    pub(crate) fn replace_row(&mut self, table: usize, object: Object, row: Row, earlier: &Row) {
        self.components.store(&mut self.objects.log, table, object, Some(row.clone()));
        self.forget_lost_views(Place::Component(table, object), &row);
        if let Some(hooks) = self.components[table].hooks() {
            (hooks.apply)(&row, Some(earlier), self, object);
        }
    }
}
