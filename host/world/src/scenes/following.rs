//! How objects follow a change to their blueprint: they gain its new components, and take its new
//! values in each field that still has the old one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map, Value as Json};
use towbar::Side;
use towbar::catalog::text::fold;

use super::template::{Node, ROOT, Template, joined};
use super::{Link, Sort};
use crate::components::TRANSFORM;
use crate::fields::{Row, Schema, Value};
use crate::replication::Change;
use crate::{Object, World};

/// What a blueprint gives for a component. Rows are shared, and their JSON is many times as large.
#[derive(Clone)]
pub enum Given {
    Row(Arc<Schema>, Row),
    /// For one that is not defined. Null where only a save tells of it.
    Json(Json),
}

/// By folded name.
type Components = BTreeMap<String, Given>;

/// A blueprint as it was, by the id that each object has within it.
pub type Design = BTreeMap<String, Components>;

/// By folded name.
pub type Designs = BTreeMap<String, Design>;

impl World {
    /// Those that objects were made from.
    pub(crate) fn designs(&self) -> Designs {
        let used = self
            .objects
            .all
            .iter()
            .filter_map(|&it| self.objects.identity(it)?.blueprint.as_deref());
        let design = |name: &str| match self.blueprint(name) {
            Some(template) => Some(
                template
                    .kept()
                    .map(|(_, it)| (it.id.to_string(), self.components_in(it)))
                    .collect(),
            ),
            None => self.scenes.unread.get(name).cloned(),
        };
        BTreeSet::from_iter(used)
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), design(name)?)))
            .collect()
    }

    fn blueprint(&self, folded: &str) -> Option<Arc<Template>> {
        self.scenes.templates.get(&(Sort::Blueprint, folded.to_owned()))?.clone().ok()
    }

    fn components_in(&self, node: &Node) -> Components {
        let defined = node.rows.iter().map(|(&table, row)| {
            let schema = &self.components[table].schema;
            (fold(&schema.name), Given::Row(schema.clone(), row.clone()))
        });
        let foreign = node.foreign.iter().map(|(name, it)| (name.clone(), Given::Json(it.clone())));
        defined.chain(foreign).collect()
    }

    fn json_of(&self, given: &Given) -> Json {
        match given {
            Given::Row(schema, row) => self.row_json(&schema.members, row),
            Given::Json(json) => json.clone(),
        }
    }

    fn are_alike(&self, one: &Design, other: &Design) -> bool {
        let [one, other] = [one, other].map(|design| {
            let of_node = |(id, all): (&String, &Components)| {
                let all = all.iter().map(|(name, given)| (name.clone(), self.json_of(given)));
                (id.clone(), Vec::from_iter(all))
            };
            design.iter().map(of_node)
        });
        one.eq(other)
    }

    pub(crate) fn follow_blueprints(&mut self, earlier: Designs) {
        self.scenes.unread = earlier;
        let (now, earlier) = (self.designs(), std::mem::take(&mut self.scenes.unread));
        let is_changed =
            |name: &&String| !now.get(*name).is_some_and(|it| self.are_alike(it, &earlier[*name]));
        let changed = BTreeSet::from_iter(earlier.keys().filter(is_changed));
        for object in
            Vec::from_iter(self.objects.all.iter().copied().filter(|_| self.side == Side::Server))
        {
            let made = self
                .objects
                .identity(object)
                .and_then(|it| Some((it.id.clone(), it.blueprint.clone()?)));
            let Some((id, name)) = made.filter(|it| changed.contains(&it.1.to_string())) else {
                continue;
            };
            for (place, node) in self.blueprint(&name).iter().flat_map(|template| template.kept()) {
                let own = if place == ROOT {
                    Some(object)
                } else {
                    self.objects.with_id(&joined(&id, &node.id))
                };
                if let Some((own, old)) = own.zip(earlier[&*name].get(&*node.id)) {
                    self.take_new_values(own, old, &now[&*name][&*node.id], place == ROOT);
                    self.gain(own, old, node);
                }
            }
        }
        self.scenes.unread =
            earlier.into_iter().filter(|it| self.blueprint(&it.0).is_none()).collect();
    }

    fn take_new_values(
        &mut self,
        object: Object,
        old: &Components,
        new: &Components,
        is_root: bool,
    ) {
        for (name, given) in new {
            // Whoever placed the object has said where it is.
            let is_placed = is_root && self.components.get(name) == Some(TRANSFORM);
            let Some(old) = old.get(name).filter(|_| !is_placed) else { continue };
            let [old, fields] = [old, given].map(|it| self.json_of(it));
            if old == fields {
                continue;
            }
            let Ok(own) = self.get(object, name, "") else { continue };
            let changed = fields.as_object().into_iter().flatten();
            let followed = changed.filter(|&(key, value)| {
                old.get(key).is_some_and(|old| old != value && own[key] == *old)
            });
            let followed =
                Map::from_iter(followed.map(|(key, value)| (key.clone(), value.clone())));
            if !followed.is_empty() {
                // The new values may not go together with those that the object keeps.
                self.set(object, name, "", &followed.into()).ok();
            }
        }
    }

    fn gain(&mut self, object: Object, old: &Components, new: &Node) {
        for (&table, row) in &new.rows {
            let mut resolve = |link: &Arc<Link>| {
                let found = self.objects.look_up(link.shown(), Some(object));
                Ok::<_, ()>(found.map_or(Value::Nothing, Value::Object))
            };
            if !old.contains_key(&fold(&self.components[table].schema.name))
                && let Ok(row) = Value::map_links(row, &mut resolve)
            {
                // It may have the component already, or have lost one that this requires.
                self.add_row(table, object, row).ok();
            }
        }
        for (component, json) in new.foreign.iter().filter(|it| !old.contains_key(&it.0)) {
            self.keep_foreign(object, component.clone(), json.clone());
            self.tell(|| Change::foreign(object, component, json));
        }
    }
}
