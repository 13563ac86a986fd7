//! What one side of a mod keeps outside any saved game, in `storage/<id>/<side>.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use towbar_abi::Side;

use super::lock_file;
use super::stored::{Document, Stored, keep_damaged, to_text, twin};
use crate::text::fold;
use crate::{JsonFile, Problem, write_atomically};

/// A mod's values by key. The default has none, and is never written.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    path: Option<PathBuf>,
    values: BTreeMap<String, String>,
    bytes: usize,
    unsaved: BTreeSet<String>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(expecting = "an object with `values`")]
struct Content {
    values: BTreeMap<String, String>,
}

impl Document for Content {
    fn check(&self, _: &JsonFile) -> Result<(), Problem> {
        Ok(())
    }
}

impl Storage {
    /// Reads it from a game's home, with what the player should know if it was damaged.
    pub fn open(home: &Path, id: &str, side: Side) -> Result<(Self, Option<Problem>), Problem> {
        Self::at(home.join("storage").join(fold(id)).join(format!("{side}.json")))
    }

    /// The same for what the game itself keeps, such as its controls.
    pub fn of_game(home: &Path) -> Result<(Self, Option<Problem>), Problem> {
        Self::at(home.join("preferences").join("game.json"))
    }

    fn at(path: PathBuf) -> Result<(Self, Option<Problem>), Problem> {
        let Stored { value: Content { values }, notice, refusal, .. } = Stored::load(&path);
        refusal.map_or(Ok(()), Err)?;
        Ok((Self { path: Some(path), ..Self::from_iter(values) }, notice))
    }

    /// The same values, but changes to them are never written.
    pub fn scratch(self) -> Self {
        Self { path: None, ..self }
    }

    /// Every value, by key.
    pub fn values(&self) -> &BTreeMap<String, String> {
        &self.values
    }

    /// What its keys and values take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Sets a value, or removes it.
    pub fn set(&mut self, key: &str, value: Option<&str>) {
        let size = |value: Option<&str>| value.map_or(0, |value| key.len() + value.len());
        let earlier = match value {
            Some(value) => self.values.insert(key.to_owned(), value.to_owned()),
            None => self.values.remove(key),
        };
        self.bytes = self.bytes + size(value) - size(earlier.as_deref());
        if self.path.is_some() && earlier.as_deref() != value {
            self.unsaved.insert(key.to_owned());
        }
    }

    /// How many keys have changed since it was last written.
    pub fn unsaved(&self) -> usize {
        self.unsaved.len()
    }

    /// Only what has changed, for another thread to [`save`](Self::save). It counts as written
    /// until it is [given back](Self::give_back).
    pub fn take_changes(&mut self) -> Option<Self> {
        let unsaved = Some(std::mem::take(&mut self.unsaved)).filter(|it| !it.is_empty())?;
        let values =
            unsaved.iter().filter_map(|key| Some((key.clone(), self.values.get(key)?.clone())));
        let values = Self::from_iter(values);
        Some(Self { path: self.path.clone(), unsaved, ..values })
    }

    /// Adds the changes that were taken after these.
    pub fn add_changes(&mut self, later: &Self) {
        for key in &later.unsaved {
            self.set(key, later.values.get(key).map(String::as_str));
            self.unsaved.insert(key.clone());
        }
    }

    /// For changes that could not be saved. Their keys are written next time, with the values of then.
    pub fn give_back(&mut self, changes: Self) {
        self.unsaved.extend(changes.unsaved);
    }

    /// Writes the keys that have changed, and leaves those that another process has.
    pub fn save(&mut self) -> Result<(), Problem> {
        let Some(path) = self.path.as_ref().filter(|_| !self.unsaved.is_empty()) else {
            return Ok(());
        };
        let _lock = lock_file(&path.with_file_name("")).map_err(Problem::cannot("write", path))?;
        let Stored { value: mut content, refusal, damaged, .. } = Stored::<Content>::load(path);
        refusal.map_or(Ok(()), Err)?;
        damaged.iter().try_for_each(|path| keep_damaged(path).map(drop))?;
        for key in &self.unsaved {
            match self.values.get(key) {
                Some(value) => content.values.insert(key.clone(), value.clone()),
                None => content.values.remove(key),
            };
        }
        let text = to_text(&content)?;
        [path, &twin(path)].into_iter().try_for_each(|path| write_atomically(path, &text))?;
        self.unsaved.clear();
        Ok(())
    }
}

impl FromIterator<(String, String)> for Storage {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(values: I) -> Self {
        let mut storage = Self::default();
        values.into_iter().for_each(|(key, value)| storage.set(&key, Some(&value)));
        storage
    }
}
