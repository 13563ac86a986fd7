//! An author's mods, ready to run: projects are built, and what they depend on is found.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use towbar::catalog::text::fold;
use towbar::catalog::{JsonFile, ModFiles, Plan, Runtime};
use towbar::{Backend, Determinism};
use towbar_harness::Scenario;

use crate::project::language_of;
use crate::{Build, Finder, GameInfo, Targets};

/// The folder of a mod's scenarios.
pub const TESTS: &str = "tests";

/// How projects are built.
#[derive(Clone, Copy)]
pub enum Building<'a> {
    /// Not at all: what their last build left is used.
    Never,
    Release(Targets),
    /// Into this folder.
    Debug(Targets, &'a Path),
    /// One has just been built, and the others are not.
    Done {
        project: &'a Path,
        built: &'a Path,
    },
}

/// In load order.
#[derive(Default)]
pub struct Workbench {
    pub mods: Vec<BenchMod>,
}

pub struct BenchMod {
    pub id: String,
    /// The project, or else the same as `runnable`.
    pub source: PathBuf,
    pub runnable: PathBuf,
}

struct Gathering<'a> {
    bench: Workbench,
    finder: &'a Finder,
    game: &'a GameInfo,
    building: Building<'a>,
    /// Those whose dependencies are being looked for.
    waiting: Vec<String>,
}

impl Workbench {
    /// The mods that the finder was given, and all that they require.
    pub fn gather(finder: &Finder, game: &GameInfo, building: Building<'_>) -> Result<Self> {
        let mut gathering =
            Gathering { bench: Self::default(), finder, game, building, waiting: Vec::new() };
        finder.given.iter().try_for_each(|files| gathering.add(files))?;
        Ok(gathering.bench)
    }

    pub fn plan(&self, is_native: bool) -> Plan {
        Plan::of_paths(self.mods.iter().map(|it| &it.runnable)).prefer_native(is_native)
    }

    pub fn has_projects(&self) -> bool {
        self.mods.iter().any(|it| it.source != it.runnable)
    }

    /// The plans that can be run, each with the name of its back end. What is left out gets a note.
    pub fn back_ends(
        &self,
        allows_native: bool,
        level: Determinism,
        notes: &mut Vec<String>,
    ) -> Vec<(Backend, Plan)> {
        let files =
            Vec::from_iter(self.mods.iter().filter_map(|it| ModFiles::open(&it.runnable).ok()));
        let only_native = files.iter().find(|it| it.wasm().is_none() && !it.libraries().is_empty());
        let modules = files.iter().filter_map(|it| it.wasm()?.read().ok());
        let uses_simd =
            { modules }.any(|it| towbar::uses_simd(&wat::parse_bytes(&it).unwrap_or_default()));
        let mut plans = Vec::new();
        if uses_simd && Backend::CAN_COMPILE {
            notes.push("WAMR is left out, since a mod uses SIMD".into());
        } else if only_native.is_none() {
            plans.push((Backend::Wamr, self.plan(false).with_runtime(Runtime::Wamr)));
        }
        if Backend::CAN_COMPILE
            && only_native.is_none()
            && files.iter().any(|it| it.wasm().is_some() || it.script_language().is_some())
        {
            plans.push((Backend::Wasmtime, self.plan(false).with_runtime(Runtime::Wasmtime)));
        }
        let has_native = files.iter().any(|it| it.library().is_some());
        match (allows_native, level) {
            (true, Determinism::CrossPlatform) => notes.push(
                "native code is left out, since it cannot be the same on every platform".into(),
            ),
            (true, _) if has_native => plans.push((Backend::Native, self.plan(true))),
            (true, _) => notes.push("no mod has native code for this system".into()),
            _ if has_native || self.has_projects() => {
                notes.push("native code is left out; add --native if you trust it".into())
            }
            _ => {}
        }
        plans
    }
}

impl BenchMod {
    /// Each file's name, and what it holds or what is wrong with it.
    pub fn scenarios(&self) -> Result<Vec<(String, Result<Scenario>)>> {
        let read = |path: PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            (name, JsonFile::open(&path).and_then(Scenario::read).map_err(Into::into))
        };
        Ok(test_files(&self.source, &[".scenario"])?.into_iter().map(read).collect())
    }
}

/// In alphabetical order.
pub fn test_files(folder: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let (folder, mut found) = (folder.join(TESTS), Vec::new());
    if folder.is_dir() {
        for entry in
            folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?
        {
            let entry = entry?;
            let name = fold(&entry.file_name().to_string_lossy());
            found.extend(
                (endings.iter().any(|it| name.ends_with(it)) && !name.starts_with('.'))
                    .then(|| entry.path()),
            );
        }
    }
    found.sort();
    Ok(found)
}

impl Gathering<'_> {
    fn add(&mut self, files: &ModFiles) -> Result<()> {
        let (manifest, source) = (files.manifest(), files.path());
        let id = fold(&manifest.id);
        // The plan names a loop of dependencies.
        if self.waiting.contains(&id) || self.bench.mods.iter().any(|it| fold(&it.id) == id) {
            return Ok(());
        }
        self.waiting.push(id);
        for (needed, _) in &manifest.dependencies {
            let found = self.finder.find(needed, source).ok_or_else(|| {
                let problem = manifest.problem(
                    &["dependencies", needed],
                    format!("{} needs {needed}, which is not beside it or installed", manifest.id),
                );
                anyhow!(problem.help("name its folder with --with"))
            })?;
            self.add(&found)?;
        }
        // An optional one that was given must come first too.
        for (wanted, _) in &manifest.optional_dependencies {
            let mut given = self.finder.given.iter();
            given
                .find(|it| fold(&it.manifest().id) == fold(wanted))
                .map(|it| self.add(it))
                .transpose()?;
        }
        self.waiting.pop();
        let runnable = self.runnable(files)?;
        self.bench.mods.push(BenchMod {
            id: manifest.id.clone(),
            source: source.to_owned(),
            runnable,
        });
        Ok(())
    }

    fn runnable(&self, files: &ModFiles) -> Result<PathBuf> {
        let (source, id) = (files.path(), &files.manifest().id);
        if let Building::Done { project, built } = self.building
            && project == source
        {
            return Ok(built.to_owned());
        }
        if !source.is_dir() || language_of(source)?.and_then(|it| it.compiler()).is_none() {
            return Ok(source.to_owned());
        }
        let (target, out) = match self.building {
            Building::Never | Building::Done { .. } if source.join("build").join(id).is_dir() => {
                return Ok(source.join("build").join(id));
            }
            Building::Never | Building::Done { .. } => bail!("{id} has not been built"),
            Building::Release(target) => (target, None),
            Building::Debug(target, out) => (target, Some(out.to_owned())),
        };
        let build = Build { folder: source.to_owned(), target, debug: out.is_some(), out };
        Ok(build.build(files, self.game, self.finder)??)
    }
}
