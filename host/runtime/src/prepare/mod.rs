//! Reads, checks and links every mod of a plan once, for both sides to share.

mod bindings;
mod cache;
mod code;
mod fit;
mod linker;
mod links;
mod options;
mod prepared_mod;
mod progress;
mod source;
mod values;

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use towbar_catalog::text::fold;
use towbar_catalog::{
    GameCheck, Mismatch, Pack, Plan, PlanEntry, Problem, Resources, Stamp, Supply, Translations,
};

use crate::api::{Api, Table};
pub(crate) use bindings::{Bindings, Bound, Target};
#[cfg(feature = "luau")]
pub(crate) use cache::Cache;
#[cfg(feature = "wasmtime")]
pub(crate) use cache::CacheEntry;
#[cfg(feature = "luau")]
pub(crate) use code::link_wasm;
pub(crate) use code::{Linked, OwnHook, hook_label, link_script};
pub(crate) use linker::Linker;
pub(crate) use links::Link;
pub use options::{Determinism, Options};
pub use prepared_mod::PreparedMod;
pub use progress::Progress;
pub(crate) use source::Source;

/// A mod of a host, for as long as the host lasts: reordering or reloading does not change it.
/// It is the same on both sides, if they are given the same plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModIndex(pub(crate) usize);

impl ModIndex {
    /// As a number, which counts from 0 in the order in which the host first saw its mods.
    pub fn number(self) -> usize {
        self.0
    }
}

/// The mods of a plan, ready to run in a game of type `G`. It is cheap to clone and to send.
///
/// ```
/// use towbar::{Prepared, catalog::Plan};
///
/// let prepared = Prepared::<()>::new(&Plan::of_paths(["no/such/mod"]), towbar::idl::api());
/// assert!(prepared.mods()[0].skipped().is_some());
/// // When the player changes their mods, only what differs is read again.
/// assert!(prepared.next(&Plan::default()).mods().is_empty());
/// ```
///
/// # Errors
/// Preparing cannot fail. A mod that cannot run is skipped with those that need it, and [`PreparedMod::skipped`] says why.
pub struct Prepared<G>(pub(crate) Arc<Shared<G>>);

pub(crate) struct Shared<G> {
    pub linker: Arc<Linker<G>>,
    pub resources: Arc<Resources>,
    pub mods: Vec<PreparedMod>,
    pub code: Vec<Arc<Linked<G>>>,
    pub bindings: Vec<Bindings>,
    pub plan: Plan,
    /// How often each mod was asked to start again, by folded id.
    pub restarts: HashMap<String, u32>,
    translations: OnceLock<Arc<Translations>>,
}

impl<G> Shared<G> {
    pub fn translations(&self) -> &Arc<Translations> {
        self.translations
            .get_or_init(|| Translations::new(&self.resources, self.plan.languages()).into())
    }

    /// Where the player's data is. Mods that are run by their paths have no home of their own.
    pub fn data_home(&self) -> Option<&Path> {
        self.linker.options.storage.home.as_deref().or(self.plan.home())
    }

    /// The same, unless this game is to leave no trace there.
    pub fn writable_home(&self) -> Option<&Path> {
        self.data_home().filter(|_| !self.linker.options.storage.is_scratch)
    }
}

impl<G> Clone for Prepared<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: 'static> Prepared<G> {
    /// Prepares mods with the default options. One that cannot run is skipped, with its reason.
    pub fn new(plan: &Plan, api: Api<G>) -> Self {
        Self::with_options(plan, api, Options::new())
    }

    /// Prepares mods, in parallel. It runs none of their code.
    pub fn with_options(plan: &Plan, api: Api<G>, options: Options) -> Self {
        crate::stay_loaded();
        Self::by(Arc::new(Linker::new(Table::new(api), options, plan)), plan, HashMap::new())
    }

    /// Prepares another plan for the same game, for [`Host::apply`](crate::Host::apply).
    /// Code that has not changed is not linked again.
    pub fn next(&self, plan: &Plan) -> Self {
        Self::by(self.0.linker.clone(), plan, self.0.restarts.clone())
    }

    /// Whether both are clones of one.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The same mods, with one setting changed as [`Plan::with_setting`] does it.
    ///
    /// # Errors
    /// If there is no such setting, or it cannot have this value.
    pub fn with_setting(&self, name: &str, value: &serde_json::Value) -> Result<Self, Problem> {
        Ok(self.next(&self.0.plan.clone().with_setting(name, value)?))
    }

    /// The same mods. Applying them starts this one afresh, with any stopped ones that it
    /// requires or that require it.
    pub fn restarting(&self, id: &str) -> Self {
        self.with_restarts(id, self.restarts_of(id) + 1)
    }

    #[doc(hidden)]
    pub fn restarts_of(&self, id: &str) -> u32 {
        self.0.restarts.get(&fold(id)).copied().unwrap_or(0)
    }

    #[doc(hidden)]
    pub fn with_restarts(&self, id: &str, count: u32) -> Self {
        let Shared { linker, resources, mods, code, bindings, plan, restarts, translations } =
            &*self.0;
        let mut restarts = restarts.clone();
        restarts.insert(fold(id), count);
        Self(Arc::new(Shared {
            linker: linker.clone(),
            resources: resources.clone(),
            mods: mods.clone(),
            code: code.clone(),
            bindings: bindings.clone(),
            plan: plan.clone(),
            restarts,
            translations: translations.clone(),
        }))
    }

    fn by(linker: Arc<Linker<G>>, plan: &Plan, restarts: HashMap<String, u32>) -> Self {
        let (done, total) = (AtomicUsize::new(0), plan.entries().len());
        let link = |entry: &PlanEntry| {
            let linked = linker.link(entry, plan);
            linker.options.progress.tell(None, entry.id(), done.fetch_add(1, Relaxed) + 1, total);
            linked
        };
        let linked: Vec<_> = plan.entries().par_iter().map(link).collect();
        let mut resources = Resources::default();
        linker.options.game_packs.iter().for_each(|pack| resources.add(pack, None));
        let (mut mods, mut code, mut bindings) =
            (Vec::<PreparedMod>::new(), Vec::new(), Vec::new());
        let mut by_api = std::collections::HashMap::<_, Vec<_>>::new();
        for (entry, linked) in plan.entries().iter().zip(linked) {
            let mut warnings = entry.warnings().to_vec();
            let bound = linked.and_then(|(linked, packs)| {
                plan.unmet_need(entry, |place| mods[place].skipped().is_some())
                    .map_or(Ok(()), Err)?;
                let manifest = entry.files().map_err(Problem::clone)?.manifest();
                let has_packs = packs.iter().any(|pack| pack.entries().next().is_some());
                warnings.extend(fit::check_hooks(manifest, (&linked, has_packs), &linker.table)?);
                let earlier = bindings::Earlier { mods: &mods, code: &code, by_api: &by_api };
                Ok((bindings::bind(manifest, &linked, &earlier, &mut warnings)?, linked, packs))
            });
            let skipped = bound.as_ref().err().cloned();
            let (bound, linked, packs) = bound.unwrap_or_default();
            packs.iter().for_each(|pack| resources.add(pack, Some(entry.id())));
            by_api.entry(towbar_abi::shared::api_name(entry.id())).or_default().push(mods.len());
            mods.push(PreparedMod::new(entry, &linked, packs, (skipped, warnings), &linker.table));
            code.push(linked);
            bindings.push(bound);
        }
        let (resources, plan, translations) = (Arc::new(resources), plan.clone(), OnceLock::new());
        let shared =
            Shared { linker, resources, mods, code, bindings, plan, restarts, translations };
        Self(Arc::new(shared))
    }

    /// What it was prepared from.
    pub fn plan(&self) -> &Plan {
        &self.0.plan
    }

    #[doc(hidden)]
    pub fn game_id(&self) -> &str {
        self.0.linker.options.game_id.as_deref().unwrap_or(self.0.linker.table.name)
    }

    /// The seed of a new world: the options', or the one that was drawn.
    pub fn seed(&self) -> u64 {
        self.0.linker.seed
    }

    /// The packs of the game and of every mod that was not skipped. Any thread may read them.
    pub fn resources(&self) -> &Arc<Resources> {
        &self.0.resources
    }

    /// As [`Host::translations`](crate::Host::translations). Any thread may use them.
    pub fn translations(&self) -> &Arc<Translations> {
        self.0.translations()
    }

    /// How far results must repeat.
    pub fn determinism(&self) -> Determinism {
        self.0.linker.options.determinism
    }

    /// What a server that runs these mods has for its clients. See [`Supply::new`].
    pub fn supply(&self, earlier: Option<&Supply>) -> Result<Supply, Problem> {
        let running = self.mods().iter().filter(|it| it.skipped().is_none());
        Supply::new(running.map(|it| &it.entry), earlier)
    }

    /// How the mods that will load differ from those of a save, which also has `dormant` ones.
    /// A mod that cannot load is no difference.
    pub fn mismatches(&self, saved: &[Stamp], dormant: &[Stamp]) -> Vec<Mismatch> {
        let now = Vec::from_iter(self.mods().iter().filter_map(|it| it.stamp().cloned()));
        Mismatch::between(&now, saved, dormant)
    }

    /// The home that this game keeps its data in, unless it has none or writes nothing.
    pub fn home(&self) -> Option<&Path> {
        self.0.writable_home()
    }

    /// Every mod of the plan, in order.
    pub fn mods(&self) -> &[PreparedMod] {
        &self.0.mods
    }
}

/// What it links while it checks is kept for [`Prepared::next`].
impl<G: 'static> GameCheck for Prepared<G> {
    fn packs(&self) -> &[Arc<Pack>] {
        &self.0.linker.options.game_packs
    }

    fn check(&self, plan: &Plan) -> Vec<(Option<Problem>, Vec<Problem>)> {
        let verdict = |it: &PreparedMod| (it.skipped().cloned(), it.warnings().to_vec());
        self.next(plan).mods().iter().map(verdict).collect()
    }

    fn fitting(&self) -> towbar_catalog::Fitting {
        let linker = self.0.linker.clone();
        Arc::new(move |manifest| fit::check(manifest, &linker.table, &linker.options))
    }
}
