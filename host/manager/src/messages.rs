//! What the last change did and what follows from it, and the catalog's own notices.

use egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui};
use towbar::catalog::{Listing, Problem};

use crate::action::Action;
use crate::parts::{line, problem_card, remedies, sentence};
use crate::theme::Palette;
use crate::words::{say, say_count};
use crate::worker::Told;

const SHOWN_WARNINGS: usize = 50;

#[derive(Default)]
pub struct Messages {
    /// For the status bar.
    pub note: String,
    failure: Option<Problem>,
    warnings: Vec<Problem>,
    notices: Vec<Problem>,
    dismissed: Vec<Problem>,
}

impl Messages {
    pub fn tell(&mut self, outcome: Result<Told, Problem>) {
        let (told, failure) =
            outcome.map_or_else(|it| (Told::default(), Some(it)), |it| (it, None));
        (self.note, self.warnings, self.failure) =
            (line(&told.notes.join(" "), 400), told.warnings, failure);
    }

    /// A notice stays until it is dismissed, also once its cause is mended.
    pub fn follow(&mut self, listing: &Listing) {
        self.dismissed.retain(|it| listing.notices().contains(it));
        for notice in listing.notices() {
            if !self.notices.contains(notice) && !self.dismissed.contains(notice) {
                self.notices.push(notice.clone());
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
        if self.failure.is_none() && self.warnings.is_empty() && self.notices.is_empty() {
            return;
        }
        let palette = Palette::of(ui);
        let frame = Frame::NONE.fill(palette.panel).inner_margin(Margin::symmetric(16, 10));
        Panel::bottom("messages").frame(frame).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let is_dismissed = ui.button(say("dismiss")).clicked();
                ui.vertical(|ui| {
                    let area = ScrollArea::vertical().max_height(190.0).min_scrolled_height(190.0);
                    area.show(ui, |ui| self.list(ui, listing, actions));
                });
                if is_dismissed {
                    self.dismissed.append(&mut self.notices);
                    (self.failure, self.warnings) = (None, Vec::new());
                }
            });
        });
    }

    fn list(&self, ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
        let palette = Palette::of(ui);
        let cards = self
            .failure
            .iter()
            .map(|it| (it, palette.error))
            .chain(self.notices.iter().map(|it| (it, palette.warning)));
        cards.for_each(|(problem, colour)| problem_card(ui, problem, colour, listing, actions));
        for warning in self.warnings.iter().take(SHOWN_WARNINGS) {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let best = remedies(warning, listing).next();
                    actions.extend(best.filter(|it| ui.button(&it.0).clicked()).map(|it| it.1));
                    let text = RichText::new(sentence(warning.message())).color(palette.warning);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(text).truncate())
                    });
                });
            });
        }
        if self.warnings.len() > SHOWN_WARNINGS {
            ui.weak(say_count("more-in-the-list", self.warnings.len() - SHOWN_WARNINGS));
        }
    }
}
