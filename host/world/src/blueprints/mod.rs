//! Blueprints: types of object as data, at `<pack>/blueprints/<name>.blueprint`.

mod loading;
mod prototype;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use towbar::catalog::text::{fold, suggestion};
use towbar::{ErrorKind, Result};

use crate::idl::Blueprint;
use crate::{Object, World};
pub use prototype::Prototype;

/// A component that the game itself implements, and that blueprints give as JSON.
pub trait EngineComponent: DeserializeOwned + Send + Sync + 'static {
    /// Its key in blueprints. It has no `.`, since names with one belong to mods.
    const NAME: &'static str;

    /// The other components of the game that an object must have before this one.
    const REQUIRES: &'static [&'static str] = &[];

    /// Refuses values that the game cannot work with. The message names the field.
    fn check(&self) -> Result<(), String>;

    /// Gives the component to a new object, on either side.
    fn attach(&self, world: &mut World, object: Object);
}

#[derive(Default)]
pub struct Blueprints {
    /// In the order in which they are attached.
    engine_components: Vec<prototype::EngineKind>,
    /// Mods hold these by number, so one keeps its place through a change of plan, even if it is gone.
    prototypes: Vec<Arc<Prototype>>,
    by_folded_name: BTreeMap<String, Blueprint>,
}

impl Blueprints {
    pub fn find(&self, name: &str) -> Result<Blueprint> {
        self.by_folded_name.get(&fold(name)).copied().ok_or_else(|| {
            let similar = suggestion(
                name,
                self.by_folded_name.values().map(|&it| self.prototype(it).name.as_str()),
            );
            ErrorKind::NotFound.because(format!("there is no blueprint `{name}`{similar}"))
        })
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Prototype>> {
        self.by_folded_name.get(&fold(name)).map(|&blueprint| self.prototype(blueprint))
    }

    fn replace_all(&mut self, current: Vec<Arc<Prototype>>) {
        let places: BTreeMap<_, _> =
            self.prototypes.iter().map(|it| fold(&it.name)).zip(0..).collect();
        self.by_folded_name.clear();
        for prototype in current {
            let name = fold(&prototype.name);
            let place = places.get(&name).copied().unwrap_or(self.prototypes.len());
            match self.prototypes.get_mut(place) {
                Some(earlier) => *earlier = prototype,
                None => self.prototypes.push(prototype),
            }
            self.by_folded_name.insert(name, Blueprint(place as u64));
        }
    }

    /// What it costs to look for a similar name, should this one be unknown.
    pub fn search_fuel(&self, name: &str) -> u64 {
        let is_known = self.by_folded_name.contains_key(&fold(name));
        if is_known { 0 } else { self.prototypes.len() as u64 * 2000 }
    }

    pub fn prototype(&self, blueprint: Blueprint) -> &Arc<Prototype> {
        &self.prototypes[blueprint.0 as usize]
    }
}

impl World {
    /// Lets blueprints use a component of the game's. Define it after those that it requires.
    pub fn define_component<C: EngineComponent>(&mut self) {
        self.blueprints.engine_components.push(prototype::EngineKind::of::<C>());
    }
}
