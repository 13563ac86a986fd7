//! Code that a build has left in a mod's folder, and that its source has moved on from.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use towbar::catalog::{ModFiles, Problem};
use walkdir::WalkDir;

/// Code for another target stays in a built mod, so that one folder can gather them all.
pub fn outdated_code(project: &Path, built: &Path) -> Vec<Problem> {
    let sources = WalkDir::new(project.join("src")).into_iter().flatten();
    let sources = sources.filter(|it| it.file_type().is_file());
    // One from a computer whose clock is ahead would outdate every build.
    let now = SystemTime::now();
    let newest = sources.filter_map(|it| changed(it.path())).filter(|time| *time <= now).max();
    let Ok(files) = ModFiles::open(built) else { return Vec::new() };
    let code = files.wasm().into_iter().chain(files.libraries()).map(|it| built.join(it.name()));
    let warn = |path: PathBuf| {
        let problem = Problem::new("this code is older than its source").at(path.display());
        problem.help("build it too, with --target, or delete it")
    };
    code.filter(|path| changed(path) < newest).map(warn).collect()
}

pub fn changed(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}
