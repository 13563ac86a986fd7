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

use serde_json::{Map, Value};
use towbar::{Api, Host, Level, ModIndex, ModState, Options, Result, Side, Vec2, Vec3};
use towbar_harness::{Game, Setup};
use towbar_world::{Fixture, HasWorld, Phases, World};

/// The text of the sandbox's IDL file.
pub const IDL: &str = include_str!("../../../idl/sandbox.idl");

/// Rises whenever its own rules or files make the same input lead to another world.
const SIMULATION: u32 = 1;

const ACTIONS: [(&str, &[&str]); 6] = [
    ("vehicle.forward", &["W", "Up", "RightTrigger"]),
    ("vehicle.back", &["S", "Down", "LeftTrigger"]),
    ("vehicle.left", &["A", "Left", "LeftStickLeft"]),
    ("vehicle.right", &["D", "Right", "LeftStickRight"]),
    ("vehicle.brake", &["Space", "PadEast"]),
    ("vehicle.mod", &["ShiftLeft", "PadSouth"]),
];
const DEFAULT_LEVEL: &str = "sandbox_res/levels/Field.scene";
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

    fn simulation() -> String {
        format!(
            "host {}, world {}, sandbox {SIMULATION}",
            towbar::SIMULATION,
            towbar_world::SIMULATION
        )
    }

    fn new(side: Side) -> Self {
        let mut world = World::new(side);
        world.define_component::<vehicle::Design>();
        for (action, bindings) in ACTIONS {
            world.define_action(action, bindings).expect("the sandbox's own bindings are sound");
        }
        Self { world }
    }

    fn begin(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result {
        self.follow_mods(mods)?;
        if mods.side() == Side::Client {
            return Ok(());
        }
        let ground = Fixture::new("Ground", "Terrain/Ground", GROUND_CENTRE);
        self.world.set_fixtures([ground, self.player(mods, setup.avatar.as_deref())]);
        self.world.load_level(setup.level.as_deref().unwrap_or(DEFAULT_LEVEL))
    }

    fn save(&mut self, mods: &mut Host<Self>) -> Result<Vec<u8>> {
        World::save(self, mods)
    }

    fn restore(&mut self, mods: &mut Host<Self>, saved: &[u8]) -> Result {
        World::restore(self, mods, saved)
    }

    fn purge(&mut self, mods: &mut Host<Self>, gone: ModIndex) -> Result {
        World::purge(self, mods, gone)
    }

    fn follow_mods(&mut self, mods: &mut Host<Self>) -> Result {
        World::follow_mods(self, mods).map_err(|problem| problem.summary().into())
    }

    fn entered(&mut self, mods: &mut Host<Self>) {
        World::entered(self, mods);
    }

    fn tick(&mut self, mods: &mut Host<Self>, dt: f32) {
        self.world.take_input();
        if mods.side() == Side::Client {
            World::start_tick(self, mods, dt);
            mods.run_tick_hooks(self, dt);
            World::run_components(self, mods, Phases::CLIENT_TICK, dt);
        } else {
            vehicle::take_player_input(&mut self.world);
            World::start_tick(self, mods, dt);
            mods.run_tick_hooks(self, dt);
            World::run_components(self, mods, Phases::PRE_TICK, dt);
            vehicle::drive_all(&mut self.world, dt);
            mods.traced("physics", |_| self.world.step_physics(dt));
            World::run_components(self, mods, Phases::TICK, dt);
        }
        World::finish_tick(self, mods);
    }

    fn update(&mut self, mods: &mut Host<Self>, dt: f32) {
        World::run_components(self, mods, Phases::UPDATE, dt);
    }

    fn end(&mut self, mods: &mut Host<Self>) {
        World::end(self, mods);
    }

    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        self.world.set_input(name, strength)
    }

    fn move_mouse(&mut self, by: Vec2) -> Result {
        self.world.move_mouse(by)
    }

    fn take_outgoing(&mut self) -> Vec<u8> {
        self.world.take_outgoing()
    }

    fn receive(&mut self, mods: &mut Host<Self>, bytes: &[u8]) -> Result {
        World::receive(self, mods, bytes)
    }

    fn world_hash(&self) -> String {
        self.world.hash()
    }

    fn describe(&self, object: &str) -> Option<Value> {
        self.world.describe(self.world.look_up(object)?)
    }

    fn snapshot(&self) -> Map<String, Value> {
        self.world.snapshot()
    }

    fn set(&mut self, object: &str, component: &str, pointer: &str, value: &Value) -> Result {
        let found =
            self.world.look_up(object).ok_or_else(|| format!("there is no object `{object}`"))?;
        self.world.set(found, component, pointer, value)
    }

    fn take_signals(&mut self) -> Vec<Value> {
        self.world.take_signals()
    }
}

impl Sandbox {
    fn player(&self, mods: &mut Host<Self>, chosen: Option<&str>) -> Fixture {
        let player = |blueprint| Fixture::new("Player", blueprint, START).avatar();
        let a_mod_is_out =
            mods.mods().any(|(index, _)| mods.status(index).state != ModState::Running);
        match chosen {
            // The blueprint may be that mod's, and the other mods should still run.
            Some(chosen) if a_mod_is_out && !self.world.has_blueprint(chosen) => {
                let text = format!(
                    "the player gets {DEFAULT_AVATAR}, since there is no blueprint `{chosen}`"
                );
                mods.log(None, Level::Warn, text);
                player(DEFAULT_AVATAR)
            }
            Some(chosen) => player(chosen).replacing(),
            None => player(DEFAULT_AVATAR),
        }
    }
}
