//! What a game may give the tools, beside its loop.

use serde_json::{Map, Value};
use towbar_abi::{ErrorKind, Result};

use crate::Host;

/// Each method is optional. A tool that needs one which the game lacks names it.
///
/// # Errors
/// A method that fails ends the tool's run with its message.
pub trait Driven: Sized + 'static {
    /// Sets how strongly the player presses an action, from 0 to 1, until it is set again.
    /// It is for scenarios and `--hold`.
    ///
    /// # Errors
    /// If the game has no such action.
    fn set_input(&mut self, _name: &str, _strength: f32) -> Result {
        lacking()
    }

    /// A hash of all that decides how the game goes on, for `replay` and `determinism`.
    fn hash(&mut self) -> Result<u64> {
        lacking()
    }

    /// Lists the game's objects with their fields, for scenarios and `--watch`.
    fn describe(&mut self, _objects: &mut Objects) -> Result {
        lacking()
    }

    /// The game's whole save, with what [`Host::save`] gives inside it, for `run --save`.
    fn save(&mut self, _mods: &mut Host<Self>) -> Result<Vec<u8>> {
        lacking()
    }

    /// Goes on from such a save, with [`Host::load_game`], for `run --load`.
    fn load(&mut self, _mods: &mut Host<Self>, _save: &[u8]) -> Result {
        lacking()
    }
}

/// How a [`Driven`] game says that it has no such callback.
#[doc(hidden)]
pub fn lacking<T>() -> Result<T> {
    Err(ErrorKind::MissingCapability.because("the game has no such callback"))
}

/// A game's objects, as scenarios see them.
#[derive(Default)]
pub struct Objects(pub(super) Map<String, Value>);

impl Objects {
    /// Gives an object a field. Its name must be the same in each run.
    pub fn set(&mut self, object: &str, field: &str, value: impl Into<Value>) {
        self.0.entry(object).or_insert(Value::Null)[field] = value.into();
    }
}
