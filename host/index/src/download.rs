//! Fetching a proposal's zips. Each is checked against the signed index before anything reads it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};
use towbar_catalog::{Catalog, Done, Edit, Fetched, ModFiles, Problem, Progress};

use crate::format::{Blob, Hash, changed};
use crate::transport::{Failure, Wish};
use crate::{Proposal, Step};

/// How often a connection may break with nothing gained.
const FRUITLESS_TRIES: u32 = 3;

/// A proposal whose files are here. They are deleted with it.
pub struct Downloaded {
    fetched: Vec<Fetched>,
    turned_on: Vec<String>,
}

pub fn measure(file: &mut File) -> io::Result<Blob> {
    let mut hash = IoWrapper(Sha256::new());
    let size = file.rewind().and_then(|()| io::copy(file, &mut hash))?;
    Ok(Blob { size, sha256: Hash(hex::encode(hash.0.finalize())) })
}

impl Proposal {
    /// Waits for the network. A download that was cancelled or cut off goes on from where it was, the next time.
    ///
    /// # Errors
    /// If a file is not the one that the index names, runs past its size or stalls. Then none is kept.
    pub fn download(&self, progress: &Progress) -> Result<Downloaded, Problem> {
        let turned_on = self.turned_on.iter().map(|it| it.0.clone()).collect();
        let (mut downloaded, mut before) = (Downloaded { fetched: Vec::new(), turned_on }, 0);
        progress.expect(self.bytes());
        for step in &self.steps {
            let (id, key, zip) =
                (step.offer.id().into(), step.offer.source().key.clone(), step.path());
            downloaded.fetched.push(Fetched { id, zip, key, is_for_profile: step.is_for_profile });
            if let Err(failure) =
                step.fetch(progress, before).and_then(|()| Ok(step.check_contents()?))
            {
                if matches!(failure, Failure::Interrupted(_)) {
                    downloaded.fetched.retain(|it| it.zip.metadata().is_ok_and(|it| it.len() == 0));
                }
                return Err(Problem::from(failure).within("nothing was installed"));
            }
            before += step.release.size();
        }
        Ok(downloaded)
    }
}

impl Step {
    fn path(&self) -> PathBuf {
        self.offer
            .origin
            .home
            .join("cache/downloads")
            .join(format!("{}.zip", self.release.sha256()))
    }

    fn fetch(&self, progress: &Progress, before: u64) -> Result<(), Failure> {
        let (path, size) = (self.path(), self.release.size());
        let (what, failed) = (
            format!("{} {}", self.offer.name(), self.release.text("version")),
            &Problem::cannot("write", &path),
        );
        let wish = Wish {
            source: self.offer.source(),
            path: &self.release.zip.as_file("zip"),
            what: &what,
            size,
        };
        let mut file = open_locked(&path).map_err(failed)?;
        let (mut have, mut tries_left) = (file.metadata().map_err(failed)?.len(), FRUITLESS_TRIES);
        let (mut is_from_earlier, mut furthest) = (have > 0, have);
        loop {
            let outcome = if have >= size {
                Ok(())
            } else {
                wish.open(have).and_then(|body| {
                    have = body.1;
                    file.set_len(have)
                        .and_then(|()| file.seek(SeekFrom::Start(have)))
                        .map_err(failed)?;
                    wish.pour(body, progress, |piece| {
                        file.write_all(piece).map_err(failed)?;
                        have += piece.len() as u64;
                        progress.reach(before + have);
                        Ok(())
                    })
                })
            };
            tries_left =
                if have > furthest { FRUITLESS_TRIES } else { tries_left.saturating_sub(1) };
            furthest = furthest.max(have);
            match outcome {
                Ok(()) if measure(&mut file).map_err(failed)? == self.release.zip => return Ok(()),
                // What an earlier try has left may be at fault.
                Ok(()) if std::mem::take(&mut is_from_earlier) => (have, furthest) = (0, 0),
                Ok(()) => return Err(changed(&format!("the file of {what}")).into()),
                Err(Failure::Interrupted(_)) if tries_left > 0 && !progress.is_cancelled() => {}
                Err(failure) => return Err(failure),
            }
        }
    }

    /// The player has agreed to what the index says, and its owner could have signed anything.
    fn check_contents(&self) -> Result<(), Problem> {
        let (files, listed) =
            (ModFiles::open(&self.path())?, self.release.read_manifest(self.offer.id())?);
        let own = files.manifest();
        let has_more = !own.capabilities_beyond(&listed).is_empty()
            || !(self.release.native || files.libraries().is_empty());
        match own.id == listed.id && own.version == listed.version && !has_more {
            true => Ok(()),
            false => Err(Problem::new(format!(
                "the zip of {} is not the mod that the index describes",
                self.title()
            ))),
        }
    }
}

/// Another game in this home may be fetching it too.
fn open_locked(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
    file.lock().map(|()| file)
}

impl Downloaded {
    /// Makes the change, whole or not at all. [`Edit::Undo`] takes all of it back.
    pub fn install(self, catalog: &mut Catalog, progress: &Progress) -> Result<Done, Problem> {
        match &self.fetched[..] {
            [] if !self.turned_on.is_empty() => catalog.apply(Edit::Enable(self.turned_on.clone())),
            _ => catalog.apply_with(
                Edit::InstallFetched(self.fetched.clone(), self.turned_on.clone()),
                progress,
            ),
        }
    }
}

impl Drop for Downloaded {
    fn drop(&mut self) {
        self.fetched.iter().for_each(|it| _ = fs::remove_file(&it.zip));
    }
}
