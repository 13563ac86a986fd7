//! `towbar mods`.

mod getting;
mod show;
mod trying;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use serde_json::json;
use towbar::catalog::text::Inert;
use towbar::catalog::{Edit, NATIVE_WARNING, Place, Wanted};

use crate::Global;
use crate::output::{Outcome, Output};
use crate::player::{Player, with_command};

#[derive(Subcommand)]
pub enum ModsCommand {
    /// List the mods in load order, with their problems
    List,
    /// Show all about one mod
    Show { id: String },
    /// Look for mods in the sources
    Search {
        #[arg(value_name = "TEXT")]
        words: Vec<String>,
        /// Only those with this tag
        #[arg(long)]
        tag: Option<String>,
    },
    /// Install mods from the sources, with all that they need
    Get {
        /// [default: all that the active profile lacks]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// This version. If another is installed, only the active profile uses it
        #[arg(long, requires = "ids")]
        version: Option<String>,
        /// From this source, in place of the one that the mod came from
        #[arg(long, value_name = "NAME", requires = "ids")]
        source: Option<String>,
        /// Agree to capabilities and native code, and do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// List the mods whose sources have later versions
    Outdated,
    /// Update mods from the sources that they came from
    Update {
        /// [default: all]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// Agree to new capabilities and native code, and do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Have the active profile keep a version of a mod, whichever is installed
    Keep {
        id: String,
        /// One that is installed or in the store [default: the one in use]
        version: Option<String>,
        /// Use the installed one again
        #[arg(long, conflicts_with = "version")]
        off: bool,
    },
    /// Delete the copies in the store that no save, replay or profile needs
    Prune {
        /// List them, and delete nothing
        #[arg(long)]
        dry_run: bool,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Install or update every mod in these folders or archives
    Install {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Let a bundle replace a mod with an older version, and do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Run the active profile with one more mod, and report on it. Nothing is installed
    Try(trying::Try),
    /// Remove mods. Their files, places and settings are kept for `restore`
    Remove {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Remove only the copies that are not used
        #[arg(long)]
        copies: bool,
    },
    /// Bring removed mods back, with their places and settings
    Restore {
        #[arg(required_unless_present = "all", value_name = "ID")]
        ids: Vec<String>,
        /// Every mod that has been removed
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    /// Go back to the version before the last update
    Rollback {
        id: String,
        /// Any version that is kept
        #[arg(long, value_name = "VERSION")]
        to: Option<String>,
    },
    /// Turn mods on
    Enable {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Turn on what they need, too
        #[arg(long)]
        with_dependencies: bool,
    },
    /// Turn mods off
    Disable {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Move a mod to a position, which counts from 1
    Move { id: String, position: usize },
    /// Put each enabled mod after what it needs, moving as few as possible
    Sort {
        /// Show the moves, and make none
        #[arg(long)]
        dry_run: bool,
    },
    /// List each overridden resource, with who wins and who loses
    Conflicts,
    /// Set one of a mod's settings in the active profile
    Set {
        id: String,
        setting: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Put one of a mod's settings back to its default
    Reset { id: String, setting: String },
    /// Let a mod's native library run, as it is now
    Allow {
        id: String,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Stop a mod's native library from running
    Disallow { id: String },
}

impl ModsCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let mut player = Player::new(global, output, true)?;
        let edit = match self {
            Self::List => return show::list(&mut player),
            Self::Show { id } => return show::one(&mut player, &id),
            Self::Try(command) => return command.run(&mut player),
            Self::Search { words, tag } => {
                return getting::search(&mut player, &words, tag.as_deref());
            }
            Self::Get { ids, version, source, yes } => {
                let wanted = |id: &String| {
                    let mut wanted = Wanted::new(id);
                    (wanted.version, wanted.source) = (version.clone(), source.clone());
                    wanted
                };
                return getting::get(&mut player, ids.iter().map(wanted).collect(), yes);
            }
            Self::Outdated => return getting::outdated(&mut player),
            Self::Update { ids, yes } => return getting::update(&mut player, &ids, yes),
            Self::Prune { dry_run, yes } => return getting::prune(&mut player, dry_run, yes),
            Self::Keep { id, version, off } => {
                let used = player.catalog.listing().find(&id)?.version().map(String::from);
                Edit::KeepVersion(id, version.or(used).filter(|_| !off))
            }
            Self::Conflicts => return show::conflicts(&mut player),
            Self::Sort { dry_run } => return sort(&mut player, dry_run),
            Self::Enable { ids, with_dependencies: true } => {
                return enable_all_needed(&mut player, ids);
            }
            Self::Remove { ids, copies: true } => {
                let changes: Result<Vec<_>> =
                    ids.into_iter().map(|id| player.apply(Edit::RemoveCopies(id))).collect();
                return Outcome::new(true, player.tell(&changes?));
            }
            Self::Allow { id, yes } => ask_to_allow(&mut player, id, yes)?,
            Self::Install { paths, yes: true } => Edit::InstallWithOlder(paths),
            Self::Install { paths, .. } => return install(&mut player, paths),
            Self::Remove { ids, .. } => Edit::Remove(ids),
            Self::Restore { all: true, .. } => {
                Edit::Restore(player.catalog.listing().removed_ids())
            }
            Self::Restore { ids, .. } => Edit::Restore(ids),
            Self::Rollback { id, to } => Edit::Rollback { id, version: to },
            Self::Enable { ids, .. } => Edit::Enable(ids),
            Self::Disable { ids } => Edit::Disable(ids),
            Self::Move { id, position } => Edit::Move(vec![id], Place::At(position)),
            Self::Set { id, setting, value } => {
                Edit::Set { id, name: setting, value: Some(value.into()) }
            }
            Self::Reset { id, setting } => Edit::Set { id, name: setting, value: None },
            Self::Disallow { id } => Edit::Disallow(id),
        };
        player.change(edit)
    }
}

fn sort(player: &mut Player<'_>, dry_run: bool) -> Result<Outcome> {
    let moves = player.catalog.listing().moves();
    for step in &moves {
        player.output.line(format_args!("{}: {} -> {}", Inert(&step.id), step.from, step.to));
    }
    let mut told = json!({ "changed": false, "notes": [], "warnings": [] });
    if !dry_run || moves.is_empty() {
        let done = player.apply(Edit::Sort)?;
        told = player.tell(&[done]);
    }
    told["moves"] = json!(moves);
    Outcome::new(true, told)
}

fn install(player: &mut Player<'_>, paths: Vec<PathBuf>) -> Result<Outcome> {
    let can_ask = io::stdin().is_terminal() && !player.output.is_json();
    let done = match player.catalog.apply(Edit::Install(paths.clone())) {
        Err(problem) if can_ask && !problem.choices().is_empty() => {
            return pick_variant(player, problem.choices())
                .and_then(|paths| install(player, paths));
        }
        outcome => {
            outcome.map_err(|problem| anyhow::anyhow!(with_command(player.global, &problem)))?
        }
    };
    let mut fixes = done.warnings().iter().filter_map(|warning| warning.fix());
    let should_ask = can_ask && fixes.any(|fix| matches!(fix, Edit::InstallWithOlder(_)));
    let told = player.tell(&[done]);
    match should_ask && agrees(player, "Type `yes` to go back to the older version all the same:")?
    {
        true => player.change(Edit::InstallWithOlder(paths)),
        false => Outcome::new(true, told),
    }
}

fn pick_variant(player: &mut Player<'_>, choices: &[Edit]) -> Result<Vec<PathBuf>> {
    let paths =
        |choice: &Edit| if let Edit::Install(paths) = choice { Some(paths.clone()) } else { None };
    let all = Vec::from_iter(choices.iter().filter_map(paths));
    for (paths, number) in all.iter().zip(1..) {
        player.output.aside(format_args!("{number}. {}", Inert(paths[0].display())));
    }
    player.output.aside("These are variants of one mod. Type the number of the one that you want:");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let chosen = answer.trim().parse::<usize>().ok().and_then(|it| all.get(it.checked_sub(1)?));
    chosen.cloned().ok_or_else(|| anyhow::anyhow!("nothing was installed"))
}

fn agrees(player: &mut Player<'_>, question: &str) -> Result<bool> {
    player.output.aside(question);
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().eq_ignore_ascii_case("yes"))
}

fn enable_all_needed(player: &mut Player<'_>, ids: Vec<String>) -> Result<Outcome> {
    let needed = player.catalog.listing().disabled_needs(&ids);
    player.change(Edit::Enable([ids, needed].concat()))
}

fn ask_to_allow(player: &mut Player<'_>, id: String, is_agreed: bool) -> Result<Edit> {
    let library = player.catalog.listing().find(&id)?.files().and_then(|files| files.library());
    let library =
        library.with_context(|| format!("{} has no native library for this system", Inert(&id)))?;
    let sha256 = library.sha256()?.to_owned();
    player
        .output
        .aside(format_args!("{NATIVE_WARNING}\n  {}\n  SHA-256 {sha256}", Inert(library.shown())));
    if !is_agreed {
        ensure!(io::stdin().is_terminal(), "nothing was allowed: to agree to that, add --yes");
        ensure!(agrees(player, "Type `yes` to allow it:")?, "nothing was allowed");
    }
    Ok(Edit::Allow { id, sha256 })
}
