//! Where a recorded mod lay. A replay is made to be sent, so it holds no path of the player's. Their
//! own home remembers those, by the hash of each build.

use std::fs;
use std::path::{Path, PathBuf};

use towbar::catalog::{Stamp, write_atomically};

use super::RecordedMod;

fn note_of(home: &Path, Stamp { sha256, .. }: &Stamp) -> Option<PathBuf> {
    let is_a_hash = sha256.len() == 64 && sha256.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_a_hash.then(|| home.join("cache").join("builds").join(sha256))
}

/// Notes in the home where a build lies. Returns its path from the replay's folder, if it lies
/// there and that gives nothing away.
pub fn remember(
    stamp: &Stamp,
    folder: &Path,
    replay: &Path,
    home: Option<&Path>,
) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let own = home.and_then(|home| home.canonicalize().ok());
    // The catalog finds these, wherever they have moved to since.
    if own.as_ref().is_some_and(|home| folder.starts_with(home)) {
        return None;
    }
    if let Some((note, path)) = home.and_then(|it| note_of(it, stamp)).zip(folder.to_str())
        && !fs::read_to_string(&note).is_ok_and(|known| known == path)
    {
        write_atomically(&note, path).ok();
    }
    let beside = replay.canonicalize().ok()?.parent()?.to_owned();
    let is_on_the_way = |own: PathBuf| own != beside && own.starts_with(&beside);
    let parts = folder.strip_prefix(&beside).ok()?.iter().map(|part| part.to_str());
    let path = parts.collect::<Option<Vec<_>>>()?.join("/");
    (!std::env::home_dir().is_some_and(is_on_the_way)).then_some(path)
}

impl RecordedMod {
    /// The folders or zips in which it may lie, if it was not installed: beside the `replay`, and
    /// where this `home` last saw it.
    pub fn places(&self, replay: &Path, home: &Path) -> Vec<PathBuf> {
        let names = self.path.iter().cloned().chain([self.id.clone(), format!("{}.zip", self.id)]);
        let beside = names.map(|name| replay.with_file_name("").join(name));
        let note = self.stamp.as_ref().and_then(|stamp| note_of(home, stamp));
        let noted = note.and_then(|note| fs::read_to_string(note).ok()).map(PathBuf::from);
        beside.chain(noted).collect()
    }
}
