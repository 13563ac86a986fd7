//! `towbar new`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::json;
use towbar::catalog::{JsonFile, Manifest};

use crate::Global;
use crate::output::{Outcome, Output};
use crate::player::command_line;
use towbar_build::{LANGUAGES, is_free, lay_out_sdk, new_project};

#[derive(Args)]
pub struct New {
    /// The folder to make. Its name becomes the mod's id
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language to write the mod in
    #[arg(long = "lang", default_value = "rust", value_parser = languages())]
    language: String,
}

fn languages() -> PossibleValuesParser {
    let all =
        LANGUAGES.iter().map(|it| (it.name(), it.about())).chain([("data", "No code, only packs")]);
    PossibleValuesParser::new(all.map(|(name, about)| PossibleValue::new(name).help(about)))
}

impl New {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let (game, folder) = (global.game()?, &self.folder);
        ensure!(
            is_free(folder),
            "{} is already there, and is not an empty folder",
            folder.display()
        );
        let absolute = std::path::absolute(folder)?;
        let id = absolute
            .file_name()
            .and_then(|name| name.to_str())
            .context("the folder needs a name in UTF-8")?;
        let language = LANGUAGES.iter().copied().find(|it| it.name() == self.language);
        let files = new_project(language, id, game);
        let manifest =
            JsonFile::parse("mod.json", files.get("mod.json").unwrap_or_default().as_bytes())?;
        Manifest::read(manifest, id).map_err(|problem| anyhow::anyhow!("{}", problem.message()))?;
        files.write_to(folder)?;
        language.into_iter().try_for_each(|it| lay_out_sdk(it, folder, game, &game.idl))?;

        let command = |name: &str, path: &Path| {
            command_line(global, name, vec![path.display().to_string()]).unwrap_or_default()
        };
        output.line(format_args!("Made {}. Next:\n", folder.display()));
        let can_run = game.is_built_in() || game.description.get("launch").is_some();
        let steps = match (language.is_some_and(|it| it.compiler().is_none()), can_run) {
            (true, true) => vec![command("run", folder), command("dev", folder)],
            (true, false) => vec![command("check", folder)],
            (false, true) => {
                vec![command("build", folder), command("run", &folder.join("build").join(id))]
            }
            (false, false) => vec![command("build", folder)],
        };
        steps.iter().for_each(|step| output.line(format_args!("    {step}")));
        Outcome::new(true, json!({ "id": id, "path": absolute.to_string_lossy() }))
    }
}
