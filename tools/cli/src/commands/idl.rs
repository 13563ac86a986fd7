//! `towbar idl`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Subcommand;
use clap::builder::PossibleValuesParser;
use serde_json::json;
use towbar::catalog::ModFiles;
use towbar_codegen::{Errors, Files, Idl, ModIdl, OUTPUTS};

use super::idl_diff::Diff;
use crate::Global;
use crate::output::{Outcome, Output};
use towbar_build::Finder;
use towbar_build::Interfaces;

#[derive(Subcommand)]
pub enum IdlCommand {
    /// Show every error in an IDL file
    Check {
        /// The IDL file
        file: PathBuf,
    },
    /// Generate bindings for engines and for mods, the API reference, and the API as JSON
    Gen {
        /// The IDL file
        file: PathBuf,
        /// The folder for the bindings. Only files that change are written
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Write only this output. It may be given more than once
        #[arg(long, value_name = "OUTPUT", value_parser = PossibleValuesParser::new(OUTPUTS.iter().map(|it| it.folder)))]
        only: Vec<String>,
        /// Write nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
    /// List each change between two versions as safe or breaking, and fail on a break
    Diff(Diff),
}

impl IdlCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        match self {
            Self::Check { file } => match load(&file, &file, global)? {
                Ok(idl) => {
                    let (name, version) = (idl.name(), idl.version());
                    output.line(format_args!(
                        "{} is sound: API {name}, version {version}.",
                        file.display()
                    ));
                    Outcome::new(true, json!({ "api": name, "version": version, "errors": [] }))
                }
                Err(errors) => failed(errors, output),
            },
            Self::Gen { file, out, only, check } => {
                let is_wanted =
                    |folder: &str| only.is_empty() || only.iter().any(|it| it == folder);
                match load(&file, &file, global)? {
                    Ok(idl) => generate(&idl.generate_only(is_wanted), &out, check, output),
                    Err(errors) => failed(errors, output),
                }
            }
            Self::Diff(diff) => diff.run(global, output),
        }
    }
}

/// If `current` is a mod's own IDL file, then `file` may use the APIs of its game and dependencies.
pub fn load(file: &Path, current: &Path, global: &Global) -> Result<Result<Idl, Errors>> {
    let folder = std::path::absolute(current)?.with_file_name("");
    let is_its = |files: &Arc<ModFiles>| {
        files.idl().is_some_and(|idl| current.file_name() == Some(idl.name().as_ref()))
    };
    let project = folder.join("mod.json").is_file().then(|| ModFiles::open(&folder));
    let Some(project) = project.and_then(Result::ok).filter(is_its) else {
        return Ok(Idl::load(file));
    };
    let game = global.game()?;
    let mut interfaces = Interfaces::of(&project, &Finder::new(&[], global.home().ok())?)?;
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    interfaces.own = Some(ModIdl::new(&project.manifest().id, &file.to_string_lossy(), bytes));
    Ok(interfaces.check(&game.idl))
}

fn failed(errors: Errors, output: &mut Output) -> Result<Outcome> {
    if errors.count() == 0 {
        return Err(errors.into());
    }
    output.aside(&errors);
    Outcome::new(false, json!({ "errors": errors.messages() }))
}

fn generate(files: &Files, out: &Path, check: bool, output: &mut Output) -> Result<Outcome> {
    let changed = if check { files.outdated_in(out) } else { files.write_to(out)? };
    for path in &changed {
        output.line(format_args!(
            "{} {}",
            if check { "Outdated:" } else { "Wrote" },
            out.join(path).display()
        ));
    }
    if changed.is_empty() {
        output.line(format_args!("{} is up to date.", out.display()));
    }
    Outcome::new(!check || changed.is_empty(), json!({ "changed": changed }))
}
