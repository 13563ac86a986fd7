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
use towbar::catalog::Problem;
use towbar::{Host, ModIndex, Side};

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
    /// The objects of mods that are not running.
    dormant: BTreeMap<ModIndex, BTreeSet<Object>>,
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
            dormant: BTreeMap::new(),
            blueprints: Default::default(),
            components: Default::default(),
            input: input::Input::new(actions),
            physics: Default::default(),
            unsent: Vec::new(),
        };
        world.define_component::<physics::BodySpec>();
        world
    }

    /// Takes in the mods' components and blueprints. Call it each time that they have registered:
    /// at the start, and within a change of plan.
    ///
    /// A mod with a broken blueprint is stopped, and none of its blueprints is used.
    /// It is an error only if one of the game's own is broken.
    pub fn follow_mods<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> Result<(), Problem> {
        Self::load_blueprints(game, mods)?;
        let world = game.world();
        world.components.arrange(mods);
        world.add_missing_components();
        world.note_stopped_mods(mods);
        world.wake_objects(mods);
        Ok(())
    }
}
