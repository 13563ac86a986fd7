//! Builds a project whenever it changes, on a thread of its own. Each build goes to a new folder,
//! which is never written again, so the game cannot meet a file that is half written.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Context, Result};
use tempfile::TempDir;
use towbar::catalog::{ModFiles, Problem};

use towbar_build::{Build, Building, Finder, GameInfo, Look, Targets, Workbench};

use crate::commands::check::Findings;
use crate::output::Output;

/// How many of the latest good builds keep their folders.
const KEPT_BUILDS: usize = 64;

pub struct Builder {
    project: PathBuf,
    out: PathBuf,
    game: Arc<GameInfo>,
    finder: Finder,
    target: Targets,
    /// Held while this runs, so that another one leaves its builds alone.
    _lock: fs::File,
}

pub struct Built {
    /// The mod, after all that it runs with. Of no use if there are errors.
    mods: Vec<PathBuf>,
    findings: Findings,
}

impl Built {
    pub fn first_error(&self) -> Option<String> {
        self.findings.errors.first().map(Problem::summary)
    }

    /// Prints what is wrong, and gives the mods unless that is an error.
    pub fn shown(self, output: &mut Output) -> Option<Vec<PathBuf>> {
        self.findings.show(output);
        self.findings.errors.is_empty().then_some(self.mods)
    }
}

impl Builder {
    /// Native code comes with wasm, since only that is run to check the mod's files.
    pub fn new(
        project: &Path,
        game: Arc<GameInfo>,
        finder: Finder,
        is_native: bool,
    ) -> Result<Self> {
        // A broken manifest can be mended while this runs, but a wrong folder cannot.
        if !project.join("mod.json").is_file() {
            Err(Problem::new("there is no mod.json")
                .at(project.display())
                .help("name a mod project's folder"))?;
        }
        let out = std::path::absolute(project.join("build/.dev"))?;
        let lock =
            fs::create_dir_all(&out).and_then(|()| fs::File::create(out.with_extension("lock")));
        let lock = lock.with_context(|| format!("cannot write to {}", out.display()))?;
        lock.try_lock().context("`towbar dev` is running on this project already")?;
        fs::remove_dir_all(&out).and_then(|()| fs::create_dir(&out))?;
        let (project, target) = (project.to_owned(), Targets::with_native(is_native));
        Ok(Self { project, out, game, finder, target, _lock: lock })
    }

    pub fn link_file(&self) -> PathBuf {
        self.out.join("link.json")
    }

    pub fn start(self) -> Receiver<Built> {
        let (outbox, builds) = mpsc::channel();
        thread::spawn(move || {
            let (mut last, mut kept) = (None, Vec::new());
            loop {
                let before = Look::once_changed_and_still(&self.project, last.as_ref());
                let (built, folder) = self.build().unwrap_or_else(|error| (failed(error), None));
                // A file that was written meanwhile may have been read in part.
                if Look::at(&self.project) == before {
                    last = Some(before);
                    kept.extend(folder.filter(|_| built.findings.errors.is_empty()));
                    kept.drain(..kept.len().saturating_sub(KEPT_BUILDS));
                    if outbox.send(built).is_err() {
                        return;
                    }
                }
            }
        });
        builds
    }

    fn build(&self) -> Result<(Built, Option<TempDir>)> {
        fs::create_dir_all(&self.out)?;
        let (project, folder) =
            (ModFiles::open(&self.project)?, TempDir::with_prefix_in("", &self.out)?);
        let out = Some(folder.path().to_owned());
        let build = Build { folder: self.project.clone(), target: self.target, out, debug: false };
        let built = build.build(&project, &self.game, &self.finder)??;
        let mut finder = self.finder.clone();
        finder.given.retain(|it| it.manifest().id != project.manifest().id);
        finder.given.push(project.clone());
        let bench = Workbench::gather(
            &finder,
            &self.game,
            Building::Done { project: project.path(), built: &built },
        )?;
        let mods =
            Vec::from_iter(bench.mods.into_iter().flat_map(|it| std::path::absolute(it.runnable)));
        finder.given =
            mods.iter().filter(|it| **it != built).flat_map(|it| ModFiles::open(it)).collect();
        let mut findings = Findings::of_mod(&built, Some(&self.project), &self.game, &finder);
        for problem in findings.errors.iter_mut().chain(&mut findings.warnings) {
            let within = problem.place().and_then(|it| Path::new(it).strip_prefix(&built).ok());
            if let Some(source) = within.map(|it| self.project.join(it)) {
                *problem = problem.clone().at(source.display());
            }
        }
        Ok((Built { mods, findings }, Some(folder)))
    }
}

fn failed(error: anyhow::Error) -> Built {
    let problem = error.downcast().unwrap_or_else(|other| Problem::new(format!("{other:#}")));
    Built { mods: Vec::new(), findings: Findings { errors: vec![problem], ..Findings::default() } }
}
