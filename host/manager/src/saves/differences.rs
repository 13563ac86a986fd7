//! The question before a save is loaded with other mods than it was made with.

use egui::{Grid, Label, ScrollArea, Ui};
use towbar::catalog::{Listing, Mismatch, Stamp};

use super::{Comparison, SaveJob};
use crate::action::Action;
use crate::dialogs::buttons;
use crate::parts::{line, name_of, primary};
use crate::theme::Palette;

impl Comparison {
    pub fn ask(&self, ui: &mut Ui, mods: &Listing) -> Option<Action> {
        let name = |it: &Stamp| mods.get(&it.id).map_or_else(|| line(&it.id, 80), name_of);
        ui.heading(format!("{} was saved with other mods", line(&self.name, 40)));
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            let grid = Grid::new("mismatches").num_columns(2).striped(true).max_col_width(300.0);
            grid.spacing([18.0, 8.0]).show(ui, |ui| {
                for mismatch in &self.mismatches {
                    let (subject, difference) = describe(mismatch);
                    ui.add(Label::new(subject.map_or_else(|| "The order".into(), name)).wrap());
                    ui.add(Label::new(difference).wrap());
                    ui.end_row();
                }
            });
        });
        if !self.lacking.is_empty() {
            let builds = self.lacking.iter().map(|it| format!("{} {}", name(it), version(it)));
            let all = line(&Vec::from_iter(builds).join(", "), 400);
            ui.colored_label(Palette::of(ui).warning, format!("Not on this computer: {all}."));
        }
        ui.weak("Nothing is lost either way: the save also stays in the history as it is now.");
        buttons(ui, |ui| {
            let is_matching = !self.is_matched && primary(ui, "Use the save's mods").clicked();
            let is_loading = ui.button("Load anyway").clicked();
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
            (Some(saved), format!("The save has {}, which will not load", version(saved)))
        }
        Mismatch::Added { now, .. } => (Some(now), "It is new to this save".into()),
        Mismatch::Returning { now, .. } => (Some(now), "It is back, and gets its data".into()),
        Mismatch::Changed { saved, now, .. } if saved.version == now.version => {
            (Some(now), format!("You have another build of {}", version(now)))
        }
        Mismatch::Changed { saved, now, .. } => {
            (Some(now), format!("The save has {}, and you have {}", version(saved), version(now)))
        }
        _ => (None, "The save has its mods in another order".into()),
    }
}
