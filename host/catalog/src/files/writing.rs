//! Writing a file that no reader sees half of.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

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
    write().map_err(Problem::cannot("write", path))
}

/// The first of a numbered series that names no file.
pub fn unused_path(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}
