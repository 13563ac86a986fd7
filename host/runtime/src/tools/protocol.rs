//! What a tool and the game that it has started say to each other: a line of JSON at a time, over
//! a connection on this computer. `docs/formats.md` describes it.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use towbar_catalog::{Plan, Runtime, Storage, limits};

pub use super::lifeline::GRACE;
use crate::ledger::QuotaValues;
use crate::{Determinism, LogEntry, ModStatus, Options, Span};

/// It holds the tool's address, a space, and a secret that the game says first.
pub const VARIABLE: &str = "TOWBAR_TOOL";

pub const VERSION: u32 = 1;

/// A save goes in one line, in hexadecimal.
const LINE_BYTES: u64 = 2 * limits::SAVE_BYTES + (1 << 20);

pub struct Connection(BufReader<TcpStream>);

#[derive(Deserialize, Serialize)]
pub struct Hello {
    pub secret: String,
    pub version: u32,
}

/// How the game is to start. The tool answers [`Hello`] with it.
#[derive(Deserialize, Serialize)]
pub struct Start {
    pub mods: Vec<PlannedMod>,
    pub home: Option<PathBuf>,
    pub prefers_native: bool,
    pub runtime: Runtime,
    pub choices: Choices,
    pub level: Option<String>,
    pub avatar: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct PlannedMod {
    pub id: String,
    /// None if it is left out.
    pub path: Option<PathBuf>,
    pub settings: Map<String, Value>,
    /// The hash of its library, if the player has allowed that.
    pub library: Option<String>,
}

/// Those of the [`Options`] that a tool decides. The rest are the game's.
#[derive(Deserialize, Serialize)]
pub struct Choices {
    seed: Option<u64>,
    determinism: Determinism,
    quotas: QuotaValues,
    storage_home: Option<PathBuf>,
    is_scratch: bool,
    /// By id, and whether it is the server's.
    stored: Vec<((String, bool), BTreeMap<String, String>)>,
    cache_folder: Option<PathBuf>,
    timing: bool,
    tracing: bool,
    is_without_advice: bool,
    #[serde(default)]
    waits_for_compiler: bool,
    #[serde(default)]
    profiling: bool,
    #[serde(default)]
    has_exact_lines: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// One turn of the game's loop.
    Tick,
    Input(String, f32),
    /// Its name is `mod.name`.
    Setting(String, Value),
    /// A line for the console, from the owner.
    Command(String),
    Hash,
    Describe,
    Save,
    /// In hexadecimal.
    Load(String),
    Conflicts,
    /// Stops the mods. The game then ends.
    Finish,
}

/// The game sends one when it has started, and then one for each request.
#[derive(Deserialize, Serialize)]
pub struct Reply {
    pub answer: Result<Value, Refusal>,
    pub log: Vec<LogEntry>,
    pub trace: Vec<Span>,
    /// By side, the server first. They come first, last, and after each error in the log.
    pub sides: Option<Vec<SideReport>>,
}

#[derive(Deserialize, Serialize)]
pub struct Refusal {
    pub message: String,
    /// Whether the game has no callback for the request.
    pub is_lacking: bool,
}

/// The answer of the first reply.
#[derive(Deserialize, Serialize)]
pub struct Ready {
    pub api: String,
    /// The id by which mods name the game.
    pub game: String,
    pub has_started: bool,
    pub tick: u64,
    /// 0 in a game with no ticks.
    pub tick_seconds: f32,
    /// Of `level` and `avatar`, those that the game has asked for.
    pub has_read: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct SideReport {
    pub is_server: bool,
    /// Each mod in order, with whether it has an instance on this side.
    pub mods: Vec<(ModStatus, bool)>,
    pub failed_writes: BTreeMap<String, String>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true).map(|()| Self(BufReader::new(stream)))
    }

    pub fn stream(&self) -> &TcpStream {
        self.0.get_ref()
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.0.get_mut().write_all(&line)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        (&mut self.0).take(LINE_BYTES).read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(serde_json::from_slice(&line)?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // The game keeps a copy of its socket open, to watch.
        self.stream().shutdown(Shutdown::Write).ok();
    }
}

impl Start {
    pub(super) fn plan(&self) -> Plan {
        let files_of = |planned: &PlannedMod| {
            let found = Plan::of_paths(&planned.path);
            found.entries().iter().find(|it| it.id() == planned.id)?.found().cloned()
        };
        let mut plan =
            Plan::default().prefer_native(self.prefers_native).with_runtime(self.runtime);
        plan = plan.with_mods(self.mods.iter().map(|it| files_of(it).ok_or(&*it.id)));
        for PlannedMod { id, settings, library, .. } in &self.mods {
            plan = library.iter().fold(plan, |plan, hash| plan.allow_library(hash));
            plan = plan.clone().with_settings(id, settings).unwrap_or(plan);
        }
        self.home.iter().fold(plan, Plan::in_home)
    }
}

impl Choices {
    pub fn of(options: &Options) -> Self {
        let stored =
            options.storage.given.iter().map(|(key, it)| (key.clone(), it.values().clone()));
        Self {
            seed: options.seed,
            determinism: options.determinism,
            quotas: options.quotas.clone(),
            storage_home: options.storage.home.as_ref().and_then(|it| std::path::absolute(it).ok()),
            is_scratch: options.storage.is_scratch,
            stored: stored.collect(),
            cache_folder: options.cache_folder.as_ref().and_then(|it| std::path::absolute(it).ok()),
            timing: options.timing,
            tracing: options.tracing,
            profiling: options.profiling,
            has_exact_lines: options.has_exact_lines,
            is_without_advice: options.is_without_advice,
            waits_for_compiler: options.waits_for_compiler,
        }
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(super) fn laid_over(&self, mut options: Options) -> Options {
        let stored =
            self.stored.iter().map(|(key, it)| (key.clone(), Storage::from_iter(it.clone())));
        options.storage.given = stored.collect();
        (options.storage.home, options.storage.is_scratch) =
            (self.storage_home.clone(), self.is_scratch);
        (options.seed, options.determinism) = (self.seed, self.determinism);
        self.quotas.lay_over(&mut options.quotas);
        options.cache_folder.clone_from(&self.cache_folder);
        (options.timing, options.tracing) = (self.timing, self.tracing);
        (options.profiling, options.has_exact_lines) = (self.profiling, self.has_exact_lines);
        options.waits_for_compiler = self.waits_for_compiler;
        (options.is_without_advice, options.copies_log) = (self.is_without_advice, true);
        options
    }
}
