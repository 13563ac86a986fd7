//! Deleting the copies in the store that nothing needs. It is the one change that cannot be undone.

use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rayon::prelude::*;

use crate::files::Tree;
use crate::home::{Entry, Profile, Slot, Stored, entries};
use crate::reading::Reading;
use crate::sealed::REPLAY;
use crate::sharing::server_profile;
use crate::text::fold;
use crate::{Catalog, Kept, Problem, Saves, Stamp};

/// A copy in the store that no save, replay or profile of the home needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spare {
    /// Its mod's name, and its version.
    pub title: String,
    /// Its folder or zip.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
}

#[derive(Default)]
struct Needs {
    builds: Vec<Stamp>,
    /// A replay is not compressed, and has each of its mods' hashes as text.
    replays: Vec<Vec<u8>>,
    entries: Vec<Entry>,
    of_servers: Vec<PathBuf>,
}

fn unknown(problem: Problem) -> Problem {
    problem.within("nothing can be pruned while it is not known what this needs")
}

impl Needs {
    fn of(Reading { home, snapshot, .. }: &Reading) -> Result<Self, Problem> {
        let mut needs = Self { of_servers: server_profile::all_paths(home), ..Self::default() };
        for game in Saves::in_home(&home.0).games() {
            for save in game.history.into_iter().chain([game.latest]) {
                let label = save.label.map_err(unknown)?;
                needs.builds.extend(label.mods.into_iter().chain(label.dormant));
            }
        }
        for path in entries(&home.0.join("logs"))
            .filter(|it| it.extension().is_some_and(|it| it == "replay"))
        {
            needs.replays.extend(REPLAY.read(&path).map_err(unknown)?);
        }
        for name in &snapshot.profiles {
            let stored = Stored::<Profile>::load(&home.profile(name));
            stored.refusal.map_or(Ok(()), |it| Err(unknown(it)))?;
            needs.entries.extend(stored.value.mods.into_iter().filter(|it| !it.removed));
        }
        // A deleted profile can be imported again.
        let deleted = entries(&home.store().join(".profiles"))
            .filter_map(|it| Stored::<Profile>::read(&it).ok());
        needs.entries.extend(deleted.flat_map(|it| it.mods).filter(|it| it.keeps.is_some()));
        Ok(needs)
    }

    fn include(&self, reading: &Reading, kept: &Kept) -> bool {
        let Ok(files) = &kept.found.files else { return false };
        let (build, version) = (files.stamp(), &files.manifest().version);
        let wants_it = |entry: &Entry| match entry.keeps.as_ref().or(entry.version.as_ref()) {
            Some(wanted) => wanted.parse().as_ref() == Ok(version),
            None => entry.enabled && reading.copies_of(&entry.id).is_empty(),
        };
        // One that could not be hashed is found in any replay, and so stays.
        self.of_servers.iter().any(|it| it == files.path())
            || self.builds.iter().any(|it| it.may_be(&build))
            || self.replays.iter().any(|it| memmem::find(it, build.sha256.as_bytes()).is_some())
            || self.entries.iter().any(|it| fold(&it.id) == fold(&build.id) && wants_it(it))
    }
}

fn size_of(path: &Path) -> u64 {
    match path.is_dir() {
        true => Tree::folder(path).files().iter().flatten().map(|it| it.size).sum(),
        false => path.metadata().map_or(0, |it| it.len()),
    }
}

impl Catalog {
    /// What [`prune`](Self::prune) would delete. This reads the whole store.
    ///
    /// # Errors
    /// If a save, a replay or a profile cannot be read.
    pub fn spare_copies(&self) -> Result<Vec<Spare>, Problem> {
        let (reading, needs) = (self.reading(), Needs::of(self.reading())?);
        let spare = |slot: &Slot| {
            let all = Kept::all_in(slot);
            let title = all
                .first()?
                .manifest()
                .map_or(slot.id.clone(), |it| format!("{} {}", it.name, it.version));
            let is_spare = !all.iter().any(|kept| needs.include(reading, kept));
            is_spare.then(|| Spare { title, path: slot.item.clone(), bytes: size_of(&slot.item) })
        };
        Ok(reading.snapshot.slots.par_iter().filter_map(spare).collect())
    }

    /// Deletes those of the copies that the player has agreed to which are still spare, and returns them.
    pub fn prune(&mut self, agreed: &[Spare]) -> Result<Vec<Spare>, Problem> {
        self.refresh();
        let (lock, mut spare) = (self.reading().home.lock()?, self.spare_copies()?);
        spare.retain(|it| agreed.contains(it));
        let outcome = spare.iter().filter_map(|it| it.path.parent()).try_for_each(|slot| {
            // It leaves its place first, so that half of a mod is never brought back.
            let gone = slot.with_file_name(".pruned");
            fs::remove_dir_all(&gone).ok();
            fs::rename(slot, &gone)
                .and_then(|()| fs::remove_dir_all(gone))
                .map_err(Problem::cannot("delete", slot))
        });
        drop(lock);
        self.refresh();
        outcome.map(|()| spare)
    }
}
