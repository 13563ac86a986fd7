//! `servers/<address>/profile.json`: the mods that a player last joined a server with.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::home::{Document, Home, Stored, entries, keep_damaged, to_text};
use crate::{JsonFile, Plan, Problem, write_atomically};

const FILE: &str = "profile.json";

#[derive(Default, Deserialize, Serialize)]
#[serde(expecting = "an object with `ticket` and `mods`")]
struct ServerProfile {
    /// A secret by which that server knows the player again.
    ticket: String,
    mods: Vec<Entry>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Deserialize, Serialize)]
struct Entry {
    id: String,
    version: String,
    path: String,
    settings: Map<String, Value>,
}

impl Document for ServerProfile {
    fn check(&self, _: &JsonFile) -> Result<(), Problem> {
        Ok(())
    }
}

/// It has a fixed beginning and end, since Windows refuses some names.
pub fn folder(home: &Home, address: &str) -> PathBuf {
    let plain =
        |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    home.0
        .join("servers")
        .join(format!("at-{:.120}", address.trim().chars().map(plain).collect::<String>()))
}

/// Returns the ticket, which is drawn the first time.
pub fn write(home: &Home, folder: &Path, plan: &Plan) -> Result<String, Problem> {
    let (path, _lock) = (folder.join(FILE), home.lock()?);
    let Stored { value: mut profile, refusal, damaged, .. } = Stored::<ServerProfile>::load(&path);
    refusal.map_or(Ok(()), Err)?;
    damaged.iter().try_for_each(|path| keep_damaged(path).map(drop))?;
    if profile.ticket.is_empty() {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| Problem::new(cause.to_string()))?;
        profile.ticket = hex::encode(random);
    }
    let entry = |entry: &crate::PlanEntry| {
        let files = entry.found().filter(|files| !files.is_stand_in())?;
        Some(Entry {
            id: entry.id().to_owned(),
            version: files.manifest().version.to_string(),
            path: files.path().display().to_string(),
            settings: entry.settings().chosen(),
        })
    };
    profile.mods = plan.entries().iter().filter_map(entry).collect();
    keep_private(folder).map_err(Problem::cannot("write to", folder))?;
    write_atomically(&path, to_text(&profile)?).map(|()| profile.ticket)
}

/// Where each mod lies that the player last joined any server with.
pub fn all_paths(home: &Home) -> Vec<PathBuf> {
    let profiles =
        entries(&home.0.join("servers")).map(|it| Stored::<ServerProfile>::load(&it.join(FILE)));
    profiles.flat_map(|it| it.value.mods).map(|it| it.path.into()).collect()
}

/// Whoever reads the ticket can pose as this player. Windows keeps a user's data private by itself.
fn keep_private(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    // Some disks have no permissions.
    #[cfg(unix)]
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700)).ok();
    Ok(())
}
