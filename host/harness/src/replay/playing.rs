//! Playing a replay, a tick at a time.

use std::sync::Arc;

use serde::Serialize;
use towbar::catalog::sealed::REPLAY;
use towbar::catalog::{ModFiles, Plan};
use towbar::{Determinism, Options, Prepared, Result, Side};

use super::{Entry, RecordedMod, Replay, Start};
use crate::driver::Breakdown;
use crate::{AnyGame, Driver, Game, Launch, Launcher, Played, Session, Setup};

/// Gives the files to play a mod with, or none to leave it out.
type Finder<'r> = &'r dyn Fn(&RecordedMod) -> Option<Arc<ModFiles>>;

/// A replay that is being played.
pub struct Playback<'r, G: Played> {
    session: Box<G::Driver>,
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
        Self::begin(replay, (find, base), options, true, start_session)
    }

    /// The same in the game's usual level and with its usual avatar, for when the mod of either is left out.
    pub fn start_as_usual(
        replay: &'r Replay,
        find: Finder<'r>,
        base: Plan,
        options: Options,
    ) -> Result<Self> {
        Self::begin(replay, (find, base), options, false, start_session)
    }

    /// The game, to finish it.
    pub fn into_session(self) -> Session<G> {
        *self.session
    }
}

/// What a game is started with.
type Beginning<'a> = (&'a Plan, Options, &'a Setup, &'a [RecordedMod]);

fn start_session<G: Game>((plan, options, setup, mods): Beginning<'_>) -> Result<Box<Session<G>>> {
    Session::start_recorded(&Prepared::with_options(plan, G::api(), options), setup, mods)
        .map(Box::new)
}

impl<'r> Playback<'r, AnyGame> {
    /// The same for any game. Unless `is_in_place`, it has its usual level and avatar. `prepared`
    /// sees the mods before they start.
    pub fn launch(
        game: &dyn Launcher,
        (replay, is_in_place): (&'r Replay, bool),
        mods: (Finder<'r>, Plan),
        options: Options,
        prepared: impl FnOnce(&dyn Launch),
    ) -> Result<Self> {
        Self::begin(replay, mods, options, is_in_place, |(plan, options, setup, mods)| {
            let launch = game.prepare(plan, options);
            prepared(&*launch);
            launch.start_recorded(setup, mods)
        })
    }

    /// The game, to finish it.
    pub fn into_driver(self) -> Box<dyn Driver> {
        self.session
    }
}

impl<'r, G: Played> Playback<'r, G> {
    fn begin(
        replay: &'r Replay,
        (find, base): (Finder<'r>, Plan),
        options: Options,
        is_in_place: bool,
        start_game: impl FnOnce(Beginning<'_>) -> Result<Box<G::Driver>>,
    ) -> Result<Self> {
        let (mut rest, base) = (replay.body(), base.away_from_home());
        let Ok(Entry::Start(start)) = REPLAY.decode(&mut rest) else {
            unreachable!("it was opened")
        };
        let Start { seed, is_cross_platform, level, avatar, save, mods, .. } = *start;
        let determinism =
            if is_cross_platform { Determinism::CrossPlatform } else { Determinism::Local };
        let options = options.seed(seed).determinism(determinism).scratch_storage();
        let [level, avatar] = [level, avatar].map(|it| it.filter(|_| is_in_place));
        let setup = Setup { level, avatar, save, ..Setup::default() };
        let session = start_game((&plan_of(&mods, find, &base), options, &setup, &mods))?;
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
            let plan_of = |mods: &[RecordedMod]| plan_of(mods, self.find, &self.base);
            match entry {
                Entry::Tick => return self.session.tick().map(|()| true),
                Entry::Bare => return self.session.take_entry(entry, &plan_of).map(|()| true),
                Entry::Hash(recorded) => self.compare(&recorded)?,
                // What the game refused then, it refuses now, and with fewer mods it may refuse more.
                entry => {
                    let refusal = self.session.take_entry(entry, &plan_of).err();
                    refusal.filter(|it| Breakdown::of(it).is_some()).map_or(Ok(()), Err)?;
                }
            }
        }
        Ok(false)
    }

    fn compare(&mut self, recorded: &str) -> Result {
        if !self.checks_hashes || self.divergence.is_some() {
            return Ok(());
        }
        let (ticks, now) = (self.session.ticks(), Entry::hash(&self.session.hash(Side::Server)?));
        if matches!(now, Entry::Hash(now) if now == recorded) {
            self.agreed = Some(ticks);
        } else {
            let tick = self.agreed.map(|agreed| ticks.saturating_sub(1).max(agreed));
            self.divergence = Some(Divergence { tick, earliest: self.agreed });
        }
        Ok(())
    }

    /// Where the world has parted from the recorded one, if it has so far.
    pub fn divergence(&self) -> Option<Divergence> {
        self.divergence
    }

    /// The game.
    pub fn session(&mut self) -> &mut G::Driver {
        &mut self.session
    }
}

fn plan_of(mods: &[RecordedMod], find: Finder<'_>, base: &Plan) -> Plan {
    let plan = base.clone().with_mods(mods.iter().map(|it| find(it).ok_or(&*it.id)));
    let set = mods.iter().filter(|it| !it.settings.is_empty());
    // Another build may lack a setting.
    set.fold(plan, |plan, it| plan.clone().with_settings(&it.id, &it.settings).unwrap_or(plan))
}
