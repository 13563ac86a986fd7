//! The folders that hold the instances' copies of their libraries.

use std::path::Path;
use std::sync::Once;
use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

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
