//! Scenarios: what a player does at given ticks, and what must then be so.

mod play;
mod step;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use towbar::catalog::{JsonFile, Plan, Problem, Storage};
use towbar::{Options, Prepared};

use crate::{Game, Hold, Launch, Launcher, Setup};
pub use play::{Failure, Photographer, Play};
pub use step::Screenshot;
use step::{Action, Step, WrittenStep};

/// An hour of play.
const TICKS: u64 = 216_000;
const STEPS: usize = 10_000;

/// A test that needs no screen. `docs/testing.md` describes its file.
///
/// ```
/// use towbar::catalog::JsonFile;
/// use towbar_harness::Scenario;
///
/// let text = r#"{"steps": [{"tick": 60, "object": "Crate", "field": "/position/1", "below": 1}]}"#;
/// let scenario = Scenario::read(JsonFile::parse("falling.scenario", text.as_bytes())?)?;
/// assert!(scenario.has_checks() && scenario.ticks() == 60);
/// # Ok::<(), towbar::catalog::Problem>(())
/// ```
///
/// # Errors
/// Reading refuses a step that makes no sense, and names its line. A check that does not hold is no
/// error, but one of the [failures](Play::failures) of the [`Play`] that runs it.
#[derive(Clone, Default)]
pub struct Scenario {
    setup: Setup,
    seed: u64,
    settings: Map<String, Value>,
    storage: BTreeMap<String, String>,
    ticks: u64,
    /// In order of their ticks.
    steps: Vec<Step>,
    file: Option<JsonFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `steps`")]
struct Written {
    #[serde(rename = "about")]
    _about: Option<String>,
    level: Option<String>,
    avatar: Option<String>,
    #[serde(default, deserialize_with = "step::unsigned")]
    seed: Option<u64>,
    #[serde(default)]
    settings: Map<String, Value>,
    #[serde(default)]
    storage: Map<String, Value>,
    #[serde(default, deserialize_with = "step::unsigned")]
    ticks: Option<u64>,
    #[serde(default)]
    steps: Vec<WrittenStep>,
}

impl Scenario {
    /// Reads one, and checks that each step makes sense.
    pub fn read(file: JsonFile) -> Result<Self, Problem> {
        let Written { level, avatar, seed, settings, storage, ticks, steps: written, .. } =
            file.read()?;
        if written.len() > STEPS {
            return Err(file.problem(&["steps"], format!("a scenario has at most {STEPS} steps")));
        }
        let mut steps: Vec<Step> = Vec::new();
        for (place, step) in written.into_iter().enumerate() {
            let step = step.checked(place, steps.last().map_or(0, |earlier| earlier.tick));
            steps.push(step.map_err(|why| file.problem(&["steps", &place.to_string()], why))?);
        }
        steps.sort_by_key(|step| step.tick);
        let last = steps.last().map_or(0, |step| step.tick);
        let ticks = ticks.unwrap_or(last);
        if !(last..=TICKS).contains(&ticks) {
            let why = format!(
                "it runs for {ticks} ticks, which must be from its last step's {last} to {TICKS}"
            );
            return Err(file.problem(&["ticks"], why));
        }
        // What is not text is stored as its JSON, as a saved asset is.
        let stored = |(key, value): (String, Value)| {
            (key, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let (setup, storage) = (
            Setup { level, avatar, records_signals: true, ..Setup::default() },
            storage.into_iter().map(stored).collect(),
        );
        let seed = seed.unwrap_or(0);
        Ok(Self { setup, seed, settings, storage, ticks, steps, file: Some(file) })
    }

    /// One that holds actions, and checks nothing.
    pub fn holding(setup: Setup, seed: u64, holds: &[Hold], ticks: u64) -> Self {
        let edges = holds.iter().flat_map(|hold| {
            [hold.ticks().start, hold.ticks().end].map(|tick| (tick, hold.action()))
        });
        let step = |(tick, name): (u64, &str)| {
            let is_held = holds.iter().any(|hold| hold.action() == name && hold.covers(tick));
            Step { tick, place: 0, action: Action::Input(name.to_owned(), is_held.into()) }
        };
        let mut steps = Vec::from_iter(edges.filter(|(tick, _)| *tick <= ticks).map(step));
        steps.sort_by_key(|step| step.tick);
        Self { setup, seed, ticks, steps, ..Self::default() }
    }

    /// What its run begins with.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How many ticks it runs for.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether any step checks something.
    pub fn has_checks(&self) -> bool {
        self.steps.iter().any(|step| match &step.action {
            Action::Command(.., answer) => answer.reply.is_some() || answer.refusal.is_some(),
            Action::Look(..) | Action::Count(..) | Action::Watch(..) | Action::Photograph(_) => {
                true
            }
            _ => false,
        })
    }

    /// Prepares the mods with its seed, and with its settings and storage for the mod `id`.
    /// Nothing that they store is written.
    pub fn prepare<G: Game>(
        &self,
        plan: Plan,
        id: &str,
        options: Options,
    ) -> Result<Prepared<G>, Problem> {
        self.adapt(plan, id, options)
            .map(|(plan, options)| Prepared::with_options(&plan, G::api(), options))
    }

    /// The same for any game.
    pub fn prepare_for(
        &self,
        game: &dyn Launcher,
        plan: Plan,
        id: &str,
        options: Options,
    ) -> Result<Box<dyn Launch>, Problem> {
        self.adapt(plan, id, options).map(|(plan, options)| game.prepare(&plan, options))
    }

    fn adapt(
        &self,
        mut plan: Plan,
        id: &str,
        options: Options,
    ) -> Result<(Plan, Options), Problem> {
        if !self.settings.is_empty() {
            plan = plan
                .with_settings(id, &self.settings)
                .map_err(|it| self.problem(&["settings"], it.message()))?;
        }
        let mut storage = Storage::default();
        self.storage.iter().for_each(|(key, value)| storage.set(key, Some(value)));
        // What the player has stored must not decide a test.
        let others = plan
            .entries()
            .iter()
            .fold(options, |options, it| options.stored(it.id(), Storage::default()));
        Ok((plan, others.seed(self.seed).scratch_storage().stored(id, storage)))
    }

    fn problem(&self, keys: &[&str], message: &str) -> Problem {
        self.file.as_ref().map_or_else(|| Problem::new(message), |file| file.problem(keys, message))
    }
}
