//! `towbar idl diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;
use towbar::catalog::Plan;
use towbar::catalog::text::Inert;
use towbar::{Api, Options, Prepared};
use towbar_codegen::Change;

use super::idl::load;
use crate::Global;
use crate::output::{Outcome, Output};
use towbar_build::described_api;

#[derive(Args)]
pub struct Diff {
    /// The IDL file as it was released
    old: PathBuf,
    /// The IDL file as it is now
    new: PathBuf,
    /// Mods that were built for OLD, or folders of them, to name those that would break
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
}

impl Diff {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let old = load(&self.old, &self.new, global)??;
        let new = load(&self.new, &self.new, global)??;
        let changes = old.diff(&new);
        let mut rows = Vec::new();
        for change in &changes {
            let verdict = if change.is_breaking() { "breaking" } else { "safe" };
            output.line(format_args!("{verdict:<9} {}: {}", change.subject(), change.summary()));
            rows.push(json!({ "subject": change.subject(), "summary": change.summary(), "breaking": change.is_breaking() }));
        }
        let breaks = changes.iter().filter(|change| change.is_breaking()).count();
        output.line(format_args!("{} safe, {breaks} breaking.", changes.len() - breaks));
        if !changes.is_empty() && new.version() == old.version() {
            output.aside("note: the version is the same; raise it if you have added something");
        }

        let game = if old.is_of_mod() { &global.game()?.idl } else { &old };
        let (api, mut mods) = (described_api(game), Vec::new());
        for path in self.mod_paths()? {
            let (id, causes) = broken_by(&path, &api, &changes)?;
            match causes.is_empty() {
                true => output.line(format_args!("{} keeps working.", Inert(&id))),
                false => {
                    output.line(format_args!("{} would break: {}", Inert(&id), causes.join(", ")))
                }
            }
            mods.push(json!({ "id": id, "path": path.to_string_lossy(), "broken_by": causes }));
        }
        Outcome::new(breaks == 0, json!({ "changes": rows, "mods": mods }))
    }

    fn mod_paths(&self) -> Result<Vec<PathBuf>> {
        let opens = |path: &Path| Plan::alone(path).entries()[0].version().is_some();
        let mut paths = Vec::new();
        for path in &self.mods {
            towbar_build::require_existing(path)?;
            let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let mut inside: Vec<PathBuf> = entries.filter(|inner| opens(inner)).collect();
            inside.sort();
            let is_one_mod = inside.is_empty() || path.join("mod.json").exists();
            paths.extend(if is_one_mod { vec![path.clone()] } else { inside });
        }
        Ok(paths)
    }
}

/// A mod's id, and the subjects of the changes that break its wasm or its library.
fn broken_by<'a>(
    path: &Path,
    api: impl Fn() -> Api<()>,
    changes: &'a [Change],
) -> Result<(String, Vec<&'a str>)> {
    let plan = Plan::alone(path);
    let files = plan.entries()[0].files().map_err(|problem| anyhow!("{problem}"))?;
    let manifest = files.manifest();
    let mut used = Vec::new();
    // Preparing only reads the code.
    for native in [true].into_iter().chain(files.wasm().map(|_| false)) {
        let options = manifest.game.iter().fold(Options::new(), Options::game_id);
        let prepared =
            Prepared::with_options(&Plan::alone(path).prefer_native(native), api(), options);
        let found = &prepared.mods()[0];
        if let Some(problem) = found.skipped() {
            return Err(anyhow!(
                "{} does not run on the old version: {problem}",
                Inert(found.id())
            ));
        }
        used.extend(found.imports().iter().chain(found.hooks()).chain(found.links()));
    }
    let breaks = |change: &&Change| change.breaks(&used, &manifest.sides, &manifest.capabilities);
    let mut causes: Vec<&str> = changes.iter().filter(breaks).map(Change::subject).collect();
    causes.dedup();
    Ok((manifest.id.clone(), causes))
}
