//! How `towbar dev` tells a running game of each new build, and hears what came of it.
//! `docs/reloading.md` describes the files.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{JsonFile, Plan, Problem, write_atomically};

/// Either end of the link.
#[derive(Debug)]
pub struct DevLink {
    path: PathBuf,
    /// The latest that was announced, or taken.
    build: u64,
    /// What `--set` has asked for.
    settings: Vec<(String, String)>,
    /// How many failures have been announced, or taken.
    failures: u64,
}

#[derive(Deserialize, Serialize)]
struct Failure {
    number: u64,
    error: String,
}

#[derive(Deserialize, Serialize)]
struct Request {
    build: u64,
    mods: Vec<PathBuf>,
    native: bool,
    #[serde(default)]
    settings: Vec<(String, String)>,
}

#[derive(Deserialize, Serialize)]
struct Answer {
    build: u64,
    error: Option<String>,
}

impl DevLink {
    /// The environment variable that names the link's file.
    pub const VARIABLE: &str = "TOWBAR_DEV";

    /// The game's end, if `towbar dev` has started it.
    pub fn from_environment() -> Option<Self> {
        std::env::var_os(Self::VARIABLE).filter(|path| !path.is_empty()).map(Self::at)
    }

    /// A link through this file.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), build: 0, settings: Vec::new(), failures: 0 }
    }

    /// Each build then comes with these settings, which are named as `mod.name`.
    pub fn with_settings(self, settings: Vec<(String, String)>) -> Self {
        Self { settings, ..self }
    }

    /// A plan with the settings that the latest build came with. One that it lacks is passed over.
    pub fn settled(&self, plan: Plan) -> Plan {
        let set = |plan: Plan, (name, value): &(String, String)| {
            plan.clone().with_setting(name, &value.as_str().into()).unwrap_or(plan)
        };
        self.settings.iter().fold(plan, set)
    }

    /// If there is a new build: `usual`, with the author's mods in it. Call it between ticks, try
    /// the plan, and then [`answer`](Self::answer).
    pub fn next_plan(&mut self, usual: &Plan) -> Option<Plan> {
        let Request { build, mods, native, settings } =
            JsonFile::open(&self.path).ok()?.read().ok()?;
        let is_new = std::mem::replace(&mut self.build, build) != build;
        self.settings = settings;
        is_new.then(|| {
            self.settled(usual.clone().including(&Plan::of_paths(mods)).prefer_native(native))
        })
    }

    /// Why the author's latest edit has given no build, once for each such edit.
    pub fn next_failure(&mut self) -> Option<String> {
        let Failure { number, error } = JsonFile::open(&self.failure_path()).ok()?.read().ok()?;
        (std::mem::replace(&mut self.failures, number) != number).then_some(error)
    }

    /// Tells the game of an edit that has given no build.
    pub fn announce_failure(&mut self, error: &str) -> Result<(), Problem> {
        self.failures += 1;
        write(self.failure_path(), &Failure { number: self.failures, error: error.into() })
    }

    /// Says that the latest build is running, or why it is not.
    pub fn answer(&self, error: Option<&str>) -> Result<(), Problem> {
        write(self.answer_path(), &Answer { build: self.build, error: error.map(str::to_owned) })
    }

    /// Tells the game of a build. Its folders must not change afterwards.
    pub fn announce(&mut self, mods: Vec<PathBuf>, native: bool) -> Result<(), Problem> {
        self.build += 1;
        let settings = self.settings.clone();
        write(self.path.clone(), &Request { build: self.build, mods, native, settings })
    }

    /// The game's answer to the latest build, once there is one.
    pub fn outcome(&self) -> Option<Result<(), String>> {
        let Answer { build, error } = JsonFile::open(&self.answer_path()).ok()?.read().ok()?;
        (build == self.build).then(|| error.map_or(Ok(()), Err))
    }

    fn failure_path(&self) -> PathBuf {
        self.path.with_added_extension("failure")
    }

    fn answer_path(&self) -> PathBuf {
        self.path.with_added_extension("answer")
    }
}

fn write(path: PathBuf, content: &impl Serialize) -> Result<(), Problem> {
    write_atomically(&path, crate::home::to_text(content)?)
}
