//! Writing a save, and moving the one that it replaces into the history.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{PREVIOUS, SaveLabel, Saves, Which, history, parse};
use crate::home::{entries, lock_file};
use crate::sealed::{SAVE, Unsealed};
use crate::text::fold;
use crate::{Problem, write_atomically};

/// A save that only this may write, until it is dropped.
#[derive(Debug)]
pub struct Claim {
    saves: Saves,
    name: String,
    _lock: File,
}

/// The file that is about to be replaced.
pub(super) struct Outgoing {
    pub bytes: Vec<u8>,
    pub label: SaveLabel,
}

impl Claim {
    /// As [`Saves::write`].
    pub fn write(&self, contents: &impl Serialize) -> Result<(), Problem> {
        self.saves.replace(&self.name, SAVE.compress(contents)?, None)
    }

    /// As [`Saves::write_labelled`].
    pub fn write_labelled(
        &self,
        contents: &impl Serialize,
        label: &SaveLabel,
    ) -> Result<(), Problem> {
        self.saves.replace(&self.name, SAVE.compress(contents)?, Some(label))
    }
}

impl Saves {
    /// Writes a save, and moves the one that it replaces into the history. That becomes a restore
    /// point if it had other mods, or if this game has not been played on from it. The last save
    /// of another game is kept until the player deletes it.
    ///
    /// # Errors
    /// If the save that is there is damaged, newer, [claimed](Self::claim), or the world of a
    /// server that this game is not. After any error, the save is as it was.
    pub fn write_labelled(
        &self,
        name: &str,
        contents: &impl Serialize,
        label: &SaveLabel,
    ) -> Result<(), Problem> {
        parse(name).and_then(|_| self.require_unclaimed(name))?;
        self.replace(name, SAVE.compress(contents)?, Some(label))
    }

    /// The same with no label. All that is written to one name this way counts as one game.
    pub fn write(&self, name: &str, contents: &impl Serialize) -> Result<(), Problem> {
        parse(name).and_then(|_| self.require_unclaimed(name))?;
        self.replace(name, SAVE.compress(contents)?, None)
    }

    /// Refuses a name that [`write`](Self::write) would, so that a game can say so beforehand.
    pub fn check_is_writable(&self, name: &str) -> Result<(), Problem> {
        self.outgoing(name).and_then(|_| self.require_unclaimed(name))
    }

    /// The same for [`write_labelled`](Self::write_labelled).
    pub fn check_is_writable_by(&self, name: &str, label: &SaveLabel) -> Result<(), Problem> {
        let outgoing = self.outgoing(name)?;
        self.require_unclaimed(name)?;
        outgoing.map_or(Ok(()), |outgoing| outgoing.admit(name, label))
    }

    /// For a game that keeps writing a save. Another is refused until the result is dropped.
    pub fn claim(&self, name: &str) -> Result<Claim, Problem> {
        self.outgoing(name)?;
        let file = fs::create_dir_all(&self.0).and_then(|()| File::create(self.lock_of(name)));
        let file = file.map_err(Problem::cannot("write to", &self.0))?;
        file.try_lock().map_err(|cause| self.why_locked(name, cause))?;
        Ok(Claim { saves: self.clone(), name: name.to_owned(), _lock: file })
    }

    /// Waits until no other process changes any save.
    pub(super) fn lock(&self) -> Result<File, Problem> {
        lock_file(&self.0).map_err(Problem::cannot("write to", &self.0))
    }

    fn lock_of(&self, name: &str) -> PathBuf {
        self.0.join(format!(".{}.lock", fold(name)))
    }

    pub(super) fn require_unclaimed(&self, name: &str) -> Result<(), Problem> {
        let Ok(file) = File::open(self.lock_of(name)) else { return Ok(()) };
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

    pub(super) fn outgoing(&self, name: &str) -> Result<Option<Outgoing>, Problem> {
        if parse(name)?.1 != Which::Latest {
            let message = format!(
                "a name that ends in `{PREVIOUS}`, or in a colon and a number, is for an earlier save"
            );
            return Err(Problem::new(message).help("choose another name"));
        }
        let path = self.file_named(name);
        let bytes = SAVE.read_to_replace(&path)?;
        Ok(bytes.map(|bytes| Outgoing { label: SaveLabel::of(&bytes, &path), bytes }))
    }

    fn replace(
        &self,
        name: &str,
        contents: Unsealed,
        label: Option<&SaveLabel>,
    ) -> Result<(), Problem> {
        let _lock = self.lock()?;
        let outgoing = self.outgoing(name)?;
        let mut label = match (label, &outgoing) {
            (Some(label), _) => label.clone(),
            (None, outgoing) => SaveLabel::guessed(&SAVE.seal(&contents, &[])?)
                .following(outgoing.as_ref().map_or(&SaveLabel::new_game(), |it| &it.label)),
        };
        if let Some(outgoing) = &outgoing {
            outgoing.admit(name, &label)?;
            // Its owner may run it on for a while with no server.
            label.is_of_server |= outgoing.label.is_of_server;
        }
        let label = label.written_now();
        let is_superseded = outgoing.as_ref().is_some_and(|it| label.supersedes(&it.label));
        self.put(name, &SAVE.seal(&contents, &label.to_trailer()?)?, outgoing, !is_superseded)?;
        self.history(name).rotate(label.game);
        history::trim(&self.0.join(history::FOLDER));
        Ok(())
    }

    /// The outgoing save is copied first, so that the name has a whole save at every moment.
    pub(super) fn put(
        &self,
        name: &str,
        file: &[u8],
        outgoing: Option<Outgoing>,
        as_restore_point: bool,
    ) -> Result<(), Problem> {
        remove_unfinished(&self.0);
        let Some(Outgoing { bytes, label }) = outgoing else {
            return write_atomically(&self.file_named(name), file);
        };
        let kept = self.history(name).next(label.game, as_restore_point, false).path;
        kept.parent().into_iter().for_each(remove_unfinished);
        write_atomically(&kept, bytes)?;
        // A full disk must not fill the history with copies of one save.
        write_atomically(&self.file_named(name), file).inspect_err(|_| _ = fs::remove_file(kept))
    }
}

impl Outgoing {
    fn admit(&self, name: &str, incoming: &SaveLabel) -> Result<(), Problem> {
        if self.label.is_of_server && self.label.game != incoming.game {
            let message =
                format!("the save `{name}` is a server's world, and this is another game");
            return Err(Problem::new(message).help("choose another name, or delete that save"));
        }
        Ok(())
    }
}

/// Those of a process that was killed as it wrote, which are named `.<file>.<six letters>`.
fn remove_unfinished(folder: &Path) {
    let is_unfinished = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with('.') && name.rsplit_once(".save.").is_some_and(|it| it.1.len() == 6)
    };
    entries(folder).filter(is_unfinished).for_each(|path| _ = fs::remove_file(path));
}
