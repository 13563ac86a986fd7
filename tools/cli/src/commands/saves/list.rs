//! `towbar saves list`.

use anyhow::Result;
use serde_json::{Value, json};
use towbar::catalog::text::Inert;
use towbar::catalog::{SaveFile, SavedGame, Saves};

use super::named;
use crate::output::{Outcome, Output};

pub fn run(saves: &Saves, output: &mut Output) -> Result<Outcome> {
    let (mut games, mut rows, mut deleted) = (saves.games(), Vec::new(), Vec::new());
    games.sort_by_key(|game| {
        (game.latest.is_deleted, game.name.clone(), game.latest.name != game.name)
    });
    for game in &games {
        for file in [&game.latest].into_iter().chain(&game.history) {
            let is_latest = std::ptr::eq(file, &game.latest);
            // Deleting a game takes its history with it, and restoring it brings that back.
            if is_latest || !game.latest.is_deleted {
                let indent = if is_latest { "" } else { "  " };
                output.line(Inert(format_args!("{indent}{}", describe(game, file, is_latest))));
            }
            if file.is_deleted { &mut deleted } else { &mut rows }.push(row(game, file));
        }
    }
    if games.is_empty() {
        output.line("There are no saves. `towbar run --save NAME` makes one.");
    }
    Outcome::new(true, json!({ "saves": rows, "deleted": deleted }))
}

fn name_of(game: &SavedGame, file: &SaveFile) -> String {
    if file.is_previous { format!("{}.previous", game.name) } else { file.name.clone() }
}

fn describe(game: &SavedGame, file: &SaveFile, is_latest: bool) -> String {
    let about = match &file.label {
        Ok(label) => {
            let level = label.level_name().map(|it| format!(", in {it}")).unwrap_or_default();
            let when = label.date();
            format!("tick {}, mods: {}; saved {when}{level}", label.ticks, named(&label.mods))
        }
        Err(problem) => problem.message().to_owned(),
    };
    let remark = match () {
        _ if file.is_deleted => " (deleted)",
        // Format 1 does not say which game its earlier save is of.
        _ if file.name.ends_with(":0") => " (an earlier save of this name)",
        _ if is_latest && file.name != game.name => " (an earlier game of this name)",
        _ if file.is_restore_point => " (restore point)",
        _ => "",
    };
    format!("{}: {about}{remark}", name_of(game, file))
}

fn row(game: &SavedGame, file: &SaveFile) -> Value {
    let mut row = match &file.label {
        Ok(it) => {
            let seconds = it.written().duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
            json!({
                "ticks": it.ticks,
                "mods": it.mods,
                "dormant": it.dormant,
                "level": it.level,
                "written": seconds.as_secs(),
            })
        }
        Err(problem) => json!({ "problem": problem.summary() }),
    };
    (row["name"], row["id"]) = (name_of(game, file).into(), file.name.clone().into());
    (row["game"], row["restore_point"]) =
        (game.latest.name.clone().into(), file.is_restore_point.into());
    row
}
