//! The sandbox: hills, ramps and a car. It is the game that the `towbar` command runs by default,
//! and it uses nothing but Towbar's public API.

#![forbid(unsafe_code)]

mod api;
mod chase;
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

use serde_json::{Map, Value};
use towbar::replication::{Outgoing, Player};
use towbar::{Api, Host, Level, ModIndex, ModState, Options, Result, Side, Vec2, Vec3};
use towbar_harness::{Game, Setup};
use towbar_stage::{HasStage, Show, Stage};
use towbar_world::{Fixture, HasWorld, Phases, World};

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
}

impl HasStage for Sandbox {
    fn stage(&mut self) -> (&mut Stage, &World) {
        (&mut self.stage, &self.world)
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
        world.define_component::<terrain::Terrain>();
        let stage = Stage::new(&mut world);
        for (action, bindings) in ACTIONS {
            world.define_action(action, bindings).expect("the sandbox's own bindings are sound");
        }
        Self { world, stage, chase: Default::default(), looks: Default::default() }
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

    fn level(&self) -> Option<String> {
        self.world.level().map(String::from)
    }

    fn purge(&mut self, mods: &mut Host<Self>, gone: ModIndex) -> Result {
        World::purge(self, mods, gone)
    }

    fn try_mods(&mut self, mods: &mut Host<Self>) -> Result {
        Ok(World::try_mods(self, mods).map_err(|problem| problem.summary())?)
    }

    fn follow_mods(&mut self, mods: &mut Host<Self>) -> Result {
        World::follow_mods(self, mods).map_err(|problem| problem.summary())?;
        self.looks = Default::default();
        Stage::follow_mods(self, mods);
        Ok(())
    }

    fn entered(&mut self, mods: &mut Host<Self>) {
        World::entered(self, mods);
    }

    fn tick(&mut self, mods: &mut Host<Self>, dt: f32) {
        self.world.take_input();
        if mods.side() == Side::Client {
            self.stage.start_tick();
            World::start_tick(self, mods, dt);
            mods.run_tick_hooks(self, dt);
            World::run_components(self, mods, Phases::CLIENT_TICK, dt);
        } else {
            vehicle::take_player_input(&mut self.world);
            World::start_tick(self, mods, dt);
            mods.run_tick_hooks(self, dt);
            World::run_components(self, mods, Phases::PRE_TICK, dt);
            vehicle::drive_all(&mut self.world, dt);
            stunts::help_players(&mut self.world, dt);
            mods.traced("physics", |_| self.world.step_physics(dt));
            World::run_components(self, mods, Phases::TICK, dt);
            vehicle::show_all(&mut self.world);
        }
        World::finish_tick(self, mods);
    }

    fn start_frame(&mut self, mods: &mut Host<Self>, dt: f32, fraction: f32) {
        let eye = self.chase.follow(&self.world, dt, fraction);
        Stage::start_frame(self, mods, dt, fraction, eye);
        self.looks.follow(&mut self.stage, &self.world, mods, dt, fraction);
    }

    fn update(&mut self, mods: &mut Host<Self>, dt: f32) {
        World::run_components(self, mods, Phases::UPDATE, dt);
        self.stage.finish_frame();
    }

    fn end(&mut self, mods: &mut Host<Self>) {
        World::end(self, mods);
    }

    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        self.world.set_input(name, strength)
    }

    fn move_mouse(&mut self, by: Vec2) -> Result {
        self.world.move_mouse(by).map(|()| self.stage.move_mouse(by))
    }

    fn bind(&mut self, action: &str, controls: Option<&[&str]>) -> Result {
        self.world.bind(action, controls)
    }

    fn resize(&mut self, size: Vec2) -> Result {
        self.stage.resize(size)
    }

    fn click(&mut self, mods: &mut Host<Self>, button: &str) -> Result {
        Stage::click(self, mods, button)
    }

    fn describe_stage(&mut self, mods: &Host<Self>) -> Value {
        Stage::summary(self, mods)
    }

    fn take_outgoing(&mut self) -> Vec<u8> {
        self.world.take_outgoing()
    }

    fn receive(&mut self, mods: &mut Host<Self>, bytes: &[u8]) -> Result {
        World::receive(self, mods, bytes)
    }

    fn join(
        &mut self,
        mods: &mut Host<Self>,
        player: Player,
        key: &str,
        name: &str,
    ) -> Result<String> {
        World::join(self, mods, player, key, name)?;
        let name = self.world.avatar_of(player).and_then(|avatar| self.world.player_name(avatar));
        Ok(name.unwrap_or_default().to_owned())
    }

    fn leave(&mut self, mods: &mut Host<Self>, player: Player) -> Result {
        World::leave(self, mods, player)
    }

    fn players(&self) -> Vec<Player> {
        self.world.players()
    }

    fn take_for_players(&mut self, ticks: u64) -> Vec<(Player, Outgoing)> {
        self.world.take_for_players(ticks)
    }

    fn take_for_server(&mut self) -> Outgoing {
        self.world.take_for_server()
    }

    fn receive_from(&mut self, _: &mut Host<Self>, player: Player, bytes: &[u8]) -> Result {
        self.world.receive_from(player, bytes)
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
