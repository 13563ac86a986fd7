//! The sandbox: hills, ramps and a car. It is the game that the `towbar` command runs by default,
//! and it uses nothing but Towbar's public API.

#![forbid(unsafe_code)]

mod api;
mod chase;
mod events;
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(unused_imports)]
mod idl;
mod landscape;
mod looks;
mod pack;
mod stunts;
mod terrain;
mod vehicle;

use serde_json::Value;
use towbar::{Api, Host, Level, ModState, Options, Result, Side, Vec2, Vec3};
use towbar_harness::{Setup, WorldGame};
use towbar_stage::{HasStage, Show, Stage};
use towbar_world::{Fixture, HasWorld, Object, World};

/// The text of the sandbox's IDL file.
pub const IDL: &str = include_str!("../../../idl/sandbox.idl");

/// The level that a player starts in. Tests and `towbar run` get a flat field.
pub const PLAYGROUND: &str = "sandbox_res/levels/Playground.scene";

/// Rises whenever its own rules or files make the same input lead to another world.
const SIMULATION: u32 = 2;

const ACTIONS: [(&str, &[&str]); 7] = [
    ("vehicle.forward", &["W", "Up", "RightTrigger"]),
    ("vehicle.back", &["S", "Down", "LeftTrigger"]),
    ("vehicle.left", &["A", "Left", "LeftStickLeft"]),
    ("vehicle.right", &["D", "Right", "LeftStickRight"]),
    ("vehicle.brake", &["Space", "PadEast"]),
    ("vehicle.mod", &["ShiftLeft", "PadSouth"]),
    ("vehicle.reset", &["R", "PadNorth"]),
];
const DEFAULT_LEVEL: &str = "sandbox_res/levels/Field.scene";
const DEFAULT_AVATAR: &str = "Vehicles/Scout";
const GROUND_CENTRE: Vec3 = Vec3 { x: 0.0, y: -10.0, z: 0.0 };
const START: Vec3 = Vec3 { x: 0.0, y: 1.0, z: 0.0 };

/// One side of the game.
pub struct Sandbox {
    world: World,
    stage: Stage,
    chase: chase::Chase,
    looks: looks::Looks,
}

impl HasWorld for Sandbox {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn avatar_left_behind(&mut self, object: Object) {
        vehicle::set_controls(
            &mut self.world,
            object,
            vehicle::Controls { brake: true, ..Default::default() },
        );
    }
}

impl HasStage for Sandbox {
    fn stage(&mut self) -> (&mut Stage, &World) {
        (&mut self.stage, &self.world)
    }
}

impl WorldGame for Sandbox {
    fn api() -> Api<Self> {
        idl::api()
    }

    fn options() -> Options {
        Options::new().game_pack(pack::load())
    }

    fn rules() -> String {
        format!("sandbox {SIMULATION}")
    }

    fn new(side: Side) -> Self {
        let mut world = World::new(side);
        world.define_component::<vehicle::Design>();
        world.define_component::<terrain::Terrain>();
        let stage = Stage::new(&mut world);
        for (action, bindings) in ACTIONS {
            world.define_action(action, bindings).expect("the sandbox's own bindings are sound");
        }
        Self { world, stage, chase: Default::default(), looks: Default::default() }
    }

    fn shared_world(&self) -> &World {
        &self.world
    }

    fn load_first_level(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result {
        let ground = Fixture::new("Ground", "Terrain/Ground", GROUND_CENTRE);
        self.world.set_fixtures([ground, self.player(mods, setup.avatar.as_deref())]);
        self.world.load_level(setup.level.as_deref().unwrap_or(DEFAULT_LEVEL))
    }

    fn followed_mods(&mut self, mods: &mut Host<Self>) {
        self.looks = Default::default();
        Stage::follow_mods(self, mods);
    }

    fn before_mods(&mut self, side: Side) {
        match side {
            Side::Client => self.stage.start_tick(),
            Side::Server => vehicle::take_player_input(&mut self.world),
        }
    }

    fn before_physics(&mut self, mods: &mut Host<Self>, dt: f32) {
        self.world.avatars().into_iter().for_each(|avatar| self.offer_controls(mods, avatar));
        vehicle::drive_all(&mut self.world, dt);
        for avatar in self.world.avatars() {
            _ = match stunts::help(&mut self.world, avatar, dt) {
                Ok(Some(place)) => self.offer_righting(mods, avatar, place),
                other => other.map(drop),
            };
        }
    }

    fn after_components(&mut self) {
        vehicle::show_all(&mut self.world);
    }

    fn start_frame(&mut self, mods: &mut Host<Self>, dt: f32, fraction: f32) {
        let eye = self.chase.follow(&mut self.world, dt, fraction);
        Stage::start_frame(self, mods, dt, fraction, eye);
        self.looks.follow(&mut self.stage, &self.world, mods, dt, fraction);
    }

    fn finish_frame(&mut self) {
        self.stage.finish_frame();
    }

    fn moved_mouse(&mut self, by: Vec2) {
        self.stage.move_mouse(by);
    }

    fn resize(&mut self, size: Vec2) -> Result {
        self.stage.resize(size)
    }

    fn click(&mut self, mods: &mut Host<Self>, button: &str) -> Result {
        Stage::click(self, mods, button)
    }

    fn fill_in(&mut self, mods: &mut Host<Self>, input: &str, value: &Value) -> Result {
        Stage::fill_in(self, mods, input, value)
    }

    fn check_reach(&mut self, mods: &mut Host<Self>, widget: &str) -> Result {
        Stage::check_reach(self, mods, widget)
    }

    fn route_input(&mut self, name: &str, strength: f32) -> Result {
        Stage::set_input(self, name, strength)
    }

    fn describe_stage(&mut self, mods: &Host<Self>) -> Value {
        Stage::summary(self, mods)
    }
}

impl Sandbox {
    /// The client's last frame, for a window to draw and sound.
    pub fn show(&mut self, mods: &mut Host<Self>) -> Show {
        let props = self.looks.props(&self.world);
        let mut show = Stage::show(self, mods, &props);
        self.looks.add_dashboard(&self.world, &mut show);
        show
    }

    /// The blueprints that a player can choose from: those in a folder `Vehicles`, but for trailers.
    pub fn vehicles(&mut self) -> Vec<String> {
        let mut all = self.world.blueprints();
        all.retain(|name| {
            let design = self.world.component_of_blueprint::<vehicle::Design>(name);
            towbar::catalog::text::fold(name).starts_with("vehicles/")
                && design.is_none_or(|it| it.drivetrain.force > 0.0)
        });
        all
    }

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
            Some(chosen) if self.world.has_blueprint(chosen) => {
                player(chosen).replacing().or_else(DEFAULT_AVATAR)
            }
            // Loading the level says what is wrong.
            Some(unknown) => player(unknown).replacing(),
            None => player(DEFAULT_AVATAR),
        }
    }
}
