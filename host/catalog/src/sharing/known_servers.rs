//! `servers/known.json`: the key of each server that a player has joined.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::server_profile::folder;
use crate::home::{Document, Home, Stored, keep_damaged, to_text, twin};
use crate::{JsonFile, Problem, write_atomically};

/// Tells servers apart by their keys, however their addresses are typed.
pub struct KnownServers(Home);

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "an object with `keys` and `names`")]
struct Known {
    /// By address.
    keys: BTreeMap<String, String>,
    /// By key: the name that its profile is kept under, which is the address that it was first met at.
    names: BTreeMap<String, String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Document for Known {
    fn check(&self, _: &JsonFile) -> Result<(), Problem> {
        Ok(())
    }
}

impl KnownServers {
    /// Those of a game's home.
    pub fn in_home(home: impl AsRef<Path>) -> Self {
        Self(Home(home.as_ref().to_owned()))
    }

    /// The key that the server at an address had the last time. Tell a server that has another
    /// nothing, unless the player agrees.
    ///
    /// # Errors
    /// If the list is from a newer Towbar, or cannot be read.
    pub fn key_at(&self, address: &str) -> Result<Option<String>, Problem> {
        Ok(self.load()?.value.keys.remove(address))
    }

    /// Remembers a server's key, and returns the name to [join](crate::Joining::new) it under.
    /// `aliases` are other ways to write its address. A key that is new to an address takes over
    /// from the old one, so the player stays who they were there.
    pub fn meet(&self, key: &str, address: &str, aliases: &[String]) -> Result<String, Problem> {
        let _lock = self.0.lock()?;
        let Stored { value: before, damaged, .. } = self.load()?;
        let mut known = before.clone();
        let replaced = known.keys.insert(address.to_owned(), key.to_owned());
        if !known.names.contains_key(key) {
            let inherited = replaced.and_then(|old| known.names.get(&old).cloned());
            let name = inherited.unwrap_or_else(|| self.free_name(&known, address, aliases));
            known.names.insert(key.to_owned(), name);
        }
        if known != before {
            damaged.iter().try_for_each(|path| keep_damaged(path).map(drop))?;
            let (path, text) = (self.path(), to_text(&known)?);
            [twin(&path), path].iter().try_for_each(|path| write_atomically(path, &text))?;
        }
        Ok(known.names[key].clone())
    }

    /// The name for a server whose key is new at each start. It is known by its address, and never
    /// gets the profile of one that is known by a key.
    pub fn name_without_key(&self, address: &str) -> Result<String, Problem> {
        Ok(self.free_name(&self.load()?.value, address, &[]))
    }

    /// A player who was there before servers had keys has a profile under an address, and keeps it.
    fn free_name(&self, known: &Known, address: &str, aliases: &[String]) -> String {
        let taken = Vec::from_iter(known.names.values().map(|name| folder(&self.0, name)));
        let is_free = |name: &String| !taken.contains(&folder(&self.0, name));
        let mut spellings = [address.to_owned()].into_iter().chain(aliases.iter().cloned());
        let visited = spellings.find(|name| is_free(name) && folder(&self.0, name).is_dir());
        let numbered = (2..).map(|number| format!("{number} {address}"));
        let mut unused = [address.to_owned()].into_iter().chain(numbered);
        visited.or_else(|| unused.find(is_free)).unwrap_or_default()
    }

    fn path(&self) -> std::path::PathBuf {
        self.0.0.join("servers").join("known.json")
    }

    fn load(&self) -> Result<Stored<Known>, Problem> {
        let stored = Stored::<Known>::load(&self.path());
        stored.refusal.clone().map_or(Ok(stored), Err)
    }
}
