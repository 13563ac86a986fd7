//! `towbar check`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};
use towbar::catalog::text::{Inert, fold};
use towbar::catalog::{
    GameCheck, ModFiles, ModKind, Pack, Plan, Problem, Resources, check_languages,
};
use towbar::{Backend, Descriptor, Options, Prepared, PreparedMod, Side};
use towbar_build::{Building, Finder, GameInfo, Interfaces, Workbench};
use towbar_codegen::Idl;
use towbar_world::HasWorld;

use super::schema::{definitions, name_of};
use crate::company::Company;
use crate::output::{Outcome, Output};
use crate::{Global, sandbox};

#[derive(Args)]
pub struct Check {
    /// A mod's folder or zip, or a .bp4 pack
    path: PathBuf,
    #[command(flatten)]
    company: Company,
}

#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// How many of the warnings are of a file that will not do what its author means.
    pub ineffective_files: usize,
    pub imports: Vec<Descriptor>,
    pub hooks: Vec<Descriptor>,
    /// Its own components, types of asset, handlers and actions.
    pub definitions: Map<String, Value>,
}

impl Check {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        towbar_build::require_existing(&self.path)?;
        let findings = if self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bp4")) {
            let damage = Pack::open(&self.path).and_then(|pack| pack.verify()).err();
            Findings { errors: damage.into_iter().collect(), ..Findings::default() }
        } else {
            Findings::of_mod(&self.path, None, global.game()?, &self.company.finder(global)?)
        };
        if findings.errors.is_empty() {
            let verdict = match findings.ineffective_files {
                0 => "is sound",
                _ => "will load, but not all of its files will work",
            };
            output.line(format_args!("{} {verdict}.", Inert(self.path.display())));
        }
        findings.conclude(&self.path, output)
    }
}

/// An override may be for a mod that this one works with, and that is not here.
fn idle_overrides(resources: &Resources, files: &ModFiles) -> Vec<Problem> {
    let manifest = files.manifest();
    let others = manifest.optional_dependencies.iter().map(|it| &it.0).chain(&manifest.load_after);
    let packs = Vec::from_iter(others.map(|id| format!("of `{}_", fold(id))));
    let is_for_other = |it: &Problem| packs.iter().any(|pack| fold(it.message()).contains(pack));
    resources.idle_overrides(&manifest.id).into_iter().filter(|it| !is_for_other(it)).collect()
}

/// A plan that ends with the mod. It has only that if a dependency cannot load, and then comes with the reason.
fn with_dependencies(
    files: &ModFiles,
    project: Option<&Path>,
    game: &GameInfo,
    finder: &Finder,
) -> (Plan, Option<Problem>) {
    let gather = |path: &Path| {
        let mut finder = finder.clone();
        finder.given.push(ModFiles::open(path)?);
        Workbench::gather(&finder, game, Building::Never)
    };
    let bench = gather(files.path()).or_else(|error| project.map_or(Err(error), gather));
    let others =
        bench.iter().flat_map(|bench| &bench.mods).filter(|it| it.id != files.manifest().id);
    let plan = Plan::of_paths(others.map(|it| &*it.runnable).chain([files.path()]));
    let unmet = plan.entries().iter().find_map(|entry| entry.files().err().cloned());
    (if unmet.is_some() { Plan::alone(files.path()) } else { plan }, unmet)
}

impl Findings {
    /// Checks every file of a mod. It runs no native code. Its dependencies may lie beside its `project`.
    pub fn of_mod(path: &Path, project: Option<&Path>, game: &GameInfo, finder: &Finder) -> Self {
        let mut findings = Self::default();
        if let Some(files) = project.and_then(|_| ModFiles::open(path).ok())
            && files.kind() == ModKind::Native
            && files.library().is_none()
        {
            let unchecked = Problem::new("it is built for another system, so it was not checked");
            findings
                .warnings
                .push(unchecked.within(&files.manifest().id).help("run `towbar check` there"));
            return findings;
        }
        let files = ModFiles::open(path).ok();
        // Preparing only reads the code.
        let prepare =
            |plan| Prepared::with_options(&plan, game.api(), Options::new().game_id(&game.id));
        let script = files.as_ref().filter(|it| it.script_language().is_some());
        let [plain, native] = match script {
            // It is linked against the IDL files of the mods that it depends on.
            Some(files) => {
                std::array::repeat(prepare(with_dependencies(files, project, game, finder).0))
            }
            None => [false, true].map(|native| prepare(Plan::alone(path).prefer_native(native))),
        };
        let of_plain =
            if plain.mods().iter().all(|it| it.skipped().is_none()) { &plain } else { &native };
        let [plain, native] = [&plain, &native].map(|it| &it.mods()[it.mods().len() - 1]);
        let is_native = files.as_ref().is_none_or(|files| files.kind() == ModKind::Native);
        let main = if is_native { native } else { plain };
        (findings.imports, findings.hooks) = (main.imports().to_vec(), main.hooks().to_vec());
        findings.warnings = main.warnings().to_vec();
        findings.errors.extend(main.skipped().into_iter().chain(native.skipped()).cloned());
        findings.errors.dedup();
        if let Some(files) = &files {
            findings
                .errors
                .extend(files.packs().iter().flatten().filter_map(|pack| pack.verify().err()));
            findings.note_ineffective(check_languages(of_plain.resources(), main.id()));
            findings.warn_of_capabilities(files);
            findings.warn_of_unheard_commands(files);
            findings.warn_of_deprecations(&game.idl);
            findings.warn_of_newer_functions(files, &game.idl);
            if files.idl().is_some() && findings.errors.is_empty() {
                let source = project.and_then(|it| ModFiles::open(it).ok());
                findings.check_idl(source.as_ref().unwrap_or(files), main, &game.idl, finder);
            }
            if game.is_built_in() && main.backend() != Backend::Native && findings.errors.is_empty()
            {
                findings.try_starting(files, project, game, finder);
            } else if let Ok(checker) = game.checker()
                && !checker.packs().is_empty()
                && files.manifest().dependencies.is_empty()
            {
                findings.note_ineffective(idle_overrides(
                    checker.next(&Plan::alone(path)).resources(),
                    files,
                ));
            }
        }
        for problem in findings.errors.iter_mut().chain(&mut findings.warnings) {
            *problem = problem.clone().within(main.id());
        }
        findings
    }

    /// Its files can be checked only against the components that it defines as it starts.
    fn try_starting(
        &mut self,
        files: &ModFiles,
        project: Option<&Path>,
        game: &GameInfo,
        finder: &Finder,
    ) {
        let (id, (plan, unmet)) =
            (files.manifest().id.clone(), with_dependencies(files, project, game, finder));
        let mut session = match sandbox::started(&plan) {
            Ok(session) => session,
            Err(error) => return self.errors.push(Problem::new(error.to_string())),
        };
        for (key, list) in definitions(&mut session).as_object().into_iter().flatten() {
            let is_own = |item: &&Value| {
                name_of(item).rsplit_once('.').is_some_and(|it| fold(it.0) == fold(&id))
            };
            self.definitions.insert(
                key.clone(),
                list.as_array().into_iter().flatten().filter(is_own).cloned().collect(),
            );
        }
        if let Some(unmet) = unmet {
            let message =
                format!("its blueprints and scenes were not checked, since {}", unmet.message());
            return self.warnings.push(Problem::new(message));
        }
        match session.mods_that_are_out().remove(&id) {
            Some(reason) => self.errors.push(Problem::new(reason)),
            None => {
                let resources = session.prepared().resources();
                self.note_ineffective(towbar_stage::check_media(resources, &id));
                self.note_ineffective(idle_overrides(resources, files));
                self.warnings.extend(towbar_stage::passed_over_in_meshes(resources, &id));
                let (errors, warnings) =
                    session.with_game(Side::Server, move |game| game.world().check_files(&id));
                self.errors.extend(errors);
                self.warnings.extend(warnings);
            }
        }
    }

    fn note_ineffective(&mut self, warnings: Vec<Problem>) {
        self.ineffective_files += warnings.len();
        self.warnings.extend(warnings);
    }

    /// Other mods are built against it, so its code must have all that it declares.
    fn check_idl(&mut self, files: &ModFiles, found: &PreparedMod, game: &Idl, finder: &Finder) {
        let interfaces = match Interfaces::of(files, finder) {
            Ok(interfaces) => interfaces,
            Err(problem) => return self.errors.push(problem),
        };
        match interfaces.check(game) {
            Ok(idl) if found.backend() != Backend::None => {
                let lacking = idl.services().filter(|name| !found.services().contains(name));
                self.errors.extend(lacking.map(|name| {
                    Problem::new(format!(
                        "its IDL file declares `{name}`, which its code does not provide"
                    ))
                }));
            }
            Ok(_) => {}
            Err(errors) => {
                self.errors
                    .extend(errors.messages().iter().map(|it| interfaces.failure(it.to_string())));
            }
        }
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

    fn warn_of_unheard_commands(&mut self, files: &ModFiles) {
        let (manifest, hook) = (files.manifest(), towbar::idl::hooks::CommandGiven::descriptor());
        if !manifest.commands.is_empty() && self.errors.is_empty() && !self.hooks.contains(hook) {
            let message = "it declares commands, and its code has no hook `command_given`";
            self.warnings.push(manifest.problem(&["commands"], message));
        }
    }

    /// Zig has no warnings of its own, and a mod may be older than the note.
    fn warn_of_deprecations(&mut self, idl: &Idl) {
        self.warnings.extend(self.imports.iter().filter_map(|import| {
            let note = idl.deprecation(import.api, import.name)?;
            Some(Problem::new(format!("it uses {}, which is deprecated: {note}", import.name)))
        }));
    }

    /// An older game would only say that it does not know the function.
    fn warn_of_newer_functions(&mut self, files: &ModFiles, idl: &Idl) {
        let (manifest, own) =
            (files.manifest(), self.imports.iter().filter(|it| it.api == idl.name()));
        let newest = own.filter_map(|it| Some((idl.since(it.api, it.name)?, it.name))).max();
        if let Some((version, name)) = newest.filter(|it| it.0 > manifest.env_version) {
            let message =
                format!("it uses {name}, which needs version {version} of the game's API");
            let warning = manifest.problem(&["env_version"], message);
            self.warnings.push(warning.help(format!("set `env_version` to {version}")));
        }
    }

    pub fn show(&self, output: &mut Output) {
        self.warnings.iter().for_each(|problem| output.warning(problem));
        self.errors.iter().for_each(|problem| output.error(problem));
    }

    pub fn conclude(&self, path: &Path, output: &mut Output) -> Result<Outcome> {
        self.show(output);
        let [errors, warnings] = [&self.errors, &self.warnings]
            .map(|it| Vec::from_iter(it.iter().map(Problem::summary)));
        Outcome::new(
            errors.is_empty(),
            json!({ "path": path.to_string_lossy(), "errors": errors, "warnings": warnings }),
        )
    }
}
