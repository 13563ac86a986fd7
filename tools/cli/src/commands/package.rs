//! `towbar package`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::catalog::text::{Inert, file_size};
use towbar::catalog::{Extras, Manifest, ModFiles, Problem, sha256, write_package};
use towbar_build::Targets;

use super::check::Findings;
use crate::Global;
use crate::company::Company;
use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct Package {
    /// A mod project, which is built first, or a finished mod
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The zip to write [default: <id>-<version>.zip]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put its native libraries in too. A project's is built for this system
    #[arg(long)]
    native: bool,
    /// Put its scenarios in too
    #[arg(long)]
    tests: bool,
    #[command(flatten)]
    company: Company,
}

impl Package {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        towbar_build::require_existing(&self.folder)?;
        let (game, finder, scratch) =
            (global.game()?, self.company.finder(global)?, tempfile::tempdir()?);
        let given = ModFiles::open(&self.folder)?;
        let built = match self.folder.is_dir() && towbar_build::is_compiled_project(given.path())? {
            true => {
                let (target, out) =
                    (Targets::with_native(self.native), Some(scratch.path().into()));
                towbar_build::Build { folder: given.path().into(), target, out, debug: false }
                    .build(&given, game, &finder)?
            }
            false => Ok(self.folder.clone()),
        };
        let failed = |problem: Problem| Findings { errors: vec![problem], ..Findings::default() };
        let findings = built
            .clone()
            .map_or_else(failed, |it| Findings::of_mod(&it, Some(&self.folder), game, &finder));
        let Some(built) = built.ok().filter(|_| findings.errors.is_empty()) else {
            return findings.conclude(&self.folder, output);
        };
        findings.warnings.iter().for_each(|it| output.warning(it));
        let Manifest { id, version, .. } = given.manifest();
        let out = self.out.unwrap_or_else(|| format!("{id}-{version}.zip").into());
        if out.canonicalize().ok() == given.path().canonicalize().ok() {
            return Err(Problem::new("the package would replace what it is made from")
                .help("name another file with --out")
                .into());
        }
        if out.exists() && !out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
            let problem =
                Problem::new("this file is there already, and is no zip").at(out.display());
            return Err(problem.help("name another with --out").into());
        }
        write_package(
            &*ModFiles::open(&built)?,
            Extras { native: self.native, tests: self.tests },
            &out,
        )?;
        let bytes = std::fs::read(&out)?;
        output.line(Inert(format_args!(
            "Packaged {id} {version} as {}, {}",
            out.display(),
            file_size(bytes.len() as u64)
        )));
        let (path, warnings) = (
            std::path::absolute(out)?,
            Vec::from_iter(findings.warnings.iter().map(Problem::summary)),
        );
        let (path, version) = (path.to_string_lossy(), version.to_string());
        Outcome::new(
            true,
            json!({ "path": path, "id": id, "version": version, "size": bytes.len(), "sha256": sha256(&bytes), "warnings": warnings }),
        )
    }
}
