//! Which colliders meet. Layers go by name, so that mods need not share out rapier's 32 bits.

use rapier3d::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;

#[derive(Default, Deserialize, Serialize)]
pub struct Layers(FxHashMap<ColliderHandle, (String, Vec<String>)>);

/// Letter case makes no difference to a layer.
pub fn folded(layers: &[String]) -> Vec<String> {
    layers.iter().map(|layer| fold(layer)).collect()
}

impl Layers {
    pub fn insert(&mut self, collider: ColliderHandle, layer: String, ignores: Vec<String>) {
        self.0.insert(collider, (fold(&layer), folded(&ignores)));
    }

    pub fn remove(&mut self, collider: ColliderHandle) {
        self.0.remove(&collider);
    }

    /// The layers must be [`folded`].
    pub fn is_in(&self, collider: ColliderHandle, layers: &[String]) -> bool {
        self.0.get(&collider).is_some_and(|(layer, _)| layers.contains(layer))
    }

    pub fn meet(&self, one: ColliderHandle, other: ColliderHandle) -> bool {
        let ignores =
            |own, other| self.0.get(&own).is_some_and(|(_, ignored)| self.is_in(other, ignored));
        !(ignores(one, other) || ignores(other, one))
    }
}

impl PhysicsHooks for Layers {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        self.meet(pair.collider1, pair.collider2).then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext<'_>) -> bool {
        self.meet(pair.collider1, pair.collider2)
    }
}
