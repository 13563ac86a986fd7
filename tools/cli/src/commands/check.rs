//! `towbar check`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::catalog::text::Inert;
use towbar::catalog::{ModFiles, Pack, Plan, Problem};
use towbar::{Backend, Descriptor, Options, Prepared};
use towbar_codegen::Idl;
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::Global;
use crate::game::{GameInfo, described_api};
use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct Check {
    /// A mod's folder or zip, or a .bp4 pack
    path: PathBuf,
}

#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub imports: Vec<Descriptor>,
    pub hooks: Vec<Descriptor>,
}

impl Check {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        super::require_existing(&self.path)?;
        let findings = if self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bp4")) {
            let damage = Pack::open(&self.path).and_then(|pack| pack.verify()).err();
            Findings { errors: damage.into_iter().collect(), ..Findings::default() }
        } else {
            Findings::of_mod(&self.path, &global.game()?)
        };
        if findings.errors.is_empty() {
            output.line(format_args!("{} is sound.", Inert(self.path.display())));
        }
        findings.conclude(&self.path, output)
    }
}

impl Findings {
    /// Checks every file of a mod. It runs no native code.
    pub fn of_mod(path: &Path, game: &GameInfo) -> Self {
        let mut findings = Self::default();
        let described = described_api(&game.idl);
        // Once for its wasm and once for its library. Preparing only reads them.
        let [plain, native] = [false, true].map(|native| {
            let (api, options) = (described(), Options::new().game_id(&game.id));
            Prepared::with_options(&Plan::alone(path).prefer_native(native), api, options)
        });
        let (plain, native) = (&plain.mods()[0], &native.mods()[0]);
        let files = ModFiles::open(path).ok();
        let has_wasm = files.as_ref().is_some_and(|files| files.wasm().is_some());
        let main = if has_wasm { plain } else { native };
        (findings.imports, findings.hooks) = (main.imports().to_vec(), main.hooks().to_vec());
        findings.warnings = main.warnings().to_vec();
        findings.errors.extend(main.skipped().into_iter().chain(native.skipped()).cloned());
        findings.errors.dedup();
        if let Some(files) = &files {
            findings
                .errors
                .extend(files.packs().iter().flatten().filter_map(|pack| pack.verify().err()));
            findings.warn_of_capabilities(files);
            findings.warn_of_deprecations(&game.idl);
            let stands_alone =
                files.manifest().dependencies.is_empty() && main.backend() != Backend::Native;
            if game.is_sandbox && stands_alone && findings.errors.is_empty() {
                findings.errors.extend(try_starting(path));
            }
        }
        for problem in findings.errors.iter_mut().chain(&mut findings.warnings) {
            *problem = problem.clone().within(main.id());
        }
        findings
    }

    fn warn_of_capabilities(&mut self, files: &ModFiles) {
        let manifest = files.manifest();
        for import in &self.imports {
            if let Some(needed) =
                import.capability.filter(|it| !manifest.capabilities.iter().any(|has| has == it))
            {
                let message = format!(
                    "it uses {}, which will be refused without the capability `{needed}`",
                    import.name
                );
                self.warnings.push(manifest.problem(&["capabilities"], message));
            }
        }
    }

    /// Zig has no warnings of its own, and a mod may be older than the note.
    fn warn_of_deprecations(&mut self, idl: &Idl) {
        self.warnings.extend(self.imports.iter().filter_map(|import| {
            let note = idl.deprecation(import.api, import.name)?;
            Some(Problem::new(format!("it uses {}, which is deprecated: {note}", import.name)))
        }));
    }

    pub fn conclude(&self, path: &Path, output: &mut Output) -> Result<Outcome> {
        self.warnings.iter().for_each(|problem| output.warning(problem));
        self.errors.iter().for_each(|problem| output.error(problem));
        let [errors, warnings] = [&self.errors, &self.warnings]
            .map(|it| Vec::from_iter(it.iter().map(Problem::summary)));
        Outcome::new(
            errors.is_empty(),
            json!({ "path": path.to_string_lossy(), "errors": errors, "warnings": warnings }),
        )
    }
}

/// Blueprints can be checked only against the components that the mod registers as it starts.
fn try_starting(path: &Path) -> Option<Problem> {
    let prepared = Prepared::with_options(&Plan::alone(path), Sandbox::api(), Sandbox::options());
    match Session::start(&prepared, &Setup::default()) {
        Ok(session) => session.finish(&[] as &[&str]).mods.pop()?.status.reason.map(Problem::new),
        Err(error) => Some(Problem::new(error.message())),
    }
}
