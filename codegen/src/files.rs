//! Generated files, and bringing a folder up to date with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Files by their relative paths, which use `/`.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let files = towbar_codegen::Idl::parse("bell.idl", "api bell 1;")?.rust_host();
/// files.write_to(folder.path())?;
/// assert!(files.outdated_in(folder.path()).is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Writing fails with the path that could not be written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Files(BTreeMap<String, String>);

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl Files {
    /// The files of a folder that is compiled into the program.
    #[doc(hidden)]
    pub fn embedded(root: &include_dir::Dir<'_>) -> Self {
        let (mut folders, mut files) = (vec![root], Self::default());
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let path = file.path().strip_prefix(root.path()).unwrap_or(file.path());
                files.add(
                    path.to_string_lossy().replace('\\', "/"),
                    file.contents_utf8().unwrap_or_default(),
                );
            }
        }
        files
    }

    /// Adds a file, or replaces the one at that path.
    pub fn add(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.0.insert(path.into(), text.into());
    }

    /// Adds other files at their own paths.
    pub fn merge(&mut self, files: Files) {
        self.0.extend(files.0);
    }

    /// Keeps only the files whose paths pass a test.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|path, _| keep(path));
    }

    /// Adds other files under a folder.
    pub fn add_folder(&mut self, folder: &str, files: Files) {
        self.0.extend(files.0.into_iter().map(|(path, text)| (format!("{folder}/{path}"), text)));
    }

    /// The same files, under a folder.
    pub fn within(self, folder: &str) -> Self {
        let mut files = Self::default();
        files.add_folder(folder, self);
        files
    }

    /// The text of one file.
    pub fn get(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    /// Each path with its text, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// The paths at which `folder` has no file, or another text. Line endings do not count.
    pub fn outdated_in(&self, folder: &Path) -> Vec<&str> {
        let is_current = |path: &str, text: &str| {
            fs::read_to_string(folder.join(path)).is_ok_and(|found| found.lines().eq(text.lines()))
        };
        self.iter().filter(|(path, text)| !is_current(path, text)).map(|(path, _)| path).collect()
    }

    /// Writes the files that are outdated, and returns their paths. The others are not touched,
    /// so that build tools do not rebuild.
    pub fn write_to(&self, folder: &Path) -> Result<Vec<&str>, WriteError> {
        let outdated = self.outdated_in(folder);
        for &relative in &outdated {
            let path = folder.join(relative);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, &self.0[relative]))
                .map_err(|cause| WriteError { path, cause })?;
        }
        Ok(outdated)
    }
}
