//! What a game's successive plans share: its table, its options, and the code linked so far.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Instant;

use towbar_catalog::text::fold;
use towbar_catalog::{CodeBytes, Manifest, ModFiles, Pack, Plan, PlanEntry, Problem, sha256};

use super::cache::Cache;
use super::code::{self, Chosen, Linked};
use super::{Determinism, Options, Source, fit, values};
use crate::api::Table;
use crate::gate::Terms;
use crate::interpreter::{self, Interpreters};

pub struct Linker<G> {
    pub table: Table<G>,
    pub options: Options,
    pub seed: u64,
    /// When a trace begins.
    pub epoch: Instant,
    pub cache: Cache,
    pub interpreters: Interpreters<G>,
    /// The latest of each mod, by folded id.
    linked: Mutex<HashMap<String, Latest<G>>>,
}

/// With the files that it was read from, and whether it is their library.
type Latest<G> = ((Weak<ModFiles>, bool), Arc<Linked<G>>);

pub type Loadable<G> = (Arc<Linked<G>>, Vec<Arc<Pack>>);

impl Options {
    pub(crate) fn seed_of_new_world(&self) -> u64 {
        let is_free = self.determinism == Determinism::Off;
        self.seed.unwrap_or(if is_free { RandomState::new().hash_one(()) } else { 0 })
    }
}

impl<G: 'static> Linker<G> {
    pub fn new(table: Table<G>, options: Options, plan: &Plan) -> Self {
        let seed = options.seed_of_new_world();
        let cache =
            Cache::new(options.cache_folder.clone().or(plan.home().map(|it| it.join("cache"))));
        let (interpreters, linked) = Default::default();
        Self { table, options, seed, epoch: Instant::now(), cache, interpreters, linked }
    }

    pub fn terms_for(&self, manifest: &Manifest) -> Terms {
        let memory_mib = manifest.memory_mib.unwrap_or(self.options.quotas.limits().memory_mib);
        Terms {
            // The processor's own NaN is what a native build of the same mod gets.
            is_nan_negative: cfg!(any(target_arch = "x86", target_arch = "x86_64"))
                && self.options.determinism != Determinism::CrossPlatform,
            has_exact_lines: self.options.has_exact_lines,
            reports_calls: self.options.profiling,
            ..Terms::new(memory_mib)
        }
    }

    pub fn link(&self, entry: &PlanEntry, plan: &Plan) -> Result<Loadable<G>, Problem> {
        let files = entry.files().map_err(Problem::clone)?;
        let (manifest, packs) = (files.manifest(), files.packs()?);
        fit::check(manifest, &self.table, &self.options)?;
        let chosen = code::choose(files, plan, self.options.determinism)?;
        let known = || self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        let source = (Arc::downgrade(files), chosen.is_some_and(|it| it.is_native));
        let earlier = known().get(&fold(entry.id())).cloned();
        // A script's code also depends on its packs and on other mods, so it is read each time.
        let program = interpreter::link(self, files, plan, earlier.as_ref().map(|it| &it.1))?;
        let linked = match earlier {
            _ if let Some(program) = program => program,
            // A catalog opens a mod's files anew whenever they change.
            Some(((files, is_native), linked))
                if files.ptr_eq(&source.0) && is_native == source.1 && linked.program.is_none() =>
            {
                linked
            }
            earlier => self.read_and_link(manifest, chosen, earlier.map(|it| it.1))?,
        };
        known().insert(fold(entry.id()), (source, linked.clone()));
        code::check_runtime(&linked.code, plan.runtime())?;
        if let Some(library) = chosen.filter(|it| it.is_native) {
            plan.check_library(entry.id(), &linked.identity.1)
                .map_err(|it| it.at(library.file.shown()))?;
        }
        Ok((linked, packs))
    }

    fn read_and_link(
        &self,
        manifest: &Manifest,
        chosen: Option<Chosen<'_>>,
        earlier: Option<Arc<Linked<G>>>,
    ) -> Result<Arc<Linked<G>>, Problem> {
        let read = chosen.map(|it| it.file.read_all()).transpose()?;
        let code_sha256 = read.as_ref().map_or_else(|| sha256(&[]), |it| it.sha256.clone());
        let CodeBytes { own: bytes, beside, .. } = read.unwrap_or_default();
        let identity = (sha256(manifest.text().as_bytes()), code_sha256);
        if let Some(same) = earlier.filter(|earlier| earlier.identity == identity) {
            return Ok(same);
        }
        let values = values::recorded(&bytes, &self.table)?;
        let terms = self.terms_for(manifest);
        let linked = chosen.map(|Chosen { file, is_native }| {
            let linked = match is_native {
                true => code::link_native(file, bytes, beside, &self.table),
                false => {
                    let (hashed, cache) = ((bytes, &*identity.1), self.cache.clone());
                    let source = Source::new(file.shown(), hashed, terms, &self.table, cache);
                    code::link_wasm(source, &self.table, |_| Ok(()))
                }
            };
            linked.map_err(|it| if it.place().is_some() { it } else { it.at(file.shown()) })
        });
        Ok(Arc::new(Linked { identity, values, ..linked.transpose()?.unwrap_or_default() }))
    }
}
