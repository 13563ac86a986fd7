//! Runs the mod that is being tested without a window, in the game that it was last built for. The
//! `towbar` command builds and hosts it: the one that `TOWBAR` names, or else the one that last did.
//!
//! ```no_run
//! use towbar_testing::Game;
//!
//! let mut game = Game::builder().avatar("Vehicles/FlyingScout").start();
//! game.press("vehicle.mod").run(120);
//! assert_eq!(game.get("Player", "flyingscout.jetpack", "/thrust"), 1.0);
//! assert!(game.position("Player")[1] > 3.0);
//! ```
//!
//! Each method panics if the host refuses, or if a mod has been skipped or stopped.

mod builder;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

pub use builder::Builder;
pub use serde_json::{Value, json};

/// A running game. What its mods store is thrown away.
pub struct Game {
    host: Child,
    replies: BufReader<ChildStdout>,
    log: Vec<String>,
    signals: Vec<Value>,
}

impl Game {
    /// Starts one on the usual level, with the usual avatar.
    #[track_caller]
    pub fn start() -> Self {
        Self::builder().start()
    }

    /// For a game that starts in another way.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs ticks. The sandbox has 60 in a second.
    #[track_caller]
    pub fn run(&mut self, ticks: u64) -> &mut Self {
        self.tell(json!({ "run": ticks }))
    }

    /// Holds an action or a key down. The server hears of it a tick later.
    #[track_caller]
    pub fn press(&mut self, action: &str) -> &mut Self {
        self.press_with(action, 1.0)
    }

    /// The same, with a strength from 0 to 1.
    #[track_caller]
    pub fn press_with(&mut self, action: &str, strength: f32) -> &mut Self {
        self.tell(json!({ "input": [action, strength] }))
    }

    /// Lets an action or a key go.
    #[track_caller]
    pub fn release(&mut self, action: &str) -> &mut Self {
        self.press_with(action, 0.0)
    }

    /// Moves the mouse: to the right, and down.
    #[track_caller]
    pub fn move_mouse(&mut self, x: f32, y: f32) -> &mut Self {
        self.tell(json!({ "mouse": [x, y] }))
    }

    /// Sets a field on the server, by a JSON pointer.
    #[track_caller]
    pub fn set(
        &mut self,
        object: &str,
        component: &str,
        pointer: &str,
        value: impl Into<Value>,
    ) -> &mut Self {
        self.tell(json!({ "set": { "object": object, "component": component, "pointer": pointer, "value": value.into() } }))
    }

    /// The object with this id, path or name, as the server has it. It is null if there is none.
    #[track_caller]
    pub fn object(&mut self, object: &str) -> Value {
        self.ask(json!({ "describe": { "object": object, "on_client": false } }))
    }

    /// The same, as the client has it.
    #[track_caller]
    pub fn object_on_client(&mut self, object: &str) -> Value {
        self.ask(json!({ "describe": { "object": object, "on_client": true } }))
    }

    /// A field on the server, by a JSON pointer.
    #[track_caller]
    pub fn get(&mut self, object: &str, component: &str, pointer: &str) -> Value {
        let found = self.object(object);
        match found["components"].get(component).and_then(|fields| fields.pointer(pointer)) {
            Some(value) => value.clone(),
            None => panic!("`{object}` has no `{component}{pointer}`: it is {found}"),
        }
    }

    /// Where an object is in the world.
    #[track_caller]
    pub fn position(&mut self, object: &str) -> [f64; 3] {
        serde_json::from_value(self.object(object)["position"].take())
            .expect("there is no such object")
    }

    /// The text of each line that either side has logged.
    pub fn log(&self) -> &[String] {
        &self.log
    }

    /// Each signal so far, with its `signal`, `object`, `other` and `detail`.
    pub fn signals(&self) -> &[Value] {
        &self.signals
    }

    #[track_caller]
    fn tell(&mut self, request: Value) -> &mut Self {
        self.ask(request);
        self
    }

    #[track_caller]
    fn ask(&mut self, request: Value) -> Value {
        // If the host has ended, what it said last tells why.
        self.host.stdin.as_mut().map(|input| writeln!(input, "{request}"));
        let mut text = String::new();
        while serde_json::from_str::<Value>(&text).is_err() {
            assert!(
                self.replies.read_line(&mut text).is_ok_and(|read| read > 0),
                "the host has ended: {text}"
            );
        }
        let mut reply: Value = serde_json::from_str(&text).unwrap_or_default();
        for line in reply["log"].as_array().into_iter().flatten() {
            let [side, level, text] =
                ["side", "level", "text"].map(|key| line[key].as_str().unwrap_or_default());
            println!(
                "{:>5} {side} {level:<5} {}",
                line["tick"].as_u64().unwrap_or(0),
                text.escape_debug()
            );
            self.log.push(text.to_owned());
        }
        self.signals.extend(reply["signals"].as_array().into_iter().flatten().cloned());
        if let Some(error) = reply["error"].as_str() {
            panic!("{error}");
        }
        reply["value"].take()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        // It ends with its input.
        self.host.wait().ok();
    }
}
