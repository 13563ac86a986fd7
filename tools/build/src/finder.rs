//! Where an author's command looks for the mods that a mod depends on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use towbar::catalog::text::fold;
use towbar::catalog::{Catalog, ModFiles};

#[derive(Clone, Default)]
pub struct Finder {
    pub given: Vec<Arc<ModFiles>>,
    home: Option<PathBuf>,
}

impl Finder {
    pub fn new(paths: &[PathBuf], home: Option<PathBuf>) -> Result<Self> {
        let open = |path: &PathBuf| {
            crate::require_existing(path)?;
            Ok(ModFiles::open(path)?)
        };
        Ok(Self { given: paths.iter().map(open).collect::<Result<_>>()?, home })
    }

    /// Among those that were given, then beside the mod that asks, then in the home.
    pub fn find(&self, id: &str, beside: &Path) -> Option<Arc<ModFiles>> {
        let is_it = |files: &Arc<ModFiles>| fold(&files.manifest().id) == fold(id);
        let neighbour =
            || ModFiles::open(&beside.canonicalize().ok()?.with_file_name(id)).ok().filter(is_it);
        let installed = || {
            let catalog = Catalog::open(self.home.as_ref().filter(|home| home.is_dir())?).ok()?;
            let mut installed = catalog.listing().rows().iter().filter_map(|row| row.files());
            installed.find(|it| is_it(it)).cloned()
        };
        self.given.iter().find(|it| is_it(it)).cloned().or_else(neighbour).or_else(installed)
    }
}
