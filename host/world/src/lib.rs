//! A world for mods to live in: objects, components, scenes, signals, data assets, input, physics,
//! scripts and replication.
//!
//! A game that holds a [`World`] and implements [`HasWorld`] offers all of `world.idl`.
//! `docs/embedding.md` shows the order in which it calls the phases.

#![forbid(unsafe_code)]

mod animation;
mod api;
mod assets;
mod broken_mods;
mod changes;
mod components;
mod definitions;
mod dormancy;
mod fields;
mod hash;
/// The bindings of the `world` API.
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(missing_docs, unused_imports, clippy::type_complexity, clippy::too_many_arguments)]
pub mod idl;
mod input;
mod life_cycle;
mod meshes;
mod messages;
mod migration;
mod numbers;
mod object_access;
mod objects;
mod payers;
mod physics;
mod players;
mod provenance;
pub mod quotas;
mod replication;
mod roster;
mod saving;
mod scenes;
mod scripts;
mod signals;
mod slot_index;
mod snapshot;
mod tick;
mod timers;
mod transform;

use towbar::{Error, ErrorKind, Ledger, Result, Side};

pub use components::EngineComponent;
pub use fields::{Angles, Described, Reference};
pub use idl::{Body, Object, Phases, Press, Transform};
pub use meshes::{MeshFile, MeshNode, MeshReader, file_and_node};
pub use physics::{Suspension, WheelInput, WheelMount, WheelState};
pub use scenes::Fixture;

/// What [`described!`] is written in. It is not part of the stable API.
#[doc(hidden)]
pub mod glue {
    pub use crate::fields::{Kind, Member, Type, Value};
}

/// Rises whenever the same world and input may give other results, as with another physics engine.
pub const SIMULATION: u32 = 3;

/// A game that has a world.
pub trait HasWorld: Sized + 'static {
    /// The world of this side.
    fn world(&mut self) -> &mut World;

    /// A mod has given a player another object to steer, and nobody steers this one any more.
    fn avatar_left_behind(&mut self, _object: Object) {}
}

/// One side's world. The server's is the truth; a client's is a copy of what the server sends.
///
/// This server loads a level from the game's own pack, and lets a crate fall for a second:
///
/// ```
/// use towbar::catalog::{Pack, Plan};
/// use towbar::{Host, Options, Prepared, Side, TICK_SECONDS};
/// use towbar_world::{HasWorld, World};
///
/// struct Game(World);
///
/// impl HasWorld for Game {
///     fn world(&mut self) -> &mut World {
///         &mut self.0
///     }
/// }
///
/// let level = r#"{"entities": [{"name": "Crate", "components": {"body": {}, "collider": {}}}]}"#;
/// let pack = Pack::embedded("game_res", [("First.scene", level.as_bytes())])?;
/// let options = Options::new().game_pack(pack);
/// let prepared = Prepared::with_options(&Plan::default(), towbar_world::idl::api(), options);
/// let (mut game, mut mods) = (Game(World::new(Side::Server)), Host::new(Side::Server, &prepared));
///
/// mods.register(&mut game);
/// World::follow_mods(&mut game, &mut mods)?;
/// game.0.load_level("game_res/First.scene")?;
/// mods.enter(&mut game);
/// World::entered(&mut game, &mut mods);
/// for _ in 0..60 {
///     World::start_tick(&mut game, &mut mods, TICK_SECONDS);
///     mods.run_tick_hooks(&mut game, TICK_SECONDS);
///     game.0.step_physics(TICK_SECONDS);
///     World::finish_tick(&mut game, &mut mods);
///     mods.end_tick(&mut game);
/// }
///
/// let fallen = game.0.find("Crate").and_then(|object| game.0.transform(object));
/// assert!(fallen.is_some_and(|transform| transform.position.y < -4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// A change that is refused leaves the world as it was. Its error has the kind `DeadHandle` if the
/// object is gone, `NotFound` if that lacks the component, `WrongSide` if only the server may make
/// the change, `Quota` past a limit, and `InvalidArgument` for a value or a file that does not fit.
pub struct World {
    side: Side,
    ledger: Ledger,
    roster: roster::Roster,
    definitions: definitions::Definitions,
    objects: objects::Objects,
    components: components::Tables,
    life: life_cycle::LifeCycle,
    scenes: scenes::Scenes,
    sources: provenance::Sources,
    other_versions: migration::OtherVersions,
    assets: assets::Assets,
    animations: animation::Animations,
    signals: signals::Signals,
    timers: timers::Timers,
    messages: messages::Messages,
    input: input::Input,
    physics: physics::Physics,
    meshes: meshes::Meshes,
    scripts: scripts::Scripts,
    players: players::Players,
    replication: replication::Replication,
    digests: hash::Digests,
    /// What has been done since a mod's call began, which that call must pay for.
    unpaid_fuel: u64,
}

impl World {
    /// An empty world, with the components that every game has.
    pub fn new(side: Side) -> Self {
        Self::with_components(side, Self::define_physics)
    }

    /// The same without `body`, `collider`, `joint` and `character`, for a game that has no physics
    /// or brings its own. Files that use those are refused, and a cast meets nothing.
    pub fn without_physics(side: Side) -> Self {
        Self::with_components(side, |_| {})
    }

    fn with_components(side: Side, define_physics: fn(&mut Self)) -> Self {
        let mut world = Self {
            side,
            ledger: Default::default(),
            roster: Default::default(),
            definitions: Default::default(),
            objects: objects::Objects::new(side),
            components: Default::default(),
            life: Default::default(),
            scenes: Default::default(),
            sources: Default::default(),
            other_versions: Default::default(),
            assets: Default::default(),
            animations: Default::default(),
            signals: Default::default(),
            timers: Default::default(),
            messages: Default::default(),
            input: Default::default(),
            physics: Default::default(),
            meshes: Default::default(),
            scripts: Default::default(),
            players: Default::default(),
            replication: Default::default(),
            digests: Default::default(),
            unpaid_fuel: 0,
        };
        world.define_component::<transform::TransformFields>();
        define_physics(&mut world);
        world.define_component::<timers::Timer>();
        world.define_component::<scripts::ScriptFields>();
        world.define_component::<animation::Animator>();
        world
    }

    /// Counts all that the world holds in a ledger: the host's, or its own again after a step back.
    fn use_ledger(&mut self, ledger: Ledger) {
        ledger.clear(&quotas::WORLD_MEMORY);
        self.objects.use_ledger(&ledger);
        self.components.use_ledger(&ledger);
        self.assets.use_ledger(&ledger);
        self.ledger = ledger;
    }

    fn require_server(&self, what: &str) -> Result {
        let refusal = || ErrorKind::WrongSide.because(format!("only the server {what}"));
        (self.side == Side::Server).then_some(()).ok_or_else(refusal)
    }
}

fn invalid(message: impl Into<String>) -> Error {
    ErrorKind::InvalidArgument.because(message.into())
}

fn damaged_save(cause: impl std::fmt::Display) -> Error {
    refused(towbar::catalog::sealed::WORLD.damaged(cause))
}

/// A mod gets what is wrong with a file or with its JSON as a refusal.
fn refused(problem: towbar::catalog::Problem) -> Error {
    invalid(problem.summary())
}
