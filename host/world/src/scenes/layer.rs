//! Lays one file over a template: its components, classes, connections and overrides.

use serde_json::Value as Json;
use towbar::ModIndex;
use towbar::catalog::text::{fold, suggestion};

use super::template::{Node, ROOT, Template, Wiring, joined};
use super::{Link, Sort};
use crate::World;
use crate::components::TRANSFORM;
use crate::fields::{Blamed, Links, Part, Reading, merge_json};
use crate::objects::CLASSES;
use crate::provenance::Aspect;
use crate::signals::CONNECTIONS;

const FILE_KEYS: [&str; 7] =
    ["extends", "$schema", "components", "classes", "connections", "entities", "overrides"];
const OVERRIDE_KEYS: [&str; 5] = ["name", "transform", "components", "classes", "connections"];

/// The components that make work in each tick, which [somebody pays for](crate::payers).
const COSTLY: [&str; 4] = ["animator", "body", "collider", "rusting.script"];

/// Each is found by a search.
const FOREIGN: usize = 256;
const FOREIGN_DEPTH: usize = 80;

pub struct Layer<'a> {
    pub(super) world: &'a mut World,
    pub(super) template: &'a mut Template,
    /// The mod that the file belongs to.
    owner: Option<&'a str>,
    pub(super) supplier: Option<ModIndex>,
    /// Whether this is what a mod gives as it spawns, and no file.
    is_play: bool,
    /// The file's path, if it is a patch.
    pub(super) patch: Option<&'a str>,
}

impl<'a> Layer<'a> {
    pub fn new(world: &'a mut World, template: &'a mut Template, owner: Option<&'a str>) -> Self {
        let supplier = owner.and_then(|id| Some(world.roster.get(id)?.index));
        Self { world, template, owner, supplier, is_play: false, patch: None }
    }

    pub fn of_play(self) -> Self {
        Self { is_play: true, ..self }
    }

    fn note(&mut self, node: usize, aspect: impl FnOnce() -> Aspect) {
        self.template.node_mut(node).played.0.extend(self.is_play.then(aspect));
    }

    /// A patch has no sort, and extends nothing.
    pub fn lay_file(&mut self, top: &Part<'_, '_>, sort: Option<Sort>) -> Result<(), Blamed> {
        match sort {
            Some(Sort::Blueprint) => top.only("a blueprint", &FILE_KEYS)?,
            Some(Sort::Scene) => top.only("a scene", &FILE_KEYS)?,
            None => top.only("a patch", &FILE_KEYS[1..])?,
        }
        if let Some((sort, base)) = sort.zip(top.get("extends")) {
            *self.template = (*self.world.needed(sort, &base, true)?).clone();
            self.template.depth += 1;
            if sort == Sort::Scene {
                self.take_over_from(self.world.roster.owner_of(base.text()?));
            }
        }
        self.edit(ROOT, top)?;
        self.add_entities(top)?;
        top.get("overrides").map_or(Ok(()), |overrides| self.override_within(ROOT, &overrides))?;
        self.finish()?;
        self.loose_joint().map_or(Ok(()), |name| {
            Err(top
                .refuse(format!("in `{name}`: `joint` needs a `body`, on its object or above it")))
        })
    }

    /// Who extends a scene pays for its objects, as does who places one.
    fn take_over_from(&mut self, earlier: Option<ModIndex>) {
        for node in
            (0..self.template.nodes.len()).filter(|_| earlier.is_some() && earlier != self.supplier)
        {
            if self.template.nodes[node].supplier == earlier {
                self.template.node_mut(node).supplier = self.supplier;
            }
        }
    }

    /// A file's own object is left out, since it may be placed below a body.
    fn loose_joint(&self) -> Option<&str> {
        let (components, template) = (&self.world.components, &*self.template);
        let (joint, body) = components.get("joint").zip(components.get("body"))?;
        let is_carried =
            |node| template.line(node).any(|it| template.nodes[it].rows.contains_key(&body));
        let mut jointed = template
            .kept()
            .filter(|(place, node)| *place != ROOT && node.rows.contains_key(&joint));
        let (_, loose) = jointed.find(|(place, _)| !is_carried(*place))?;
        (!self.world.scenes.uses_copies).then_some(&loose.name)
    }

    pub fn finish(&mut self) -> Result<(), Blamed> {
        self.template.spread_removals();
        self.template.bind_links(&self.world.ledger).map_err(|problem| (None, problem))
    }

    /// The keys are ids within the scene that `outer` places.
    pub fn override_within(
        &mut self,
        outer: usize,
        overrides: &Part<'_, '_>,
    ) -> Result<(), Blamed> {
        let prefix = self.template.nodes[outer].id.clone();
        for (id, change) in overrides.entries()? {
            let found = self.template.with_id(&joined(&prefix, id)).filter(|_| !id.is_empty());
            let node = found.ok_or_else(|| {
                let within =
                    self.template.kept().filter_map(|(_, it)| it.id.strip_prefix(&*prefix));
                let similar = suggestion(id, within.map(|id| id.trim_start_matches('/')));
                change.refuse(format!("there is no object with the id `{id}` to override{similar}"))
            })?;
            if change.json.is_null() {
                self.template.node_mut(node).is_removed = true;
                continue;
            }
            change.only("an override", &OVERRIDE_KEYS)?;
            if let Some(name) = change.get("name") {
                self.template.node_mut(node).name = name.name()?.into();
                self.note(node, || Aspect::Name);
            }
            self.edit_named(node, &change)?;
        }
        Ok(())
    }

    /// The same as `edit`, but a problem in this file names the object.
    pub(super) fn edit_named(&mut self, node: usize, part: &Part<'_, '_>) -> Result<(), Blamed> {
        self.edit(node, part).map_err(|(owner, problem)| {
            (owner, problem.within(format!("in `{}`", self.template.nodes[node].name)))
        })
    }

    fn edit(&mut self, node: usize, part: &Part<'_, '_>) -> Result<(), Blamed> {
        let before = self.template.nodes[node].weight();
        part.get("transform").map_or(Ok(()), |it| self.lay_component(node, "transform", &it))?;
        part.get("components").map_or(Ok(()), |it| self.lay_components(node, &it))?;
        for class in Part::items_of(&part.get("classes"))? {
            let name = class.name()?;
            self.note(node, || Aspect::Class(name.into()));
            let classes = &mut self.template.node_mut(node).classes;
            classes.insert(name.into());
            if classes.len() > CLASSES {
                return Err(class.refuse(format!("an object has at most {CLASSES} classes")));
            }
        }
        Part::items_of(&part.get("connections"))?
            .iter()
            .try_for_each(|it| self.connect(node, it))?;
        let growth = self.template.nodes[node].weight().saturating_sub(before);
        self.template.add_weight(&self.world.ledger, growth).map_err(|why| part.refuse(why))
    }

    pub fn lay_components(&mut self, node: usize, components: &Part<'_, '_>) -> Result<(), Blamed> {
        for (name, fields) in components.entries()? {
            match self.lay_component(node, name, &fields) {
                // It may name an asset that has gone too. The object keeps that component as it is.
                Err(_) if self.world.scenes.uses_copies && fold(name) != "transform" => {
                    self.template.node_mut(node).played.0.insert(Aspect::Component(fold(name)));
                }
                laid => laid?,
            }
        }
        let Node { rows, played, .. } = &*self.template.nodes[node];
        if self.world.scenes.uses_copies && !played.is_empty() {
            return Ok(());
        }
        rows.iter().try_for_each(|(&table, row)| {
            self.world.check_row(table, row, |other| rows.contains_key(&other)).map_err(|why| {
                (
                    None,
                    components.origin().at(&self.world.components[table].schema.name).problem(why),
                )
            })
        })
    }

    fn lay_component(
        &mut self,
        node: usize,
        name: &str,
        fields: &Part<'_, '_>,
    ) -> Result<(), Blamed> {
        let node = self.template.node_mut(node);
        if self.is_play {
            node.note_given(&fold(name), self.world.components.get(name), fields.json);
        }
        let found =
            if name == "transform" { Ok(TRANSFORM) } else { self.world.components.find(name) };
        let table = match found {
            Ok(table) if !self.world.components[table].is_unattended() => table,
            _ if self.world.roster.excuses(name, self.owner) => {
                check_foreign(fields.json, FOREIGN_DEPTH).map_err(|why| fields.refuse(why))?;
                node.lay_foreign(name, fields.json);
                let refusal =
                    || format!("an object has at most {FOREIGN} components of absent mods");
                return (node.foreign.len() <= FOREIGN)
                    .then_some(())
                    .ok_or_else(|| fields.refuse(refusal()));
            }
            found => found.map_err(|unknown| fields.refuse(unknown))?,
        };
        let schema = self.world.components[table].schema.clone();
        let base = node.rows.remove(&table).filter(|_| !fields.json.is_null());
        if base.is_none() && COSTLY.contains(&&*schema.name) {
            node.supplier = node.supplier.or(self.supplier);
        }
        let mut row = base.unwrap_or_else(|| schema.defaults.clone());
        if !fields.json.is_null() {
            let mut reading = Reading::new(self.world, Some(fields), name, Links::Later);
            reading.removed = std::mem::take(&mut node.removed_items);
            row = reading.row(&schema, &row, fields.json).map_err(|problem| (None, problem))?;
            node.removed_items = reading.removed;
        } else {
            node.removed_items.forget(&[fold(name)]);
        }
        if table == TRANSFORM || !fields.json.is_null() {
            node.rows.insert(table, row);
        }
        Ok(())
    }

    fn connect(&mut self, node: usize, part: &Part<'_, '_>) -> Result<(), Blamed> {
        let what = "a connection";
        part.only(what, &["signal", "target", "handler"])?;
        let (signal, handler) =
            (part.require(what, "signal")?.name()?, part.require(what, "handler")?);
        let handler =
            self.world.handler(handler.name()?, self.owner).map_err(|why| handler.refuse(why))?;
        let target = match part.get("target") {
            Some(target) => Link::new(&target.id()?, target.origin()),
            None => Link::new(".", part.origin()),
        };
        let connections = &mut self.template.node_mut(node).connections;
        if connections.len() == CONNECTIONS {
            return Err(part.refuse(format!("an object has at most {CONNECTIONS} connections")));
        }
        connections.push(Wiring {
            signal: signal.into(),
            target,
            handler,
            is_played: self.is_play,
        });
        Ok(())
    }
}

/// No component could be more than this. It is kept as JSON, which a client and a load must read back.
fn check_foreign(json: &Json, room: usize) -> Result<(), String> {
    let deeper = || format!("a component's JSON nests at most {FOREIGN_DEPTH} deep");
    let check = |inner| check_foreign(inner, room.checked_sub(1).ok_or_else(deeper)?);
    match json {
        Json::Array(items) => items.iter().try_for_each(check),
        // serde_json takes such a key for a word of its own.
        Json::Object(fields) => match fields.keys().find(|key| key.starts_with("$serde_json")) {
            Some(key) => Err(format!("`{key}` is not the name of a field")),
            None => fields.values().try_for_each(check),
        },
        _ => Ok(()),
    }
}

impl Node {
    fn note_given(&mut self, component: &str, table: Option<usize>, fields: &Json) {
        let has_it = table.is_some_and(|table| self.rows.contains_key(&table))
            || self.foreign.iter().any(|(known, _)| known == component);
        match has_it && fields.is_object() {
            true => self.played.add_given(component, fields, &[]),
            false => _ = self.played.0.insert(Aspect::Component(component.into())),
        }
    }

    fn lay_foreign(&mut self, name: &str, fields: &Json) {
        let name = fold(name);
        let earlier = self.foreign.extract_if(.., |(known, _)| *known == name).last();
        let mut merged = earlier.map(|(_, json)| json).unwrap_or_default();
        merge_json(&mut merged, fields);
        self.foreign.extend((!merged.is_null()).then_some((name, merged)));
    }
}
