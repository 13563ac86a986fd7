//! Work that can be done again, kept on the disk: gated modules, and compiled ones.

use std::fs::{self, DirEntry};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use sha2::{Digest, Sha256};

/// Past this, the entries that were written longest ago are removed.
const KEPT_BYTES: u64 = 1 << 30;

/// Without a folder, it keeps nothing.
#[derive(Clone, Default)]
pub struct Cache(Option<Arc<(PathBuf, Once)>>);

/// A file that ends with a checksum of its key and its contents.
pub struct CacheEntry {
    cache: Cache,
    key: String,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self(folder.map(|folder| Arc::new((folder.join("wasm"), Once::new()))))
    }

    /// `inputs` must name all that the contents depend on.
    pub fn entry(&self, inputs: &str) -> CacheEntry {
        CacheEntry { cache: self.clone(), key: towbar_catalog::sha256(inputs.as_bytes()) }
    }
}

impl CacheEntry {
    fn checksum(&self, contents: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(&self.key).chain_update(contents).finalize().into()
    }

    /// None if it is missing or damaged.
    pub fn read(&self) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.cache.0.as_ref()?.0.join(&self.key)).ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        let size = (self.checksum(contents) == *checksum).then_some(contents.len())?;
        bytes.truncate(size);
        Some(bytes)
    }

    /// A failure only costs time at the next start. So does a power cut, so nothing is flushed.
    pub fn write(&self, contents: impl FnOnce() -> Option<Vec<u8>>) {
        let Some((folder, pruned)) = self.cache.0.as_deref() else { return };
        let Some(contents) = contents() else { return };
        let write = || -> io::Result<()> {
            pruned.call_once(|| _ = prune(folder));
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&contents)?;
            file.write_all(&self.checksum(&contents))?;
            Ok(file.persist(folder.join(&self.key)).map(drop)?)
        };
        write().ok();
    }
}

fn prune(folder: &Path) -> io::Result<()> {
    let described = |entry: DirEntry| {
        let about = entry.metadata().ok()?;
        Some((about.modified().ok()?, about.len(), entry.path()))
    };
    let mut entries = Vec::from_iter(fs::read_dir(folder)?.flatten().filter_map(described));
    entries.sort();
    let mut total = 0;
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > KEPT_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
