//! The question before a save is loaded with other mods than it was made with.

use egui::{Grid, Label, ScrollArea, Ui};
use towbar::catalog::{Listing, Mismatch, Stamp, Wanted};

use super::{Comparison, SaveJob};
use crate::action::Action;
use crate::dialogs::buttons;
use crate::parts::{line, primary};
use crate::theme::Palette;
use crate::words::{say, say_of, say_with};

impl Comparison {
    pub fn ask(&self, ui: &mut Ui, mods: &Listing) -> Option<Action> {
        let name = |it: &Stamp| line(mods.name_of(&it.id).unwrap_or(&it.id), 80);
        ui.heading(say_of("saved-with-others", line(&self.name, 40)));
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            let grid = Grid::new("mismatches").num_columns(2).striped(true).max_col_width(300.0);
            grid.spacing([18.0, 8.0]).show(ui, |ui| {
                for mismatch in &self.mismatches {
                    let (subject, difference) = describe(mismatch);
                    ui.add(Label::new(subject.map_or_else(|| say("the-order"), name)).wrap());
                    ui.add(Label::new(difference).wrap());
                    ui.end_row();
                }
            });
        });
        if !self.lacking.is_empty() {
            let builds = self.lacking.iter().map(|it| format!("{} {}", name(it), version(it)));
            let all = line(&Vec::from_iter(builds).join(", "), 400);
            ui.colored_label(Palette::of(ui).warning, say_of("not-on-this-computer", all));
        }
        // A mod is got into the profile that the save's mods have been given.
        let can_get = self.is_matched && !self.lacking.is_empty() && !mods.sources().is_empty();
        ui.weak(say("nothing-is-lost"));
        buttons(ui, |ui| {
            let is_matching = !self.is_matched && primary(ui, &say("use-its-mods")).clicked();
            if can_get && primary(ui, &say("get-them")).clicked() {
                return Some(Action::Get(self.lacking.iter().map(Wanted::from).collect()));
            }
            let is_loading = ui.button(say("load-anyway")).clicked();
            let matching = is_matching.then(|| Action::Saves(SaveJob::Match(self.name.clone())));
            matching.or(is_loading.then(|| Action::Load(self.name.clone())))
        })
    }
}

fn version(stamp: &Stamp) -> String {
    line(&stamp.version, 24)
}

fn describe(mismatch: &Mismatch) -> (Option<&Stamp>, String) {
    match mismatch {
        Mismatch::Missing { saved, .. } => {
            (Some(saved), say_with("mismatch-missing", [("saved", version(saved).into())]))
        }
        Mismatch::Added { now, .. } => (Some(now), say("mismatch-added")),
        Mismatch::Returning { now, .. } => (Some(now), say("mismatch-returning")),
        Mismatch::Changed { saved, now, .. } if saved.version == now.version => {
            (Some(now), say_with("mismatch-build", [("now", version(now).into())]))
        }
        Mismatch::Changed { saved, now, .. } => (
            Some(now),
            say_with(
                "mismatch-version",
                [("saved", version(saved).into()), ("now", version(now).into())],
            ),
        ),
        _ => (None, say("mismatch-order")),
    }
}
