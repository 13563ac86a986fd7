//! A saved game: both sides, as they were between two ticks.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::catalog::text::fold;
use towbar::catalog::{Plan, Problem, SaveLabel, Saves, Stamp};
use towbar::{Prepared, Result, SavedMods, Side};

use crate::half::Half;
use crate::{Game, Launcher};

/// What [`Session::save`](crate::Session::save) gives. Store it with
/// [`Saves`], and go on from it with [`Setup::save`](crate::Setup::save).
///
/// ```
/// use towbar::{Result, catalog::Saves};
/// use towbar_harness::{Game, Session, Setup};
///
/// fn go_on<G: Game>(session: &mut Session<G>, saves: &Saves) -> Result<Session<G>> {
///     saves.write("trip", &session.save()?).map_err(|problem| problem.summary())?;
///     let mut setup = Setup::default();
///     setup.save = Some(saves.read("trip").map_err(|problem| problem.summary())?);
///     Session::start(session.prepared(), &setup)
/// }
/// ```
///
/// # Errors
/// Starting from one fails if it is damaged. A mod that is missing is no error: its data is kept.
#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct Save {
    pub(crate) server: Part,
    /// None from a dedicated server.
    pub(crate) client: Option<Part>,
    /// The actions that the player was holding.
    pub(crate) held: Vec<String>,
    #[serde(default)]
    pub(crate) level: Option<String>,
    /// Whether the server's `game` is the whole of a save in another game's own format.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_games_own: bool,
}

#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct Part {
    pub mods: ByteBuf,
    pub game: ByteBuf,
}

/// What a save is of.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SaveSummary {
    /// How many ticks had run.
    pub ticks: u64,
    /// The mods that it was made with, in order.
    pub mods: Vec<Stamp>,
    /// The other mods that it holds data of.
    pub dormant: Vec<Stamp>,
    /// The mods whose own data is older than the save, as after a fault, each with how many ticks
    /// of its play that lacks.
    pub outdated: BTreeMap<String, u64>,
    /// The length of one of those ticks, in seconds.
    #[serde(skip)]
    pub tick_seconds: f64,
    /// How much of the game's time had passed.
    #[serde(skip)]
    pub seconds: f64,
}

impl SaveSummary {
    /// The first side's word counts.
    pub(crate) fn of(sides: &[SavedMods]) -> Result<Self, Problem> {
        let first = sides.first().ok_or_else(|| {
            Problem::new("no mods' part can be found in the save")
                .help("the game must keep what the host's `save` gives just as it is, and not compress it")
        })?;
        let mut dormant = Vec::from_iter(sides.iter().flat_map(SavedMods::dormant).cloned());
        dormant.sort_by_cached_key(|stamp| fold(&stamp.id));
        dormant.dedup_by_key(|stamp| fold(&stamp.id));
        let outdated = sides.iter().rev().flat_map(SavedMods::outdated);
        let outdated = outdated.map(|(id, ticks)| (id.to_owned(), ticks)).collect();
        let (ticks, mods) = (first.tick_for_tools(), first.mods().to_vec());
        Ok(Self {
            ticks,
            mods,
            dormant,
            outdated,
            tick_seconds: first.seconds_in(1),
            seconds: first.seconds(),
        })
    }

    /// What to [write](Saves::write_labelled) its save with, as one of this `game`.
    pub fn label(self, game: &SaveLabel) -> SaveLabel {
        let mut label = game.clone();
        (label.ticks, label.seconds) = (self.ticks, Some(self.seconds));
        (label.mods, label.dormant) = (self.mods, self.dormant);
        label
    }
}

impl Save {
    pub(crate) fn of_own_format(bytes: Vec<u8>) -> Self {
        let server = Part { mods: ByteBuf::new(), game: bytes.into() };
        Self { server, client: None, held: Vec::new(), level: None, is_games_own: true }
    }

    /// Reads one of a home's saves in order to go on from it, as [`Saves::load`] does.
    ///
    /// # Errors
    /// If it is not there, is damaged, or is not of the kind that this game has.
    pub fn load(
        saves: &Saves,
        name: &str,
        game: &dyn Launcher,
    ) -> Result<(Self, SaveLabel), Problem> {
        if !game.has_own_saves() {
            return saves.load(name);
        }
        saves
            .load(name)
            .map(|(bytes, label): (ByteBuf, _)| (Self::of_own_format(bytes.into_vec()), label))
    }

    /// Writes it as a save of this `game`, in the form that the game itself reads.
    ///
    /// # Errors
    /// As for [`Saves::write_labelled`].
    pub fn write(&self, saves: &Saves, name: &str, game: &SaveLabel) -> Result<(), Problem> {
        match self.is_games_own {
            true => saves.write_labelled(name, &self.server.game, &self.label(game)?),
            false => saves.write_labelled(name, self, &self.label(game)?),
        }
    }

    /// Reads which mods it has, and nothing of the world.
    pub fn summary(&self) -> Result<SaveSummary, Problem> {
        let sides = match self.is_games_own {
            true => SavedMods::all_in(&self.server.game),
            false => [&self.server]
                .into_iter()
                .chain(&self.client)
                .map(|it| SavedMods::read(&it.mods))
                .collect(),
        };
        SaveSummary::of(&sides?)
    }

    /// What to [write](Saves::write_labelled) it with, as a save of this `game`.
    pub fn label(&self, game: &SaveLabel) -> Result<SaveLabel, Problem> {
        let mut label = self.summary()?.label(game);
        label.level = self.level.clone().or(label.level);
        label.is_of_server = self.is_of_dedicated_server();
        Ok(label)
    }

    /// What another game gave, which is the whole of its own file.
    pub fn games_own(&self) -> Option<&[u8]> {
        self.is_games_own.then_some(&self.server.game)
    }

    /// Whether it has a server's side alone. A player who loads it joins that game.
    pub fn is_of_dedicated_server(&self) -> bool {
        self.client.is_none() && !self.is_games_own
    }

    /// The same game, without anything of these mods. No mod runs for this.
    pub fn without<G: Game>(&self, ids: &[impl AsRef<str>]) -> Result<Self> {
        let none = Prepared::with_options(&Plan::default(), G::api(), G::options());
        let [mut server, mut client] = [Side::Server, Side::Client].map(|it| Half::new(it, &none));
        server.restore(self)?;
        client.restore(self)?;
        for id in ids {
            server.purge(id.as_ref())?;
            if self.client.is_some() {
                client.take_in(&server.packet())?;
                client.purge(id.as_ref())?;
            }
        }
        let part = |half: &mut Half<G>| half.save_mods().and_then(|mods| half.save_game(mods));
        let client = self.client.as_ref().map(|_| part(&mut client)).transpose()?;
        Ok(Self { server: part(&mut server)?, client, ..self.clone() })
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Save").field(&self.summary()).finish()
    }
}
