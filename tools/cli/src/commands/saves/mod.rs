//! `towbar saves`.

mod list;
mod place;

use anyhow::{Context, Result};
use clap::Subcommand;
use serde_json::json;
use towbar::catalog::text::{Inert, fold, suggestion};
use towbar::catalog::{Mismatch, Problem, Saves, Stamp};
use towbar_harness::SaveSummary;

use crate::Global;
use crate::output::{Outcome, Output};
use crate::player::{Player, command_line};
pub use place::{Place, load};

#[derive(Subcommand)]
pub enum SavesCommand {
    /// List the saves, game by game, each with its history
    List,
    /// Show a save's mods, and how the active profile differs from them. Another game's save may be a file
    Show { name: String },
    /// Switch to a new profile that has a save's mods, in their versions and their order
    Match { name: String },
    /// Delete a game with its history, or one earlier save. `restore` undoes that
    Delete { name: String },
    /// Bring back a save that was deleted, or make an earlier one, such as trip:3, the latest again
    Restore { name: String },
    /// Remove from a save all that it has of these mods
    Purge {
        name: String,
        #[arg(required_unless_present = "dormant", value_name = "ID")]
        ids: Vec<String>,
        /// Every mod that the save was made without
        #[arg(long, conflicts_with = "ids")]
        dormant: bool,
    },
}

impl SavesCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let summary = |name: &str| -> Result<_> { Ok(Place::of(name, global)?.summary()?) };
        let saves = Saves::in_home(global.home()?);
        match self {
            Self::List => list::run(&saves, output),
            Self::Delete { name } => {
                let kept = saves.delete(&name)?;
                let undo = command_line(global, "saves restore", vec![kept.clone()]);
                let undo = undo.unwrap_or_default();
                output.line(Inert(format_args!("Deleted {name}. To undo that, run: {undo}")));
                Outcome::new(true, json!({ "deleted": kept }))
            }
            Self::Restore { name } => {
                let restored = saves.restore(&name)?;
                output.line(Inert(format_args!("Restored {name} as {restored}.")));
                if let Some(latest) = Saves::name_of_earlier(&restored) {
                    let again = command_line(global, "saves restore", vec![restored.clone()]);
                    let again = again.unwrap_or_default();
                    output.line(Inert(format_args!("To make it {latest} again, run: {again}")));
                }
                Outcome::new(true, json!({ "restored": restored }))
            }
            Self::Show { name } => show(&name, summary(&name)?, Player::new(global, output, true)?),
            Self::Match { name } => {
                match_mods(&name, &summary(&name)?, Player::new(global, output, true)?)
            }
            Self::Purge { name, ids, .. } => purge(&Place::of(&name, global)?, &name, &ids, output),
        }
    }
}

fn named(stamps: &[Stamp]) -> Inert<String> {
    let all = Vec::from_iter(stamps.iter().map(Stamp::to_string));
    Inert(if all.is_empty() { "none".into() } else { all.join(", ") })
}

fn show(name: &str, summary: SaveSummary, player: Player<'_>) -> Result<Outcome> {
    let SaveSummary { ticks, mods, dormant, outdated, .. } = &summary;
    player.output.line(format_args!(
        "Saved after {ticks} ticks.\nMods: {}\nDormant: {}",
        named(mods),
        named(dormant)
    ));
    for (id, &ticks) in outdated {
        let seconds = ticks as f64 * summary.tick_seconds;
        let lost = if seconds > 0.0 {
            format!("{seconds:.1} s of play")
        } else {
            format!("{ticks} hooks")
        };
        player.output.line(Inert(format_args!("The data of {id} lacks its last {lost}.")));
    }
    let (mismatches, mut json) =
        (player.catalog.listing().mismatches(mods, dormant), json!(summary));
    show_mismatches(name, &mismatches, player.global, player.output);
    json["mismatches"] = json!(mismatches);
    Outcome::new(true, json)
}

pub fn show_mismatches(name: &str, all: &[Mismatch], global: &Global, output: &mut Output) {
    all.iter().for_each(|mismatch| output.aside(format_args!("warning: {}", Inert(mismatch))));
    if let Some(command) = command_line(global, "saves match", vec![name.into()])
        .filter(|_| all.iter().any(|it| !matches!(it, Mismatch::Returning { .. })))
    {
        output.aside(format_args!("  to play with the save's own mods, run: {}", Inert(command)));
    }
}

fn match_mods(name: &str, summary: &SaveSummary, mut player: Player<'_>) -> Result<Outcome> {
    let (mut done, mut lacking) = Default::default();
    if player.catalog.listing().mismatches(&summary.mods, &summary.dormant).is_empty() {
        player.output.line("The active profile has the save's mods already.");
    } else {
        (done, lacking) = player.catalog.match_mods(name, &summary.mods)?;
    }
    let mut json = player.tell(&done);
    for stamp in &lacking {
        let problem = Problem::new(format!(
            "the save's build of {stamp} is neither installed nor in the store"
        ));
        let get = command_line(
            player.global,
            "mods get --version",
            vec![stamp.version.clone(), stamp.id.clone()],
        );
        let get =
            get.filter(|_| !player.catalog.sources().is_empty()).map(|it| format!(" with `{it}`"));
        player.output.error(
            &problem.help(format!("install it{}, and match again", get.unwrap_or_default())),
        );
    }
    json["lacking"] = json!(lacking);
    Outcome::new(lacking.is_empty(), json)
}

/// With no ids, the dormant mods.
fn purge(place: &Place<'_>, name: &str, ids: &[String], output: &mut Output) -> Result<Outcome> {
    if Saves::name_of_earlier(name).is_some() && !matches!(place, Place::File(_)) {
        let problem = Problem::new(format!("`{name}` is an earlier save, which is never changed"));
        Err(problem.help("restore it first"))?;
    }
    let SaveSummary { mods, dormant, .. } = place.summary()?;
    let known = || mods.iter().chain(&dormant);
    let find = |id: &String| {
        known().find(|it| fold(&it.id) == fold(id)).cloned().with_context(|| {
            let similar = suggestion(id, known().map(|it| &*it.id));
            Inert(format!("the save has nothing of `{id}`{similar}")).to_string()
        })
    };
    let gone = if ids.is_empty() {
        dormant.clone()
    } else {
        ids.iter().map(find).collect::<Result<_>>()?
    };
    let ids = Vec::from_iter(gone.iter().map(|it| &it.id));
    output.line(format_args!(
        "Purged: {}",
        match ids.is_empty() {
            true => "nothing, since no mod is dormant.".to_owned(),
            false => format!(
                "{}. The save as it was is now {}.",
                named(&gone),
                Inert(place.purge(&ids)?)
            ),
        }
    ));
    Outcome::new(true, json!({ "purged": ids }))
}
