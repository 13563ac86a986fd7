//! What a game's successive plans share: its table, its options, and the code linked so far.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use towbar_catalog::text::fold;
use towbar_catalog::{Pack, Plan, PlanEntry, Problem, sha256};

use super::code::{self, Linked};
use super::{Options, fit};
use crate::api::Table;

pub struct Linker<G> {
    pub table: Arc<Table<G>>,
    pub options: Options,
    /// The latest of each mod, by folded id.
    linked: Mutex<HashMap<String, Arc<Linked<G>>>>,
}

pub type Loadable<G> = (Arc<Linked<G>>, Vec<Arc<Pack>>);

impl<G: 'static> Linker<G> {
    pub fn new(table: Table<G>, options: Options) -> Self {
        Self { table: Arc::new(table), options, linked: Mutex::default() }
    }

    pub fn link(&self, entry: &PlanEntry, plan: &Plan) -> Result<Loadable<G>, Problem> {
        let files = entry.files().map_err(Problem::clone)?;
        let (manifest, packs) = (files.manifest(), files.packs()?);
        fit::check(manifest, &self.table, &self.options)?;
        let chosen = code::choose(files, plan)?;
        let bytes = chosen.map(|it| it.file.read()).transpose()?.unwrap_or_default();
        let identity = (sha256(manifest.text().as_bytes()), sha256(&bytes));
        let known = || self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = known().get(&fold(entry.id())).filter(|it| it.identity == identity).cloned();
        let linked = match cached {
            Some(linked) => linked,
            None => {
                let memory_mib = manifest.memory_mib.unwrap_or(self.options.limits.memory_mib);
                let linked = chosen.map(|it| code::link(it, bytes, &self.table, memory_mib));
                Arc::new(Linked { identity, ..linked.transpose()?.unwrap_or_default() })
            }
        };
        if let Some(library) = chosen.filter(|it| it.is_native) {
            plan.check_library(entry.id(), &linked.identity.1)
                .map_err(|it| it.at(library.file.shown()))?;
        }
        known().insert(fold(entry.id()), linked.clone());
        Ok((linked, packs))
    }
}
