//! Reads, checks and links every mod of a plan once, for both sides to share.

mod code;
mod options;

use std::sync::Arc;

use rayon::prelude::*;
use towbar_abi::Descriptor;
use towbar_catalog::text::{fold, suggestion};
use towbar_catalog::{Manifest, ModFiles, Plan, PlanEntry, Problem, Resources, Version};

use crate::api::{Api, Table};
use crate::backend::Backend;
use code::Linked;
pub use options::Options;

/// A mod's place in the load order, from 0. It is the same on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModIndex(pub(crate) usize);

impl ModIndex {
    /// The place as a number, as plans and resources give it.
    pub fn place(self) -> usize {
        self.0
    }
}

/// The mods of a plan, ready to run in a game of type `G`. It is cheap to clone and to send.
pub struct Prepared<G>(pub(crate) Arc<Shared<G>>);

pub(crate) struct Shared<G> {
    pub table: Arc<Table<G>>,
    pub options: Options,
    pub resources: Arc<Resources>,
    pub mods: Vec<PreparedMod>,
    pub code: Vec<Linked<G>>,
}

/// What preparing found out about one mod.
#[derive(Debug)]
pub struct PreparedMod {
    entry: PlanEntry,
    skipped: Option<Problem>,
    warnings: Vec<Problem>,
    backend: Backend,
    imports: Vec<Descriptor>,
    hooks: Vec<Descriptor>,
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
        let table = Arc::new(Table::new(api));
        let link = |entry: &PlanEntry| {
            let files = entry.files().map_err(Problem::clone)?;
            check_manifest(files.manifest(), &table, &options)?;
            code::link(files, plan, &table, options.limits.memory_mib)
        };
        let linked: Vec<Result<Linked<G>, Problem>> = plan.entries().par_iter().map(link).collect();

        let mut resources = Resources::default();
        options.game_packs.iter().for_each(|pack| resources.add(pack, None));
        let (mut mods, mut code) = (Vec::<PreparedMod>::new(), Vec::new());
        for (entry, linked) in plan.entries().iter().zip(linked) {
            let missing =
                entry.requires().iter().map(|&place| &mods[place]).find(|it| it.skipped.is_some());
            let unmet =
                missing.map(|it| Problem::new(format!("it needs {}, which is skipped", it.id())));
            let (linked, skipped) = match (linked, unmet) {
                (Err(problem), _) | (_, Some(problem)) => (Linked::default(), Some(problem)),
                (Ok(linked), None) => (linked, None),
            };
            let prepared = PreparedMod::new(entry, &linked, skipped, &table);
            prepared
                .files()
                .iter()
                .flat_map(|it| it.packs())
                .for_each(|it| resources.add(it, Some(mods.len())));
            mods.push(prepared);
            code.push(linked);
        }
        Self(Arc::new(Shared { table, options, resources: Arc::new(resources), mods, code }))
    }

    /// Every mod of the plan, in order.
    pub fn mods(&self) -> &[PreparedMod] {
        &self.0.mods
    }
}

impl PreparedMod {
    fn new<G>(
        entry: &PlanEntry,
        linked: &Linked<G>,
        skipped: Option<Problem>,
        table: &Table<G>,
    ) -> Self {
        let mut warnings = [entry.warnings(), &linked.warnings].concat();
        if let Ok(manifest) = entry.files().map(|files| files.manifest()) {
            let unknown = manifest
                .capabilities
                .iter()
                .filter(|name| table.capabilities().all(|it| it != *name));
            warnings.extend(unknown.take(20).map(|name| {
                let similar = suggestion(name, table.capabilities());
                manifest.problem(
                    &["capabilities"],
                    format!("the game has no capability `{name}`{similar}"),
                )
            }));
        }
        Self {
            entry: entry.clone(),
            skipped,
            warnings,
            backend: linked.code.backend(),
            imports: linked
                .imports
                .iter()
                .map(|&import| table.functions[import].descriptor)
                .collect(),
            hooks: linked.hooks.iter().map(|&hook| *table.hooks[hook]).collect(),
        }
    }

    /// The mod's id, or its folder's name if its manifest is broken.
    pub fn id(&self) -> &str {
        self.entry.id()
    }

    /// Its version, unless its manifest is broken.
    pub fn version(&self) -> Option<&Version> {
        self.entry.version()
    }

    /// Its files, unless it is skipped.
    pub fn files(&self) -> Option<&ModFiles> {
        self.entry.files().ok().filter(|_| self.skipped.is_none()).map(Arc::as_ref)
    }

    /// Why it will not run.
    pub fn skipped(&self) -> Option<&Problem> {
        self.skipped.as_ref()
    }

    /// What looks wrong, but does not keep it from running.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What it will run on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The functions that its code uses.
    pub fn imports(&self) -> &[Descriptor] {
        &self.imports
    }

    /// The hooks that its code has.
    pub fn hooks(&self) -> &[Descriptor] {
        &self.hooks
    }

    pub(crate) fn requires(&self) -> &[usize] {
        self.entry.requires()
    }
}

fn check_manifest<G>(
    manifest: &Manifest,
    table: &Table<G>,
    options: &Options,
) -> Result<(), Problem> {
    let game = options.game_id.as_deref().unwrap_or(table.name);
    if let Some(wanted) = manifest.game.as_ref().filter(|wanted| fold(wanted) != fold(game)) {
        return Err(manifest.problem(&["game"], format!("it is for the game {wanted}, not {game}")));
    }
    if manifest.env_version > table.version {
        let (wanted, version) = (manifest.env_version, table.version);
        let message =
            format!("its env_version is {wanted}, but the game's API is at version {version}");
        return Err(manifest
            .problem(&["env_version"], message)
            .help("update the game, or use an older mod"));
    }
    let limits = options.limits;
    let asked = [
        ("fuel", manifest.fuel, limits.max_fuel),
        ("memory_mib", manifest.memory_mib.map(u64::from), limits.max_memory_mib.into()),
    ];
    asked.into_iter().try_for_each(|(key, asked, ceiling)| {
        match asked.filter(|&asked| asked > ceiling) {
            Some(asked) => {
                let message = format!(
                    "it asks for a `{key}` of {asked}, past the game's ceiling of {ceiling}"
                );
                Err(manifest.problem(&["limits", key], message))
            }
            None => Ok(()),
        }
    })
}
