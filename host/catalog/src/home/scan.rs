//! What is in `mods/`, and in the other folders of mods. Looking again reads only what has changed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use crate::Problem;
use crate::files::names::is_leftover;
use crate::files::{Found, Naming, Tree};
use crate::text::fold;

/// The coarsest that file systems keep time. A file this fresh may change and keep its time.
const TIME_GRAIN: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Scan {
    /// By folded id, with the one that is used first.
    pub copies: BTreeMap<String, Vec<Found>>,
    /// Why the folder could not be read.
    pub problem: Option<Problem>,
    items: HashMap<PathBuf, Item>,
    /// `mods/`.
    own: PathBuf,
}

/// A folder or a file directly in `mods/`.
#[derive(Clone, Debug)]
struct Item {
    found: Vec<Found>,
    /// Taken before it was read. None if that tells nothing.
    stamp: Option<u64>,
}

impl Scan {
    /// Returns whether anything may have changed.
    pub fn refresh(&mut self, folder: &Path, others: &[PathBuf]) -> bool {
        // Another folder may be on a drive that is not there. Its mods are then missing, and keep their places.
        let foreign = others.iter().flat_map(|it| list(it).unwrap_or_default());
        let listed = list(folder).map_err(Problem::cannot("read", folder));
        let listed = listed.map(|own| Vec::from_iter(own.into_iter().chain(foreign)));
        let look = |(path, is_folder): &(PathBuf, bool)| {
            // The first look takes no stamps: most programs never look twice.
            let known = self.items.get(path);
            let stamp = known.and_then(|known| stamp(path, &known.found));
            let unchanged = known.filter(|known| stamp.is_some() && known.stamp == stamp);
            let item =
                unchanged.cloned().unwrap_or_else(|| Item { found: find(path, *is_folder), stamp });
            (unchanged.is_none(), (path.clone(), item))
        };
        let (changes, items): (Vec<bool>, Vec<_>) =
            listed.as_deref().unwrap_or(&[]).par_iter().map(look).unzip();
        let problem = listed.err();
        if !changes.contains(&true) && items.len() == self.items.len() && problem == self.problem {
            return false;
        }
        *self = Self {
            copies: BTreeMap::new(),
            problem,
            items: items.into_iter().collect(),
            own: folder.into(),
        };
        // Another program's folder may hold other things too.
        let is_listed = |it: &&Found| it.path.starts_with(folder) || !it.has_no_manifest();
        for found in self.items.values().flat_map(|item| &item.found).filter(is_listed) {
            self.copies.entry(fold(&found.id)).or_default().push(found.clone());
        }
        for copies in self.copies.values_mut().filter(|copies| copies.len() > 1) {
            copies.sort_by_cached_key(|it| {
                (
                    !it.path.starts_with(folder),
                    Reverse(it.manifest().map(|it| it.version.clone())),
                    it.is_zipped(),
                    // So that `a.zip` goes before its copy `a (1).zip`.
                    it.path.with_extension(""),
                    it.path.clone(),
                )
            });
        }
        true
    }

    /// Whether a mod lies in one of the other folders, which are never changed.
    pub fn is_foreign(&self, found: &Found) -> bool {
        !found.path.starts_with(&self.own)
    }

    /// A folder that is moved keeps its times, so the mover must say so.
    pub fn distrust<'a>(&mut self, moved: impl Iterator<Item = &'a Path>) {
        for path in moved.flat_map(Path::ancestors) {
            if let Some(item) = self.items.get_mut(path) {
                item.stamp = None;
            }
        }
    }

    /// The folder or file directly in `mods/` that holds a mod, and all the mods in that.
    pub fn outermost<'a>(&'a self, found: &'a Found) -> (&'a Path, &'a [Found]) {
        let item = found.path.ancestors().find_map(|path| self.items.get_key_value(path));
        item.map_or((&found.path, std::slice::from_ref(found)), |(path, item)| (path, &item.found))
    }
}

fn list(folder: &Path) -> std::io::Result<Vec<(PathBuf, bool)>> {
    let mut listed = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (name, kind) = (entry.file_name().display().to_string(), entry.file_type()?);
        let is_folder = kind.is_dir() || (kind.is_symlink() && !entry.path().is_file());
        if !name.starts_with('.')
            && !is_leftover(&name)
            && (is_folder || Found::is_meant_as_mod(&name))
        {
            listed.push((entry.path(), is_folder));
        }
    }
    Ok(listed)
}

fn find(path: &Path, is_folder: bool) -> Vec<Found> {
    let found = Found::all_in_known(path, is_folder, Naming::At(path));
    let is_empty = || Tree::folder(path).children().is_ok_and(|children| children.is_empty());
    if is_folder && found[0].files.is_err() && is_empty() { Vec::new() } else { found }
}

/// The sizes and times of what is directly in each mod, and in the folders around them.
fn stamp(top: &Path, found: &[Found]) -> Option<u64> {
    let (mut hash, now) = (DefaultHasher::new(), SystemTime::now());
    let inner = found.iter().flat_map(|it| it.path.ancestors().take_while(|path| *path != top));
    for holder in inner.chain([top]) {
        let children = holder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        for path in children.chain([holder.to_owned()]) {
            let facts = path.metadata().ok().and_then(|it| Some((it.len(), it.modified().ok()?)));
            let age =
                facts.map(|(_, time)| now.duration_since(time).unwrap_or_else(|it| it.duration()));
            if age.is_some_and(|age| age < TIME_GRAIN) {
                return None;
            }
            (path, facts).hash(&mut hash);
        }
    }
    Some(hash.finish())
}
