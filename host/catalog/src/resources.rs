//! One file system over the packs of the game and of all mods.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::text::{fold, path_suggestion};
use crate::{JsonFile, Pack, Problem};

const OVERRIDES: &str = "overrides/";

/// How many paths are looked through for one that is like a mistyped one.
const SEARCHED: usize = 2048;

/// More than these are not worth listing.
const IDLE_OVERRIDES: usize = 20;

/// What is kept of the resources that were last read by ranges, beside the very last.
const RECENT_BYTES: usize = 64 << 20;

/// Every resource by its path. Paths use `/` and ignore letter case. Any thread may read them.
///
/// ```
/// use towbar_catalog::{Pack, Resources};
///
/// let mut resources = Resources::default();
/// resources.add(&Pack::of_names(["maps/one.map"]).into(), None);
/// let pack = Pack::embedded("wide_res", [("overrides/maps/one.map", &b"########"[..])])?;
/// resources.add(&pack.into(), Some("wide"));
/// assert_eq!(resources.find("maps/one.map")?.owner(), Some("wide"));
/// assert_eq!(resources.read_range("maps/one.map", 6, 10)?, b"##");
/// assert_eq!(resources.conflicts()[0].losers, [None]);
/// # Ok::<(), towbar_catalog::Problem>(())
/// ```
///
/// # Errors
/// A read fails if no pack has the path, or if its entry is damaged.
#[derive(Debug, Default)]
pub struct Resources {
    /// In the order in which they were added.
    all: Vec<Resource>,
    winners: HashMap<String, usize>,
    /// The latest first. An entry is compressed and checked as a whole, so a range needs it all.
    recent: Mutex<VecDeque<(usize, Arc<Vec<u8>>)>>,
}

/// An entry of a pack, at the path that it serves.
#[derive(Clone, Debug)]
pub struct Resource {
    path: String,
    size: u64,
    pack: Arc<Pack>,
    entry: String,
    owner: Option<Arc<str>>,
    is_override: bool,
}

/// What more than one pack provides.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// A resource's path, a blueprint's name, or that name with `#` and a pointer to a field.
    pub path: String,
    /// The id of the mod whose file is used. None if that is the game's.
    pub winner: Option<String>,
    /// Whose files are hidden, each by the next. None is the game.
    pub losers: Vec<Option<String>>,
}

impl Conflict {
    /// Whether this mod wins it or loses it.
    pub fn involves(&self, id: &str) -> bool {
        self.losers.iter().chain([&self.winner]).any(|owner| owner.as_deref() == Some(id))
    }
}

impl Resources {
    /// Lays a pack over those that were added before. `owner` is its mod's id.
    pub fn add(&mut self, pack: &Arc<Pack>, owner: Option<&str>) {
        let owner: Option<Arc<str>> = owner.map(Arc::from);
        for (entry, size) in pack.entries() {
            let overridden =
                entry.split_at_checked(OVERRIDES.len()).filter(|it| fold(it.0) == OVERRIDES);
            let path = match overridden {
                _ if pack.has_only_names => entry.to_owned(),
                Some((_, path)) => path.to_owned(),
                None => format!("{}/{entry}", pack.name()),
            };
            let is_override = overridden.is_some();
            // An override holds even when the pack that it is aimed at comes later.
            let wins = is_override || !self.get(&path).is_some_and(|earlier| earlier.is_override);
            if wins && !pack.has_only_names {
                self.winners.insert(fold(&path), self.all.len());
            }
            self.all.push(Resource {
                path,
                size,
                pack: pack.clone(),
                entry: entry.to_owned(),
                owner: owner.clone(),
                is_override,
            });
        }
    }

    /// What a path leads to.
    pub fn get(&self, path: &str) -> Option<&Resource> {
        self.winners.get(&fold(path)).map(|&winner| &self.all[winner])
    }

    /// The same, or why it leads nowhere.
    pub fn find(&self, path: &str) -> Result<&Resource, Problem> {
        self.get(path).ok_or_else(|| {
            let similar = path_suggestion(path, self.all.iter().take(SEARCHED).map(Resource::path));
            Problem::new(format!("there is no resource `{path}`{similar}"))
        })
    }

    /// The resources whose paths begin with `prefix`, in alphabetical order.
    pub fn list(&self, prefix: &str) -> Vec<&Resource> {
        let prefix = fold(prefix);
        let mut found = Vec::from_iter(self.winners.iter().filter(|it| it.0.starts_with(&prefix)));
        found.sort_unstable();
        found.into_iter().map(|(_, &winner)| &self.all[winner]).collect()
    }

    /// How many paths lead somewhere.
    pub fn count(&self) -> usize {
        self.winners.len()
    }

    /// Up to `length` bytes of a resource, from `offset` on. There are fewer only at its end.
    ///
    /// # Errors
    /// If there is no such resource, or it is damaged.
    pub fn read_range(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, Problem> {
        let (resource, place) = (self.find(path)?, self.winners[&fold(path)]);
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().iter().find(|it| it.0 == place).map(|it| it.1.clone());
        let whole = known.map_or_else(|| resource.read().map(Arc::new), Ok)?;
        let (mut recent, mut kept_bytes) = (recent(), 0);
        recent.retain(|(other, bytes)| {
            kept_bytes += if *other == place { 0 } else { bytes.len() + 4096 };
            *other != place && kept_bytes <= RECENT_BYTES
        });
        recent.push_front((place, whole.clone()));
        drop(recent);
        let rest = usize::try_from(offset).ok().and_then(|it| whole.get(it..)).unwrap_or_default();
        Ok(rest[..length.min(rest.len())].to_vec())
    }

    /// The paths that have come, have gone or may have other bytes, in alphabetical order.
    pub fn changed_since(&self, earlier: &Self) -> Vec<String> {
        let changed = |folded: &String| match (self.get(folded), earlier.get(folded)) {
            (Some(now), Some(then)) if now.has_bytes_of(then) => None,
            (now, then) => now.or(then).map(|it| it.path.clone()),
        };
        let paths = BTreeSet::from_iter(self.winners.keys().chain(earlier.winners.keys()));
        paths.into_iter().filter_map(changed).collect()
    }

    /// Every resource, the hidden ones too. Each comes after any that it hides.
    pub fn layers(&self) -> impl Iterator<Item = &Resource> {
        let of_kind =
            |is_override: bool| self.all.iter().filter(move |it| it.is_override == is_override);
        of_kind(false).chain(of_kind(true))
    }

    /// Every resource that is not hidden, in load order, with the overrides last.
    pub fn served(&self) -> impl Iterator<Item = &Resource> {
        self.layers().filter(|layer| self.serves(layer))
    }

    pub(crate) fn serves(&self, layer: &Resource) -> bool {
        self.get(&layer.path).is_some_and(|it| std::ptr::eq(it, layer))
    }

    /// By each pack's folded name. None is the game.
    pub(crate) fn owners_of_packs(&self) -> HashMap<String, Option<&str>> {
        let runs = self.all.chunk_by(|one, next| Arc::ptr_eq(&one.pack, &next.pack));
        runs.map(|run| (fold(run[0].pack.name()), run[0].owner())).collect()
    }

    /// A warning for each of a mod's overrides of a path that no pack has.
    pub fn idle_overrides(&self, mod_id: &str) -> Vec<Problem> {
        let originals = || self.all.iter().filter(|it| !it.is_override).map(Resource::path);
        let own = self.all.iter().filter(|it| it.is_override && it.owner() == Some(mod_id));
        let mut own = own.peekable();
        let known = BTreeSet::from_iter(own.peek().into_iter().flat_map(|_| originals()).map(fold));
        let idle = own.filter(|it| !known.contains(&fold(&it.path)));
        let warning = |Resource { path, .. }: &Resource| {
            let similar = path_suggestion(path, originals().take(SEARCHED));
            Problem::new(format!(
                "its override of `{path}` replaces nothing: there is no such resource{similar}"
            ))
        };
        idle.take(IDLE_OVERRIDES).map(warning).collect()
    }

    /// Each path that is served more than once, then each blueprint that is defined more than
    /// once, and then each field of one that is patched more than once.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let mut conflicts = BTreeMap::new();
        let owner = |resource: &Resource| resource.owner().map(str::to_owned);
        for layer in self.layers() {
            if let Some(winner) = self.get(&layer.path).filter(|it| !std::ptr::eq(*it, layer)) {
                let first = || Conflict {
                    path: layer.path.clone(),
                    winner: owner(winner),
                    losers: Vec::new(),
                };
                conflicts.entry(fold(&layer.path)).or_insert_with(first).losers.push(owner(layer));
            }
        }
        conflicts.into_values().chain(crate::blueprint_conflicts::find(self)).collect()
    }
}

impl Resource {
    /// The path that it serves.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether its name ends in this extension, which is given in lower case.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// The name in its path, if that is `<pack>/<folder>/<name>.<extension>`.
    pub fn name_in(&self, folder: &str, extension: &str) -> Option<&str> {
        let (own_folder, file) = self.path.split_once('/')?.1.split_once('/')?;
        let fits = own_folder.eq_ignore_ascii_case(folder) && self.has_extension(extension);
        Some(file.rsplit_once('.').filter(|_| fits)?.0)
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The id of the mod that it belongs to. None if it is the game's.
    pub fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    /// Where it really is, for messages: its pack and its entry.
    pub fn shown(&self) -> String {
        format!("{}/{}", self.pack.name(), self.entry)
    }

    /// Whether both are one entry of one pack as it was opened, and so have the same bytes.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pack, &other.pack) && self.entry == other.entry
    }

    fn has_bytes_of(&self, other: &Self) -> bool {
        self.is(other) || self.pack.has_same(&self.entry, &other.pack, &other.entry)
    }

    /// Reads it as JSON.
    pub fn read_json(&self) -> Result<JsonFile, Problem> {
        JsonFile::parse(self.shown(), &self.read()?)
    }

    /// Reads it, and checks it against its hash.
    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        self.pack.read(&self.entry)
    }
}
