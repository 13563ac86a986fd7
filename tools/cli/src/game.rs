//! The game that a command works for: the sandbox, or the one that a `game.json` describes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use towbar::Api;
use towbar::catalog::JsonFile;
use towbar_codegen::Idl;

pub const SANDBOX: &str = "sandbox";

pub struct GameInfo {
    pub id: String,
    pub idl: Idl,
    pub is_sandbox: bool,
    /// All of its `game.json`.
    pub description: Value,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `idl`")]
struct GameFile {
    id: String,
    idl: IdlFiles,
}

/// One is enough, since it brings the others in with `use`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a path, or a list of paths")]
enum IdlFiles {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

impl GameInfo {
    pub fn sandbox() -> Result<Self> {
        Ok(Self {
            id: SANDBOX.into(),
            idl: Idl::parse("sandbox.idl", towbar_sandbox::IDL)?,
            is_sandbox: true,
            description: json!({ "id": SANDBOX }),
        })
    }

    /// Reads a `game.json`, or the one in a folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = &if path.is_dir() { path.join("game.json") } else { path.into() };
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file = JsonFile::parse(path.display(), &bytes)?;
        let GameFile { id, idl } = file.read()?;
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            return Err(file
                .problem(&["id"], "a game's id holds only letters, digits, `_` and `-`")
                .into());
        }
        let files = match idl {
            IdlFiles::One(file) => vec![file],
            IdlFiles::Several(files) => files,
        };
        let idl = Idl::load_all(files.iter().map(|file| path.with_file_name("").join(file)))?;
        Ok(Self { id, idl, is_sandbox: false, description: file.value().clone() })
    }
}

/// What a mod can be checked against without the game itself.
pub fn described_api(idl: &Idl) -> impl Fn() -> Api<()> {
    let description = idl.describe();
    let (name, hooks) = (&*idl.name().to_owned().leak(), &*description.hooks.leak());
    move || Api::described(name, idl.version(), &description.functions, hooks)
}
