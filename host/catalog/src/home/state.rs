//! `catalog.json`: what holds for all profiles.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::stored::Document;
use crate::files::names::check_title;
use crate::trust::Allowed;
use crate::{JsonFile, Problem, limits};

#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(expecting = "an object with `profile`")]
pub struct State {
    pub profile: String,
    #[serde(default)]
    pub allowed: BTreeSet<Allowed>,
    /// None is the system's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Default for State {
    fn default() -> Self {
        let profile = "default".into();
        Self { profile, allowed: BTreeSet::new(), language: None, unknown: Map::new() }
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
        self.allowed.retain(|it| before.allowed.contains(it) || !after.allowed.contains(it));
        self.allowed.extend(before.allowed.difference(&after.allowed).cloned());
    }
}
