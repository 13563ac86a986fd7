//! The game that a command works for: the sandbox, or the one that a `game.json` describes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use towbar::catalog::{JsonFile, Pack, Plan};
use towbar::{Api, Options, Prepared};
use towbar_codegen::Idl;
use towbar_harness::Game;
use towbar_sandbox::Sandbox;

pub const SANDBOX: &str = "sandbox";

pub struct GameInfo {
    pub id: String,
    pub idl: Idl,
    pub is_sandbox: bool,
    /// All of its `game.json`.
    pub description: Value,
    /// Where that is. Its paths start there.
    pub folder: PathBuf,
    /// The program and its arguments.
    launch: Vec<PathBuf>,
    packs: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `idl`")]
struct GameFile {
    id: String,
    idl: OneOrMore,
    launch: Option<OneOrMore>,
    packs: Option<OneOrMore>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a path, or a list of paths")]
enum OneOrMore {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

impl OneOrMore {
    fn into_list(self) -> Vec<PathBuf> {
        match self {
            Self::One(path) => vec![path],
            Self::Several(paths) => paths,
        }
    }
}

impl GameInfo {
    pub fn sandbox() -> Result<Self> {
        Ok(Self {
            id: SANDBOX.into(),
            idl: Idl::parse("sandbox.idl", towbar_sandbox::IDL)?,
            is_sandbox: true,
            description: json!({ "id": SANDBOX }),
            folder: PathBuf::new(),
            launch: Vec::new(),
            packs: Vec::new(),
        })
    }

    /// Reads a `game.json`, or the one in a folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = &if path.is_dir() { path.join("game.json") } else { path.into() };
        let file = JsonFile::open(path)?;
        let GameFile { id, idl, launch, packs } = file.read()?;
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            return Err(file
                .problem(&["id"], "a game's id holds only letters, digits, `_` and `-`")
                .into());
        }
        let folder = path.with_file_name("");
        let idl = Idl::load_all(idl.into_list().iter().map(|file| folder.join(file)))?;
        let [launch, packs] =
            [launch, packs].map(|it| it.map(OneOrMore::into_list).unwrap_or_default());
        Ok(Self {
            id,
            idl,
            is_sandbox: false,
            description: file.value().clone(),
            folder,
            launch,
            packs,
        })
    }

    /// The program that starts it, its arguments, and the folder that it runs in.
    pub fn launch(&self) -> Result<Option<(PathBuf, &[PathBuf], PathBuf)>> {
        let Some((program, arguments)) = self.launch.split_first() else { return Ok(None) };
        let folder = std::path::absolute(self.folder.join("."))?;
        // A bare name that is not beside game.json is a program on the PATH.
        let is_beside = program.components().count() > 1 || folder.join(program).exists();
        Ok(Some((
            if is_beside { folder.join(program) } else { program.clone() },
            arguments,
            folder,
        )))
    }

    /// No mods yet, but all that the game would check them against.
    pub fn checker(&self) -> Result<Prepared<()>> {
        let mut options = if self.is_sandbox { Sandbox::options() } else { Options::new() };
        for pack in &self.packs {
            options = options.game_pack(Pack::open(&self.folder.join(pack))?);
        }
        Ok(Prepared::with_options(
            &Plan::default(),
            described_api(&self.idl)(),
            options.game_id(&self.id),
        ))
    }
}

/// What a mod can be checked against without the game itself.
pub fn described_api(idl: &Idl) -> impl Fn() -> Api<()> {
    let description = idl.describe();
    let (name, hooks) = (&*idl.name().to_owned().leak(), &*description.hooks.leak());
    move || {
        let mut api = Api::described(name, idl.version(), &description.functions, hooks);
        api.add_values(&description.values);
        api
    }
}
