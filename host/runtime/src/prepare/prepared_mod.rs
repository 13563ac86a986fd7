//! One mod of a plan, once it is prepared.

use std::sync::{Arc, OnceLock};

use towbar_abi::Descriptor;
use towbar_catalog::text::suggestion;
use towbar_catalog::{ModFiles, Pack, PlanEntry, Problem, Settings, Stamp, Version};

use super::{Link, Linked, OwnHook};
use crate::api::Table;
use crate::backend::Backend;

/// What preparing found out about one mod.
#[derive(Clone, Debug)]
pub struct PreparedMod {
    pub(crate) entry: PlanEntry,
    skipped: Option<Problem>,
    warnings: Vec<Problem>,
    backend: Backend,
    interpreter: Option<&'static str>,
    linked: Arc<Symbols>,
    pub(crate) packs: Vec<Arc<Pack>>,
    stamp: Arc<OnceLock<Stamp>>,
}

/// What a mod's code imports and exports.
#[derive(Debug)]
struct Symbols {
    imports: Vec<Descriptor>,
    hooks: Vec<Descriptor>,
    services: Vec<&'static str>,
    links: Vec<Descriptor>,
}

impl PreparedMod {
    pub(super) fn new<G>(
        entry: &PlanEntry,
        linked: &Linked<G>,
        packs: Vec<Arc<Pack>>,
        (skipped, mut warnings): (Option<Problem>, Vec<Problem>),
        table: &Table<G>,
    ) -> Self {
        warnings.extend_from_slice(&linked.warnings);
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
        let described = |link: &Link| Descriptor::new(link.api, link.name, link.fingerprint, "");
        let (mut hooks, mut services) = (Vec::new(), Vec::new());
        let mut links = Vec::from_iter(linked.links.iter().map(described));
        for hook in &linked.hooks {
            match hook {
                OwnHook::Game(hook) => hooks.push(*table.hooks[*hook]),
                OwnHook::Service(link) if link.is_of_event() => links.push(described(link)),
                OwnHook::Service(link) => services.push(link.name),
            }
        }
        Self {
            entry: entry.clone(),
            skipped,
            packs,
            stamp: Arc::default(),
            warnings,
            backend: linked.code.backend(),
            interpreter: linked.program.as_ref().map(|program| program.build),
            linked: Arc::new(Symbols { imports: linked.imports.clone(), hooks, services, links }),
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

    /// Which build it is, unless it is skipped. The first call reads all its files.
    pub fn stamp(&self) -> Option<&Stamp> {
        self.files().map(|files| self.stamp.get_or_init(|| files.stamp()))
    }

    /// The same, with the hash only if that is known already.
    pub(crate) fn stamp_without_hash(&self) -> Option<Stamp> {
        self.stamp.get().cloned().or_else(|| Some(Stamp::unhashed(self.files()?.manifest())))
    }

    /// Why it will not run.
    pub fn skipped(&self) -> Option<&Problem> {
        self.skipped.as_ref()
    }

    /// What looks wrong, but does not keep it from running.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What it will run on, unless it is compiled.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The [build](crate::interpreter_build) of the interpreter that runs its scripts, if one does.
    pub fn interpreter(&self) -> Option<&'static str> {
        self.interpreter
    }

    /// The game's functions that its code uses. For a script that is not known.
    pub fn imports(&self) -> &[Descriptor] {
        &self.linked.imports
    }

    /// The hooks that its code has.
    pub fn hooks(&self) -> &[Descriptor] {
        &self.linked.hooks
    }

    /// The functions of its own services that its code has, such as `grid_nearest`.
    pub fn services(&self) -> &[&str] {
        &self.linked.services
    }

    /// The functions, channels and events of mods' own APIs that its code uses or handles.
    pub fn links(&self) -> &[Descriptor] {
        &self.linked.links
    }

    /// The values of its settings.
    pub fn settings(&self) -> &Settings {
        self.entry.settings()
    }

    pub(crate) fn requires(&self) -> &[usize] {
        self.entry.requires()
    }
}
