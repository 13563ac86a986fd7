//! Playing a replay, a tick at a time.

use std::sync::Arc;

use serde::Serialize;
use towbar::catalog::sealed::REPLAY;
use towbar::catalog::{ModFiles, Plan, Storage};
use towbar::{Determinism, Options, Prepared, Result, Vec2};

use super::{Entry, RecordedMod, Replay, Start};
use crate::{Game, Session, Setup};

/// Gives the files to play a mod with, or none to leave it out.
type Finder<'r> = &'r dyn Fn(&RecordedMod) -> Option<Arc<ModFiles>>;

/// A replay that is being played.
pub struct Playback<'r, G: Game> {
    session: Session<G>,
    rest: &'r [u8],
    find: Finder<'r>,
    base: Plan,
    /// How many ticks had run when the hashes last agreed.
    agreed: Option<u64>,
    checks_hashes: bool,
    divergence: Option<Divergence>,
}

/// Where a playback's world parted from the recorded one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick after which they first differed, or none if they did from the start.
    pub tick: Option<u64>,
    /// The earliest tick in which that may have come about, which is the same with a hash for each.
    pub earliest: Option<u64>,
}

impl<'r, G: Game> Playback<'r, G> {
    /// Starts the game as it was started. `base` says what is trusted, and what runs wasm. The mods
    /// get the storage that they had, and nothing of theirs reaches a home.
    pub fn start(
        replay: &'r Replay,
        find: Finder<'r>,
        base: Plan,
        options: Options,
    ) -> Result<Self> {
        Self::begin(replay, find, base, options, true)
    }

    /// The same in the game's usual level and with its usual avatar, for when the mod of either is left out.
    pub fn start_as_usual(
        replay: &'r Replay,
        find: Finder<'r>,
        base: Plan,
        options: Options,
    ) -> Result<Self> {
        Self::begin(replay, find, base, options, false)
    }

    fn begin(
        replay: &'r Replay,
        find: Finder<'r>,
        base: Plan,
        options: Options,
        is_in_place: bool,
    ) -> Result<Self> {
        let (mut rest, base) = (replay.body(), base.away_from_home());
        let Ok(Entry::Start(start)) = REPLAY.decode(&mut rest) else {
            unreachable!("it was opened")
        };
        let Start { seed, is_cross_platform, level, avatar, save, mods, .. } = *start;
        let determinism =
            if is_cross_platform { Determinism::CrossPlatform } else { Determinism::Local };
        let options = options.seed(seed).determinism(determinism).scratch_storage();
        let prepared = Prepared::with_options(&plan_of(&mods, find, &base), G::api(), options);
        let mut session = Session::new(&restarted(prepared, &mods))?;
        give_storage(&mut session, mods);
        session.take_saves_as_foreign();
        let [level, avatar] = [level, avatar].map(|it| it.filter(|_| is_in_place));
        session.begin(&Setup { level, avatar, save, ..Setup::default() })?;
        Ok(Self { session, rest, find, base, agreed: None, checks_hashes: true, divergence: None })
    }

    /// Saves the time that hashing takes, where the world is known to be another.
    pub fn without_hashes(self) -> Self {
        Self { checks_hashes: false, ..self }
    }

    /// Plays up to the end of the next tick. Returns false at the end.
    pub fn advance(&mut self) -> Result<bool> {
        while !self.rest.is_empty() {
            let entry = REPLAY.decode(&mut self.rest).map_err(|it| it.summary())?;
            match entry {
                Entry::Tick => return self.session.tick().map(|()| true),
                Entry::Bare => return self.session.tick_without_frame().map(|()| true),
                // What the game refused then, it refuses now, and with fewer mods it may refuse more.
                entry => drop(self.take(entry)),
            }
        }
        Ok(false)
    }

    fn take(&mut self, entry: Entry) -> Result {
        match entry {
            Entry::Input(name, strength) => self.session.set_input(&name, strength),
            Entry::Mouse([x, y]) => self.session.move_mouse(Vec2 { x, y }),
            Entry::Frame(dt, fraction) => self.session.frame(dt, fraction),
            Entry::Bind(action, controls) => {
                let names =
                    controls.as_ref().map(|all| Vec::from_iter(all.iter().map(String::as_str)));
                self.session.bind(&action, names.as_deref())
            }
            Entry::Screen(size) => self.session.resize(size.into()),
            Entry::Click(button) => self.session.click(&button),
            Entry::Exchange => self.session.exchange(),
            Entry::Set(object, component, pointer, value) => {
                self.session.set(&object, &component, &pointer, &value)
            }
            Entry::Apply(mods) => self.change_plan(mods, Session::apply),
            Entry::Reload(mods) => self.change_plan(mods, Session::reload),
            Entry::Save => self.session.save().map(drop),
            Entry::Hash(recorded) if self.checks_hashes && self.divergence.is_none() => {
                let ticks = self.session.ticks();
                if self.session.short_hash() == recorded {
                    self.agreed = Some(ticks);
                } else {
                    let tick = self.agreed.map(|agreed| ticks.saturating_sub(1).max(agreed));
                    self.divergence = Some(Divergence { tick, earliest: self.agreed });
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn change_plan(
        &mut self,
        mods: Vec<RecordedMod>,
        change: fn(&mut Session<G>, &Prepared<G>) -> Result,
    ) -> Result {
        let next =
            restarted(self.session.prepared().next(&plan_of(&mods, self.find, &self.base)), &mods);
        give_storage(&mut self.session, mods);
        change(&mut self.session, &next)
    }

    /// Where the world has parted from the recorded one, if it has so far.
    pub fn divergence(&self) -> Option<Divergence> {
        self.divergence
    }

    /// The game.
    pub fn session(&mut self) -> &mut Session<G> {
        &mut self.session
    }

    /// The same, to finish it.
    pub fn into_session(self) -> Session<G> {
        self.session
    }
}

fn plan_of(mods: &[RecordedMod], find: Finder<'_>, base: &Plan) -> Plan {
    let plan = base.clone().with_mods(mods.iter().map(|it| find(it).ok_or(&*it.id)));
    let set = mods.iter().filter(|it| !it.settings.is_empty());
    // Another build may lack a setting.
    set.fold(plan, |plan, it| plan.clone().with_settings(&it.id, &it.settings).unwrap_or(plan))
}

fn restarted<G: Game>(prepared: Prepared<G>, mods: &[RecordedMod]) -> Prepared<G> {
    let due = mods.iter().filter(|it| it.restarts > 0);
    due.fold(prepared, |prepared, it| prepared.with_restarts(&it.id, it.restarts))
}

fn give_storage<G: Game>(session: &mut Session<G>, mods: Vec<RecordedMod>) {
    for (id, both) in mods.into_iter().filter_map(|it| Some((it.id, it.storage?))) {
        session.set_storages(&id, both.map(Storage::from_iter));
    }
}
