//! Where a mod's folder or zip is now. An update moves it to the store while a game may still be
//! reading it, and puts another in its place.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use file_id::{FileId, get_file_id};

use crate::home::{Home, entries};

/// How often it may move while one file is being opened.
const ATTEMPTS: usize = 4;

pub struct Location {
    path: RwLock<PathBuf>,
    /// The system's own, which a move does not change. None outside a home, where nothing of ours moves it.
    identity: Option<(FileId, PathBuf)>,
}

impl Location {
    pub fn new(path: &Path) -> Self {
        let identity = home_of(path).and_then(|home| Some((get_file_id(path).ok()?, home)));
        Self { path: RwLock::new(path.to_owned()), identity }
    }

    pub fn is_in_a_home(&self) -> bool {
        self.identity.is_some()
    }

    /// Does `work` with its path, and again if it has moved meanwhile.
    pub fn at<T>(&self, mut work: impl FnMut(&Path) -> T) -> T {
        let mut path = self.path.read().unwrap_or_else(PoisonError::into_inner).clone();
        for _ in 0..ATTEMPTS {
            let result = work(&path);
            let Some(now) = self.moved_from(&path) else { return result };
            self.path.write().unwrap_or_else(PoisonError::into_inner).clone_from(&now);
            path = now;
        }
        work(&path)
    }

    /// A file within it, or with an empty path the file that it is.
    pub fn open(&self, within: &str) -> io::Result<(File, Stamp)> {
        self.at(|root| match within {
            "" => open_plain_file(root),
            within => open_plain_file(&root.join(within)),
        })
    }

    /// None if it is still there, or if something else than Towbar has taken it away.
    fn moved_from(&self, path: &Path) -> Option<PathBuf> {
        let (identity, home) = self.identity.as_ref()?;
        let is_it = |path: &Path| get_file_id(path).is_ok_and(|found| found == *identity);
        if is_it(path) {
            return None;
        }
        // What moves may be a folder around it. That keeps its name.
        let whole = std::path::absolute(path).ok()?;
        let parts = Vec::from_iter(whole.strip_prefix(home).ok()?.iter());
        let endings = Vec::from_iter((1..parts.len()).map(|at| PathBuf::from_iter(&parts[at..])));
        let (mods, stores) = (home.join("mods"), Home(home.clone()).stores());
        let slots = stores.iter().flat_map(|it| entries(it)).flat_map(|of_mod| entries(&of_mod));
        let shelves = slots.chain([mods.clone()]).chain(entries(&mods));
        let mut places = shelves.flat_map(|it| endings.iter().map(move |ending| it.join(ending)));
        places.find(|place| is_it(place))
    }
}

/// A file's size and time.
pub type Stamp = (u64, Option<std::time::SystemTime>);

/// Opening a pipe or a device could wait for ever.
pub fn open_plain_file(path: &Path) -> io::Result<(File, Stamp)> {
    let facts = path.metadata()?;
    if !facts.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok((File::open(path)?, (facts.len(), facts.modified().ok())))
}

pub fn home_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let is_shelf = |it: &&Path| it.ends_with("mods") || it.ends_with("store");
    let mut homes = path.ancestors().skip(1).filter(is_shelf).filter_map(Path::parent);
    homes.find(|home| home.join("lock").is_file()).map(Path::to_owned)
}
