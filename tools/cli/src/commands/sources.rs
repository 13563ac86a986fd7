//! `towbar sources`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Subcommand;
use serde_json::json;
use towbar::catalog::text::{Inert, decode};
use towbar::catalog::{Edit, Source};
use towbar_index::Sources;

use crate::Global;
use crate::output::{Outcome, Output};
use crate::player::Player;

#[derive(Subcommand)]
pub enum SourcesCommand {
    /// List the sources, and the other folders of mods
    List,
    /// Add an index that mods can be got from
    Add {
        name: String,
        /// Its web address, or its folder
        url: String,
        /// The file of its public key, or that file's last line
        #[arg(long, value_name = "FILE.pub")]
        key: String,
    },
    /// Remove a source. Its mods stay
    Remove { name: String },
    /// List the mods of another folder too, such as Steam Workshop's. It is only ever read
    AddFolder { folder: PathBuf },
    /// Stop listing those
    RemoveFolder { folder: PathBuf },
}

impl SourcesCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let mut player = Player::new(global, output, true)?;
        let edit = match self {
            Self::List => return list(&mut player),
            Self::Add { name, url, key } => {
                Edit::AddSource(Source::new(&name, &url, &read_key(key)?, Path::new(""))?)
            }
            Self::Remove { name } => Edit::RemoveSource(name),
            Self::AddFolder { folder } => Edit::AddFolder(folder),
            Self::RemoveFolder { folder } => Edit::RemoveFolder(folder),
        };
        player.change(edit)
    }
}

/// A key has no dot, and a file's name nearly always has.
fn read_key(typed: String) -> Result<String> {
    if !Path::new(&typed).exists() && !typed.contains('.') {
        return Ok(typed);
    }
    let bytes = std::fs::read(&typed).with_context(|| format!("cannot read {}", Inert(&typed)))?;
    Ok(decode(&bytes).unwrap_or_default())
}

fn list(player: &mut Player<'_>) -> Result<Outcome> {
    let listing = player.catalog.listing();
    let (sources, mut rows) = (Sources::open(listing), Vec::new());
    for (Source { name, url, key, is_games, .. }, count) in sources.counts() {
        let whose = if *is_games { ", the game's own" } else { "" };
        player
            .output
            .line(Inert(format_args!("{name}  {url}  ({count} mods when last fetched{whose})")));
        rows.push(
            json!({ "name": name, "url": url, "key": key, "of_game": is_games, "mods": count }),
        );
    }
    if rows.is_empty() {
        player
            .output
            .line("There is no source. Add one with `towbar sources add NAME URL --key FILE.pub`.");
    }
    let folders = Vec::from_iter(listing.folders().iter().map(|it| it.to_string_lossy()));
    folders.iter().for_each(|it| player.output.line(Inert(format_args!("folder  {it}"))));
    sources.problems().for_each(|it| player.output.warning(it));
    Outcome::new(true, json!({ "sources": rows, "folders": folders }))
}
