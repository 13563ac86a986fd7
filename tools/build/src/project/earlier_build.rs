//! What an earlier build left in the folder that a new one writes to.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;
use towbar::catalog::write_atomically;
use walkdir::WalkDir;

use super::outdated::changed;

/// A copy of a built mod, to put back if the build that replaces it has errors.
pub struct EarlierBuild {
    folder: PathBuf,
    copy: TempDir,
}

impl EarlierBuild {
    /// None if the folder holds files that no build has made.
    pub fn keep(folder: &Path) -> Result<Option<Self>> {
        if folder.exists() && !folder.join("description.json").exists() {
            return Ok(None);
        }
        let copy = tempfile::tempdir()?;
        copy_files(folder, copy.path())?;
        Ok(Some(Self { folder: folder.to_owned(), copy }))
    }

    pub fn put_back(self) -> Result<()> {
        if crate::is_free(self.copy.path()) && self.folder.exists() {
            return Ok(fs::remove_dir_all(self.folder)?);
        }
        for added in files_in(&self.folder)?.difference(&files_in(self.copy.path())?) {
            fs::remove_file(self.folder.join(added))?;
        }
        copy_files(self.copy.path(), &self.folder)
    }
}

/// Their paths within the folder.
fn files_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for entry in WalkDir::new(folder).into_iter().filter(|_| folder.exists()) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.insert(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// With their times, which tell whether they are outdated.
fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for file in files_in(from)? {
        let (from, to) = (from.join(&file), to.join(&file));
        if let Some(time) = changed(&from).filter(|time| Some(*time) != changed(&to)) {
            write_atomically(&to, fs::read(&from)?)?;
            fs::File::options().write(true).open(to)?.set_modified(time)?;
        }
    }
    Ok(())
}
