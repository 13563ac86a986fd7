//! A game that holds Towbar's world. All that only passes a call on to the world is written here.

use serde_json::{Map, Value};
use towbar::replication::{Outgoing, Player};
use towbar::{Api, Host, ModIndex, Options, Result, Side, Vec2};
use towbar_world::{HasWorld, Phases, World};

use crate::{Game, Setup};

/// Implement this in place of [`Game`], which it then has too: ticking, saves, input, players and
/// the network. Five methods are needed, and the rest are for the game's own rules and its stage.
///
/// ```
/// use towbar::{Api, Host, Result, Side};
/// use towbar_harness::{Setup, WorldGame};
/// use towbar_world::{HasWorld, World};
///
/// struct Meadow(World);
///
/// impl HasWorld for Meadow {
///     fn world(&mut self) -> &mut World {
///         &mut self.0
///     }
/// }
///
/// impl WorldGame for Meadow {
///     fn api() -> Api<Self> {
///         towbar_world::idl::api()
///     }
///
///     fn rules() -> String {
///         "meadow 1".into()
///     }
///
///     fn new(side: Side) -> Self {
///         Self(World::new(side))
///     }
///
///     fn shared_world(&self) -> &World {
///         &self.0
///     }
///
///     fn load_first_level(&mut self, _: &mut Host<Self>, setup: &Setup) -> Result {
///         self.0.load_level(setup.level.as_deref().unwrap_or("meadow_res/First.scene"))
///     }
/// }
/// ```
///
/// # Errors
/// An error from `load_first_level` ends the start, and the tool shows it.
pub trait WorldGame: HasWorld {
    /// All that it offers mods.
    fn api() -> Api<Self>;

    /// Its own packs and limits.
    fn options() -> Options {
        Options::new()
    }

    /// Its name and a number, which rises whenever the same mods and input lead to another world.
    fn rules() -> String;

    /// A side with nothing in its world.
    fn new(side: Side) -> Self;

    /// The same world as [`HasWorld::world`].
    fn shared_world(&self) -> &World;

    /// Sets the fixtures of a new game on the server, and loads its level.
    fn load_first_level(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result;

    /// Called when the world has taken in the mods' files, at the start and after each change.
    fn followed_mods(&mut self, _mods: &mut Host<Self>) {}

    /// Called in each tick on both sides, when the input has arrived and before any mod runs.
    fn before_mods(&mut self, _side: Side) {}

    /// Called in each tick on the server, between the components' `pre_tick` and physics.
    fn before_physics(&mut self, _mods: &mut Host<Self>, _dt: f32) {}

    /// Called in each tick on the server, after the components' `tick`.
    fn after_components(&mut self) {}

    /// Begins a frame on the client. See [`Game::start_frame`].
    fn start_frame(&mut self, _mods: &mut Host<Self>, _dt: f32, _fraction: f32) {}

    /// Ends a frame on the client, after the components' `update`.
    fn finish_frame(&mut self) {}

    /// Called when the world has taken a move of the mouse.
    fn moved_mouse(&mut self, _by: Vec2) {}

    /// Says how large the client's screen is.
    fn resize(&mut self, _size: Vec2) -> Result {
        Ok(())
    }

    /// Presses a button of a mod's HUD, on the client.
    fn click(&mut self, _mods: &mut Host<Self>, _button: &str) -> Result {
        Err("this game has no HUD".into())
    }

    /// Sets an input of a mod's HUD, on the client.
    fn fill_in(&mut self, _mods: &mut Host<Self>, _input: &str, _value: &Value) -> Result {
        Err("this game has no HUD".into())
    }

    /// Says why a player could not get to a button or an input, if they could not.
    fn check_reach(&mut self, _mods: &mut Host<Self>, _widget: &str) -> Result {
        Ok(())
    }

    /// Gives the world what the player presses. A game with a HUD lets that have its keys first.
    fn route_input(&mut self, name: &str, strength: f32) -> Result {
        self.world().set_input(name, strength)
    }

    /// What the client shows and sounds, as JSON.
    fn describe_stage(&mut self, _mods: &Host<Self>) -> Value {
        Value::Null
    }
}

impl<G: WorldGame> Game for G {
    fn api() -> Api<Self> {
        <G as WorldGame>::api()
    }

    fn options() -> Options {
        <G as WorldGame>::options()
    }

    fn simulation() -> String {
        format!("host {}, world {}, {}", towbar::SIMULATION, towbar_world::SIMULATION, G::rules())
    }

    fn new(side: Side) -> Self {
        <G as WorldGame>::new(side)
    }

    fn begin(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result {
        self.follow_mods(mods)?;
        if mods.side() == Side::Server { self.load_first_level(mods, setup) } else { Ok(()) }
    }

    fn save(&mut self, mods: &mut Host<Self>) -> Result<Vec<u8>> {
        World::save(self, mods)
    }

    fn restore(&mut self, mods: &mut Host<Self>, saved: &[u8]) -> Result {
        World::restore(self, mods, saved)
    }

    fn level(&self) -> Option<String> {
        self.shared_world().level().map(String::from)
    }

    fn purge(&mut self, mods: &mut Host<Self>, gone: ModIndex) -> Result {
        World::purge(self, mods, gone)
    }

    fn try_mods(&mut self, mods: &mut Host<Self>) -> Result {
        Ok(World::try_mods(self, mods).map_err(|problem| problem.summary())?)
    }

    fn follow_mods(&mut self, mods: &mut Host<Self>) -> Result {
        World::follow_mods(self, mods).map_err(|problem| problem.summary())?;
        self.followed_mods(mods);
        Ok(())
    }

    fn entered(&mut self, mods: &mut Host<Self>) {
        World::entered(self, mods);
    }

    fn tick(&mut self, mods: &mut Host<Self>, dt: f32) {
        self.world().take_input();
        self.before_mods(mods.side());
        World::start_tick(self, mods, dt);
        mods.run_tick_hooks(self, dt);
        if mods.side() == Side::Client {
            World::run_components(self, mods, Phases::CLIENT_TICK, dt);
        } else {
            World::run_components(self, mods, Phases::PRE_TICK, dt);
            self.before_physics(mods, dt);
            mods.traced("physics", |_| self.world().step_physics(dt));
            World::run_components(self, mods, Phases::TICK, dt);
            self.after_components();
        }
        World::finish_tick(self, mods);
    }

    fn start_frame(&mut self, mods: &mut Host<Self>, dt: f32, fraction: f32) {
        WorldGame::start_frame(self, mods, dt, fraction);
    }

    fn update(&mut self, mods: &mut Host<Self>, dt: f32) {
        World::run_components(self, mods, Phases::UPDATE, dt);
        self.finish_frame();
    }

    fn end(&mut self, mods: &mut Host<Self>) {
        World::end(self, mods);
    }

    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        self.route_input(name, strength)
    }

    fn move_mouse(&mut self, by: Vec2) -> Result {
        self.world().move_mouse(by).map(|()| self.moved_mouse(by))
    }

    fn bind(&mut self, action: &str, controls: Option<&[&str]>) -> Result {
        self.world().bind(action, controls)
    }

    fn resize(&mut self, size: Vec2) -> Result {
        WorldGame::resize(self, size)
    }

    fn click(&mut self, mods: &mut Host<Self>, button: &str) -> Result {
        WorldGame::click(self, mods, button)
    }

    fn fill_in(&mut self, mods: &mut Host<Self>, input: &str, value: &Value) -> Result {
        WorldGame::fill_in(self, mods, input, value)
    }

    fn check_reach(&mut self, mods: &mut Host<Self>, widget: &str) -> Result {
        WorldGame::check_reach(self, mods, widget)
    }

    fn describe_stage(&mut self, mods: &Host<Self>) -> Value {
        WorldGame::describe_stage(self, mods)
    }

    fn take_outgoing(&mut self) -> Vec<u8> {
        self.world().take_outgoing()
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
        let world = self.shared_world();
        Ok(world
            .avatar_of(player)
            .and_then(|it| world.player_name(it))
            .unwrap_or_default()
            .to_owned())
    }

    fn leave(&mut self, mods: &mut Host<Self>, player: Player) -> Result {
        World::leave(self, mods, player)
    }

    fn players(&self) -> Vec<Player> {
        self.shared_world().players()
    }

    fn player_id(&self, player: Player) -> Option<String> {
        self.shared_world().player_id(self.shared_world().avatar_of(player)?)
    }

    fn take_for_all(&mut self) -> Vec<(Player, Vec<u8>)> {
        self.world().take_for_all()
    }

    fn take_for_players(&mut self, ticks: u64) -> Vec<(Player, Outgoing)> {
        self.world().take_for_players(ticks)
    }

    fn take_for_server(&mut self) -> Outgoing {
        self.world().take_for_server()
    }

    fn receive_from(&mut self, _: &mut Host<Self>, player: Player, bytes: &[u8]) -> Result {
        self.world().receive_from(player, bytes)
    }

    fn world_hash(&self) -> String {
        self.shared_world().hash()
    }

    fn describe(&self, object: &str) -> Option<Value> {
        self.shared_world().describe(self.shared_world().look_up(object)?)
    }

    fn snapshot(&self) -> Map<String, Value> {
        self.shared_world().snapshot()
    }

    fn set(&mut self, object: &str, component: &str, pointer: &str, value: &Value) -> Result {
        let found =
            self.world().look_up(object).ok_or_else(|| format!("there is no object `{object}`"))?;
        self.world().set(found, component, pointer, value)
    }

    fn take_signals(&mut self) -> Vec<Value> {
        self.world().take_signals()
    }
}
