//! The folders that hold the instances' copies of their libraries, and of what those need.

use std::path::Path;
use std::sync::Once;
use std::time::Duration;
use std::{fs, io};

use libloading::Library;
use tempfile::TempDir;
use towbar_catalog::library_kind;

const PREFIX: &str = "towbar-native-";

/// Another process may be about to load a younger one.
const KEPT_FOR: Duration = Duration::from_hours(1);

/// A new one, which is removed when it is dropped.
pub fn folder_in(scratch: &Path) -> io::Result<TempDir> {
    static SWEPT: Once = Once::new();
    SWEPT.call_once(|| sweep(scratch));
    fs::create_dir_all(scratch)?;
    tempfile::Builder::new().prefix(PREFIX).tempdir_in(scratch)
}

/// Writes what a library brings, and loads the libraries among that for good. Each system's loader
/// looks first among those that are loaded, so the mod's own finds them however it was linked.
///
/// # Safety
/// The player must have allowed these very bytes.
pub unsafe fn load_beside(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
    let mut waiting = Vec::from_iter(files.iter().filter(|(name, _)| library_kind(name).is_some()));
    // They may need each other. One that never loads matters only if the mod's own then does not.
    let mut before = usize::MAX;
    while waiting.len() < before {
        before = waiting.len();
        waiting.retain(|(name, _)| {
            // SAFETY: the caller's promise.
            unsafe { Library::new(folder.join(name)) }.map(std::mem::forget).is_err()
        });
    }
    Ok(())
}

/// A crash leaves copies behind, and so does each run on Windows, which locks a loaded library.
fn sweep(scratch: &Path) {
    for entry in scratch.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && age() > Some(KEPT_FOR) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn only_old_copies_are_swept() {
        let scratch = tempfile::tempdir().unwrap();
        let cases =
            [("towbar-native-a", 2, false), ("towbar-native-b", 0, true), ("towbar-c", 2, true)];
        for (name, hours, _) in cases {
            let folder = scratch.path().join(name);
            fs::create_dir(&folder).unwrap();
            let then = SystemTime::now() - Duration::from_hours(hours);
            fs::File::open(folder).unwrap().set_modified(then).unwrap();
        }
        sweep(scratch.path());
        for (name, _, is_kept) in cases {
            assert_eq!(scratch.path().join(name).exists(), is_kept, "{name}");
        }
    }
}
