//! `towbar idl`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use serde_json::json;
use towbar_codegen::{Errors, Idl};

use crate::output::{Outcome, Output};

#[derive(Subcommand)]
pub enum IdlCommand {
    /// Show every error in an IDL file
    Check {
        /// The IDL file
        file: PathBuf,
    },
    /// Generate bindings for engines and for mods
    Gen {
        /// The IDL file
        file: PathBuf,
        /// The folder for the bindings. Only files that change are written
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Write nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
}

impl IdlCommand {
    pub fn run(self, output: &mut Output) -> Result<Outcome> {
        let (Self::Check { file } | Self::Gen { file, .. }) = &self;
        let idl = match Idl::load(file) {
            Ok(idl) => idl,
            Err(errors) => return failed(errors, output),
        };
        match &self {
            Self::Check { file } => {
                output.line(format_args!(
                    "{} is sound: API {}, version {}.",
                    file.display(),
                    idl.name(),
                    idl.version()
                ));
                Outcome::new(
                    true,
                    json!({ "api": idl.name(), "version": idl.version(), "errors": [] }),
                )
            }
            Self::Gen { out, check, .. } => generate(&idl, out, *check, output),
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

fn generate(idl: &Idl, out: &Path, check: bool, output: &mut Output) -> Result<Outcome> {
    let files = idl.generate();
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
