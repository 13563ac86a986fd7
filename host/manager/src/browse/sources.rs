//! The places that mods come from: indexes, and other folders.

use std::path::Path;

use egui::{Align, Grid, Label, Layout, RichText, TextEdit, Ui};
use towbar::catalog::{Edit, Listing, Source};

use crate::action::Action;
use crate::dialogs::buttons;
use crate::parts::{line, primary, section, sentence};
use crate::pickers::Picker;
use crate::theme::Palette;
use crate::words::say;

/// A source as it is being typed: its name, its address and its key.
#[derive(Default)]
pub struct SourcesForm {
    fields: [String; 3],
    refusal: String,
}

impl SourcesForm {
    pub fn ask(&mut self, ui: &mut Ui, listing: &Listing) -> Vec<Action> {
        let mut edits = Vec::new();
        ui.heading(say("sources"));
        for source in listing.sources() {
            let is_removed = row(ui, &format!("{}  {}", source.name, source.url), !source.is_games);
            edits.extend(is_removed.then(|| Edit::RemoveSource(source.name.clone())));
        }
        for folder in listing.folders() {
            let is_removed =
                row(ui, &folder.display().to_string(), !listing.is_games_folder(folder));
            edits.extend(is_removed.then(|| Edit::RemoveFolder(folder.clone())));
        }
        let picks = ui.link(say("add-a-folder")).on_hover_text(say("add-a-folder-hint")).clicked();
        section(ui, &say("new-source"));
        ui.label(say("trust-source"));
        Grid::new("new source").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
            for (key, text) in
                ["source-name", "source-address", "source-key"].into_iter().zip(&mut self.fields)
            {
                let label = ui.label(say(key));
                ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6))
                    .labelled_by(label.id);
                ui.end_row();
            }
        });
        if !self.refusal.is_empty() {
            ui.colored_label(Palette::of(ui).error, &self.refusal);
        }
        let is_whole = self.fields.iter().all(|it| !it.trim().is_empty());
        if buttons(ui, |ui| {
            ui.add_enabled_ui(is_whole, |ui| primary(ui, &say("add"))).inner.clicked()
        }) {
            let [name, url, key] = &self.fields;
            match Source::new(name, url, key, Path::new("")) {
                Ok(source) => edits.push(Edit::AddSource(source)),
                Err(problem) => self.refusal = sentence(&problem.summary()),
            }
        }
        edits
            .into_iter()
            .map(Action::Edit)
            .chain(picks.then_some(Action::Pick(Picker::OtherFolder)))
            .collect()
    }
}

/// Returns whether the player has removed it.
fn row(ui: &mut Ui, text: &str, is_players: bool) -> bool {
    let show = |ui: &mut Ui| {
        let is_removed = match is_players {
            true => ui.button(say("remove")).clicked(),
            false => (ui.label(RichText::new(say("is-games")).weak()), false).1,
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(line(text, 300)).truncate())
        });
        is_removed
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), show).inner).inner
}
