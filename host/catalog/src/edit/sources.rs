//! Finds and checks the mods that are to be installed, before anything is written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::names::{check_paths, is_garbled};
use crate::files::{Found, Naming, Tree, open_archive};
use crate::text::fold;
use crate::{Edit, ModFiles, Problem, limits};

pub struct Source {
    pub files: Arc<ModFiles>,
    pub paths: Vec<String>,
    pub bytes: u64,
    /// How many files it does not need, and has no usable name for.
    pub left_out: usize,
    /// The folder or archive that it came in, if other mods came in that too.
    pub bundle: Option<PathBuf>,
}

/// A path may lead on into an archive, to one of its mods.
pub fn check_all(paths: &[PathBuf], naming: Naming<'_>) -> Result<Vec<Source>, Problem> {
    let (mut all, mut opened) = (Vec::new(), HashMap::new());
    for path in paths {
        let is_archive = |above: &&Path| !path.exists() && above.is_file();
        let outer = path.ancestors().find(is_archive).unwrap_or(path);
        if !opened.contains_key(outer) {
            opened.insert(outer, mods_in(outer, naming)?);
        }
        let there = &opened[outer];
        let is_meant = |it: &&Found| outer == path || Path::new(&it.shown()).starts_with(path);
        let meant = Vec::from_iter(there.iter().filter(is_meant));
        if meant.is_empty() {
            let problem = Problem::new(format!("there is no mod at {}", path.display()));
            return Err(problem.help(format!("name one of these: {}", places(there.iter()))));
        }
        let bundle = (meant.len() > 1).then_some(path);
        all.extend(meant.into_iter().map(|found| (found.clone(), bundle.cloned())));
    }
    all.iter().try_for_each(|(found, _)| found.files.clone().map(drop))?;
    refuse_variants(&Vec::from_iter(all.iter().map(|it| &it.0)))?;
    let (mut sources, mut in_all) = (Vec::new(), 0);
    for (found, bundle) in all {
        let files = found.files?;
        files.check_is_built()?;
        files.packs()?;
        let (paths, bytes, left_out) = list(files.tree())?;
        in_all += bytes;
        if in_all > limits::UNPACKED_BYTES {
            let limit = limits::UNPACKED_BYTES >> 30;
            return Err(Problem::new(format!("it is larger than the limit of {limit} GiB"))
                .at(found.path.display()));
        }
        sources.push(Source { files, paths, bytes, left_out, bundle });
    }
    Ok(sources)
}

fn mods_in(path: &Path, naming: Naming<'_>) -> Result<Vec<Found>, Problem> {
    let is_folder = path.metadata().map_err(Problem::cannot("open", path))?.is_dir();
    let tree = if is_folder { Tree::folder(path) } else { open_archive(path)? };
    if !is_folder {
        list(&tree)?;
    }
    Ok(Found::all_in_tree(path, is_folder, Ok(tree), naming))
}

fn places<'a>(all: impl Iterator<Item = &'a Found>) -> String {
    Vec::from_iter(all.take(limits::VARIANTS).map(|it| format!("\"{}\"", it.shown()))).join(", ")
}

/// Several mods with one id are variants of it. Each choice installs one, with all the other mods.
fn refuse_variants(all: &[&Found]) -> Result<(), Problem> {
    let mut seen = std::collections::HashSet::new();
    let Some(second) = all.iter().find(|it| !seen.insert(fold(&it.id))) else { return Ok(()) };
    let (variants, others): (Vec<&Found>, Vec<&Found>) =
        all.iter().partition(|it| fold(&it.id) == fold(&second.id));
    let choice = |variant: &&Found| {
        let paths = [variant].into_iter().chain(&others).map(|it| it.shown().into());
        Edit::Install(paths.collect())
    };
    let count =
        if variants.len() == 2 { "twice".into() } else { format!("{} times", variants.len()) };
    let places = places(variants.iter().copied());
    Err(Problem::new(format!("{} is there {count}, as {places}", second.id))
        .help("install the one that you want, by that path")
        .offering(variants.iter().take(limits::VARIANTS).map(choice).collect()))
}

/// The paths of its files, their size together, and how many are left out for their names.
fn list(tree: &Tree) -> Result<(Vec<String>, u64, usize), Problem> {
    let (garbled, files): (Vec<_>, Vec<_>) =
        tree.files()?.into_iter().partition(|it| is_garbled(&it.path));
    let (paths, sizes): (Vec<_>, Vec<_>) = files.into_iter().map(|it| (it.path, it.size)).unzip();
    check_paths(paths.iter().map(String::as_str))
        .map_err(|why| Problem::new(why).at(tree.shown("")))?;
    Ok((paths, sizes.into_iter().fold(0, u64::saturating_add), garbled.len()))
}
