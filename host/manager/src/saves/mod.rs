//! The saves screen: each game with its picture, its mods and its history.

mod card;
mod differences;
mod in_game;
mod jobs;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use egui::{Button, Key, ScrollArea, TextEdit, Ui};
use towbar::catalog::{Listing, SavedGame};

use crate::action::Action;
use crate::parts::{edged_button, line, section};
use crate::theme::Palette;
use crate::words::{say, say_of};
use card::Card;
pub use jobs::{Comparison, SaveJob, SaveNews};

/// How often the folder is looked at while the screen is shown.
const REFRESH: Duration = Duration::from_millis(300);

/// What the game around the screen is able to do.
#[derive(Clone, Copy)]
pub struct Offers {
    pub loading: bool,
    pub saving: bool,
}

#[derive(Default)]
pub struct SavesScreen {
    cards: Vec<Card>,
    revision: Option<u64>,
    listed: Option<Instant>,
    /// The games whose history is shown, each by the name of its last save.
    unfolded: BTreeSet<String>,
    new_name: String,
    /// What was done last, with the save to restore in order to undo that.
    note: Option<(String, Option<String>)>,
}

impl SavesScreen {
    /// Returns what is not for the screen itself.
    pub fn take(&mut self, news: SaveNews) -> Option<Comparison> {
        match news {
            SaveNews::Listed { revision, games } => self.follow(revision, games),
            SaveNews::Compared(comparison) => return Some(comparison),
            SaveNews::Deleted { name, kept_as } => {
                self.note = Some((say_of("has-deleted", line(&name, 60)), Some(kept_as)));
                self.listed = None;
            }
            SaveNews::Restored(name) => {
                self.note = Some((say_of("has-restored", line(&name, 60)), None));
                self.listed = None;
            }
        }
        None
    }

    fn follow(&mut self, revision: u64, games: Vec<SavedGame>) {
        (self.revision, self.cards) = (Some(revision), games.into_iter().map(Card::new).collect());
    }

    pub fn show(&mut self, ui: &mut Ui, mods: &Listing, offers: Offers, actions: &mut Vec<Action>) {
        if self.listed.is_none_or(|it| it.elapsed() >= REFRESH) {
            self.listed = Some(Instant::now());
            actions.push(Action::Saves(SaveJob::List(self.revision)));
        }
        ui.ctx().request_repaint_after(REFRESH);
        ui.spacing_mut().item_spacing.y = 8.0;
        if offers.saving {
            self.show_new_save(ui, actions);
        }
        self.show_note(ui, actions);
        if self.revision.is_none() {
            ui.spinner();
            return;
        }
        ScrollArea::vertical().id_salt("saves").auto_shrink(false).show(ui, |ui| {
            let (deleted, kept): (Vec<_>, Vec<_>) =
                self.cards.iter_mut().partition(|card| card.is_deleted());
            if kept.is_empty() {
                ui.weak(say("no-save-yet"));
            }
            for card in kept {
                card.show(ui, mods, offers, &mut self.unfolded, actions);
            }
            if !deleted.is_empty() {
                section(ui, &say("deleted-saves"));
                ui.weak(say("deleted-saves-help"));
            }
            deleted.into_iter().for_each(|card| card.show_deleted(ui, actions));
        });
    }

    fn show_new_save(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.new_name).hint_text(say("save-name"));
            let field = ui.add(field.margin(6).desired_width(ui.available_width() - 90.0));
            let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
            let name = self.new_name.trim();
            let is_clicked = ui.add_enabled(!name.is_empty(), Button::new(say("save"))).clicked();
            if !name.is_empty() && (is_clicked || is_entered) {
                actions.push(Action::Save(name.into()));
            }
        });
    }

    fn show_note(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some((text, undo)) = &self.note else { return };
        ui.horizontal(|ui| {
            ui.colored_label(Palette::of(ui).accent, text);
            if let Some(kept_as) = undo
                && edged_button(ui, &say("undo-delete")).clicked()
            {
                actions.push(Action::Saves(SaveJob::Restore(kept_as.clone())));
            }
        });
    }
}
