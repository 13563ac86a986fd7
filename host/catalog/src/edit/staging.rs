//! Checks what is to be installed, and unpacks it beside the mods, where no game looks.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use tempfile::TempDir;

use super::progress::Counting;
use crate::files::names::check_paths;
use crate::files::{Found, Tree};
use crate::home::{Home, entries, sync_folder};
use crate::text::fold;
use crate::{ModFiles, Problem, Progress, limits};

const FOLDER: &str = ".staging";
const LOCK: &str = ".lock";

/// What is left in it is deleted with it, or by a later install if its process is killed.
pub struct Staging {
    pub mods: Vec<Arc<ModFiles>>,
    /// For each, the folder or zip that it came in, if other mods came in that too.
    pub bundles: Vec<Option<PathBuf>>,
    _in_use: File,
    _folder: TempDir,
}

struct Source {
    files: Arc<ModFiles>,
    paths: Vec<String>,
    bytes: u64,
    bundle: Option<PathBuf>,
}

impl Staging {
    pub fn holds(home: &Home, path: &Path) -> bool {
        path.starts_with(home.store().join(FOLDER))
    }

    pub fn unpack(home: &Home, paths: &[PathBuf], progress: &Progress) -> Result<Self, Problem> {
        let nothing = |problem: Problem| match progress.is_cancelled() {
            true => Problem::new("nothing was installed, since that was cancelled"),
            false => problem.within("nothing was installed"),
        };
        let sources = check_all(paths).map_err(nothing)?;
        progress.expect(sources.iter().map(|source| source.bytes).sum());
        let lock = home.lock()?;
        let parent = home.store().join(FOLDER);
        let (folder, in_use) =
            make_folder(&parent).map_err(Problem::cannot("write to", &parent))?;
        drop(lock);
        let unpack = |source: &Source| {
            source.copy_to(&folder.path().join(&source.files.manifest().id), progress)
        };
        let mods = sources.iter().map(unpack).collect::<Result<_, _>>().map_err(nothing)?;
        if progress.is_cancelled() {
            return Err(nothing(Problem::new("")));
        }
        let bundles = sources.into_iter().map(|source| source.bundle).collect();
        Ok(Self { mods, bundles, _in_use: in_use, _folder: folder })
    }
}

/// The home is locked, so no other folder is about to be marked as in use.
fn make_folder(parent: &Path) -> io::Result<(TempDir, File)> {
    fs::create_dir_all(parent)?;
    let is_abandoned =
        |it: &PathBuf| !File::open(it.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_err());
    entries(parent).filter(is_abandoned).for_each(|abandoned| _ = fs::remove_dir_all(abandoned));
    let folder = tempfile::tempdir_in(parent)?;
    let in_use = File::create(folder.path().join(LOCK))?;
    in_use.lock().map(|()| (folder, in_use))
}

fn check_all(paths: &[PathBuf]) -> Result<Vec<Source>, Problem> {
    let (mut sources, mut ids, mut bytes) = (Vec::new(), HashSet::new(), 0);
    for path in paths {
        path.metadata().map_err(Problem::cannot("open", path))?;
        if let Ok(archive) = Tree::zip_file(path) {
            list(&archive)?;
        }
        let all = Found::all_in(path);
        let bundle = (all.len() > 1).then(|| path.clone());
        for found in all {
            let files = found.files?;
            if !ids.insert(fold(&found.id)) {
                let problem = Problem::new(format!("{} is there twice", found.id));
                return Err(problem.at(files.tree().shown("")).help("install one of the two"));
            }
            files.check_is_built()?;
            files.packs()?;
            let (paths, size) = list(files.tree())?;
            bytes += size;
            if bytes > limits::UNPACKED_BYTES {
                let limit = limits::UNPACKED_BYTES >> 30;
                return Err(Problem::new(format!("it is larger than the limit of {limit} GiB"))
                    .at(path.display()));
            }
            sources.push(Source { files, paths, bytes: size, bundle: bundle.clone() });
        }
    }
    Ok(sources)
}

/// The paths of its files, and their size together.
fn list(tree: &Tree) -> Result<(Vec<String>, u64), Problem> {
    let (paths, sizes): (Vec<_>, Vec<_>) =
        tree.files()?.into_iter().map(|it| (it.path, it.size)).unzip();
    check_paths(paths.iter().map(String::as_str))
        .map_err(|why| Problem::new(why).at(tree.shown("")))?;
    Ok((paths, sizes.into_iter().fold(0, u64::saturating_add)))
}

impl Source {
    fn copy_to(&self, root: &Path, progress: &Progress) -> Result<Arc<ModFiles>, Problem> {
        let tree = self.files.tree();
        let above = self.paths.iter().flat_map(|path| Path::new(path).ancestors().skip(1));
        let folders: BTreeSet<_> = above.map(|folder| root.join(folder)).collect();
        folders
            .iter()
            .try_for_each(|it| fs::create_dir_all(it).map_err(Problem::cannot("make", it)))?;
        self.paths.par_iter().try_for_each(|path| {
            let copy = || {
                let mut file =
                    Counting(BufWriter::new(File::create_new(root.join(path))?), progress);
                tree.copy(path, limits::UNPACKED_BYTES, &mut file)?;
                file.0.into_inner()?.sync_all()
            };
            copy().map_err(Problem::cannot("unpack", tree.shown(path).as_ref()))
        })?;
        folders.iter().for_each(|folder| sync_folder(folder));
        ModFiles::open(root)
    }
}
