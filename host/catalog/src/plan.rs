//! What will load, in what order, and why anything will not. The given order is never changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::mod_files::folder_name;
use crate::text::fold;
use crate::{Manifest, ModFiles, Problem, Version, VersionRange};

/// Mods in load order, and which native code the player trusts.
#[derive(Debug, Default)]
pub struct Plan {
    entries: Vec<PlanEntry>,
    allowed_libraries: Vec<String>,
    prefers_native: bool,
}

/// One mod's place in a [`Plan`].
#[derive(Clone, Debug)]
pub struct PlanEntry {
    id: String,
    version: Option<Version>,
    files: Result<Arc<ModFiles>, Problem>,
    requires: Vec<usize>,
    warnings: Vec<Problem>,
}

impl Plan {
    /// Plans to run these folders or zips in this order. A broken one keeps its place, skipped.
    pub fn of_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut entries: Vec<_> =
            paths.into_iter().map(|path| PlanEntry::open(path.as_ref())).collect();
        let mut places = HashMap::new();
        for (place, entry) in entries.iter().enumerate() {
            places.entry(fold(&entry.id)).or_insert(place);
        }
        for place in 0..entries.len() {
            let Ok(files) = entries[place].files.clone() else { continue };
            let order =
                Order { entries: &entries, places: &places, place, manifest: files.manifest() };
            let (requires, warnings) = (order.requirements(), order.warnings());
            entries[place].warnings.extend(warnings);
            match requires {
                Ok(requires) => entries[place].requires = requires,
                Err(problem) => entries[place].files = Err(problem),
            }
        }
        Self { entries, ..Self::default() }
    }

    /// A plan to look at one mod by itself, whatever other mods it needs.
    pub fn alone(path: &Path) -> Self {
        Self { entries: vec![PlanEntry::open(path)], ..Self::default() }
    }

    /// Trusts the native library that has this SHA-256. It runs only for a mod with no wasm.
    pub fn allow_library(mut self, sha256: &str) -> Self {
        self.allowed_libraries.push(sha256.to_lowercase());
        self
    }

    /// Trusts every native library, and runs it in place of a mod's wasm.
    pub fn prefer_native(mut self, prefer: bool) -> Self {
        self.prefers_native = prefer;
        self
    }

    /// Whether native code runs in place of wasm.
    pub fn prefers_native(&self) -> bool {
        self.prefers_native
    }

    /// Whether the library with this SHA-256 may run.
    pub fn allows_library(&self, sha256: &str) -> bool {
        self.prefers_native || self.allowed_libraries.iter().any(|allowed| allowed == sha256)
    }

    /// Every mod, in order, whether or not it will load.
    pub fn entries(&self) -> &[PlanEntry] {
        &self.entries
    }
}

impl PlanEntry {
    fn open(path: &Path) -> Self {
        let opened = ModFiles::open_or_explain(path);
        let manifest = match &opened {
            Ok(files) => Some(files.manifest()),
            Err((_, manifest)) => manifest.as_deref(),
        };
        Self {
            id: manifest.map_or_else(|| folder_name(path), |manifest| manifest.id.clone()),
            version: manifest.map(|manifest| manifest.version.clone()),
            requires: Vec::new(),
            warnings: opened.iter().flat_map(ModFiles::warnings).cloned().collect(),
            files: opened.map(Arc::new).map_err(|(problem, _)| problem),
        }
    }

    /// The mod's id, or its folder's name if its manifest is broken.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The mod's version, unless its manifest is broken.
    pub fn version(&self) -> Option<&Version> {
        self.version.as_ref()
    }

    /// The mod, or why it is skipped.
    pub fn files(&self) -> Result<&Arc<ModFiles>, &Problem> {
        self.files.as_ref()
    }

    /// The places of the mods that it requires, all of which come before it.
    pub fn requires(&self) -> &[usize] {
        &self.requires
    }

    /// What looks wrong, but does not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

/// One mod among the others. Those before it have been decided.
struct Order<'a> {
    entries: &'a [PlanEntry],
    places: &'a HashMap<String, usize>,
    place: usize,
    manifest: &'a Manifest,
}

impl Order<'_> {
    fn find(&self, id: &str) -> Option<(usize, &PlanEntry)> {
        self.places.get(&fold(id)).map(|&place| (place, &self.entries[place]))
    }

    fn requirements(&self) -> Result<Vec<usize>, Problem> {
        let id = &self.manifest.id;
        if self.find(id).is_some_and(|(first, _)| first != self.place) {
            return Err(self.manifest.problem(&["id"], "an earlier mod has the same id"));
        }
        for (other, range) in &self.manifest.conflicts {
            let clashes = |(place, entry): &(usize, &PlanEntry)| {
                *place != self.place
                    && entry.files.is_ok()
                    && entry.version.as_ref().is_some_and(|it| range.contains(it))
            };
            if self.find(other).filter(clashes).is_some() {
                let problem = self
                    .manifest
                    .problem(&["conflicts", other], format!("it cannot run with {other}"));
                return Err(problem.help("leave one of the two out"));
            }
        }
        self.manifest
            .dependencies
            .iter()
            .map(|(id, range)| self.need("dependencies", id, range))
            .collect()
    }

    fn need(&self, key: &str, id: &str, range: &VersionRange) -> Result<usize, Problem> {
        let wanted = if range.to_string() == "*" { id.to_owned() } else { format!("{id} {range}") };
        let unmet =
            |why: &str| self.manifest.problem(&[key, id], format!("it needs {wanted}, {why}"));
        let Some((place, entry)) = self.find(id) else {
            return Err(unmet("which is not among the mods").help(format!("add {id} before it")));
        };
        if let Some(version) = entry.version.as_ref().filter(|version| !range.contains(version)) {
            Err(unmet(&format!("but {id} is at {version}"))
                .help(format!("install a version of {id} that fits")))
        } else if entry.files.is_err() {
            Err(unmet("which is skipped"))
        } else if place == self.place {
            Err(unmet("which is itself"))
        } else if place > self.place {
            Err(unmet("which comes after it").help(format!("put {id} before {}", self.manifest.id)))
        } else {
            Ok(place)
        }
    }

    fn warnings(&self) -> Vec<Problem> {
        let manifest = self.manifest;
        let present =
            manifest.optional_dependencies.iter().filter(|(id, _)| self.find(id).is_some());
        let unmet =
            present.filter_map(|(id, range)| self.need("optional_dependencies", id, range).err());
        let mut warnings: Vec<_> =
            unmet.map(|it| it.within("it runs without an optional mod")).collect();
        let wishes = [
            ("load_after", "after", &manifest.load_after),
            ("load_before", "before", &manifest.load_before),
        ];
        for (key, word, ids) in wishes {
            let broken = |id: &&String| {
                self.find(id).is_some_and(|(it, _)| (it > self.place) == (word == "after"))
            };
            let warn =
                |id: &String| manifest.problem(&[key], format!("it should load {word} {id}"));
            warnings.extend(ids.iter().filter(broken).map(warn));
        }
        warnings
    }
}
