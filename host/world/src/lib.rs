//! A world for mods to live in: objects, components, blueprints, input, physics and replication.
//!
//! A game that holds a [`World`] and implements [`HasWorld`] offers all of `world.idl`.

#![forbid(unsafe_code)]

mod api;
mod blueprints;
mod components;
/// The bindings of the `world` API.
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(missing_docs, unused_imports, clippy::type_complexity)]
pub mod idl;
mod input;
mod numbers;
mod objects;
mod physics;
mod replication;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::Entity;
use towbar::{ModIndex, Side};

pub use blueprints::EngineComponent;
pub use idl::{Body, Object, Phases, Transform};
pub use numbers::require_range;
pub use physics::{Suspension, WheelInput, WheelMount, WheelState};

/// A game that has a world.
pub trait HasWorld: Sized + 'static {
    /// The world of this side.
    fn world(&mut self) -> &mut World;
}

/// One side's world. The server's is the truth; a client's is a copy of what the server sends.
pub struct World {
    side: Side,
    ecs: bevy_ecs::world::World,
    /// An [`Object`]'s key is its lasting id, which counts up, so this is in order of creation.
    entities: BTreeMap<Object, Entity>,
    by_name: BTreeSet<(String, Object)>,
    next_id: u64,
    spawned_by: BTreeMap<ModIndex, BTreeSet<Object>>,
    blueprints: blueprints::Blueprints,
    components: components::Tables,
    input: input::Input,
    physics: physics::Physics,
    unsent: Vec<replication::Change>,
}

impl World {
    /// An empty world, whose players have these input actions.
    pub fn new(side: Side, actions: &[&str]) -> Self {
        let mut world = Self {
            side,
            ecs: Default::default(),
            entities: BTreeMap::new(),
            by_name: BTreeSet::new(),
            next_id: 1,
            spawned_by: BTreeMap::new(),
            blueprints: Default::default(),
            components: Default::default(),
            input: input::Input::new(actions),
            physics: Default::default(),
            unsent: Vec::new(),
        };
        world.define_component::<physics::BodySpec>();
        world
    }
}
