//! How a test's game starts.

use std::ffi::OsString;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use serde_json::{Map, Value};

use crate::Game;

/// A game that has not started.
#[derive(Default)]
pub struct Builder {
    setup: Map<String, Value>,
    arguments: Vec<OsString>,
}

impl Builder {
    /// The resource path of the level.
    pub fn level(mut self, path: &str) -> Self {
        self.setup.insert("level".into(), path.into());
        self
    }

    /// The blueprint of the player's object.
    pub fn avatar(mut self, blueprint: &str) -> Self {
        self.setup.insert("avatar".into(), blueprint.into());
        self
    }

    /// The seed of the mods' random numbers.
    pub fn seed(mut self, seed: u64) -> Self {
        self.setup.insert("seed".into(), seed.into());
        self
    }

    /// One of the mod's settings.
    pub fn setting(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.setup.entry("settings").or_insert(Value::Null)[name] = value.into();
        self
    }

    /// Something that is in the mod's storage from the start.
    pub fn stored(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.setup.entry("storage").or_insert(Value::Null)[key] = value.into();
        self
    }

    /// A further mod to load first.
    pub fn with(mut self, path: impl AsRef<Path>) -> Self {
        self.arguments.extend(["--with".into(), path.as_ref().into()]);
        self
    }

    /// Runs native code in place of wasm.
    pub fn native(mut self) -> Self {
        self.arguments.push("--native".into());
        self
    }

    /// Builds the mod, if it has changed, and starts the game.
    #[track_caller]
    pub fn start(self) -> Game {
        // Tests run side by side, and each would write the built mod while another reads it.
        static STARTING: Mutex<()> = Mutex::new(());
        let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let project = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(".".into()));
        let last_used = fs::read_to_string(project.join(".towbar/command"))
            .ok()
            .filter(|it| Path::new(it).exists());
        let program =
            env::var_os("TOWBAR").or(last_used.map(Into::into)).unwrap_or("towbar".into());
        let mut command = Command::new(&program);
        let game = fs::read_to_string(project.join(".towbar/game")).unwrap_or_default();
        command.args((!game.is_empty()).then(|| format!("--game={game}")));
        command.args(["test", "--driven", "--json"]).arg(project).args(self.arguments);
        let mut host = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Ok(host) => host,
            Err(cause) => {
                panic!("cannot run {}: {cause}; name the command in TOWBAR", program.display())
            }
        };
        let replies = BufReader::new(host.stdout.take().expect("its output is piped"));
        let mut game = Game { host, replies, log: Vec::new(), signals: Vec::new() };
        game.ask(self.setup.into());
        game
    }
}
