//! `saves/<name>.save`, each with the one before it as `<name>.previous.save`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{entries, lock_file};
use crate::files::names::check_title;
use crate::sealed::SAVE;
use crate::text::{fold, suggestion};
use crate::{Problem, write_atomically};

const NAME_LENGTH: usize = 100;
const PREVIOUS: &str = ".previous";

/// The saved games of a home. Each is checksummed, and written whole or not at all.
#[derive(Clone, Debug)]
pub struct Saves(PathBuf);

/// A save that only this may write, until it is dropped.
#[derive(Debug)]
pub struct Claim {
    saves: Saves,
    name: String,
    _lock: fs::File,
}

impl Claim {
    /// As [`Saves::write`].
    pub fn write(&self, contents: &impl Serialize) -> Result<(), Problem> {
        self.saves.replace(&self.name, contents)
    }
}

impl Saves {
    /// Those in a game's home.
    pub fn in_home(home: impl AsRef<Path>) -> Self {
        Self(home.as_ref().join("saves"))
    }

    /// Their names, in order. The last good copy of `name` is `name.previous`.
    pub fn names(&self) -> Vec<String> {
        let name = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.strip_suffix(".save")?;
            check_title(name, NAME_LENGTH + PREVIOUS.len()).is_ok().then(|| name.to_owned())
        };
        entries(&self.0).filter_map(name).collect()
    }

    /// The file of a save. Letter case makes no difference to a name, on any system.
    pub fn path(&self, name: &str) -> Result<PathBuf, Problem> {
        check_title(name.strip_suffix(PREVIOUS).unwrap_or(name), NAME_LENGTH)
            .map_err(|why| Problem::new(format!("the name of the save `{name}` {why}")))?;
        let mut names = self.names();
        names.sort_by_key(|known| known != name);
        let known = names.into_iter().find(|known| fold(known) == fold(name));
        Ok(self.0.join(format!("{}.save", known.as_deref().unwrap_or(name))))
    }

    /// What a save holds.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T, Problem> {
        let (path, previous) = (self.path(name)?, format!("{name}{PREVIOUS}"));
        let missing = || {
            let similar = suggestion(name, self.names().iter().map(String::as_str));
            Problem::new(format!("there is no save `{name}`{similar}"))
        };
        let read = SAVE.read(&path).and_then(|bytes| {
            SAVE.unpack(&bytes.ok_or_else(missing)?).map_err(|it| it.at(path.display()))
        });
        let has_previous =
            || matches!(self.path(&previous).and_then(|it| SAVE.read(&it)), Ok(Some(_)));
        read.map_err(|problem| match problem.next_step().is_none() && has_previous() {
            true => problem.help(format!("its last good copy is the save `{previous}`")),
            false => problem,
        })
    }

    /// Refuses a name that [`write`](Self::write) would, so that a game can say so beforehand.
    pub fn check_is_writable(&self, name: &str) -> Result<(), Problem> {
        self.replaced_by(name).and_then(|_| self.require_unclaimed(name))
    }

    /// For a game that keeps writing a save. Another is refused until the result is dropped.
    pub fn claim(&self, name: &str) -> Result<Claim, Problem> {
        self.replaced_by(name)?;
        let file = fs::create_dir_all(&self.0).and_then(|()| fs::File::create(self.lock_of(name)));
        let file = file.map_err(Problem::cannot("write to", &self.0))?;
        file.try_lock().map_err(|cause| self.why_locked(name, cause))?;
        Ok(Claim { saves: self.clone(), name: name.to_owned(), _lock: file })
    }

    fn lock_of(&self, name: &str) -> PathBuf {
        self.0.join(format!(".{}.lock", fold(name)))
    }

    fn require_unclaimed(&self, name: &str) -> Result<(), Problem> {
        let Ok(file) = fs::File::open(self.lock_of(name)) else { return Ok(()) };
        file.try_lock_shared().map_err(|cause| self.why_locked(name, cause))
    }

    fn why_locked(&self, name: &str, cause: fs::TryLockError) -> Problem {
        match cause {
            fs::TryLockError::WouldBlock => {
                Problem::new(format!("another game is keeping the save `{name}`"))
            }
            fs::TryLockError::Error(cause) => Problem::cannot("lock", &self.lock_of(name))(cause),
        }
    }

    fn replaced_by(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        if fold(name).ends_with(PREVIOUS) {
            let message = format!("a name that ends in `{PREVIOUS}` is for a last good copy");
            return Err(Problem::new(message).help("choose another name"));
        }
        SAVE.read_to_replace(&self.path(name)?)
    }

    /// Writes a save, and keeps the one that it replaces. One that is damaged or newer is never
    /// replaced, nor one that is [claimed](Self::claim). After an error, the save is as it was.
    pub fn write(&self, name: &str, contents: &impl Serialize) -> Result<(), Problem> {
        self.path(name).and_then(|_| self.require_unclaimed(name))?;
        self.replace(name, contents)
    }

    fn replace(&self, name: &str, contents: &impl Serialize) -> Result<(), Problem> {
        let bytes = SAVE.pack(contents)?;
        let _lock = lock_file(&self.0).map_err(Problem::cannot("write to", &self.0))?;
        self.remove_unfinished();
        if let Some(earlier) = self.replaced_by(name)? {
            let previous = self.path(&format!("{name}{PREVIOUS}"))?;
            if SAVE.read(&previous).is_err() {
                super::keep_damaged(&previous)?;
            }
            write_atomically(&previous, earlier)?;
        }
        write_atomically(&self.path(name)?, bytes)
    }

    /// Those of a process that was killed as it wrote, which are named `.<file>.<six letters>`.
    fn remove_unfinished(&self) {
        let is_unfinished = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with('.') && name.rsplit_once(".save.").is_some_and(|it| it.1.len() == 6)
        };
        entries(&self.0).filter(is_unfinished).for_each(|path| _ = fs::remove_file(path));
    }
}
