//! `running/`: a marker for each native instance, which tells the next start if it crashed.
//!
//! A marker is one byte, set while the mod's code runs, and then JSON. Its process keeps it
//! locked. So one that is set and not locked belongs to a process that ended inside the mod.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::text::fold;
use crate::{Edit, Manifest, Problem};

const FOLDER: &str = "running";

/// The marker of one native instance. Dropping it deletes it.
#[derive(Debug)]
pub struct CrashMarker(NamedTempFile);

#[derive(Clone, Debug, Deserialize, Serialize, PartialEq)]
pub struct Crash {
    id: String,
    version: String,
    #[serde(skip)]
    marker: PathBuf,
}

impl CrashMarker {
    /// The marker's first byte while the mod's code runs.
    pub const INSIDE: u8 = b'1';
    /// Its first byte at other times.
    pub const OUTSIDE: u8 = b'0';

    /// Makes a marker in a game's home. The mod is being tried again, so its last crash is forgotten.
    pub fn create(home: &Path, manifest: &Manifest) -> io::Result<Self> {
        Crash::forget(home, &manifest.id);
        fs::create_dir_all(home.join(FOLDER))?;
        let mut marker =
            tempfile::Builder::new().prefix("native-").tempfile_in(home.join(FOLDER))?;
        marker.as_file().lock()?;
        let crash = Crash {
            id: manifest.id.clone(),
            version: manifest.version.to_string(),
            marker: PathBuf::new(),
        };
        let text = super::to_text(&crash).map_err(io::Error::other)?;
        marker.write_all(&[&[Self::OUTSIDE], text.as_bytes()].concat())?;
        Ok(Self(marker))
    }

    /// The file, for its first byte to be mapped into memory.
    pub fn file(&self) -> &File {
        self.0.as_file()
    }
}

impl Crash {
    pub fn all(home: &Path) -> Vec<Self> {
        super::entries(&home.join(FOLDER)).filter_map(Self::read).collect()
    }

    fn read(marker: PathBuf) -> Option<Self> {
        let (mut file, mut bytes) = (File::open(&marker).ok()?, Vec::new());
        file.try_lock_shared().ok()?;
        file.read_to_end(&mut bytes).ok()?;
        // An empty one has just been made, and is about to be locked.
        let (&flag, text) = bytes.split_first()?;
        if flag == CrashMarker::INSIDE {
            return Some(Self { marker, ..serde_json::from_slice(text).ok()? });
        }
        fs::remove_file(marker).ok();
        None
    }

    pub fn forget(home: &Path, id: &str) {
        for crash in Self::all(home).into_iter().filter(|crash| fold(&crash.id) == fold(id)) {
            fs::remove_file(crash.marker).ok();
        }
    }

    /// The warning for a mod, if this version of it is among the crashes.
    pub fn blame(crashes: &[Self], manifest: &Manifest) -> Option<Problem> {
        let Manifest { id, version, .. } = manifest;
        crashes.iter().find(|it| fold(&it.id) == fold(id) && it.version == version.to_string())?;
        let problem =
            Problem::new("the game crashed last time, while this mod's native code was running");
        Some(problem.help(format!("run without {id}")).fixed_by(Edit::Disable(vec![id.clone()])))
    }
}
