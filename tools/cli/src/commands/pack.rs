//! `towbar pack`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use towbar::catalog::text::Inert;
use towbar::catalog::{Pack, write_pack};

use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct PackFolder {
    /// The folder of resources, such as mymod_res
    folder: PathBuf,
    /// The pack to write [default: beside the folder, with its name and .bp4]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl PackFolder {
    pub fn run(self, output: &mut Output) -> Result<Outcome> {
        let folder = self
            .folder
            .canonicalize()
            .with_context(|| format!("cannot open {}", self.folder.display()))?;
        ensure!(folder.is_dir(), "{} is not a folder", self.folder.display());
        ensure!(
            !folder.join("mod.json").exists(),
            "{} is a whole mod: name its folder of resources, or use `towbar build`",
            self.folder.display()
        );
        let out = self.out.unwrap_or_else(|| folder.with_added_extension("bp4"));
        let inside = std::path::absolute(&out)?.parent().and_then(|it| it.canonicalize().ok());
        ensure!(
            !inside.is_some_and(|it| it.starts_with(&folder)),
            "the pack cannot go inside the folder that it is made of"
        );
        let entries = write_pack(&Pack::open(&folder)?, &out)?;
        output.line(format_args!("Packed {entries} files into {}", Inert(out.display())));
        Outcome::new(true, json!({ "path": out.to_string_lossy(), "entries": entries }))
    }
}
