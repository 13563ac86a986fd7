//! Unpacks what is to be installed beside the mods, where no game looks.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use tempfile::TempDir;

use super::progress::Counting;
use super::sources::{Source, check_all};
use crate::files::{Found, Naming};
use crate::home::{Home, Scan, entries, sync_folder};
use crate::text::fold;
use crate::{ModFiles, Problem, Progress, limits};

const FOLDER: &str = ".staging";
const LOCK: &str = ".lock";

/// What is left in it is deleted with it, or by a later install if its process is killed.
pub struct Staging {
    pub mods: Vec<Arc<ModFiles>>,
    /// For each, the folder or zip that it came in, if other mods came in that too.
    pub bundles: Vec<Option<PathBuf>>,
    pub warnings: Vec<Problem>,
    _in_use: File,
    _folder: TempDir,
}

impl Staging {
    pub fn holds(home: &Home, path: &Path) -> bool {
        home.stores().iter().any(|store| path.starts_with(store.join(FOLDER)))
    }

    /// `installed` is none for what a server has sent, which keeps the id that it has there.
    pub fn unpack(
        home: &Home,
        paths: &[PathBuf],
        installed: Option<&Scan>,
        progress: &Progress,
    ) -> Result<Self, Problem> {
        let nothing = |problem: Problem| match progress.is_cancelled() {
            true => Problem::new("nothing was installed, since that was cancelled"),
            false => problem.within("nothing was installed"),
        };
        let naming = if installed.is_some() { Naming::ForHome(home) } else { Naming::ByFolder };
        let sources = check_all(paths, naming).map_err(nothing)?;
        progress.expect(sources.iter().map(|source| source.bytes).sum());
        let lock = home.lock()?;
        let parent = home.nearest_store().join(FOLDER);
        let (folder, in_use) =
            make_folder(&parent).map_err(Problem::cannot("write to", &parent))?;
        drop(lock);
        let unpack = |source: &Source| {
            let earlier = installed.and_then(|it| earlier_id(&source.files, it));
            let id = earlier.unwrap_or(&source.files.manifest().id);
            source.copy_to(&folder.path().join(id), progress)
        };
        let mods = sources.iter().map(unpack).collect::<Result<_, _>>().map_err(nothing)?;
        if progress.is_cancelled() {
            return Err(nothing(Problem::new("")));
        }
        let warning = |Source { files, left_out, .. }: &Source| {
            let id = &files.manifest().id;
            Problem::new(format!(
                "{left_out} of {id}'s files that it does not need were left out, since their names are not UTF-8"
            ))
        };
        let warnings = sources.iter().filter(|it| it.left_out > 0).map(warning).collect();
        let bundles = sources.into_iter().map(|source| source.bundle).collect();
        Ok(Self { mods, bundles, warnings, _in_use: in_use, _folder: folder })
    }
}

/// An earlier version may be installed under the name of its download. It keeps that id, and with
/// that its settings and its saved data.
fn earlier_id<'a>(files: &ModFiles, installed: &'a Scan) -> Option<&'a str> {
    let manifest = files.manifest();
    if manifest.has_typed_id || installed.copies.contains_key(&fold(&manifest.id)) {
        return None;
    }
    let is_it = |found: &&Found| {
        found.files.as_ref().is_ok_and(|it| fold(it.own_name()) == fold(files.own_name()))
    };
    installed.copies.values().flatten().find(is_it).map(|found| &*found.id)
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
        Found::all_in_known(root, true, Naming::ByFolder).swap_remove(0).files
    }
}
