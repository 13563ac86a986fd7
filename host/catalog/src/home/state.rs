//! `catalog.json`: what holds for all profiles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::stored::Document;
use crate::files::names::check_title;
use crate::trust::Allowed;
use crate::{JsonFile, Problem, Source, limits};

#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(expecting = "an object with `profile`")]
pub struct State {
    pub profile: String,
    #[serde(default)]
    pub allowed: BTreeSet<Allowed>,
    /// None is the system's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// The key of the source that each mod came from, by folded id. It outlasts the mod, whose data does too.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub origins: BTreeMap<String, String>,
    /// The same for each build that has been fetched, by its hash. A copy that is not here is the player's own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fetched: BTreeMap<String, String>,
    /// Further folders of mods.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub folders: BTreeSet<PathBuf>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Default for State {
    fn default() -> Self {
        let (allowed, language, sources, origins, fetched, folders, unknown) = Default::default();
        Self {
            profile: "default".into(),
            allowed,
            language,
            sources,
            origins,
            fetched,
            folders,
            unknown,
        }
    }
}

impl Document for State {
    fn check(&self, file: &JsonFile) -> Result<(), Problem> {
        let refuse = |why| file.problem(&["profile"], format!("the profile's name {why}"));
        check_title(&self.profile, limits::ID_LENGTH).map_err(refuse)
    }
}

impl State {
    /// Takes back the change from `before` to `after`, and leaves any other.
    pub fn revert(&mut self, before: &Self, after: &Self) {
        if before.profile != after.profile {
            self.profile.clone_from(&before.profile);
        }
        if before.language != after.language {
            self.language.clone_from(&before.language);
        }
        self.sources.retain(|it| before.sources.contains(it) || !after.sources.contains(it));
        for (place, source) in
            before.sources.iter().enumerate().filter(|it| !after.sources.contains(it.1))
        {
            self.sources.insert(place.min(self.sources.len()), source.clone());
        }
        self.origins
            .retain(|id, _| before.origins.contains_key(id) || !after.origins.contains_key(id));
        let changed = before.origins.iter().filter(|(id, key)| after.origins.get(*id) != Some(key));
        self.origins.extend(changed.map(|(id, key)| (id.clone(), key.clone())));
        self.folders.retain(|it| before.folders.contains(it) || !after.folders.contains(it));
        self.folders.extend(before.folders.difference(&after.folders).cloned());
        self.allowed.retain(|it| before.allowed.contains(it) || !after.allowed.contains(it));
        self.allowed.extend(before.allowed.difference(&after.allowed).cloned());
    }
}
