//! The objects that a file adds: their ids, their parents, and what they place.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use towbar::catalog::text::fold;

use super::Sort;
use super::layer::Layer;
use super::links::Finder;
use super::template::{ROOT, Template};
use crate::fields::{Blamed, Part};
use crate::objects::{DEPTH, check_length};
use crate::quotas::SCENE_OBJECTS;

const KEYS: [&str; 10] = [
    "id",
    "name",
    "parent",
    "transform",
    "components",
    "classes",
    "connections",
    "blueprint",
    "scene",
    "overrides",
];

/// The first of `stem`, `stem~2` and so on that is free. `count` is how many have been tried.
pub fn next_id(stem: &str, count: &mut usize, mut is_free: impl FnMut(&str) -> bool) -> String {
    loop {
        *count += 1;
        let id = if *count == 1 { stem.to_owned() } else { format!("{stem}~{count}") };
        if is_free(&id) {
            return id;
        }
    }
}

impl Layer<'_> {
    pub(super) fn add_entities(&mut self, top: &Part<'_, '_>) -> Result<(), Blamed> {
        let list = top.get("entities");
        let entities = Part::items_of(&list)?;
        entities.iter().try_for_each(|entity| entity.only("an entity", &KEYS))?;
        let mut added = Vec::new();
        self.template.by_id.reserve(entities.len());
        for (entity, id) in entities.iter().zip(self.ids(&entities)?) {
            added.push(self.add_entity(entity, &id)?);
        }
        let (finder, mut parents) = (Finder::new(self.template), Vec::new());
        for (entity, &node) in entities.iter().zip(&added) {
            let Some(parent) = entity.get("parent") else { continue };
            let (text, name) = (parent.id()?, &self.template.nodes[node].name);
            let found =
                finder.find(&text, ROOT).and_then(|it| it.ok_or_else(|| finder.missing(&text)));
            parents
                .push((node, found.map_err(|why| parent.refuse(format!("in `{name}`: {why}")))?));
        }
        parents
            .into_iter()
            .for_each(|(node, parent)| self.template.node_mut(node).parent = Some(parent));
        for (entity, (&node, next)) in entities.iter().zip(added.iter().zip(1..)) {
            let end = added.get(next).copied().unwrap_or(self.template.nodes.len());
            (node..end)
                .try_for_each(|node| check_depth(self.template, node))
                .map_err(|why| (None, entity.origin().at("parent").problem(why)))?;
        }
        self.template.entities = added;
        Ok(())
    }

    /// One that is left out is the name, with `~2` and so on where that is taken.
    fn ids(&mut self, entities: &[Part<'_, '_>]) -> Result<Vec<String>, Blamed> {
        let mut taken = HashSet::with_capacity(entities.len());
        let mut take =
            |id: &str| self.template.with_id(id).is_none() && taken.insert(id.to_owned());
        let mut given = Vec::new();
        for part in entities.iter().map(|entity| entity.get("id")) {
            let id = part.as_ref().map(Part::id).transpose()?;
            if let Some((id, part)) = id.as_ref().zip(part) {
                check_length(id).map_err(|why| part.refuse(format!("an id {why}")))?;
                if id.is_empty() || id.starts_with('.') || id.contains(['/', '#']) {
                    let rule =
                        "an id is not empty, has no `/` or `#`, and does not start with a dot";
                    return Err(part.refuse(format!("`{id}` will not do: {rule}")));
                }
                if !take(id) {
                    return Err(part.refuse(format!("two objects have the id `{id}`")));
                }
            }
            given.push(id);
        }
        let mut stems = Vec::new();
        for (entity, given) in entities.iter().zip(&given) {
            let name = entity.require("an entity", "name")?.name()?;
            let stem = match name {
                "" => Cow::from("_"),
                _ if name.contains(['/', '#']) => name.replace(['/', '#'], "_").into(),
                _ => name.into(),
            };
            stems.push(given.is_none().then_some(stem));
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut derived = Vec::new();
        for stem in stems.iter().map(Option::as_deref) {
            let is_free = |id: &str| self.patch.is_some() || take(id);
            derived.push(stem.map(|stem| {
                // Only a stem that has been taken needs a count.
                let mut count = counts.get(stem).copied().unwrap_or(0);
                let id = next_id(stem, &mut count, is_free);
                counts.extend((count > 1 || self.patch.is_some()).then_some((stem, count)));
                (stem, id)
            }));
        }
        let derived = match self.patch {
            Some(path) => self.world.ids_in_patch(path, derived, &mut take),
            None => derived.into_iter().map(|it| Some(it?.1)).collect(),
        };
        Ok(given
            .into_iter()
            .zip(derived)
            .filter_map(|(given, derived)| given.or(derived))
            .collect())
    }

    fn add_entity(&mut self, entity: &Part<'_, '_>, id: &str) -> Result<usize, Blamed> {
        let name = entity.require("an entity", "name")?.name()?;
        let blueprint = entity.get("blueprint");
        let inner = match (&blueprint, entity.get("scene")) {
            (Some(_), Some(scene)) => {
                return Err(scene.refuse(format!(
                    "`{name}` has a `blueprint` and a `scene`, and may have one"
                )));
            }
            (Some(blueprint), _) => Some(self.world.needed(Sort::Blueprint, blueprint, false)?),
            (_, Some(scene)) => Some(self.world.needed(Sort::Scene, &scene, false)?),
            _ => None,
        };
        let (nodes, bytes) = inner.as_ref().map_or((1, 0), |it| (it.nodes.len(), it.bytes));
        let (ledger, template) = (&self.world.ledger, &mut *self.template);
        let has_room = ledger.allows(&SCENE_OBJECTS, template.nodes.len() - 1 + nodes);
        has_room.map_err(|why| entity.refuse(why.message()))?;
        template.add_weight(ledger, bytes + nodes * id.len()).map_err(|why| entity.refuse(why))?;
        let node = match &inner {
            Some(inner) => {
                template.depth = template.depth.max(inner.depth + 1);
                template.nest(inner, id, name)
            }
            None => template.add_bare(self.world, id, name),
        };
        if let Some(blueprint) = blueprint {
            template.node_mut(node).blueprint = Some(fold(blueprint.text()?).into());
        }
        for added in (node..template.nodes.len()).filter(|_| self.supplier.is_some()) {
            template.node_mut(added).supplier = self.supplier;
        }
        self.edit_named(node, entity)?;
        entity
            .get("overrides")
            .map_or(Ok(()), |overrides| self.override_within(node, &overrides))?;
        Ok(node)
    }
}

fn check_depth(template: &Template, node: usize) -> Result<(), String> {
    if template.line(node).nth(DEPTH).is_none() {
        return Ok(());
    }
    let line = Vec::from_iter(template.line(node).take(DEPTH));
    let repeat =
        (1..DEPTH).find_map(|end| Some(line[..end].iter().position(|&it| it == line[end])?..=end));
    Err(match repeat {
        Some(range) => {
            let names = Vec::from_iter(line[range].iter().map(|&node| &*template.nodes[node].name));
            format!("an object lies below itself: {}", names.join(" -> "))
        }
        None => format!("`{}` lies more than {DEPTH} deep", template.nodes[node].name),
    })
}
