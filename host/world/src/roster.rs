//! What the world must know of the mods and their files while one of them is running.

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::catalog::{JsonFile, Problem, Resource, Resources};
use towbar::{Host, ModIndex};

use crate::fields::Blamed;

#[derive(Clone, Default)]
pub struct Roster {
    resources: Arc<Resources>,
    /// By folded id.
    entries: BTreeMap<String, Entry>,
    /// The mods that were stopped for a broken file, with what is wrong. None of their files is used.
    pub excluded: BTreeMap<String, String>,
    /// Whether a file may name the components of any mod that is not there.
    pub excuses_any_mod: bool,
}

#[derive(Clone)]
pub struct Entry {
    pub index: ModIndex,
    pub is_running: bool,
    pub may_spawn: bool,
    optional: Vec<String>,
}

/// A JSON file in a pack.
pub struct Source {
    pub file: Arc<JsonFile>,
    /// As the pack spells it.
    pub path: String,
    pub owner: Option<String>,
}

impl Roster {
    pub fn of<G: 'static>(mods: &Host<G>) -> Self {
        let mut entries = BTreeMap::new();
        for (index, id) in mods.mods() {
            let manifest = mods.prepared_mod(index).files().map(|files| files.manifest());
            let optional = manifest.iter().flat_map(|it| &it.optional_dependencies);
            entries.entry(fold(id)).or_insert(Entry {
                index,
                is_running: mods.is_running(index),
                may_spawn: manifest
                    .is_some_and(|it| it.capabilities.iter().any(|it| it == "spawn")),
                optional: optional.map(|(id, _)| fold(id)).collect(),
            });
        }
        Self { resources: mods.resources().clone(), entries, ..Self::default() }
    }

    pub fn of_files(resources: Arc<Resources>) -> Self {
        Self { resources, excuses_any_mod: true, ..Self::default() }
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.entries.get(&fold(id))
    }

    pub fn numbered(&self, index: ModIndex) -> Option<&Entry> {
        self.entries.values().find(|entry| entry.index == index)
    }

    /// Whether a file of the mod `asker` may use a name that nothing has defined on this side.
    pub fn excuses(&self, full_name: &str, asker: Option<&str>) -> bool {
        let Some((id, _)) = full_name.rsplit_once('.') else { return false };
        let is_optional = |asker: &Entry| asker.optional.contains(&fold(id));
        match self.get(id) {
            Some(entry) => !entry.is_running,
            None => {
                self.excuses_any_mod || asker.and_then(|it| self.get(it)).is_some_and(is_optional)
            }
        }
    }

    fn is_usable(&self, resource: &Resource) -> bool {
        resource.owner().is_none_or(|owner| !self.excluded.contains_key(owner))
    }

    /// What a path leads to, once the files of excluded mods are taken away.
    pub fn resource(&self, path: &str) -> Result<&Resource, Problem> {
        let winner = self.resources.find(path)?;
        if self.is_usable(winner) {
            return Ok(winner);
        }
        let path = fold(path);
        let below =
            self.resources.layers().filter(|it| self.is_usable(it) && fold(it.path()) == path);
        below.last().ok_or_else(|| {
            let (path, owner) = (winner.path(), winner.owner().unwrap_or_default());
            let cause = &self.excluded[owner];
            Problem::new(format!("`{path}` belongs to {owner}, which was stopped: {cause}"))
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.resources.get(path).is_some() && self.resource(path).is_ok()
    }

    /// The mod that has a file. It is none for the game's own, and for one that is not there.
    pub fn owner_of(&self, path: &str) -> Option<ModIndex> {
        let file = self.has(path).then(|| self.resource(path).ok())??;
        Some(self.get(file.owner()?)?.index)
    }

    pub fn resource_count(&self) -> usize {
        self.resources.layers().count()
    }

    /// The files with an extension, in load order.
    pub fn files(&self, extension: &str) -> impl Iterator<Item = &Resource> {
        let served = self.resources.served().filter(move |it| it.has_extension(extension));
        served.filter_map(|it| self.resource(it.path()).ok())
    }

    pub fn read(&self, path: &str) -> Result<Source, Blamed> {
        let resource = self.resource(path).map_err(|problem| (None, problem))?;
        let (path, owner) = (resource.path().to_owned(), resource.owner().map(str::to_owned));
        match resource.read_json() {
            Ok(file) => Ok(Source { file: file.into(), path, owner }),
            Err(problem) => Err((owner, problem)),
        }
    }
}
