//! `keys/<name>.key`: secrets that a home makes once, and keeps.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::Problem;

/// The secret of this name in a home. If there is none, `make` gives it. Only the home's owner can
/// read the file, and of two processes that make it at once, both get the same.
pub fn secret(
    home: &Path,
    name: &str,
    make: impl FnOnce() -> io::Result<Vec<u8>>,
) -> Result<Vec<u8>, Problem> {
    let folder = home.join("keys");
    let path = folder.join(format!("{name}.key"));
    let create = || {
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(&make()?).and_then(|()| file.as_file().sync_all())?;
        file.persist_noclobber(&path).map(drop).map_err(|refusal| refusal.error)
    };
    if !path.exists()
        && let Err(cause) = create()
        && !path.exists()
    {
        return Err(Problem::cannot("write", &path)(cause));
    }
    fs::read(&path).map_err(Problem::cannot("read", &path))
}
