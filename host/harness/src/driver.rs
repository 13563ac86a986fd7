//! What stands between the tools and a game, whether that runs in this process or in its own.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value};
use towbar::catalog::{Conflict, Plan, Problem};
use towbar::{Error, ErrorKind, LogEntry, Options, PreparedMod, Reply, Result, Side, Span, Vec2};

use crate::replay::Entry;
use crate::{Game, RecordedFault, RecordedMod, Report, Save, Session, Setup};

pub(crate) const ALONE: &str = "this game has no further players that a tool can add";

/// A game that can be started with any mods.
pub trait Launcher: Send + Sync {
    /// Names all that decides what the same mods and input lead to. A replay keeps it.
    fn simulation(&self) -> String;

    /// The game's own, for a tool to add to.
    fn options(&self) -> Options;

    /// Checks and links the mods, and runs none of them.
    fn prepare(&self, plan: &Plan, options: Options) -> Box<dyn Launch>;

    /// Whether its saves are bytes in a format of its own, and not a [`Save`].
    fn has_own_saves(&self) -> bool;
}

/// A game and its mods, ready to start.
pub trait Launch: Send {
    /// Every mod of the plan, in order.
    fn mods(&self) -> &[PreparedMod];

    /// Starts the game.
    ///
    /// # Errors
    /// If it cannot start, or [breaks down](Breakdown) as it does.
    fn start(&self, setup: &Setup) -> Result<Box<dyn Driver>>;

    /// The same, with the storage that a replay has for these mods.
    #[doc(hidden)]
    fn start_recorded(&self, setup: &Setup, mods: &[RecordedMod]) -> Result<Box<dyn Driver>>;
}

/// A running game. Each method that can fail does so if the game has [broken down](Breakdown), or
/// lacks what the method needs. Then the error says which callback that is.
pub trait Driver: Any {
    /// How many ticks have run, those before a save too.
    fn ticks(&self) -> u64;

    /// How many ticks make a second of play.
    fn ticks_per_second(&self) -> u32;

    /// Runs a tick.
    fn tick(&mut self) -> Result;

    /// Sets how strongly the player presses one action or control, from 0 to 1.
    fn set_input(&mut self, name: &str, strength: f32) -> Result;

    /// The actions that [`hold`](Self::hold) was last given.
    #[doc(hidden)]
    fn held(&mut self) -> &mut Vec<String>;

    /// Sets the actions that the player holds from the next tick on.
    fn hold(&mut self, actions: &[&str]) -> Result {
        let earlier =
            std::mem::replace(self.held(), actions.iter().map(|&it| it.to_owned()).collect());
        for released in earlier.iter().filter(|it| !actions.contains(&it.as_str())) {
            // Its mod may have gone.
            self.set_input(released, 0.0).ok();
        }
        actions.iter().try_for_each(|action| self.set_input(action, 1.0))
    }

    /// Refuses an action that the game lacks, and leaves it held or not as it is.
    fn check_action(&mut self, name: &str) -> Result {
        let is_held = self.held().iter().any(|held| held == name);
        self.set_input(name, is_held.into())
    }

    /// Moves the player's mouse.
    fn move_mouse(&mut self, _by: Vec2) -> Result {
        Err("this game has no mouse that a tool can move".into())
    }

    /// Presses a button of a mod's HUD.
    fn click(&mut self, _button: &str) -> Result {
        Err("this game has no HUD".into())
    }

    /// Clicks a widget of a mod's HUD, or sets it to a value, but only if the player could get to it.
    /// `player` names a further one.
    fn use_widget(&mut self, player: Option<&str>, widget: &str, value: Option<&Value>) -> Result {
        match (player, value) {
            (None, None) => self.click(widget),
            _ => Err("this game has no HUD".into()),
        }
    }

    /// Sets a field of a component by a JSON pointer, on the server.
    fn set(&mut self, _object: &str, _component: &str, _pointer: &str, _value: &Value) -> Result {
        Err("this game has no fields to set".into())
    }

    /// Changes a mod's setting as a player would. It is named as [`Plan::with_setting`] takes it.
    fn change_setting(&mut self, _name: &str, _value: &Value) -> Result {
        Err("this game has no settings that a tool can change".into())
    }

    /// Gives a command as the game's owner, or as a further player, and returns the reply in English.
    fn command(&mut self, _player: Option<&str>, _line: &str) -> Result<Reply> {
        Err("this game has no console that a tool can use".into())
    }

    /// Lets a further player join.
    fn join(&mut self, _player: &str) -> Result {
        Err(ALONE.into())
    }

    /// Takes such a player out again.
    fn leave(&mut self, _player: &str) -> Result {
        Err(ALONE.into())
    }

    /// As [`set_input`](Self::set_input), for such a player.
    fn set_input_of(&mut self, _player: &str, _name: &str, _strength: f32) -> Result {
        Err(ALONE.into())
    }

    /// An object as such a player's client sees it.
    fn object_for(&mut self, _player: &str, _name: &str) -> Result<Option<Value>> {
        Err(ALONE.into())
    }

    /// What such a player's client shows and sounds.
    fn stage_for(&mut self, _player: &str) -> Result<Value> {
        Err(ALONE.into())
    }

    /// A hash of one side's state.
    fn hash(&mut self, side: Side) -> Result<String>;

    /// An object as one side sees it.
    fn object(&mut self, side: Side, name: &str) -> Result<Option<Value>>;

    /// Every object, by its lasting id.
    fn objects(&mut self, side: Side) -> Result<Map<String, Value>>;

    /// What the client shows and sounds.
    fn describe_stage(&mut self) -> Value {
        Value::Null
    }

    /// The server's signals since the last call.
    fn take_signals(&mut self) -> Vec<Value> {
        Vec::new()
    }

    /// The lines that have been logged since the last call, in order.
    fn take_log(&mut self) -> Vec<LogEntry>;

    /// What has run since the last call, if the options ask for a trace.
    fn take_trace(&mut self) -> Vec<Span>;

    /// Every fault that a mod has had, in order.
    fn faults(&self) -> &[RecordedFault];

    /// Each mod that was skipped, or has stopped on either side, with the reason.
    fn mods_that_are_out(&mut self) -> BTreeMap<String, String>;

    /// What more than one of the game and its mods provide.
    fn conflicts(&mut self) -> Result<Vec<Conflict>>;

    /// The game as it is now. It goes on as if it had not been saved.
    fn save(&mut self) -> Result<Save>;

    /// Saves the game, and goes on from that save as a load would.
    fn save_and_load(&mut self, setup: &Setup) -> Result;

    /// Why the replay ends early, as on a full disk. It is whole up to there, and the game goes on.
    fn recording_failure(&self) -> Option<&Problem>;

    /// Does what an entry of a replay says, other than a tick or a hash.
    #[doc(hidden)]
    fn take_entry(&mut self, entry: Entry, plan_of: &dyn Fn(&[RecordedMod]) -> Plan) -> Result;

    /// Stops the mods, so that [`faults`](Self::faults) has those of their stopping too.
    fn stop(&mut self) -> Result;

    /// Stops the mods, and reports. The report has the objects in `watch`, and the log that is left.
    fn report(self: Box<Self>, watch: &[String]) -> Result<Report>;
}

/// What a [`Play`](crate::Play) or a [`Playback`](crate::Playback) is of: a [`Game`], or [`AnyGame`].
pub trait Played: 'static {
    /// What runs it.
    type Driver: Driver + ?Sized;
}

/// Whichever game a [`Launcher`] starts.
pub enum AnyGame {}

impl Played for AnyGame {
    type Driver = dyn Driver;
}

impl<G: Game> Played for G {
    type Driver = Session<G>;
}

/// How a game in a process of its own has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Breakdown {
    /// Its process has ended unasked.
    Died,
    /// It gave no answer in time, and has been killed.
    Hung,
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Died { "died" } else { "hung" })
    }
}

impl Breakdown {
    fn words(self) -> String {
        format!("the game has {self}")
    }

    /// The one that an error of a [`Driver`] tells of, if it does.
    pub fn of(error: &Error) -> Option<Self> {
        let is_it = |it: &Self| {
            error.kind() == ErrorKind::Stopped && error.message().starts_with(&it.words())
        };
        [Self::Died, Self::Hung].into_iter().find(is_it)
    }

    pub(crate) fn error(self, more: &str) -> Error {
        ErrorKind::Stopped.because(format!("{} {more}", self.words()))
    }
}

/// Whether an error says that the game has no callback for what was asked.
pub(crate) fn is_lacking(error: &Error) -> bool {
    error.kind() == ErrorKind::MissingCapability
}

/// Whether it is no use going on after an error.
pub(crate) fn is_final(error: &Error) -> bool {
    is_lacking(error) || Breakdown::of(error).is_some()
}
