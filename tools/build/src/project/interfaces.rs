//! The IDL files of mods, from which a project gets bindings beside its game's.

use std::collections::HashSet;

use towbar::catalog::text::fold;
use towbar::catalog::{ModFiles, Problem};
use towbar_codegen::{Errors, Idl, ModIdl};

use crate::finder::Finder;

pub struct Interfaces {
    /// Each after those that it may use.
    dependencies: Vec<ModIdl>,
    pub own: Option<ModIdl>,
    /// The mods that were not found. Most have no IDL file, so that need not matter.
    pub missing: Vec<String>,
}

fn idl_of(files: &ModFiles) -> Result<Option<ModIdl>, Problem> {
    let Some(file) = files.idl() else { return Ok(None) };
    Ok(Some(ModIdl::new(&files.manifest().id, &file.shown(), file.read()?)))
}

impl Interfaces {
    pub fn of(project: &ModFiles, finder: &Finder) -> Result<Self, Problem> {
        let mut all = Self { dependencies: Vec::new(), own: idl_of(project)?, missing: Vec::new() };
        all.add_dependencies(project, finder, &mut HashSet::from([fold(&project.manifest().id)]))?;
        Ok(all)
    }

    fn add_dependencies(
        &mut self,
        of: &ModFiles,
        finder: &Finder,
        seen: &mut HashSet<String>,
    ) -> Result<(), Problem> {
        let manifest = of.manifest();
        for (id, _) in manifest.dependencies.iter().chain(&manifest.optional_dependencies) {
            if !seen.insert(fold(id)) {
                continue;
            }
            match finder.find(id, of.path()) {
                Some(found) if found.idl().is_some() => {
                    self.add_dependencies(&found, finder, seen)?;
                    self.dependencies.extend(idl_of(&found)?);
                }
                Some(_) => {}
                None => self.missing.push(id.clone()),
            }
        }
        Ok(())
    }

    pub fn check(&self, game: &Idl) -> Result<Idl, Errors> {
        game.with_mods(&self.dependencies, self.own.as_ref())
    }

    /// A failure to compile, with what may have caused it.
    pub fn failure(&self, message: String) -> Problem {
        match self.missing.join(", ") {
            missing if missing.is_empty() => Problem::new(message),
            missing => Problem::new(message).help(format!(
                "it has no bindings for {missing}, which is not beside it or installed: \
                 name its folder with --with"
            )),
        }
    }
}
