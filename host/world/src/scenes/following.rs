//! How objects follow a change to their blueprint: they gain its new components, and take its new
//! values in each field that still has the old one.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Arc;

use serde_json::Value as Json;
use towbar::Side;
use towbar::catalog::text::fold;

use super::Sort;
use super::template::{Node, ROOT, Template, joined};
use crate::components::TRANSFORM;
use crate::fields::{Data, Links, Origin, Reading, Row, Schema, Value};
use crate::objects::Identity;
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

/// An object, with the id of its blueprint's root, and what the blueprint now says of it.
struct Follower<'a> {
    object: Object,
    root: &'a str,
    node: &'a Node,
}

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
        let is_followed = self.side == Side::Server && !changed.is_empty();
        // What a blueprint places follows that one, which may have a word of its own to add.
        let mut covered = BTreeSet::new();
        for object in Vec::from_iter(self.objects.all.iter().copied().filter(|_| is_followed)) {
            let made = self.objects.identity(object).filter(|_| !covered.contains(&object));
            let Some((id, name)) = made.and_then(|it| Some((it.id.clone(), it.blueprint.clone()?)))
            else {
                continue;
            };
            let is_changed = changed.contains(&name.to_string());
            for (place, node) in self.blueprint(&name).iter().flat_map(|template| template.kept()) {
                let own = if place == ROOT {
                    Some(object)
                } else {
                    self.objects.with_id(&joined(&id, &node.id))
                };
                let old = earlier.get(&*name).and_then(|design| design.get(&*node.id));
                let Some((own, old)) = own.zip(old) else { continue };
                if covered.insert(own) && is_changed {
                    let follower = Follower { object: own, root: &id, node };
                    self.take_new_values(&follower, old);
                    self.gain(&follower, old);
                    self.note_shed(own, old, &now[&*name][&*node.id]);
                }
            }
        }
        self.scenes.unread =
            earlier.into_iter().filter(|it| self.blueprint(&it.0).is_none()).collect();
    }

    /// A blueprint's row, with its links as they would be in a new copy.
    fn linked(&self, row: &Row, Follower { root, node, .. }: &Follower<'_>) -> Row {
        let Ok(row) = Value::map_links::<Infallible>(row, &mut |link| {
            let found = match link.target(&node.id) {
                Some(id) => self.objects.with_id(&joined(root, &id)),
                None => self.objects.look_up(link.shown(), None),
            };
            Ok(found.map_or(Value::Nothing, Value::Object))
        });
        row
    }

    /// What the blueprint used to give, in the layout that the component has now.
    fn given_before(
        &mut self,
        old: &Given,
        schema: &Arc<Schema>,
        to: &Follower<'_>,
    ) -> Option<Row> {
        match old {
            Given::Row(earlier, row) => {
                let row = schema.migrate(earlier, &self.linked(row, to), &mut None);
                Some(self.up_to_date(&Data { schema: schema.clone(), row }).row)
            }
            Given::Json(Json::Null) => None,
            Given::Json(json) => {
                let links = Links::Around(to.object);
                Some(
                    Reading::new(self, Origin::default(), &schema.name, links)
                        .salvage(schema, json),
                )
            }
        }
    }

    fn take_new_values(&mut self, follower: &Follower<'_>, old: &Components) {
        let &Follower { object, node, .. } = follower;
        // Whoever placed the object has said where it is.
        for (&table, new) in node.rows.iter().filter(|it| *it.0 != TRANSFORM || !node.id.is_empty())
        {
            let schema = self.components[table].schema.clone();
            let old = old.get(&fold(&schema.name));
            let old = old.and_then(|old| self.given_before(old, &schema, follower));
            let Some((old, own)) = old.zip(self.row(table, object)) else { continue };
            let row = Value::follow(&own, &old, &self.linked(new, follower));
            if row != own && Value::check_size(&row).is_ok() {
                // The new values may not go together with those that the object keeps.
                self.write_row(table, object, row).ok();
            }
        }
    }

    fn gain(&mut self, follower: &Follower<'_>, old: &Components) {
        let &Follower { object, node, .. } = follower;
        let shed = self.objects.identity(object).map(|it| it.shed.clone()).unwrap_or_default();
        let is_new = |name: &str| !old.contains_key(name) && !shed.contains(name);
        for (&table, row) in &node.rows {
            if is_new(&fold(&self.components[table].schema.name)) {
                // It may have the component already, or have lost one that this requires.
                self.add_row(table, object, self.linked(row, follower)).ok();
            }
        }
        for (component, json) in node.foreign.iter().filter(|it| is_new(&it.0)) {
            self.keep_foreign(object, component.clone(), json.clone());
            self.tell(|| Change::foreign(object, component, json));
        }
    }

    fn note_shed(&mut self, object: Object, old: &Components, new: &Components) {
        let Some(Identity { foreign, shed, tables, .. }) = self.objects.identity_mut(object) else {
            return;
        };
        let has = |name: &String| {
            foreign.iter().any(|it| it.0 == *name)
                || self.components.get_even_if_retired(name).is_some_and(|it| tables.contains(&it))
        };
        shed.retain(|name| !new.contains_key(name));
        shed.extend(old.keys().filter(|name| !new.contains_key(*name) && !has(name)).cloned());
    }
}
