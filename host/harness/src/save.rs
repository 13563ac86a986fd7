//! A saved game: both sides, as they were between two ticks.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::catalog::text::fold;
use towbar::catalog::{Plan, Problem, Stamp};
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
        Ok(SaveSummary { ticks: server.tick(), mods: server.mods().to_vec(), dormant })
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
        Ok(Self { server: part(&mut server)?, client, held: self.held.clone() })
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Save").field(&self.summary()).finish()
    }
}
