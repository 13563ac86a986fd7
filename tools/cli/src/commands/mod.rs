//! A module per command.

pub mod build;
pub mod check;
pub mod doctor;
pub mod idl;
pub mod new;
pub mod pack;
pub mod run;

use std::path::Path;

use anyhow::{Context, Result};

/// A path that names nothing is a mistake in the arguments, not a broken mod.
fn require_existing(path: &Path) -> Result<()> {
    path.metadata().map(drop).with_context(|| format!("cannot open {}", path.display()))
}
