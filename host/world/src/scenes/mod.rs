//! Blueprints and scenes. Both are files that are laid over each other into a template, from
//! which objects are made.

mod avatars;
mod blueprints;
mod copies;
mod entities;
mod gltf;
mod layer;
mod levels;
mod links;
mod listing;
mod patch_ids;
mod patches;
mod placing;
mod saving;
mod spawning;
mod template;
mod weight;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::catalog::Problem;
use towbar::catalog::text::{fold, path_suggestion};
use towbar::{Ledger, ModIndex};

use crate::api::JSON_FUEL;
use crate::fields::{Blamed, Part};
use crate::meshes::is_gltf;
use crate::quotas::{ALL_SCENE_MEMORY, ALL_SCENE_OBJECTS};
use crate::roster::Source;
use crate::{Object, World};
pub use levels::Fixture;
pub use links::Link;
pub use placing::{Root, frame_in_world};
pub use saving::SavedScenes;
pub use spawning::{Order, Spawner};
pub use template::{ROOT, Template, Wiring};
pub use weight::weigh_json;

/// How many files may lie within each other, or extend each other.
const NESTING: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub enum Sort {
    Blueprint,
    Scene,
}

/// With a blueprint's folded name, or a scene's folded path.
pub type Key = (Sort, String);

#[derive(Default)]
pub struct Scenes {
    /// By folded name.
    definitions: BTreeMap<String, blueprints::Definition>,
    /// By the folded path of a scene, which may not be there.
    scene_patches: BTreeMap<String, Vec<String>>,
    broken_patches: Vec<(ModIndex, Problem)>,
    templates: HashMap<Key, Result<Arc<Template>, Blamed>>,
    copies: BTreeMap<Key, copies::FileCopy>,
    uses_copies: bool,
    nodes: usize,
    bytes: usize,
    /// The files that are being read, each with its name as it is spelt.
    composing: Vec<(Key, String)>,
    /// What mods hold, by name, so that a handle follows a change to its files.
    held: BTreeMap<u64, Key>,
    last_held: u64,
    /// How often each mod has spawned, by id.
    spawned: BTreeMap<String, u64>,
    fixtures: Vec<Fixture>,
    patch_ids: patch_ids::PatchIds,
    pub level: Option<String>,
    pub next_level: Option<levels::Level>,
    /// The one that a save was about to change to, until the files are there.
    pub saved_next_level: Option<String>,
    /// The mods that have heard of the level, in any of their loads.
    /// With the avatars that each knows to be there.
    pub told: BTreeMap<ModIndex, Vec<Object>>,
}

impl Scenes {
    /// Counts what is kept of a file, or refuses it.
    fn keep(
        &mut self,
        ledger: &Ledger,
        nodes: usize,
        bytes: usize,
        shown: &str,
    ) -> Result<(), Problem> {
        let (nodes, bytes) = (self.nodes + nodes, self.bytes + bytes);
        let fits =
            ledger.allows(&ALL_SCENE_OBJECTS, nodes).and(ledger.allows(&ALL_SCENE_MEMORY, bytes));
        fits.map_err(|why| {
            Problem::new(format!("there is no room for `{shown}`: {}", why.message()))
        })?;
        (self.nodes, self.bytes) = (nodes, bytes);
        Ok(())
    }

    /// The objects of the files that have been read, and that a mod had the last part in.
    pub fn nodes_of(&self, mod_id: &str) -> impl Iterator<Item = &template::Node> {
        let own = self.templates.values().flatten();
        let own = own.filter(move |it| it.owner.as_deref() == Some(mod_id));
        own.flat_map(|it| it.kept()).map(|(_, node)| node)
    }

    pub fn hold(&mut self, key: Key) -> u64 {
        self.last_held += 1;
        self.held.insert(self.last_held, key);
        self.last_held
    }

    pub fn held(&self, number: u64) -> Key {
        self.held[&number].clone()
    }

    pub fn release(&mut self, number: u64) {
        self.held.remove(&number);
    }
}

impl World {
    pub(crate) fn template(&mut self, sort: Sort, name: &str) -> Result<Arc<Template>, Blamed> {
        let key = (sort, fold(name));
        if let Some(known) = self.scenes.templates.get(&key) {
            return known.clone();
        }
        let (shown, paths) = self.files_of(&key, name).map_err(|problem| (None, problem))?;
        let sources: Result<Vec<_>, _> =
            paths.iter().map(|path| self.read_source(&key, path)).collect();
        let composed = sources.and_then(|sources| self.compose(key.clone(), shown, &sources));
        // What is wrong with a file within another may depend on the way there.
        if composed.is_ok() || self.scenes.composing.is_empty() {
            self.scenes.templates.insert(key, composed.clone());
        }
        composed
    }

    /// The same, with no search for a similar name where it is not there.
    pub(crate) fn existing_template(&mut self, sort: Sort, name: &str) -> Option<Arc<Template>> {
        let exists = match sort {
            Sort::Blueprint => self.has_blueprint(name),
            Sort::Scene => {
                self.roster.has(name) || self.scenes.stand_in(&(sort, fold(name))).is_some()
            }
        };
        exists.then(|| self.template(sort, name).ok())?
    }

    /// A file counts too, since a template's links keep it for their messages.
    fn read_source(&mut self, key: &Key, path: &str) -> Result<Source, Blamed> {
        let source = match self.scenes.stand_in(key).filter(|_| !self.roster.has(path)) {
            Some(copy) => copy.read()?,
            None if is_gltf(path) => self.read_gltf(path)?,
            None => self.roster.read(path)?,
        };
        let bytes = source.file.text().len() + weigh_json(source.file.value());
        self.scenes
            .keep(&self.ledger, 0, bytes, path)
            .map_err(|problem| (source.owner.clone(), problem))?;
        Ok(source)
    }

    /// Its name as it is spelt, and the paths of its file and its patches.
    fn files_of(&self, key: &Key, name: &str) -> Result<(String, Vec<String>), Problem> {
        let (sort, folded) = key;
        if *sort == Sort::Scene {
            let path = match self.scenes.stand_in(key) {
                Some(copy) => copy.path(),
                None => self.roster.resource(name)?.path(),
            };
            return Ok((
                path.to_owned(),
                [&[path.to_owned()], self.scenes.patches_of(folded)].concat(),
            ));
        }
        let found = self.scenes.definitions.get(folded).ok_or_else(|| {
            let similar =
                path_suggestion(name, self.scenes.definitions.values().map(|it| &*it.name));
            Problem::new(format!("there is no blueprint `{name}`{similar}"))
        })?;
        Ok((found.name.clone(), found.paths.clone()))
    }

    fn compose(
        &mut self,
        key: Key,
        shown: String,
        sources: &[Source],
    ) -> Result<Arc<Template>, Blamed> {
        let (sort, mut template) = (key.0, Template::empty(self));
        let earlier_copy = self.scenes.copies.get(&key).cloned();
        self.scenes.copy_file(&key, &sources[0]);
        self.scenes.composing.push((key.clone(), shown));
        let laid = sources.iter().enumerate().try_for_each(|(place, source)| {
            self.unpaid_fuel += source.file.text().len() as u64 * JSON_FUEL;
            let top = Part::top(&source.file);
            let mut layer = layer::Layer::new(self, &mut template, source.owner.as_deref());
            layer.patch = (place > 0).then_some(&*source.path);
            let laid = layer.lay_file(&top, (place == 0).then_some(sort));
            template.owner = source.owner.clone().or(template.owner.take());
            laid.map_err(|(owner, problem)| (owner.or(template.owner.clone()), problem))
        });
        let shown = self.scenes.composing.pop().map(|(_, shown)| shown).unwrap_or_default();
        self.unpaid_fuel += (template.nodes.len() * 400 + template.bytes / 12) as u64;
        // A broken file does not replace the one that the objects were made from.
        self.scenes.copies.extend(earlier_copy.filter(|_| laid.is_err()).map(|copy| (key, copy)));
        laid?;
        let kept = self.scenes.keep(&self.ledger, template.nodes.len(), template.bytes, &shown);
        kept.map_err(|problem| (template.owner.clone(), problem))?;
        Ok(Arc::new(template))
    }

    /// The template that `part` names, as the base of the file being read or within it.
    fn needed(
        &mut self,
        sort: Sort,
        part: &Part<'_, '_>,
        is_base: bool,
    ) -> Result<Arc<Template>, Blamed> {
        let (name, chain) = (part.text()?, &self.scenes.composing);
        let key = (sort, fold(name));
        if let Some(start) = chain.iter().position(|(known, _)| *known == key) {
            let names =
                Vec::from_iter(chain[start..].iter().chain([&chain[start]]).map(|it| &*it.1));
            let what = match sort {
                Sort::Blueprint if is_base => "a blueprint extends",
                Sort::Blueprint => "a blueprint contains",
                Sort::Scene => "a scene contains",
            };
            return Err(part.refuse(format!("{what} itself: {}", names.join(" -> "))));
        }
        // One that has been read already is as deep as it would be to read now.
        let known = self.scenes.templates.get(&key).and_then(|it| it.as_ref().ok());
        if chain.len() + known.map_or(0, |it| it.depth) > NESTING {
            let first = &chain[0].1;
            return Err(part.refuse(format!("`{first}` extends or nests more than {NESTING} deep")));
        }
        if let Err(missing) = self.files_of(&key, name) {
            let own = chain.last().map_or("", |it| &it.1);
            let verb = if is_base { "extends" } else { "places" };
            return Err(part.refuse(format!("`{own}` {verb} `{name}`, and {}", missing.message())));
        }
        self.scenes.note_use(&key);
        self.template(sort, name)
    }
}
