//! What an author's commands are made of: a game's description, its SDK, and building mod projects
//! with each language's compiler. It knows no game of its own.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "it serves the command, and is no stable API")]

mod building;
mod finder;
mod game;
mod installation;
mod project;
mod sdk;
mod watching;
mod workbench;

use std::path::Path;

use anyhow::{Context, Result};

pub use building::{Build, Targets, is_compiled_project};
pub use finder::Finder;
pub use game::{GameInfo, described_api};
pub use installation::Installation;
pub use project::rust::{cargo, wasm_rustc};
pub use project::template::new_project;
pub use project::zig::Zig;
pub use project::{
    EarlierBuild, Interfaces, LANGUAGES, Language, lay_out_sdk, outdated_code, version_of,
};
pub use sdk::write_sdk;
pub use watching::Look;
pub use workbench::{BenchMod, Building, TESTS, Workbench, test_files};

/// A path that names nothing is a mistake in the arguments, not a broken mod.
pub fn require_existing(path: &Path) -> Result<()> {
    path.metadata().map(drop).with_context(|| format!("cannot open {}", path.display()))
}

/// Whether a folder can be filled without touching anyone's files.
pub fn is_free(folder: &Path) -> bool {
    !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
