//! What a game implements to be run by the harness.

use std::sync::Arc;

use serde_json::{Map, Value};
use towbar::replication::{Outgoing, Player};
use towbar::{Api, Host, ModIndex, Options, Result, Side, Vec2};

use crate::{Recording, Save};

const ALONE: &str = "this game has only one player";

/// What a run begins with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// The blueprint of the player's object, in place of the game's usual one.
    pub avatar: Option<String>,
    /// The resource path of the level, in place of the game's usual one.
    pub level: Option<String>,
    /// Whether signals are kept from the start, for [`Session::take_signals`](crate::Session::take_signals).
    pub records_signals: bool,
    /// The save to go on from. The level and the avatar are then its own.
    pub save: Option<Arc<Save>>,
    /// Where to write a replay. A recorded game goes on from a save as it would on any other
    /// computer: its bodies are built from their fields, and not from the solver's own state.
    pub recording: Option<Recording>,
}

/// One side of a game. The two share nothing but the bytes that they exchange between ticks.
/// A game that holds Towbar's world implements `WorldGame` instead, which needs far less.
pub trait Game: Sized + 'static {
    /// All that it offers mods.
    fn api() -> Api<Self>;

    /// Its own packs and limits.
    fn options() -> Options {
        Options::new()
    }

    /// Names all that decides what the same mods and input lead to. A replay keeps it.
    fn simulation() -> String {
        format!("host {}", towbar::SIMULATION)
    }

    /// A side with nothing in its world.
    fn new(side: Side) -> Self;

    /// Builds the world. The mods have registered, and enter it next.
    fn begin(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result;

    /// This side's world. The mods have been saved, and nothing is on its way between the sides.
    fn save(&mut self, _mods: &mut Host<Self>) -> Result<Vec<u8>> {
        Err("this game cannot be saved".into())
    }

    /// Builds the world from a save, in place of [`begin`](Self::begin). The mods register next,
    /// and then the game [follows](Self::follow_mods) them.
    fn restore(&mut self, _mods: &mut Host<Self>, _saved: &[u8]) -> Result {
        Err("this game cannot be saved".into())
    }

    /// Where the player is, for the list of saves.
    fn level(&self) -> Option<String> {
        None
    }

    /// Removes for good all that the world and the host have of a mod that is not running.
    fn purge(&mut self, mods: &mut Host<Self>, gone: ModIndex) -> Result {
        mods.purge(gone)
    }

    /// Stops the mods that [`follow_mods`](Self::follow_mods) would, and takes nothing in. A client
    /// from a save does so before the server migrates anything.
    fn try_mods(&mut self, _mods: &mut Host<Self>) -> Result {
        Ok(())
    }

    /// Takes in a change of plan. The new mods have registered, and enter the world next.
    fn follow_mods(&mut self, _mods: &mut Host<Self>) -> Result {
        Ok(())
    }

    /// Called each time that mods have entered the world: at the start, and after a change of plan.
    fn entered(&mut self, _mods: &mut Host<Self>) {}

    /// Runs the phases of a tick, [`Host::run_tick_hooks`] among them. The harness ends the tick.
    fn tick(&mut self, mods: &mut Host<Self>, dt: f32);

    /// Begins a frame on the client, at a `fraction` of the way from the tick before the last to the last.
    fn start_frame(&mut self, _mods: &mut Host<Self>, _dt: f32, _fraction: f32) {}

    /// Runs the game's part of a frame on the client, after the mods' `client_update`.
    fn update(&mut self, _mods: &mut Host<Self>, _dt: f32) {}

    /// Takes the world down. The mods stop next.
    fn end(&mut self, _mods: &mut Host<Self>) {}

    /// Sets how strongly the player presses an action or a control, from 0 to 1, on the client.
    /// An unknown one is an error.
    fn set_input(&mut self, name: &str, strength: f32) -> Result;

    /// Moves the player's mouse, on the client.
    fn move_mouse(&mut self, _by: Vec2) -> Result {
        Err("this game has no mouse".into())
    }

    /// Binds an action to keys and buttons, or to its own again, on the client.
    fn bind(&mut self, _action: &str, _controls: Option<&[&str]>) -> Result {
        Err("this game has no bindings".into())
    }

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

    /// What the client shows and sounds, as JSON.
    fn describe_stage(&mut self, _mods: &Host<Self>) -> Value {
        Value::Null
    }

    /// What the other side must be told.
    fn take_outgoing(&mut self) -> Vec<u8>;

    /// Takes in what the other side sent.
    fn receive(&mut self, mods: &mut Host<Self>, bytes: &[u8]) -> Result;

    /// Lets a player in, on the server, and returns the name that they go by. One whose `key` has
    /// been here before may have back what they left.
    fn join(
        &mut self,
        _mods: &mut Host<Self>,
        _player: Player,
        _key: &str,
        _name: &str,
    ) -> Result<String> {
        Err(ALONE.into())
    }

    /// Takes a player out, on the server. A dedicated one does so with [`Player::LOCAL`] before it begins.
    fn leave(&mut self, _mods: &mut Host<Self>, _player: Player) -> Result {
        Err(ALONE.into())
    }

    /// Everyone who is playing.
    fn players(&self) -> Vec<Player> {
        vec![Player::LOCAL]
    }

    /// The lasting id of one of them, which a mod gets as the sender of a command.
    fn player_id(&self, player: Player) -> Option<String> {
        (player == Player::LOCAL).then(|| "local".into())
    }

    /// As [`take_outgoing`](Self::take_outgoing) on the server, for every player in this process.
    fn take_for_all(&mut self) -> Vec<(Player, Vec<u8>)> {
        vec![(Player::LOCAL, self.take_outgoing())]
    }

    /// What each player's client must be sent over a network, once so many ticks have ended.
    /// One who has just joined gets the whole state. A client [receives](Self::receive) each packet.
    fn take_for_players(&mut self, _ticks: u64) -> Vec<(Player, Outgoing)> {
        Vec::new()
    }

    /// What a client must send over a network.
    fn take_for_server(&mut self) -> Outgoing {
        Outgoing::default()
    }

    /// Takes in a packet of that, on the server. After an error, the player is dropped.
    fn receive_from(&mut self, _mods: &mut Host<Self>, _player: Player, _bytes: &[u8]) -> Result {
        Err(ALONE.into())
    }

    /// A hash of the world's state.
    fn world_hash(&self) -> String;

    /// An object as JSON, with each component under `components`.
    fn describe(&self, object: &str) -> Option<Value>;

    /// Every object in that form, by its lasting id.
    fn snapshot(&self) -> Map<String, Value> {
        Map::new()
    }

    /// Sets a field of a component by a JSON pointer, on the server.
    fn set(&mut self, _object: &str, _component: &str, _pointer: &str, _value: &Value) -> Result {
        Err("this game has no fields to set".into())
    }

    /// The signals since the last call, each with its `signal` and `detail`, and the ids and names
    /// `object`, `object_name`, `other` and `other_name`.
    /// A game need not keep any before the first call.
    fn take_signals(&mut self) -> Vec<Value> {
        Vec::new()
    }
}
