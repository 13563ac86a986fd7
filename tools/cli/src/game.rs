//! The game that a command works for: the sandbox, or the one that a `game.json` describes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use towbar::catalog::JsonFile;
use towbar::{Api, Options};
use towbar_codegen::Idl;

pub const SANDBOX: &str = "sandbox";

pub struct GameInfo {
    pub id: String,
    pub idl: Idl,
    pub is_sandbox: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `idl`")]
struct GameFile {
    id: String,
    /// The game's own IDL file. It brings the others in with `use`.
    idl: PathBuf,
}

impl GameInfo {
    pub fn sandbox() -> Result<Self> {
        Ok(Self {
            id: SANDBOX.into(),
            idl: Idl::parse("sandbox.idl", towbar_sandbox::IDL)?,
            is_sandbox: true,
        })
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file = JsonFile::parse(path.display(), &bytes)?;
        let GameFile { id, idl } = file.read()?;
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            return Err(file
                .problem(&["id"], "a game's id holds only letters, digits, `_` and `-`")
                .into());
        }
        Ok(Self { id, idl: Idl::load(path.with_file_name("").join(idl))?, is_sandbox: false })
    }

    /// What a mod can be checked against without the game itself.
    pub fn described_api(&self) -> impl Fn() -> (Api<()>, Options) {
        let description = self.idl.describe();
        let (name, hooks) = (&*self.idl.name().to_owned().leak(), &*description.hooks.leak());
        move || {
            let api = Api::described(name, self.idl.version(), &description.functions, hooks);
            (api, Options::new().game_id(&self.id))
        }
    }
}
