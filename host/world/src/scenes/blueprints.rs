//! Finding the blueprints and their patches, and what objects gain when those change.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value as Json;
use towbar::catalog::text::{fold, suggestion};
use towbar::{Host, Level, Side};

use super::template::{Node, ROOT, Template};
use super::{Link, Scenes, Sort};
use crate::fields::{Links, Origin, Reading, Value};
use crate::replication::Change;
use crate::roster::Blamed;
use crate::{Object, World};

pub struct Definition {
    pub name: String,
    /// Its own file, and then its patches in load order.
    pub paths: Vec<String>,
}

/// By folded name.
pub type Blueprints = HashMap<String, Arc<Template>>;

impl Scenes {
    pub fn take_blueprints(&mut self) -> Blueprints {
        let blueprints = self.templates.drain().filter(|((sort, _), _)| *sort == Sort::Blueprint);
        blueprints.filter_map(|((_, name), template)| Some((name, template.ok()?))).collect()
    }
}

impl World {
    pub(crate) fn read_blueprints(&mut self) -> Result<(), Blamed> {
        let mut definitions = BTreeMap::new();
        for resource in self.roster.files("blueprint") {
            // Of two with the same name, the later one is used.
            definitions.extend(resource.defined_blueprint().map(|name| {
                (
                    fold(name),
                    Definition { name: name.to_owned(), paths: vec![resource.path().to_owned()] },
                )
            }));
        }
        // A patch may be for a mod that is not there. `towbar check` names those.
        for resource in self.roster.files("patch") {
            if let Some(patched) =
                resource.patched_blueprint().and_then(|it| definitions.get_mut(&fold(it)))
            {
                patched.paths.push(resource.path().to_owned());
            }
        }
        let names = Vec::from_iter(definitions.keys().cloned());
        (self.scenes.definitions, self.scenes.nodes) = (definitions, 0);
        self.scenes.templates.clear();
        names.iter().try_for_each(|name| self.template(Sort::Blueprint, name).map(drop))
    }

    /// Each patch that is for no blueprint, as its mod and a sentence.
    pub(crate) fn idle_patches(&self) -> impl Iterator<Item = (Option<&str>, String)> {
        self.roster.files("patch").filter_map(|resource| {
            let known = &self.scenes.definitions;
            let name =
                resource.patched_blueprint().filter(|name| !known.contains_key(&fold(name)))?;
            let (path, similar) =
                (resource.shown(), suggestion(name, known.values().map(|it| &*it.name)));
            Some((
                resource.owner(),
                format!("{path} has no effect: there is no blueprint `{name}`{similar}"),
            ))
        })
    }

    /// Gives objects the components that their files named before a mod defined them.
    pub(crate) fn adopt_foreign_components<G: 'static>(&mut self, mods: &mut Host<G>) {
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            let Some(identity) = self.objects.identity_mut(object) else { continue };
            for (component, json) in std::mem::take(&mut identity.foreign) {
                self.take_foreign(mods, object, component, json);
            }
        }
    }

    pub(crate) fn take_foreign<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        object: Object,
        name: String,
        json: Json,
    ) {
        let Some(table) = self.components.get(&name) else {
            return self
                .objects
                .identity_mut(object)
                .into_iter()
                .for_each(|it| it.foreign.push((name.clone(), json.clone())));
        };
        if self.components[table].rows.contains_key(&object) {
            return;
        }
        let (schema, owner) =
            (self.components[table].schema.clone(), self.components[table].owner());
        let mut reading =
            Reading::new(self, Origin::default(), &schema.name, Links::Now(Some(object)));
        let read = reading.row(&schema, &schema.defaults, &json);
        let row = read.clone().unwrap_or_else(|_| reading.salvage(&schema, &json));
        if let Some((problem, owner)) = read.err().zip(owner) {
            let name = self.name(object).unwrap_or_default();
            mods.log_folded(owner, Level::Error, &format!("in `{name}`: {}", problem.summary()));
        }
        self.attach_row(table, object, row);
    }

    /// An object keeps its fields through a change of plan, but gains what its blueprint has gained.
    pub(crate) fn add_gained_components(&mut self, earlier: &Blueprints) {
        if self.side == Side::Client {
            return;
        }
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            let name =
                self.objects.identity(object).and_then(|identity| identity.blueprint.clone());
            let Some((name, old)) = name.and_then(|name| earlier.get_key_value(&*name)) else {
                continue;
            };
            if let Some(Ok(new)) =
                self.scenes.templates.get(&(Sort::Blueprint, name.clone())).cloned()
            {
                self.gain(object, &old.nodes[ROOT], &new.nodes[ROOT]);
            }
        }
    }

    fn gain(&mut self, object: Object, old: &Node, new: &Node) {
        for (&table, row) in new.rows.iter().filter(|(table, _)| !old.rows.contains_key(table)) {
            let name = fold(&self.components[table].schema.name);
            let mut resolve = |link: &Arc<Link>| {
                Ok::<_, ()>(
                    self.objects
                        .look_up(link.shown(), Some(object))
                        .map_or(Value::Nothing, Value::Object),
                )
            };
            if let Ok(row) = Value::map_links(row, &mut resolve)
                && old.foreign.iter().all(|(known, _)| *known != name)
            {
                // It may have the component already, or have lost one that this requires.
                self.add_row(table, object, row).ok();
            }
        }
        for (component, json) in
            new.foreign.iter().filter(|it| old.foreign.iter().all(|known| known.0 != it.0))
        {
            self.objects.identity_mut(object).into_iter().for_each(|it| {
                it.foreign.retain(|(known, _)| known != component);
                it.foreign.push((component.clone(), json.clone()));
            });
            self.tell(|| Change::Foreign {
                object: object.0,
                component: component.clone(),
                json: json.to_string(),
            });
        }
    }
}
