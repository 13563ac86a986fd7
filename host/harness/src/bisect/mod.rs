//! Finding the smallest set of mods with which a replay or a scenario goes wrong.

mod search;
mod symptom;

use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::catalog::{ModFiles, Plan};
use towbar::{Error, Options, Result};

use crate::driver::is_lacking;
use crate::{Breakdown, Cast, Launcher, Play, Playback, RecordedMod, Replay, Scenario};
pub use symptom::{Symptom, Verdict};

/// What is bisected. A scenario is played if there is one, and otherwise the replay.
pub struct Subject {
    mods: Vec<Suspect>,
    /// What is trusted, and what runs wasm.
    base: Plan,
    replay: Option<(Replay, Cast)>,
    /// With the id of the mod that it belongs to.
    scenario: Option<(Scenario, Option<String>)>,
}

struct Suspect {
    id: String,
    /// The places of the mods that it requires.
    needs: Vec<usize>,
    files: Arc<ModFiles>,
}

/// Why a search has been cut short.
enum Halt<E> {
    NotStarted(String),
    Failed(E),
}

impl Subject {
    /// The suspects are the replay's mods, or with no replay those of `base`.
    pub fn new(
        base: Plan,
        replay: Option<(Replay, Cast)>,
        scenario: Option<(Scenario, Option<String>)>,
    ) -> Self {
        let all: Vec<_> = match &replay {
            Some((_, cast)) => cast.0.iter().map(|it| it.1.clone()).collect(),
            None => base.entries().iter().filter_map(|it| it.files().ok().cloned()).collect(),
        };
        Self { mods: suspects(&all), base: base.away_from_home(), replay, scenario }
    }

    /// The suspects, in order. A try has a `bool` for each.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.mods.iter().map(|it| &*it.id)
    }

    /// The replay, if it has one.
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref().map(|it| &it.0)
    }

    /// The first fault of the replay, or of one mod in it.
    pub fn recorded(&self, of: Option<&str>) -> Option<Symptom> {
        let mut faults = self.replay().filter(|_| self.scenario.is_none())?.faults().iter();
        faults.find(|it| of.is_none_or(|id| fold(id) == fold(&it.id))).map(Symptom::of)
    }

    /// How many ticks a try takes.
    pub fn ticks(&self) -> u64 {
        self.scenario
            .as_ref()
            .map(|it| it.0.ticks())
            .or(self.replay().map(Replay::ticks))
            .unwrap_or(0)
    }

    /// Plays it with the chosen mods. Native code in this process may crash or hang it.
    ///
    /// # Errors
    /// If the game lacks a callback that is needed, or fails in another way than a [`Symptom`].
    pub fn try_with(
        &self,
        game: &dyn Launcher,
        options: Options,
        chosen: &[bool],
    ) -> Result<Verdict> {
        let chosen = Vec::from_iter(self.mods.iter().zip(chosen).filter(|it| *it.1).map(|it| it.0));
        let (mut has_started, mut found) = (false, Vec::new());
        let played = match (&self.scenario, &self.replay) {
            (Some(scenario), _) => {
                self.play(scenario, (game, options), &chosen, (&mut has_started, &mut found))
            }
            (_, Some(replay)) => {
                self.play_back(replay, (game, options), &chosen, (&mut has_started, &mut found))
            }
            _ => Ok(()),
        };
        if let Err(error) = played {
            match Breakdown::of(&error).map(Symptom::from) {
                fatal if !has_started && !is_lacking(&error) => {
                    return Ok(Verdict::NotStarted(error.to_string(), fatal));
                }
                fatal => found.push(fatal.ok_or(error)?),
            }
        }
        Ok(Verdict::Ran(found))
    }

    fn play(
        &self,
        (scenario, owner): &(Scenario, Option<String>),
        (game, options): (&dyn Launcher, Options),
        chosen: &[&Suspect],
        (has_started, found): (&mut bool, &mut Vec<Symptom>),
    ) -> Result {
        let plan = self.base.clone().with_mods(chosen.iter().map(|it| Ok(it.files.clone())));
        let launch =
            scenario.prepare_for(game, plan, owner.as_deref().unwrap_or_default(), options);
        let mut play = Play::launch(scenario, &*launch.map_err(|it| it.summary())?, None)?;
        *has_started = true;
        let played = to_the_end(|| play.advance());
        let failures = play.failures().iter().cloned();
        found
            .extend(failures.map(|it| Symptom::Failure { expected: it.expected, place: it.place }));
        played
    }

    fn play_back(
        &self,
        (replay, cast): &(Replay, Cast),
        (game, options): (&dyn Launcher, Options),
        chosen: &[&Suspect],
        (has_started, found): (&mut bool, &mut Vec<Symptom>),
    ) -> Result {
        let find = |it: &RecordedMod| {
            cast.files_of(it).filter(|_| chosen.iter().any(|own| fold(&own.id) == fold(&it.id)))
        };
        let launch = |is_in_place| {
            Playback::launch(
                game,
                (replay, is_in_place),
                (&find, self.base.clone()),
                options.clone(),
                |_| {},
            )
        };
        let mut playback = match launch(true) {
            // A mod is not to blame just because the game was played in its level.
            Err(error) if Breakdown::of(&error).is_none() => launch(false),
            started => started,
        }?
        .without_hashes();
        *has_started = true;
        let played =
            to_the_end(|| playback.advance().inspect(|_| drop(playback.session().take_log())));
        let played = played.and_then(|()| playback.session().stop());
        found.extend(playback.session().faults().iter().map(Symptom::of));
        played
    }

    /// The ids of a set of mods that gives a symptom, and does not with any one of them left out.
    /// There is none if it does not happen with them all. `attempt` is to [try](Self::try_with) a set.
    ///
    /// The mods without which the game does not start are in every try, and so in the answer.
    ///
    /// # Errors
    /// If `attempt` fails, or a try does not start for any other reason than the lack of a mod.
    pub fn smallest<E: From<Error>>(
        &self,
        sought: &Symptom,
        mut attempt: impl FnMut(&[bool]) -> Result<Verdict, E>,
    ) -> Result<Option<Vec<&str>>, E> {
        let owner = sought.mod_id().or(self.scenario.as_ref().and_then(|it| it.1.as_deref()));
        let mut given =
            Vec::from_iter(self.ids().map(|id| owner.is_some_and(|it| fold(it) == fold(id))));
        let needs = Vec::from_iter(self.mods.iter().map(|it| &it.needs[..]));
        let mut has_looked_for_needs = false;
        loop {
            let happens = |chosen: &[bool]| match attempt(chosen).map_err(Halt::Failed)? {
                verdict if verdict.symptoms().contains(sought) => Ok(true),
                Verdict::Ran(_) => Ok(false),
                Verdict::NotStarted(why, _) => Err(Halt::NotStarted(why)),
            };
            let why = match search::smallest(&needs, given.clone(), happens) {
                Ok(found) => {
                    return Ok(found
                        .map(|it| self.ids().zip(it).filter(|it| it.1).map(|it| it.0).collect()));
                }
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::NotStarted(why)) => why,
            };
            let starts = |chosen: &[bool]| attempt(chosen).map(|it| matches!(it, Verdict::Ran(_)));
            let is_first = !std::mem::replace(&mut has_looked_for_needs, true);
            let needed =
                is_first.then(|| search::smallest(&needs, given.clone(), starts)).transpose()?;
            let failure =
                || Error::from(format!("a try did not start, so it tells nothing: {why}"));
            given = needed.flatten().filter(|needed| *needed != given).ok_or_else(failure)?;
        }
    }
}

fn to_the_end(mut advance: impl FnMut() -> Result<bool>) -> Result {
    while advance()? {}
    Ok(())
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
