//! A saved game: both sides, as they were between two ticks.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::catalog::text::fold;
use towbar::catalog::{Plan, Problem, SaveLabel, Stamp};
use towbar::{Prepared, Result, SavedMods, Side};

use crate::Game;
use crate::half::Half;

/// What [`Session::save`](crate::Session::save) gives. Store it with
/// [`Saves`](towbar::catalog::Saves), and go on from it with [`Setup::save`](crate::Setup::save).
#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct Save {
    pub(crate) server: Part,
    /// None from a dedicated server.
    pub(crate) client: Option<Part>,
    /// The actions that the player was holding.
    pub(crate) held: Vec<String>,
    #[serde(default)]
    pub(crate) level: Option<String>,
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
}

impl Save {
    /// Reads which mods it has, and nothing of the world.
    pub fn summary(&self) -> Result<SaveSummary, Problem> {
        let server = SavedMods::read(&self.server.mods)?;
        let client = self.client.as_ref().map(|part| SavedMods::read(&part.mods)).transpose()?;
        let dormant = server.dormant().chain(client.iter().flat_map(SavedMods::dormant));
        let mut dormant = Vec::from_iter(dormant.cloned());
        dormant.sort_by_cached_key(|stamp| fold(&stamp.id));
        dormant.dedup_by_key(|stamp| fold(&stamp.id));
        let outdated = client.iter().chain([&server]).flat_map(SavedMods::outdated);
        let outdated = outdated.map(|(id, ticks)| (id.to_owned(), ticks)).collect();
        Ok(SaveSummary { ticks: server.tick(), mods: server.mods().to_vec(), dormant, outdated })
    }

    /// What to [write](towbar::catalog::Saves::write_labelled) it with, as a save of this `game`.
    pub fn label(&self, game: &SaveLabel) -> Result<SaveLabel, Problem> {
        let (SaveSummary { ticks, mods, dormant, .. }, mut label) = (self.summary()?, game.clone());
        (label.ticks, label.mods, label.dormant) = (ticks, mods, dormant);
        label.level = self.level.clone().or(label.level);
        label.is_of_server = self.is_of_dedicated_server();
        Ok(label)
    }

    /// Whether it has a server's side alone. A player who loads it joins that game.
    pub fn is_of_dedicated_server(&self) -> bool {
        self.client.is_none()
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
