//! `towbar profile`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Subcommand;
use serde_json::{Value, json};
use towbar::catalog::text::Inert;
use towbar::catalog::{Edit, Runtime, language_name};

use crate::Global;
use crate::output::{Outcome, Output};
use crate::player::Player;

const SYSTEM: &str = "system";

#[derive(Subcommand)]
pub enum ProfileCommand {
    /// List the profiles, and mark the active one
    List,
    /// Make a profile in which every mod is off
    Create { name: String },
    /// Copy a profile
    Copy { name: String, new_name: String },
    /// Rename a profile
    Rename { name: String, new_name: String },
    /// Make a profile the active one
    Switch { name: String },
    /// Delete a profile. A copy is kept, which can be imported
    Delete { name: String },
    /// Show or choose what runs wasm in the active profile
    Runtime {
        /// wamr, wasmtime, or auto to compile busy mods
        #[arg(value_parser = crate::player::runtime)]
        runtime: Option<Runtime>,
    },
    /// Show or choose the language of the manager and of mods' text, for all profiles
    Language {
        /// Such as de or pt-BR, or `system`
        tag: Option<String>,
    },
    /// Write a profile with each mod's version and hash, to share it
    Export {
        /// [default: the active profile]
        name: Option<String>,
        /// The file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Write one zip, with each mod that is on
        #[arg(long, requires = "out")]
        with_mods: bool,
        /// Replace that file if it is there
        #[arg(long)]
        force: bool,
    },
    /// Make a profile from an export, with any mods in that, and list the mods that are missing or differ
    Import {
        file: PathBuf,
        /// In place of the name in the file
        #[arg(long)]
        name: Option<String>,
    },
}

impl ProfileCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let mut player = Player::new(global, output, false)?;
        player.catalog.notices().iter().for_each(|notice| player.output.warning(notice));
        let edit = match self {
            Self::List => return list(&mut player),
            Self::Export { out: Some(out), force: false, .. } if out.exists() => {
                bail!("{} is there already: to replace it, add --force", Inert(out.display()))
            }
            Self::Export { name, out, with_mods, .. } => {
                return export(&mut player, name, out, with_mods);
            }
            Self::Runtime { runtime: Some(runtime) } => Edit::SetRuntime(runtime),
            Self::Runtime { runtime: None } => {
                let runtime = player.catalog.plan().runtime();
                player.output.line(runtime);
                return Outcome::new(true, json!({ "runtime": runtime }));
            }
            Self::Language { tag: Some(tag) } => {
                Edit::SetLanguage(Some(tag).filter(|it| !it.eq_ignore_ascii_case(SYSTEM)))
            }
            Self::Language { tag: None } => return languages(&mut player),
            Self::Create { name } => Edit::CreateProfile(name),
            Self::Copy { name, new_name } => Edit::CopyProfile(name, new_name),
            Self::Rename { name, new_name } => Edit::RenameProfile(name, new_name),
            Self::Switch { name } => Edit::SwitchProfile(name),
            Self::Delete { name } => Edit::DeleteProfile(name),
            Self::Import { file, name } => {
                let outcome = player.change(Edit::ImportProfile(file, name))?;
                player.output.line(
                    "Switch to it to play with it. `towbar mods get` then gets any missing mod that is on.",
                );
                return Ok(outcome);
            }
        };
        player.change(edit)
    }
}

fn list(player: &mut Player<'_>) -> Result<Outcome> {
    let catalog = &player.catalog;
    for name in catalog.profiles() {
        let mark = if name == catalog.profile() { '*' } else { ' ' };
        player.output.line(format_args!("{mark} {}", Inert(name)));
    }
    Outcome::new(true, json!({ "active": catalog.profile(), "profiles": catalog.profiles() }))
}

fn languages(player: &mut Player<'_>) -> Result<Outcome> {
    let listing = player.catalog.listing();
    let (chosen, all) = (listing.language().unwrap_or(SYSTEM), listing.translations().languages());
    let tags = BTreeSet::from_iter(all.iter().map(String::as_str).chain(listing.language()));
    let of_system = (SYSTEM, "The system's".to_owned());
    for (tag, name) in
        [of_system].into_iter().chain(tags.into_iter().map(|it| (it, language_name(it))))
    {
        let mark = if tag == chosen { '*' } else { ' ' };
        player.output.line(Inert(format_args!("{mark} {tag:8}{name}")));
    }
    Outcome::new(true, json!({ "language": listing.language(), "languages": all }))
}

fn export(
    player: &mut Player<'_>,
    name: Option<String>,
    out: Option<PathBuf>,
    with_mods: bool,
) -> Result<Outcome> {
    let name = name.unwrap_or_else(|| player.catalog.profile().to_owned());
    let Some(out) = out else {
        let export: Value = serde_json::from_str(&player.catalog.export_profile(&name)?)?;
        player.output.line(crate::output::json_text(&export));
        return Outcome::new(true, export);
    };
    match with_mods {
        true => player.catalog.export_profile_with_mods(&name, &out)?,
        false => player.catalog.export_profile_to(&name, &out)?,
    }
    player.output.line(Inert(format_args!("Exported the profile {name} to {}", out.display())));
    Outcome::new(true, json!({ "path": std::path::absolute(out)?.to_string_lossy() }))
}
