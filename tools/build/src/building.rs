//! Building a project into a mod.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use towbar::catalog::{ModFiles, Pack, Problem, library_kind, write_atomically, write_pack};

use crate::project::{Diagnostics, Failure, Interfaces, Target, compile, language_of, lay_out_sdk};
use crate::{Finder, GameInfo, TESTS, test_files};

type NamedFile = (String, Vec<u8>);

/// How to build one project.
pub struct Build {
    pub folder: PathBuf,
    pub target: Targets,
    /// The folder to put the mod's own folder in. By default it is the project's `build`.
    pub out: Option<PathBuf>,
    /// Whether it is without optimisation.
    pub debug: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Targets {
    /// A sandboxed module, which runs everywhere
    Wasm,
    /// A library for this system
    Native,
    /// Both
    All,
    /// A library for Windows on x86-64, from any system
    Windows,
}

impl Targets {
    pub fn with_native(is_wanted: bool) -> Self {
        if is_wanted { Self::All } else { Self::Wasm }
    }
}

impl Build {
    /// Where the built mod goes.
    pub fn folder_of(&self, project: &ModFiles) -> PathBuf {
        self.out.clone().unwrap_or_else(|| self.folder.join("build")).join(&project.manifest().id)
    }

    /// The mod's folder, or what is wrong with the project. Nothing is written unless it compiles.
    pub fn build(
        &self,
        project: &ModFiles,
        game: &GameInfo,
        finder: &Finder,
    ) -> Result<Result<PathBuf, Problem>> {
        let id = &project.manifest().id;
        if let Err(problem) = project.manifest().check_game(&game.id) {
            return Ok(Err(problem.within(id).help("name that game's SDK with --game")));
        }
        let mut files =
            vec![("mod.json".to_owned(), project.manifest().text().as_bytes().to_vec())];
        files.extend(project.icon().map(|icon| ("icon.png".to_owned(), icon)));
        match project.documents() {
            Ok(documents) => files.extend(documents),
            Err(problem) => return Ok(Err(problem)),
        }
        let packs = match project.packs() {
            Ok(packs) => packs,
            Err(problem) => return Ok(Err(problem)),
        };
        match self.code(project, game, finder)? {
            Ok(code) => files.extend(code),
            Err(problem) => return Ok(Err(problem)),
        }
        if let Some(idl) = project.idl() {
            files.push((format!("{id}.idl"), idl.read()?));
        }
        let folder = self.folder_of(project);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        ensure!(
            folder.canonicalize()? != self.folder.canonicalize()?,
            "--out would put the mod on top of its project"
        );
        remove_dropped_scripts(&folder, &files)?;
        files.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))?;
        copy_scenarios(&self.folder, &folder)?;
        Ok(write_packs(&packs, &folder)?.map(|()| folder))
    }

    /// Each file of code with its name, compiled if the project has source.
    fn code(
        &self,
        project: &ModFiles,
        game: &GameInfo,
        finder: &Finder,
    ) -> Result<Result<Vec<NamedFile>, Problem>> {
        let id = &project.manifest().id;
        let Some(language) = language_of(&self.folder)? else {
            return Ok(code_as_it_lies(project));
        };
        let (interfaces, diagnostics) = (Interfaces::of(project, finder)?, Diagnostics::default());
        let failure = || {
            let first = diagnostics.first_error().map(|it| format!(": {it}")).unwrap_or_default();
            Ok(Err(interfaces.failure(format!("{id} did not compile{first}"))))
        };
        // Its errors go where a compiler's do.
        let show = |errors: towbar_codegen::Errors| diagnostics.show(errors.to_string().as_bytes());
        let Ok(idl) = interfaces.check(&game.idl).map_err(show) else { return failure() };
        lay_out_sdk(language, &self.folder, game, &idl)?;
        let Some(compiler) = language.compiler() else { return Ok(code_as_it_lies(project)) };
        let targets: &[Target] = match self.target {
            Targets::Wasm => &[Target::Wasm],
            Targets::Native => &[Target::Native],
            Targets::All => &[Target::Wasm, Target::Native],
            Targets::Windows => &[Target::Windows],
        };
        let mut files = Vec::new();
        for &target in targets {
            let source = (&*self.folder, project.manifest());
            let code = match compile(compiler, source, &idl, (target, self.debug), &diagnostics)? {
                Ok(code) => code,
                Err(Failure::Errors) => return failure(),
                Err(Failure::Refused(problem)) => return Ok(Err(problem)),
            };
            files.push((target.file_name(id), code.bytes));
            files.extend(code.debug_information);
            for file in project.brought_files() {
                if library_kind(file.name()) == Some(target.extension()) {
                    files.push((file.name().to_owned(), file.read()?));
                }
            }
        }
        Ok(Ok(files))
    }
}

/// Whether a folder has source that a compiler must build.
pub fn is_compiled_project(folder: &Path) -> Result<bool> {
    Ok(language_of(folder)?.is_some_and(|it| it.compiler().is_some()))
}

fn code_as_it_lies(project: &ModFiles) -> Result<Vec<NamedFile>, Problem> {
    let built =
        project.wasm().into_iter().chain(project.libraries()).chain(project.brought_files());
    let scripts = project.scripts()?.into_iter().map(|it| Ok((it.path, it.bytes)));
    built.map(|file| Ok((file.name().to_owned(), file.read()?))).chain(scripts).collect()
}

/// Those of an earlier build that the project has no longer, which `require` would still find.
fn remove_dropped_scripts(built: &Path, files: &[NamedFile]) -> Result<()> {
    let earlier = ModFiles::open(built).ok().filter(|_| built.join("description.json").exists());
    for script in earlier.and_then(|it| it.scripts().ok()).unwrap_or_default() {
        if files.iter().all(|(name, _)| *name != script.path) {
            fs::remove_file(built.join(script.path))?;
        }
    }
    Ok(())
}

/// So that a built mod can be tested without its project.
fn copy_scenarios(project: &Path, built: &Path) -> Result<()> {
    let scenario_files = |folder| test_files(folder, &[".scenario", ".png"]);
    if built.join("description.json").exists() {
        scenario_files(built)?.into_iter().try_for_each(fs::remove_file)?;
    }
    for path in scenario_files(project)? {
        fs::create_dir_all(built.join(TESTS))?;
        write_atomically(
            &built.join(TESTS).join(path.file_name().unwrap_or_default()),
            fs::read(&path)?,
        )?;
    }
    Ok(())
}

fn write_packs(packs: &[Arc<Pack>], folder: &Path) -> Result<Result<(), Problem>> {
    let paths: Vec<PathBuf> =
        packs.iter().map(|pack| folder.join(format!("{}.bp4", pack.name()))).collect();
    // Only in a folder that an earlier build made is a pack known to be left over.
    if folder.join("description.json").exists() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "bp4")
                && !paths.contains(&path)
            {
                fs::remove_file(path)?;
            }
        }
    }
    Ok(packs.iter().zip(&paths).try_for_each(|(pack, path)| write_pack(pack, path).map(drop)))
}
