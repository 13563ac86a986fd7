//! Writing a file that no reader sees half of.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use atomic_write_file::AtomicWriteFile;

use crate::Problem;

/// Writes a file whole or not at all, and makes its folder. It is on the disk when this returns.
/// A symbolic link stays, and its file is written.
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Problem> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes.as_ref())?;
        file.commit()
    };
    patiently(write).map_err(Problem::cannot("write", path))
}

/// As [`fs::rename`], but it waits for a virus scanner, and can move a folder that is read-only.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let cause = match patiently(|| fs::rename(from, to)) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => cause,
        outcome => return outcome,
    };
    // Moving a folder writes its link to the folder above.
    let facts = from.symlink_metadata()?;
    if !facts.is_dir() || make_writable(from).is_err() {
        return Err(cause);
    }
    let outcome = fs::rename(from, to);
    fs::set_permissions(if outcome.is_ok() { to } else { from }, facts.permissions()).ok();
    outcome
}

/// For its owner alone.
pub fn make_writable(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o200);
    }
    #[cfg(not(unix))]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

/// Whether Windows has refused because another program has the file open, or one within the folder.
pub fn is_held(cause: &io::Error) -> bool {
    const ACCESS_DENIED_SHARING_OR_LOCK: [i32; 3] = [5, 32, 33];
    cfg!(windows)
        && cause.raw_os_error().is_some_and(|it| ACCESS_DENIED_SHARING_OR_LOCK.contains(&it))
}

/// On Windows, virus scanners and indexers hold a fresh file for a moment.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(5);
    let began = Instant::now();
    loop {
        match attempt() {
            Err(cause) if is_held(&cause) && began.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(10) + began.elapsed() / 4);
            }
            outcome => return outcome,
        }
    }
}

/// The first of a numbered series that names no file.
pub fn unused_path(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}
