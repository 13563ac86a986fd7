//! The game that a command works for: one that is built into it, or that a `game.json` describes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use towbar::catalog::text::suggestion;
use towbar::catalog::{JsonFile, Pack, Plan, Problem};
use towbar::{Api, Options, Prepared};
use towbar_codegen::Idl;
use towbar_harness::{Launcher, Program};

use crate::Installation;

pub struct GameInfo {
    pub id: String,
    pub idl: Idl,
    /// All of its `game.json`.
    pub description: Value,
    /// Where that is. A game that is built in has none.
    pub file: Option<PathBuf>,
    /// The names of the files that it keeps in its own format.
    pub own_files: Vec<String>,
    built_in: Option<Arc<dyn Launcher>>,
    is_sdk: bool,
    /// The program and its arguments.
    launch: Vec<PathBuf>,
    /// Further arguments, for when a tool drives it.
    unattended: Vec<String>,
    /// Further arguments, from the command line.
    passed: Vec<OsString>,
    packs: Vec<PathBuf>,
    patience: Option<Duration>,
    /// Made once, since its descriptors are never freed and `dev` checks a mod after each edit.
    api: OnceLock<ApiMaker>,
}

type ApiMaker = Arc<dyn Fn() -> Api<()> + Send + Sync>;

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `idl`")]
struct GameFile {
    id: String,
    idl: OneOrMore,
    launch: Option<OneOrMore>,
    #[serde(default)]
    unattended: Vec<String>,
    packs: Option<OneOrMore>,
    files: Option<Names>,
    patience: Option<f64>,
    #[serde(default)]
    sdk: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a path, or a list of paths")]
enum OneOrMore {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of names, or the path of a file with a name on each line")]
enum Names {
    Listed(Vec<String>),
    InFile(PathBuf),
}

impl OneOrMore {
    fn into_list(self) -> Vec<PathBuf> {
        match self {
            Self::One(path) => vec![path],
            Self::Several(paths) => paths,
        }
    }
}

impl Names {
    fn read(self, folder: &Path) -> Result<Vec<String>> {
        let path = match self {
            Self::Listed(names) => return Ok(names),
            Self::InFile(path) => folder.join(path),
        };
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_garbled && !text.contains('\0'),
            "{} is not UTF-8: save it as that",
            path.display()
        );
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        Ok(lines.map(String::from).collect())
    }
}

impl GameInfo {
    /// A game that runs in the command's own process.
    pub fn built_in(id: &str, idl: Idl, launcher: impl Launcher + 'static) -> Self {
        let (own_files, launch, unattended, passed, packs) = Default::default();
        Self {
            id: id.into(),
            idl,
            description: json!({ "id": id }),
            file: None,
            own_files,
            built_in: Some(Arc::new(launcher)),
            is_sdk: false,
            launch,
            unattended,
            passed,
            packs,
            patience: None,
            api: OnceLock::new(),
        }
    }

    /// Reads a `game.json`, or the one in a folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = &if path.is_dir() { path.join("game.json") } else { path.into() };
        let file = JsonFile::open(path)?;
        let GameFile { id, idl, launch, unattended, packs, files, patience, sdk } = file.read()?;
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            Err(file.problem(&["id"], "a game's id holds only letters, digits, `_` and `-`"))?;
        }
        if patience.is_some_and(|seconds| !(0.1..=86_400.0).contains(&seconds)) {
            Err(file.problem(&["patience"], "`patience` is in seconds, from 0.1 to 86400"))?;
        }
        let folder = path.with_file_name("");
        let idl = Idl::load_all(idl.into_list().iter().map(|file| folder.join(file)))?;
        let [launch, packs] =
            [launch, packs].map(|it| it.map(OneOrMore::into_list).unwrap_or_default());
        Ok(Self {
            id,
            idl,
            description: file.value().clone(),
            file: Some(std::path::absolute(path)?),
            own_files: files.map(|names| names.read(&folder)).transpose()?.unwrap_or_default(),
            built_in: None,
            is_sdk: sdk,
            launch,
            unattended,
            passed: Vec::new(),
            packs,
            patience: patience.map(Duration::from_secs_f64),
            api: OnceLock::new(),
        })
    }

    /// The same, with further arguments for its program.
    pub fn passing(self, passed: &[OsString]) -> Result<Self> {
        ensure!(
            passed.is_empty() || !self.is_built_in(),
            "what follows `--` is for a game's own program, and the {} has none",
            self.id
        );
        Ok(Self { passed: passed.to_vec(), ..self })
    }

    pub fn is_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    /// Where its program and its packs are. An SDK knows that only once it has been told.
    fn installation(&self) -> Result<Option<Installation>> {
        match &self.file {
            Some(file) if self.is_sdk => Installation::told_to(file),
            file => Ok(file.as_deref().map(Installation::around)),
        }
    }

    /// The folder of that, if it is known.
    pub fn installed_folder(&self) -> Option<PathBuf> {
        Some(self.installation().ok()??.folder)
    }

    /// Tells an SDK where its game is installed, and returns that folder in full.
    pub fn locate(&self, place: &Path) -> Result<PathBuf> {
        let file = self.file.as_ref().filter(|_| self.is_sdk);
        let file =
            file.context("only a game's SDK needs to be told: name its game.json with --game")?;
        let installation = Installation::at(place)?;
        installation.check(self.launch.first().map(PathBuf::as_path), &self.packs)?;
        installation.tell_to(file).map(|()| installation.folder)
    }

    /// The program that starts it, its arguments, and the folder that it runs in.
    pub fn launch(&self) -> Result<Option<(PathBuf, Vec<OsString>, PathBuf)>> {
        let Some((program, arguments)) = self.launch.split_first() else { return Ok(None) };
        let installation =
            self.installation()?.filter(|it| it.folder.is_dir()).ok_or_else(|| {
                let file = self.file.clone().unwrap_or_default();
                Problem::new(format!("this SDK does not know where {} is installed", self.id)).help(
                    format!(
                        "say so once: towbar locate DIR --game {:?}",
                        file.display().to_string()
                    ),
                )
            })?;
        let arguments = arguments.iter().map(OsString::from).chain(self.passed.iter().cloned());
        Ok(Some((installation.program(program), arguments.collect(), installation.folder)))
    }

    /// The same, where the command cannot do without.
    pub fn required_launch(&self) -> Result<(PathBuf, Vec<OsString>, PathBuf)> {
        let keys = self.description.as_object().into_iter().flat_map(|it| it.keys());
        let mistyped = keys.filter(|key| !suggestion(key, ["launch"]).is_empty());
        let mistyped =
            String::from_iter(mistyped.map(|key| format!("; is `{key}` meant to be that?")));
        self.launch()?.context(format!(
            "game.json has no `launch`, which says how to start the game{mistyped}"
        ))
    }

    /// What lets a tool run it.
    pub fn launcher(&self) -> Result<Arc<dyn Launcher>> {
        if let Some(built_in) = &self.built_in {
            return Ok(built_in.clone());
        }
        let (path, mut arguments, folder) = self.required_launch()?;
        let own = arguments.len() - self.passed.len();
        arguments.splice(own..own, self.unattended.iter().map(OsString::from));
        let api = self.api_maker().clone();
        let program = Program::new((path, folder), arguments, move || api(), self.options()?);
        Ok(Arc::new(self.patience.into_iter().fold(program, Program::with_patience)))
    }

    fn options(&self) -> Result<Options> {
        let mut options = self.built_in.as_ref().map_or_else(Options::new, |it| it.options());
        if let Some(Installation { folder }) = self.installation()?.filter(|it| it.folder.is_dir())
        {
            for pack in &self.packs {
                options = options.game_pack(Pack::open(&folder.join(pack))?);
            }
        }
        if !self.own_files.is_empty() {
            options = options.game_files(&self.own_files);
        }
        Ok(options.game_id(&self.id))
    }

    /// No mods yet, but all that the game would check them against.
    pub fn checker(&self) -> Result<Prepared<()>> {
        Ok(Prepared::with_options(&Plan::default(), self.api(), self.options()?))
    }

    /// What a mod can be checked against without the game itself.
    pub fn api(&self) -> Api<()> {
        self.api_maker()()
    }

    fn api_maker(&self) -> &ApiMaker {
        self.api.get_or_init(|| Arc::new(described_api(&self.idl)))
    }
}

/// Makes the API of any IDL. Each call of this leaves its descriptors in memory for good.
pub fn described_api(idl: &Idl) -> impl Fn() -> Api<()> + Send + Sync + use<> {
    let (description, version, genre) = (idl.describe(), idl.version(), idl.genre());
    let (name, hooks) = (&*idl.name().to_owned().leak(), &*description.hooks.leak());
    move || {
        let mut api = Api::described(name, version, &description.functions, hooks);
        api.add_values(&description.values);
        description.sources.iter().for_each(|text| api.add_source(text));
        api.set_genre(genre);
        api
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checking_mods_again_makes_no_further_descriptors() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("game.json"), r#"{"id": "pond", "idl": "pond.idl"}"#).unwrap();
        fs::write(folder.path().join("pond.idl"), "api pond 1;").unwrap();
        let game = GameInfo::load(folder.path()).unwrap();
        let addresses = || Vec::from_iter(game.api().functions().map(|it| it.name.as_ptr()));
        assert!(!addresses().is_empty());
        assert_eq!(addresses(), addresses());
    }
}
