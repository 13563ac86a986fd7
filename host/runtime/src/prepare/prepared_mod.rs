//! One mod of a plan, once it is prepared.

use std::sync::Arc;

use towbar_abi::Descriptor;
use towbar_catalog::text::suggestion;
use towbar_catalog::{ModFiles, Pack, PlanEntry, Problem, Settings, Version};

use super::Linked;
use crate::api::Table;
use crate::backend::Backend;

/// What preparing found out about one mod.
#[derive(Clone, Debug)]
pub struct PreparedMod {
    entry: PlanEntry,
    skipped: Option<Problem>,
    warnings: Vec<Problem>,
    backend: Backend,
    imports: Vec<Descriptor>,
    hooks: Vec<Descriptor>,
    pub(crate) packs: Vec<Arc<Pack>>,
}

impl PreparedMod {
    pub(super) fn new<G>(
        entry: &PlanEntry,
        linked: &Linked<G>,
        packs: Vec<Arc<Pack>>,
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
            packs,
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

    /// The values of its settings.
    pub fn settings(&self) -> &Settings {
        self.entry.settings()
    }

    pub(crate) fn requires(&self) -> &[usize] {
        self.entry.requires()
    }
}
