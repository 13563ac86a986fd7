//! `towbar idl`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use serde_json::json;
use towbar_codegen::{Errors, Files, Idl};

use super::idl_diff::Diff;
use crate::output::{Outcome, Output};

const OUTPUTS: [&str; 6] =
    ["host/rust", "host/c", "guest/rust", "guest/c", "guest/zig", "reference"];

#[derive(Subcommand)]
pub enum IdlCommand {
    /// Show every error in an IDL file
    Check {
        /// The IDL file
        file: PathBuf,
    },
    /// Generate bindings for engines and for mods, and the API reference
    Gen {
        /// The IDL file
        file: PathBuf,
        /// The folder for the bindings. Only files that change are written
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Write only this output. It may be given more than once
        #[arg(long, value_name = "OUTPUT", value_parser = OUTPUTS)]
        only: Vec<String>,
        /// Write nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
    /// List each change between two versions as safe or breaking, and fail on a break
    Diff(Diff),
}

impl IdlCommand {
    pub fn run(self, output: &mut Output) -> Result<Outcome> {
        match self {
            Self::Check { file } => match Idl::load(&file) {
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
            Self::Gen { file, out, only, check } => match Idl::load(file).map(|idl| idl.generate())
            {
                Ok(mut files) => {
                    files.retain(|path| {
                        only.is_empty() || only.iter().any(|it| Path::new(path).starts_with(it))
                    });
                    generate(&files, &out, check, output)
                }
                Err(errors) => failed(errors, output),
            },
            Self::Diff(diff) => diff.run(output),
        }
    }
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
