//! One game on the saves screen.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use egui::{
    Align, Align2, FontId, Frame, Image, Label, Layout, RichText, Sense, TextureHandle,
    TextureOptions, Ui, Vec2, vec2,
};
use towbar::TICKS_PER_SECOND;
use towbar::catalog::{Listing, SaveFile, SaveLabel, SavedGame};

use super::{Offers, SaveJob};
use crate::action::Action;
use crate::parts::{badge, edged_button, line, name_of, primary, sentence};
use crate::theme::Palette;
use crate::thumbnails::decode_picture;
use crate::words::{say, say_count, say_with};

const PICTURE: Vec2 = vec2(160.0, 90.0);

pub struct Card {
    game: SavedGame,
    /// Decoded when it first comes into view.
    picture: OnceCell<Option<TextureHandle>>,
}

impl Card {
    pub fn new(game: SavedGame) -> Self {
        Self { game, picture: OnceCell::new() }
    }

    pub fn is_deleted(&self) -> bool {
        self.game.latest.is_deleted
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        mods: &Listing,
        offers: Offers,
        unfolded: &mut BTreeSet<String>,
        actions: &mut Vec<Action>,
    ) {
        let SavedGame { latest, history, .. } = &self.game;
        let frame = Frame::NONE.fill(Palette::of(ui).panel).corner_radius(8).inner_margin(10);
        frame.stroke((1.0, Palette::of(ui).line)).show(ui, |ui| {
            ui.take_available_width();
            ui.horizontal_top(|ui| {
                self.show_picture(ui);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    self.show_facts(ui, mods);
                    ui.horizontal(|ui| self.show_buttons(ui, offers, unfolded, actions));
                });
            });
            for earlier in history.iter().filter(|_| unfolded.contains(&latest.name)) {
                show_earlier(ui, earlier, mods, offers, actions);
            }
        });
    }

    pub fn show_deleted(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let SavedGame { name, latest, .. } = &self.game;
        row(ui, |ui| {
            if edged_button(ui, &say("restore")).clicked() {
                actions.push(Action::Saves(SaveJob::Restore(latest.name.clone())));
            }
            RichText::new(format!("{}  ·  {}", line(name, 60), summary(latest)))
        });
    }

    fn show_picture(&self, ui: &mut Ui) {
        let (area, _) = ui.allocate_exact_size(PICTURE, Sense::hover());
        if !ui.is_rect_visible(area) {
            return;
        }
        let decode = || {
            let png = self.game.latest.label.as_ref().ok()?.picture.as_deref()?;
            let image = decode_picture(png, [PICTURE.x, PICTURE.y].map(|side| side as u32 * 2))?;
            Some(ui.ctx().load_texture(&self.game.latest.name, image, TextureOptions::LINEAR))
        };
        if let Some(texture) = self.picture.get_or_init(decode) {
            return Image::new(texture).corner_radius(5).paint_at(ui, area);
        }
        let (palette, font) = (Palette::of(ui), FontId::proportional(12.0));
        ui.painter().rect_filled(area, 5, palette.raised);
        ui.painter().text(
            area.center(),
            Align2::CENTER_CENTER,
            say("no-picture"),
            font,
            palette.weak,
        );
    }

    fn show_facts(&self, ui: &mut Ui, mods: &Listing) {
        let SavedGame { name, latest, .. } = &self.game;
        ui.add(Label::new(RichText::new(line(name, 100)).size(16.0)).truncate());
        match &latest.label {
            Ok(label) => {
                ui.add(Label::new(RichText::new(summary(latest)).size(13.0)).truncate());
                let names = RichText::new(mod_names(label, mods)).size(13.0).weak();
                ui.add(Label::new(names).truncate());
            }
            Err(problem) => {
                ui.colored_label(Palette::of(ui).error, sentence(problem.message()));
            }
        }
    }

    fn show_buttons(
        &self,
        ui: &mut Ui,
        offers: Offers,
        unfolded: &mut BTreeSet<String>,
        actions: &mut Vec<Action>,
    ) {
        let SavedGame { latest: SaveFile { name, label, .. }, history, .. } = &self.game;
        if offers.loading && label.is_ok() && primary(ui, &say("continue")).clicked() {
            actions.push(Action::Saves(SaveJob::Compare(name.clone())));
        }
        if !history.is_empty()
            && edged_button(ui, &say_count("history", history.len())).clicked()
            && !unfolded.remove(name)
        {
            unfolded.insert(name.clone());
        }
        if edged_button(ui, &say("delete")).on_hover_text(say("delete-hint")).clicked() {
            actions.push(Action::Saves(SaveJob::Delete(name.clone())));
        }
    }
}

fn show_earlier(
    ui: &mut Ui,
    save: &SaveFile,
    mods: &Listing,
    offers: Offers,
    actions: &mut Vec<Action>,
) {
    let (name, palette) = (save.name.clone(), Palette::of(ui));
    let shown = row(ui, |ui| {
        let hint = if save.is_deleted { say("undelete-hint") } else { say("make-latest-hint") };
        if !save.is_deleted && edged_button(ui, &say("delete")).clicked() {
            actions.push(Action::Saves(SaveJob::Delete(name.clone())));
        }
        if edged_button(ui, &say("restore")).on_hover_text(hint).clicked() {
            actions.push(Action::Saves(SaveJob::Restore(name.clone())));
        }
        if save.is_deleted {
            badge(ui, &say("is-deleted"), palette.error);
        } else if offers.loading && edged_button(ui, &say("load")).clicked() {
            actions.push(Action::Saves(SaveJob::Compare(name.clone())));
        }
        if save.is_restore_point && !save.is_deleted {
            badge(ui, &say("restore-point"), palette.good)
                .on_hover_text(say("restore-point.meaning"));
        }
        let when = save.label.as_ref().map(|it| format!("{}  ·  {}", it.date(), played(it)));
        RichText::new(when.unwrap_or_else(|it| sentence(it.message()))).size(13.0)
    });
    if let Ok(label) = &save.label {
        shown.on_hover_text(format!("{}\n{}", line(&name, 100), mod_names(label, mods)));
    }
}

/// `right` fills the right of a row, and returns the text for its left.
fn row(ui: &mut Ui, right: impl FnOnce(&mut Ui) -> RichText) -> egui::Response {
    let size = vec2(ui.available_width(), 26.0);
    let fill = |ui: &mut Ui| {
        let text = Label::new(right(ui)).truncate().show_tooltip_when_elided(false);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(text)).inner
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), fill).inner
}

fn summary(save: &SaveFile) -> String {
    let Ok(label) = &save.label else { return say("unreadable") };
    let level = label.level_name().map(|level| line(level, 40));
    Vec::from_iter(level.into_iter().chain([label.date(), played(label)])).join("  ·  ")
}

fn played(label: &SaveLabel) -> String {
    match label.seconds.map_or(label.ticks / u64::from(TICKS_PER_SECOND), |seconds| seconds as u64)
    {
        seconds @ ..60 => say_count("seconds-played", seconds as usize),
        seconds @ ..3600 => say_count("minutes-played", seconds as usize / 60),
        seconds => say_with(
            "hours-played",
            [("hours", (seconds / 3600).into()), ("minutes", (seconds / 60 % 60).into())],
        ),
    }
}

fn mod_names(label: &SaveLabel, mods: &Listing) -> String {
    let names = label.mods.iter().map(|stamp| {
        let name = mods.get(&stamp.id).map_or_else(|| line(&stamp.id, 80), name_of);
        format!("{name} {}", line(&stamp.version, 24))
    });
    match Vec::from_iter(names).join(", ") {
        none if none.is_empty() => say("no-mods"),
        all => all,
    }
}
