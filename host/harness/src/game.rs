//! What a game implements to be run by the harness.

use towbar::{Api, Host, Options, Result, Side};

/// What a run begins with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// The blueprint of the player's object, in place of the game's usual one.
    pub avatar: Option<String>,
}

/// One side of a game. The two share nothing but the bytes that they exchange between ticks.
pub trait Game: Sized + 'static {
    /// All that it offers mods.
    fn api() -> Api<Self>;

    /// Its own packs and limits.
    fn options() -> Options {
        Options::new()
    }

    /// A side with nothing in its world.
    fn new(side: Side) -> Self;

    /// Builds the world. The mods have registered, and enter it next.
    fn begin(&mut self, mods: &mut Host<Self>, setup: &Setup) -> Result;

    /// Takes in a change of plan. The new mods have registered, and enter the world next.
    fn follow_mods(&mut self, _mods: &mut Host<Self>) -> Result {
        Ok(())
    }

    /// Runs the phases of a tick, [`Host::run_tick_hooks`] among them. The harness ends the tick.
    fn tick(&mut self, mods: &mut Host<Self>, dt: f32);

    /// Sets the input actions that the player holds, on the client. An unknown one is an error.
    fn hold(&mut self, actions: &[&str]) -> Result;

    /// What the other side must be told.
    fn take_outgoing(&mut self) -> Vec<u8>;

    /// Takes in what the other side sent.
    fn receive(&mut self, mods: &mut Host<Self>, bytes: &[u8]) -> Result;

    /// A hash of the world's state.
    fn world_hash(&self) -> String;

    /// The object with this name, for a report.
    fn describe(&self, object: &str) -> Option<serde_json::Value>;
}
