//! New values from the files, for what the server does not keep sending: the fields that are not
//! replicated, and the components that only a client defines. A client takes each one unless it has
//! changed that field itself.

use serde_json::{Map, Value as Json};
use towbar::Host;

use crate::changes::Change;
use crate::fields::{Links, Reading, Row, Value};
use crate::{Object, World};

impl Change<'_> {
    /// Null stands for no such component.
    pub fn refiled(object: Object, component: &str, old: &Json, new: &Json) -> Self {
        let (component, both) = (component.into(), [old, new].map(Json::to_string));
        Self::Refiled { object: object.0, component, both }
    }
}

impl World {
    /// A row has gone from `earlier` to `now`, since its files now give `given`.
    pub(crate) fn tell_new_starting_values(
        &mut self,
        table: usize,
        object: Object,
        [earlier, now, given]: [&Row; 3],
    ) {
        let schema = self.components[table].schema.clone();
        let is_new =
            |&place: &usize| schema.members[place].is_private() && earlier[place] != now[place];
        let places = Vec::from_iter((0..schema.members.len()).filter(is_new));
        if places.is_empty() {
            return;
        }
        let old = self.components[table].as_told(object, now);
        let mut new = old.to_vec();
        places.iter().for_each(|&place| new[place] = given[place].clone());
        let [old_json, new_json] = [&old[..], &new].map(|row| {
            let field = |&place: &usize| {
                let member = &schema.members[place];
                (member.name.clone(), self.value_json(&member.ty, &row[place]))
            };
            Json::from(Map::from_iter(places.iter().map(field)))
        });
        self.components.remember_as_told(table, object, new.into());
        self.objects
            .log
            .note_change(|| Change::refiled(object, &schema.name, &old_json, &new_json));
    }

    pub(super) fn take_refiled<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        (object, component): (Object, String),
        [old, new]: [Json; 2],
    ) {
        let table = self.components.get_even_if_retired(&component);
        let Some((table, own)) = table.and_then(|it| Some((it, self.row(it, object)?))) else {
            self.keep_foreign(object, component.clone(), Json::Null);
            if !new.is_null() {
                self.take_foreign(mods, object, component, new);
            }
            return;
        };
        let is_of_a_running_mod =
            self.components[table].hooks().is_none() && !self.components[table].is_unattended();
        if new.is_null() || old.is_null() {
            if is_of_a_running_mod && new.is_null() {
                self.life.remove_later(table, object);
            }
            return;
        }
        let schema = self.components[table].schema.clone();
        let [old, new] = [old, new].map(|json| {
            Reading::new(self, None, &schema.name, Links::Around(object)).salvage(&schema, &json)
        });
        let row = Value::follow(&own, &old, &new);
        if self.table_for_server(&component).is_some()
            && self.can_take(mods, table, &row, Some(&own))
        {
            self.replace_row(table, object, row, &own);
        }
    }
}
