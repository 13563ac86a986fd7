//! A game's home folder: what lies where, and reading it all at one moment.

mod crashes;
mod faults;
mod journal;
mod moving;
mod profile;
mod scan;
mod secret;
mod state;
mod storage;
mod store;
mod stored;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use file_id::FileId;

use crate::files::names::check_title;
use crate::text::fold;
use crate::{Problem, limits};
pub use crashes::{Crash, CrashMarker};
pub use faults::LastFaults;
pub use journal::{Journal, Relocation};
pub use moving::{relocate, sync_folder};
pub use profile::{Entry, Profile};
pub use scan::Scan;
pub use secret::secret;
pub use state::State;
pub use storage::Storage;
pub use store::{Kept, Slot, Why};
pub use stored::{Document, Stored, keep_damaged, to_text, twin};

#[derive(Clone, Debug)]
pub struct Home(pub PathBuf);

/// All of a home but its mods.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub state: Stored<State>,
    /// The active one's name, as its file has it.
    pub active: String,
    pub profile: Stored<Profile>,
    pub profiles: Vec<String>,
    pub slots: Vec<Slot>,
    pub crashes: Vec<Crash>,
    pub faults: LastFaults,
}

impl Home {
    pub fn mods(&self) -> PathBuf {
        self.0.join("mods")
    }

    pub fn store(&self) -> PathBuf {
        self.0.join("store")
    }

    /// Where mods that have left `mods/` may lie.
    pub fn stores(&self) -> [PathBuf; 2] {
        [self.store(), self.mods().join(".store")]
    }

    /// The one that mods go to now. It is on the drive of `mods/`, so that a change copies nothing and
    /// a game that is running can follow its files.
    pub fn nearest_store(&self) -> PathBuf {
        let drive = |path: &Path| match file_id::get_file_id(path).ok()? {
            FileId::Inode { device_id, .. } => Some(device_id),
            FileId::LowRes { volume_serial_number, .. } => Some(volume_serial_number.into()),
            FileId::HighRes { volume_serial_number, .. } => Some(volume_serial_number),
        };
        let [usual, within_mods] = self.stores();
        let is_apart = drive(&self.mods())
            .zip(drive(&usual).or(drive(&self.0)))
            .is_some_and(|it| it.0 != it.1);
        if is_apart { within_mods } else { usual }
    }

    /// Whether either of it and a folder lies in the other.
    pub fn overlaps(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.canonicalize() else { return false };
        let own = [self.0.canonicalize(), self.mods().canonicalize()];
        own.iter().flatten().any(|own| own.starts_with(&folder) || folder.starts_with(own))
    }

    /// Whether anything of the player's is filed under this id.
    pub fn knows(&self, id: &str) -> bool {
        let is_title = check_title(id, limits::ID_LENGTH).is_ok();
        let mut folders = self.stores().into_iter().chain([self.0.join("storage")]);
        let lists_it =
            |name: &String| Stored::<Profile>::load(&self.profile(name)).value.entry(id).is_some();
        is_title
            && (folders.any(|it| it.join(fold(id)).exists())
                || self.profile_names().iter().any(lists_it))
    }

    pub fn state(&self) -> PathBuf {
        self.0.join("catalog.json")
    }

    pub fn profile(&self, name: &str) -> PathBuf {
        self.0.join("profiles").join(format!("{name}.json"))
    }

    /// Waits until no other process reads or changes the home, and finishes any change that one
    /// was killed in. The system frees the lock of a process that dies.
    pub fn lock(&self) -> Result<File, Problem> {
        let lock = fs::create_dir_all(self.mods()).and_then(|()| lock_file(&self.0));
        let lock = lock.map_err(Problem::cannot("write to", &self.0))?;
        Journal::recover(self).map(|()| lock)
    }

    fn profile_names(&self) -> BTreeSet<String> {
        let profile_name = |path: PathBuf| {
            let file = path.file_name()?.to_str()?;
            let name = file.strip_suffix(".bak").unwrap_or(file).strip_suffix(".json")?;
            check_title(name, limits::ID_LENGTH).is_ok().then(|| name.to_owned())
        };
        entries(&self.0.join("profiles")).filter_map(profile_name).collect()
    }

    pub fn snapshot(&self) -> Snapshot {
        let (state, mut profiles) = (Stored::<State>::load(&self.state()), self.profile_names());
        let wanted = &state.value.profile;
        let near = || profiles.iter().find(|name| fold(name) == fold(wanted));
        let active = profiles.get(wanted).or_else(near).unwrap_or(wanted).clone();
        profiles.insert(active.clone());
        Snapshot {
            profile: Stored::load(&self.profile(&active)),
            profiles: profiles.into_iter().collect(),
            slots: Slot::all(self),
            crashes: Crash::all(&self.0),
            faults: LastFaults::of_both_sides(&self.0),
            state,
            active,
        }
    }
}

/// Makes a folder, and waits for the lock in it.
pub fn lock_file(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::options().create(true).append(true).read(true).open(folder.join("lock"))?;
    file.lock().map(|()| file)
}

/// What is in a folder, in order. One that cannot be read has nothing.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    BTreeSet::from_iter(paths).into_iter()
}
