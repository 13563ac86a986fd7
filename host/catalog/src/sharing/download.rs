//! One mod on its way from a server. It gets into the store whole and checked, or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};

use super::lineup::{self, Listed, Needed, PART_BYTES, Parcel, Request};
use crate::edit::Staging;
use crate::files::{Tree, rename, unused_path};
use crate::home::{Home, relocate};
use crate::text::fold;
use crate::{ModFiles, Problem, Progress, limits};

pub struct Download {
    parcel: Parcel,
    path: PathBuf,
    /// It is locked.
    file: File,
    pub have: u64,
    /// Whether some of it is from an earlier try.
    is_resumed: bool,
}

/// Where a server's build of a mod is kept. It has no number, so no rollback ever comes to it.
pub fn place_in_store(home: &Home, id: &str, content: &str) -> PathBuf {
    home.store().join(fold(id)).join(format!("server-{content:.16}")).join(id)
}

impl Download {
    pub fn begin(home: &Home, parcel: &Parcel) -> Result<Self, Problem> {
        let folder = home.0.join("cache").join("downloads");
        let open = || {
            fs::create_dir_all(&folder)?;
            // Another game in this home may be fetching it too.
            for number in 1.. {
                let path = folder.join(format!("{:.32}-{number}.zip", parcel.sha256));
                let mut file = File::options()
                    .create(true)
                    .truncate(false)
                    .read(true)
                    .write(true)
                    .open(&path)?;
                match file.try_lock() {
                    Err(fs::TryLockError::WouldBlock) => continue,
                    locked => locked?,
                }
                let have = file.metadata()?.len().min(parcel.bytes - 1);
                file.set_len(have).and_then(|()| file.seek(io::SeekFrom::End(0)))?;
                return Ok(Self { parcel: parcel.clone(), path, file, have, is_resumed: have > 0 });
            }
            Err(io::ErrorKind::AlreadyExists.into())
        };
        open().map_err(Problem::cannot::<io::Error>("write to", &folder))
    }

    pub fn request(&self) -> Vec<u8> {
        lineup::encode(&Request { parcel: self.parcel.sha256.clone(), from: self.have })
    }

    /// Returns whether it is whole now. If what an earlier try left turns out wrong, it starts again.
    pub fn receive(&mut self, part: &[u8]) -> Result<bool, Problem> {
        if part.len() as u64 != PART_BYTES.min(self.parcel.bytes - self.have) {
            return Err(Problem::new("a part of it has the wrong size"));
        }
        let (failed, mut hash) = (&Problem::cannot("write", &self.path), IoWrapper(Sha256::new()));
        self.file.write_all(part).map_err(failed)?;
        self.have += part.len() as u64;
        if self.have < self.parcel.bytes {
            return Ok(false);
        }
        self.file.rewind().and_then(|()| io::copy(&mut self.file, &mut hash)).map_err(failed)?;
        if hex::encode(hash.0.finalize()) == self.parcel.sha256 {
            return Ok(true);
        }
        self.file.set_len(0).and_then(|()| self.file.rewind()).map_err(failed)?;
        self.have = 0;
        let may_start_again = std::mem::take(&mut self.is_resumed);
        may_start_again.then_some(false).ok_or_else(|| Problem::new("it does not match its hash"))
    }

    /// It passes the checks that any install does.
    pub fn keep(
        self,
        home: &Home,
        listed: &Listed,
        needed: &Needed,
    ) -> Result<Arc<ModFiles>, Problem> {
        let Self { parcel, path, file, .. } = self;
        // On Windows, a locked file cannot be read by way of its name.
        let whole = tempfile::TempPath::try_from_path(
            path.with_extension(format!("{}.zip", std::process::id())),
        );
        let whole = whole.and_then(|whole| rename(&path, &whole).map(|()| whole));
        let whole = whole.map_err(Problem::cannot("move", &path))?;
        drop(file);
        check_parcel(&whole, parcel.bytes)?;
        let staging = Staging::unpack(home, &[whole.to_path_buf()], None, &Progress::default())?;
        let unpacked = staging.mods[0].path();
        check_is_as_listed(&staging.mods[0], listed, needed)?;
        let (place, _lock) = (place_in_store(home, &listed.id, &needed.content), home.lock()?);
        if let Ok(there) = ModFiles::open(&place)
            && check_is_as_listed(&there, listed, needed).is_ok()
        {
            return Ok(there);
        }
        let failed = &Problem::cannot("write", &place);
        if place.exists() {
            let aside =
                unused_path(|number| place.with_added_extension(format!("damaged-{number}")));
            rename(&place, &aside).map_err(failed)?;
        }
        relocate(unpacked, &place).map_err(failed)?;
        ModFiles::open(&place)
    }
}

/// Nothing is unpacked of one that holds more than a mod needs to run.
fn check_parcel(zip: &Path, bytes: u64) -> Result<(), Problem> {
    // Any other kind of archive would be unpacked in order to be looked at.
    let (folder, name) =
        (Tree::folder(&zip.with_file_name("")), zip.file_name().unwrap_or_default());
    folder.inner_zip(&name.to_string_lossy()).map_err(Problem::cannot("open", zip))?;
    let files = ModFiles::open(zip)?;
    let (code, mut unpacked) = (files.shared_code()?, 0);
    for entry in files.tree().files()? {
        let is_pack = !entry.path.contains('/') && entry.path.ends_with(".bp4");
        if !is_pack && entry.path != "mod.json" && code.iter().all(|it| it.0 != entry.path) {
            let message = format!(
                "it holds `{}`, and a server may send only a manifest, wasm, scripts and packs",
                entry.path
            );
            return Err(Problem::new(message));
        }
        unpacked += entry.size;
    }
    let fits = unpacked <= bytes + limits::WASM_BYTES + limits::JSON_BYTES;
    fits.then_some(())
        .ok_or_else(|| Problem::new("it unpacks to far more than the size that was offered"))
}

/// The player has agreed to what the list says.
fn check_is_as_listed(files: &ModFiles, listed: &Listed, needed: &Needed) -> Result<(), Problem> {
    let (manifest, packs) = (files.manifest(), files.packs()?);
    let bytes: u64 = packs.iter().flat_map(|pack| pack.entries()).map(|(_, size)| size).sum();
    if bytes > limits::UNPACKED_BYTES {
        return Err(Problem::new(format!(
            "its packs hold more than {} GiB",
            limits::UNPACKED_BYTES >> 30
        )));
    }
    packs.iter().try_for_each(|pack| pack.verify())?;
    let is_it = manifest.id == listed.id
        && listed.version.parse().as_ref() == Ok(&manifest.version)
        && manifest.capabilities.iter().all(|it| needed.capabilities.contains(it))
        && files.content_sha256()? == needed.content;
    is_it.then_some(()).ok_or_else(|| Problem::new("it is not the mod that the server offered"))
}
