//! What will load, in what order, and why anything will not. The given order is never changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::files::Found;
use crate::home::Crash;
use crate::text::fold;
use crate::trust::{self, Allowed};
use crate::{Manifest, ModFiles, Problem, Runtime, Settings, Version, order};

/// Mods in load order, and which native code the player trusts.
///
/// ```
/// use towbar_catalog::{Plan, Runtime};
///
/// // A game takes its plan from the player's catalog. A tool or a test names the folders.
/// let plan = Plan::of_paths(["no/such/mod"]).with_runtime(Runtime::Wamr);
/// assert!(plan.entries()[0].files().is_err());
/// ```
///
/// # Errors
/// Making one cannot fail. A mod that will not load stays in it, and [`PlanEntry::files`] says why.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) entries: Vec<PlanEntry>,
    pub(crate) allowed: BTreeSet<Allowed>,
    pub(crate) home: Option<PathBuf>,
    pub(crate) languages: Vec<String>,
    prefers_native: bool,
    runtime: Runtime,
}

/// One mod's place in a [`Plan`].
#[derive(Clone, Debug)]
pub struct PlanEntry {
    pub(crate) id: String,
    /// None if it is broken or missing.
    pub(crate) found: Option<Arc<ModFiles>>,
    pub(crate) is_missing: bool,
    pub(crate) skipped: Option<Problem>,
    pub(crate) requires: Vec<usize>,
    pub(crate) warnings: Vec<Problem>,
    pub(crate) settings: Settings,
    pub(crate) storage_home: Option<PathBuf>,
}

impl Plan {
    /// Plans to run the mods in these folders or zips, in this order. A broken one keeps its
    /// place, skipped.
    pub fn of_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let found = paths.into_iter().flat_map(|path| Found::all_in(path.as_ref()));
        let mut entries: Vec<_> = found.map(|it| PlanEntry::new(&it, &Map::new())).collect();
        order::judge(&mut entries, None);
        Self { entries, ..Self::default() }
    }

    /// A plan to look at one mod by itself, whatever other mods it needs.
    pub fn alone(path: &Path) -> Self {
        Self {
            entries: vec![PlanEntry::new(&Found::only_in(path), &Map::new())],
            ..Self::default()
        }
    }

    /// The same trust and runtime, for these mods with their default settings. An id in place of
    /// a mod's files stands for one that is left out.
    pub fn with_mods<'a>(
        self,
        mods: impl IntoIterator<Item = Result<Arc<ModFiles>, &'a str>>,
    ) -> Self {
        let entry = |given: Result<Arc<ModFiles>, &str>| match given {
            Ok(files) => PlanEntry::of(files, &Map::new()),
            Err(id) => PlanEntry::missing(id, Problem::new("it is left out")),
        };
        self.with_entries(mods.into_iter().map(entry).collect())
    }

    /// The same, with the mods of another plan. Each takes the place and the chosen settings of
    /// the one with its id, or else comes last.
    pub fn including(self, other: &Self) -> Self {
        let unjudged = |entry: &PlanEntry, chosen: &Settings| match &entry.found {
            Some(files) => PlanEntry::of(files.clone(), &chosen.chosen()),
            None => entry.clone(),
        };
        let mut entries = Vec::from_iter(self.entries.iter().map(|it| unjudged(it, &it.settings)));
        for added in &other.entries {
            match entries.iter_mut().find(|it| fold(&it.id) == fold(&added.id)) {
                Some(own) => *own = unjudged(added, &own.settings),
                None => entries.push(unjudged(added, &added.settings)),
            }
        }
        self.with_entries(entries)
    }

    pub(crate) fn with_entries(self, mut entries: Vec<PlanEntry>) -> Self {
        order::judge(&mut entries, None);
        Self { entries, ..self }
    }

    /// The same, but running it leaves no trace in any home.
    pub fn away_from_home(self) -> Self {
        Self { home: None, ..self }
    }

    /// Trusts the native library that has this SHA-256. It runs only for a mod with no wasm.
    pub fn allow_library(mut self, sha256: &str) -> Self {
        self.allowed.insert(Allowed::new("", sha256));
        self
    }

    /// Trusts every native library, and runs it in place of a mod's wasm.
    pub fn prefer_native(self, prefers_native: bool) -> Self {
        Self { prefers_native, ..self }
    }

    /// Chooses what runs wasm. A catalog's plan has its profile's choice.
    pub fn with_runtime(self, runtime: Runtime) -> Self {
        Self { runtime, ..self }
    }

    /// Names the languages that the player reads, such as `pt-BR`, the first one best. A catalog's plan
    /// has the player's choice, or else the system's. With none, text is in English.
    pub fn with_languages(self, languages: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { languages: languages.into_iter().map(Into::into).collect(), ..self }
    }

    /// Those languages.
    pub fn languages(&self) -> &[String] {
        &self.languages
    }

    /// Names the game's home, where a crash in native code leaves its marker, and warns of the
    /// mods that left one. A catalog's plan has it already.
    pub fn in_home(mut self, home: impl Into<PathBuf>) -> Self {
        let crashes = Crash::all(self.home.insert(home.into()));
        for entry in &mut self.entries {
            let crash = entry.manifest().and_then(|manifest| Crash::blame(&crashes, manifest));
            entry.warnings.extend(crash.filter(|crash| !entry.warnings.contains(crash)));
        }
        self
    }

    /// Gives a mod's settings these values, and the others their defaults.
    pub fn with_settings(mut self, id: &str, values: &Map<String, Value>) -> Result<Self, Problem> {
        let entry = self.entries.iter_mut().find(|entry| fold(&entry.id) == fold(id));
        let entry = entry.ok_or_else(|| Problem::new(format!("there is no mod `{id}`")))?;
        for (name, value) in values {
            let kind = &entry.settings.find(name)?.0.kind;
            let refuse =
                || Problem::new(format!("the setting `{name}` is {value}, which is not {kind}"));
            kind.read(value).ok_or_else(refuse)?;
        }
        let settings = entry.manifest().map(|it| Settings::resolve(it, values, &mut Vec::new()));
        entry.settings = settings.unwrap_or_default();
        Ok(self)
    }

    /// Changes one setting, which is named as `mod.name`. A bare name is that of the last mod that has it.
    ///
    /// # Errors
    /// If there is no such setting, or it cannot have this value.
    pub fn with_setting(self, name: &str, value: &Value) -> Result<Self, Problem> {
        let mut last_first = self.entries.iter().rev();
        let of_mod = last_first.clone().find_map(|entry| {
            let (id, own) = name.split_at_checked(entry.id.len())?;
            Some((entry, own.strip_prefix('.').filter(|_| fold(id) == fold(&entry.id))?))
        });
        let bare = || Some((last_first.find(|it| it.settings.find(name).is_ok())?, name));
        let (entry, own) = of_mod.or_else(bare).ok_or_else(|| {
            Problem::new(format!(
                "none of the mods has the setting `{name}`: name it as `mod.name`"
            ))
        })?;
        let (id, mut values) = (entry.id.clone(), entry.settings.chosen());
        values.insert(entry.settings.find(own)?.0.name.clone(), value.clone());
        self.with_settings(&id, &values)
    }

    /// The game's home, if the plan has one.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// What runs wasm.
    pub fn runtime(&self) -> Runtime {
        self.runtime
    }

    /// Whether native code runs in place of wasm.
    pub fn prefers_native(&self) -> bool {
        self.prefers_native
    }

    /// Refuses a mod's library, by its SHA-256, unless it may run.
    pub fn check_library(&self, id: &str, sha256: &str) -> Result<(), Problem> {
        if self.prefers_native { Ok(()) } else { trust::check(&self.allowed, id, sha256) }
    }

    /// Why an entry cannot load, if a game has skipped one of the places that it requires.
    pub fn unmet_need(
        &self,
        entry: &PlanEntry,
        is_skipped: impl Fn(usize) -> bool,
    ) -> Option<Problem> {
        let &gone = entry.requires.iter().find(|&&place| is_skipped(place))?;
        Some(Problem::new(format!("it needs {}, which is skipped", self.entries[gone].id)))
    }

    /// Every mod, in order, whether or not it will load.
    pub fn entries(&self) -> &[PlanEntry] {
        &self.entries
    }
}

impl PlanEntry {
    pub(crate) fn new(found: &Found, stored: &Map<String, Value>) -> Self {
        let mut warnings: Vec<_> =
            found.files.iter().flat_map(|it| it.warnings()).cloned().collect();
        let settings = found.manifest().map(|it| Settings::resolve(it, stored, &mut warnings));
        Self {
            id: found.id.clone(),
            found: found.files.as_ref().ok().cloned(),
            is_missing: false,
            skipped: found.files.as_ref().err().cloned(),
            requires: Vec::new(),
            warnings,
            settings: settings.unwrap_or_default(),
            storage_home: None,
        }
    }

    pub(crate) fn of(files: Arc<ModFiles>, stored: &Map<String, Value>) -> Self {
        let (id, path) = (files.manifest().id.clone(), files.path().to_owned());
        Self::new(&Found { id, path, files: Ok(files) }, stored)
    }

    pub(crate) fn missing(id: &str, problem: Problem) -> Self {
        let found = Found { id: id.to_owned(), path: PathBuf::new(), files: Err(problem) };
        Self { is_missing: true, ..Self::new(&found, &Map::new()) }
    }

    pub(crate) fn manifest(&self) -> Option<&Manifest> {
        self.found.as_ref().map(|files| files.manifest())
    }

    /// The mod's id, or its folder's name if its manifest is broken.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The mod's version, unless its manifest is broken.
    pub fn version(&self) -> Option<&Version> {
        self.manifest().map(|manifest| &manifest.version)
    }

    /// The mod, or why it is skipped.
    pub fn files(&self) -> Result<&Arc<ModFiles>, &Problem> {
        match &self.skipped {
            Some(problem) => Err(problem),
            None => Ok(self.found.as_ref().expect("a mod without files is skipped")),
        }
    }

    /// The mod, whether or not it is skipped, unless it is broken or missing.
    pub fn found(&self) -> Option<&Arc<ModFiles>> {
        self.found.as_ref()
    }

    /// The places of the mods that it requires, all of which come before it.
    pub fn requires(&self) -> &[usize] {
        &self.requires
    }

    /// What looks wrong, but does not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The values of its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The folder that stands for the home where its storage is concerned, if a server has sent it.
    pub fn storage_home(&self) -> Option<&Path> {
        self.storage_home.as_deref()
    }
}
