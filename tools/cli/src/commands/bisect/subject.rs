//! What is bisected, a replay or a scenario, and what goes wrong in one try of it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::catalog::{JsonFile, ModFiles};
use towbar_harness::{Play, Playback, RecordedFault, RecordedMod, Replay, Scenario};
use towbar_sandbox::Sandbox;

use super::Bisect;
use crate::commands::replay::{self, Cast};
use crate::commands::run::staging;
use crate::game::SANDBOX;
use crate::output::Output;
use crate::{Global, player};

/// What is the same each time that one thing goes wrong. Its tick and its figures need not be.
#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "what", rename_all = "lowercase")]
pub enum Symptom {
    Fault { id: String, side: String, hook: Option<String>, kind: String },
    Failure { expected: String, place: Option<String> },
    Crash,
}

pub struct Subject {
    pub mods: Vec<Suspect>,
    cast: Cast,
    replay: Option<Replay>,
    /// With the id of the mod whose folder it lies in.
    scenario: Option<(Scenario, Option<String>)>,
    lacks_native: bool,
}

pub struct Suspect {
    pub id: String,
    /// The places of the mods that it requires.
    pub needs: Vec<usize>,
    files: Arc<ModFiles>,
}

impl Subject {
    pub fn of(command: &Bisect, global: &Global, output: &mut Output) -> Result<Self> {
        let replay =
            command.replay.as_deref().map(|file| replay::open(file, output)).transpose()?;
        let (cast, all): (_, Vec<_>) = match replay.as_ref().zip(command.replay.as_deref()) {
            Some(replay) => {
                let cast = command.casting.cast(replay, global)?;
                let all = cast.builds.iter().map(|it| it.1.clone()).collect();
                (cast, all)
            }
            None => {
                let base = command
                    .casting
                    .back_end
                    .chosen_in(player::open(global.home(SANDBOX)?, output)?.plan());
                let all = base.entries().iter().filter_map(|it| it.files().ok().cloned()).collect();
                (Cast { builds: Vec::new(), base }, all)
            }
        };
        let read = |file: &Path| -> Result<_> {
            let folder =
                file.canonicalize().ok().and_then(|it| ModFiles::open(it.parent()?.parent()?).ok());
            Ok((Scenario::read(JsonFile::open(file)?)?, folder.map(|it| it.manifest().id.clone())))
        };
        let ran_native = replay.iter().flat_map(Replay::mods).any(|it| it.is_native);
        Ok(Self {
            mods: suspects(&all),
            scenario: command.scenario.as_deref().map(read).transpose()?,
            lacks_native: ran_native && !command.casting.back_end.native,
            cast,
            replay,
        })
    }

    /// The first fault of the replay, or of one mod in it.
    pub fn recorded(&self, of: Option<&str>) -> Option<Symptom> {
        let mut faults = self.replay.as_ref().filter(|_| self.scenario.is_none())?.faults().iter();
        faults.find(|it| of.is_none_or(|id| fold(id) == fold(&it.id))).map(Symptom::of)
    }

    /// The end of a sentence about a fault that is not there.
    pub fn faulted_mods(&self) -> String {
        let ids = Vec::from_iter(self.replay.iter().flat_map(Replay::faults).map(|it| &*it.id));
        if ids.is_empty() {
            String::new()
        } else {
            format!("; it has faults of {}", ids.join(", "))
        }
    }

    pub fn has_end(&self) -> bool {
        self.replay.as_ref().is_some_and(Replay::has_end)
    }

    pub fn owner(&self) -> Option<&str> {
        self.scenario.as_ref()?.1.as_deref()
    }

    pub fn ticks(&self) -> u64 {
        let scenario = self.scenario.as_ref().map(|it| it.0.ticks());
        scenario.or(self.replay.as_ref().map(Replay::ticks)).unwrap_or(0)
    }

    /// The end of a sentence about a try in which nothing went wrong.
    pub fn advice(&self) -> &'static str {
        if self.lacks_native {
            "; native code ran in the recording, so add --native if you trust it"
        } else {
            ""
        }
    }

    pub fn try_with(&self, chosen: &[bool], global: &Global) -> Result<Vec<Symptom>> {
        let (options, base) = (staging::options(global)?, self.cast.base.clone().away_from_home());
        let chosen = || self.mods.iter().zip(chosen).filter(|it| *it.1).map(|it| it.0);
        if let Some((scenario, owner)) = &self.scenario {
            let plan = base.with_mods(chosen().map(|it| Ok(it.files.clone())));
            let prepared =
                scenario.prepare::<Sandbox>(plan, owner.as_deref().unwrap_or_default(), options)?;
            let mut play = Play::start(scenario, &prepared)?;
            while play.advance()? {}
            let failures = play.failures().iter().cloned();
            return Ok(failures
                .map(|it| Symptom::Failure { expected: it.expected, place: it.place })
                .collect());
        }
        let find = |it: &RecordedMod| {
            self.cast.files_of(it).filter(|_| chosen().any(|own| fold(&own.id) == fold(&it.id)))
        };
        let replay = self.replay.as_ref().expect("the command has a replay or a scenario");
        // A mod is not to blame just because the game was played in its level.
        let started = Playback::<Sandbox>::start(replay, &find, base.clone(), options.clone());
        let mut playback = started
            .or_else(|_| Playback::start_as_usual(replay, &find, base, options))?
            .without_hashes();
        while playback.advance()? {
            playback.session().take_log();
        }
        let mut session = playback.into_session();
        session.stop();
        Ok(session.faults().iter().map(Symptom::of).collect())
    }
}

/// One for each id, which needs what any of its builds does.
fn suspects(all: &[Arc<ModFiles>]) -> Vec<Suspect> {
    let place = |mods: &[Suspect], id: &str| mods.iter().position(|it| fold(&it.id) == fold(id));
    let mut mods = Vec::new();
    for files in all {
        let id = files.manifest().id.clone();
        if place(&mods, &id).is_none() {
            mods.push(Suspect { id, needs: Vec::new(), files: files.clone() });
        }
    }
    for manifest in all.iter().map(|files| files.manifest()) {
        let needs =
            Vec::from_iter(manifest.dependencies.iter().filter_map(|it| place(&mods, &it.0)));
        place(&mods, &manifest.id).into_iter().for_each(|own| mods[own].needs.extend(&needs));
    }
    mods
}

impl Symptom {
    fn of(fault: &RecordedFault) -> Self {
        let RecordedFault { id, side, hook, kind, .. } = fault.clone();
        Self::Fault { id, side, hook, kind }
    }

    pub fn mod_id(&self) -> Option<&str> {
        if let Self::Fault { id, .. } = self { Some(id) } else { None }
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault { id, side, hook: Some(hook), kind } => {
                write!(f, "the {kind} fault of {id}, in {hook} on the {side}")
            }
            Self::Fault { id, side, kind, .. } => {
                write!(f, "the {kind} fault of {id}, on the {side}")
            }
            Self::Failure { expected, .. } => {
                write!(f, "a failure where the scenario expects {expected}")
            }
            Self::Crash => f.write_str("the crash"),
        }
    }
}
