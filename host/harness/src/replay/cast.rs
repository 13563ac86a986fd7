//! Finding the builds that a replay was recorded with.

use std::path::Path;
use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::catalog::{Catalog, ModFiles, Plan, Problem, Stamp};

use super::{RecordedMod, Replay};

/// The files of each of a replay's builds.
#[derive(Default)]
pub struct Cast(pub(crate) Vec<(Stamp, Arc<ModFiles>)>);

fn mods_at(path: impl AsRef<Path>) -> Vec<Arc<ModFiles>> {
    Plan::of_paths([path]).entries().iter().filter_map(|it| it.found().cloned()).collect()
}

impl Cast {
    /// Looks for each build where it lay, among the installed mods, and in the store. A `given` mod
    /// takes the place of the recorded one with its id. `file` is the replay's.
    ///
    /// # Errors
    /// If a build is in none of those places.
    pub fn find(
        replay: &Replay,
        file: &Path,
        catalog: &Catalog,
        given: &[Arc<ModFiles>],
    ) -> Result<Self, Problem> {
        let mut builds = Vec::new();
        for recorded in replay.mods() {
            let Some(stamp) = &recorded.stamp else { continue };
            let places = recorded.places(file, catalog.home());
            let chosen =
                given.iter().find(|it| fold(&it.manifest().id) == fold(&stamp.id)).cloned();
            let where_it_lay = || places.iter().flat_map(mods_at).find(|it| stamp.is_of(it));
            let missing = || {
                let at = places
                    .first()
                    .map(|it| format!(", or at {}", it.display()))
                    .unwrap_or_default();
                let hash = &stamp.sha256;
                let message = format!(
                    "the replay needs {stamp} with the hash {hash}, which is not installed or in the store{at}"
                );
                Problem::new(message).help("install that build, or name another with --with")
            };
            let files = chosen.or_else(where_it_lay).or_else(|| catalog.listing().build(stamp));
            builds.push((stamp.clone(), files.ok_or_else(missing)?));
        }
        Ok(Self(builds))
    }

    /// Those to play a mod with. There are none if it was skipped.
    pub fn files_of(&self, recorded: &RecordedMod) -> Option<Arc<ModFiles>> {
        self.0.iter().find(|it| Some(&it.0) == recorded.stamp.as_ref()).map(|it| it.1.clone())
    }
}
