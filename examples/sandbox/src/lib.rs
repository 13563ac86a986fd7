//! The sandbox: flat ground and a car. It is the game that the `towbar` command runs by default,
//! and it uses nothing but Towbar's public API.

#![forbid(unsafe_code)]

mod api;
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(unused_imports)]
mod idl;
mod pack;
mod vehicle;

use towbar::{Api, Host, Level, ModState, Options, Result, Side, Vec3};
use towbar_harness::{Game, Setup};
use towbar_world::{HasWorld, Phases, World};

/// The text of the sandbox's IDL file.
pub const IDL: &str = include_str!("../../../idl/sandbox.idl");

const ACTIONS: [&str; 6] = [
    "vehicle.forward",
    "vehicle.back",
    "vehicle.left",
    "vehicle.right",
    "vehicle.brake",
    "vehicle.mod",
];
const DEFAULT_AVATAR: &str = "Vehicles/Scout";
const GROUND_CENTRE: Vec3 = Vec3 { x: 0.0, y: -10.0, z: 0.0 };
const START: Vec3 = Vec3 { x: 0.0, y: 1.0, z: 0.0 };

/// One side of the game.
pub struct Sandbox {
    world: World,
}

impl HasWorld for Sandbox {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Game for Sandbox {
    fn api() -> Api<Self> {
        idl::api()
    }

    fn options() -> Options {
        Options::new().game_pack(pack::load())
    }

    fn new(side: Side) -> Self {
        let mut world = World::new(side, &ACTIONS);
        world.define_component::<vehicle::Design>();
        Self { world }
    }

    fn begin(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result {
        self.follow_mods(mods)?;
        if mods.side() == Side::Client {
            return Ok(());
        }
        self.world.spawn("Terrain/Ground", "Ground", GROUND_CENTRE)?;
        let a_mod_is_out =
            mods.mods().any(|(index, _)| mods.status(index).state != ModState::Running);
        let player = match self.world.spawn(
            setup.avatar.as_deref().unwrap_or(DEFAULT_AVATAR),
            "Player",
            START,
        ) {
            // The blueprint may be that mod's, and the other mods should still run.
            Err(error) if a_mod_is_out => {
                mods.log(
                    None,
                    Level::Warn,
                    format!("the player gets {DEFAULT_AVATAR}, since {error}"),
                );
                self.world.spawn(DEFAULT_AVATAR, "Player", START)
            }
            spawned => spawned,
        };
        self.world.set_avatar(player?);
        Ok(())
    }

    fn follow_mods(&mut self, mods: &mut Host<Self>) -> Result {
        World::follow_mods(self, mods).map_err(|problem| problem.summary().into())
    }

    fn tick(&mut self, mods: &mut Host<Self>, dt: f32) {
        if mods.side() == Side::Client {
            mods.run_tick_hooks(self, dt);
            return World::run_components(self, mods, Phases::CLIENT_TICK, dt);
        }
        vehicle::take_player_input(&mut self.world);
        mods.run_tick_hooks(self, dt);
        World::run_components(self, mods, Phases::PRE_TICK, dt);
        vehicle::drive_all(&mut self.world, dt);
        self.world.step_physics(dt);
        World::run_components(self, mods, Phases::TICK, dt);
    }

    fn hold(&mut self, actions: &[&str]) -> Result {
        self.world.hold(actions)
    }

    fn take_outgoing(&mut self) -> Vec<u8> {
        self.world.take_outgoing()
    }

    fn receive(&mut self, mods: &mut Host<Self>, bytes: &[u8]) -> Result {
        self.world.receive(mods, bytes)
    }

    fn world_hash(&self) -> String {
        self.world.hash()
    }

    fn describe(&self, object: &str) -> Option<serde_json::Value> {
        self.world.describe(self.world.find(object)?)
    }
}
