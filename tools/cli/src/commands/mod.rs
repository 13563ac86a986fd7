//! A module per command.

pub mod bisect;
pub mod build;
pub mod check;
pub mod completions;
pub mod determinism;
pub mod dev;
pub mod doctor;
mod driven;
pub mod idl;
pub mod idl_diff;
#[cfg(feature = "window")]
pub mod manager;
pub mod mods;
pub mod new;
pub mod pack;
#[cfg(feature = "window")]
pub mod play;
pub mod profile;
pub mod replay;
pub mod run;
pub mod saves;
pub mod scene;
pub mod schema;
pub mod sdk;
pub mod serve;
pub mod test;

use std::path::Path;

use anyhow::{Context, Result};

/// A path that names nothing is a mistake in the arguments, not a broken mod.
pub fn require_existing(path: &Path) -> Result<()> {
    path.metadata().map(drop).with_context(|| format!("cannot open {}", path.display()))
}

/// Whether a folder can be filled without touching anyone's files.
fn is_free(folder: &Path) -> bool {
    !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
