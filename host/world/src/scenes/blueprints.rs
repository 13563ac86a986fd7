//! Finding the blueprints, and the components that no mod had defined yet.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use towbar::catalog::text::fold;
use towbar::{Host, Level};

use super::{ROOT, Scenes, Sort};
use crate::fields::Blamed;
use crate::fields::{Links, Reading, Value};
use crate::objects::Identity;
use crate::{Object, World};

#[derive(Clone)]
pub struct Definition {
    pub name: String,
    /// Its own file, and then its patches in load order.
    pub paths: Vec<String>,
}

impl Scenes {
    pub fn forget_templates(&mut self) {
        (self.templates, self.nodes, self.bytes) = Default::default();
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
        let names = Vec::from_iter(definitions.keys().cloned());
        self.scenes.forget_templates();
        self.scenes.definitions = definitions;
        self.assign_patches();
        names.iter().try_for_each(|name| self.template(Sort::Blueprint, name).map(drop))?;
        self.try_scene_patches()
    }

    /// The names of the blueprints whose own object is a member of a class, in alphabetical order.
    pub fn blueprints_in_class(&mut self, class: &str) -> Vec<String> {
        let mut names = self.blueprints();
        names.retain(|name| {
            self.template(Sort::Blueprint, name)
                .is_ok_and(|it| it.nodes[ROOT].classes.contains(class))
        });
        names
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
        let table = self.components.get(&name).filter(|&it| !self.components[it].is_unattended());
        let Some(table) = table else {
            return self.keep_foreign(object, name, json);
        };
        if self.components[table].rows.contains(object) {
            return;
        }
        let (schema, owner) =
            (self.components[table].schema.clone(), self.components[table].owner());
        let mut reading = Reading::new(self, None, &schema.name, Links::Around(object));
        let read = reading.row(&schema, &schema.defaults, &json);
        let row = read.clone().unwrap_or_else(|_| reading.salvage(&schema, &json));
        if let Some((problem, owner)) = read.err().zip(owner) {
            let name = self.name(object).unwrap_or_default();
            mods.log_folded(owner, Level::Error, &format!("in `{name}`: {}", problem.summary()));
        }
        if let Some((error, owner)) =
            self.components.require_room(table, Value::weigh(&row)).err().zip(owner)
        {
            mods.log_folded(
                owner,
                Level::Error,
                &format!("an object goes without `{name}`: {error}"),
            );
            return self.keep_foreign(object, name, json);
        }
        self.attach_row(table, object, row);
    }

    /// Null stands for no such component.
    pub(crate) fn keep_foreign(&mut self, object: Object, name: String, json: Json) {
        if let Some(Identity { foreign, .. }) = self.objects.identity_mut(object) {
            foreign.retain(|(known, _)| *known != name);
            foreign.extend((!json.is_null()).then_some((name, json)));
        }
    }
}
