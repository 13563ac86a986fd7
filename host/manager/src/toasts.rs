//! What a player is told over the game, while the manager is closed: each fault, a mod that slows the
//! game down, and what can be done.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Align2, Area, Context, Frame, Order, RichText, Stroke, Ui};
use towbar::catalog::{Edit, Listing};

use crate::Live;
use crate::action::Action;
use crate::live::title;
use crate::parts::{bisect_button, line, primary, sentence};
use crate::theme::Palette;
use crate::words::{say, say_count, say_of};

const FRAMES: usize = 4;
const SHOWN: usize = 3;
const WIDTH: f32 = 400.0;

#[derive(Default)]
pub struct Toasts {
    /// Each mod whose toast was answered, with the fault that it still has.
    answered: BTreeMap<String, String>,
    /// The mods that the player keeps although they slow the game down.
    tolerated: BTreeSet<String>,
    /// How the search for a cause stands, or why something that was asked for failed.
    pub news: Option<String>,
    pub are_shown: bool,
}

fn toast(ui: &mut Ui, edge: egui::Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::window(ui.style()).inner_margin(14).stroke(Stroke::new(1.0, edge)).show(ui, |ui| {
        ui.set_width(WIDTH);
        contents(ui);
    });
}

impl Toasts {
    pub fn show(
        &mut self,
        context: &Context,
        live: &Live,
        listing: &Listing,
        can_bisect: bool,
        actions: &mut Vec<Action>,
    ) {
        self.answered.retain(|id, reason| live.faults().any(|fault| fault == (id, reason)));
        let faults = Vec::from_iter(
            live.faults().filter(|(id, _)| !self.answered.contains_key(*id)).take(SHOWN),
        );
        let heaviest = live.heaviest_of_overload().filter(|(id, _)| !self.tolerated.contains(*id));
        self.are_shown = !faults.is_empty() || heaviest.is_some() || self.news.is_some();
        let area = Area::new(egui::Id::unique("towbar toasts"))
            .order(Order::Foreground)
            .anchor(Align2::RIGHT_TOP, [-16.0, 16.0]);
        area.show(context, |ui| {
            let palette = Palette::of(ui);
            for (id, reason) in faults {
                toast(ui, palette.error, |ui| {
                    ui.label(
                        RichText::new(say_of("was-stopped", title(id, listing)))
                            .size(16.0)
                            .color(palette.error),
                    );
                    ui.label(sentence(reason));
                    for frame in live.stack_of(id).iter().take(FRAMES) {
                        ui.label(
                            RichText::new(format!("in {}", line(frame, 120))).monospace().weak(),
                        );
                    }
                    if ui.horizontal(|ui| offer(ui, id, can_bisect, actions)).inner {
                        self.answered.insert(id.to_owned(), reason.to_owned());
                    }
                });
            }
            if let Some((id, milliseconds)) = heaviest {
                toast(ui, palette.warning, |ui| {
                    let heading = say_of("is-slow", title(id, listing));
                    ui.label(RichText::new(heading).size(16.0).color(palette.warning));
                    ui.label(say_count("is-heaviest", milliseconds.round() as usize));
                    ui.horizontal(|ui| {
                        if primary(ui, &say("disable")).clicked() {
                            actions.push(Action::Ask(Edit::Disable(vec![id.into()])));
                        }
                        self.tolerated
                            .extend(ui.button(say("keep-it")).clicked().then(|| id.to_owned()));
                    });
                });
            }
            if let Some(news) = self.news.clone() {
                toast(ui, palette.accent, |ui| {
                    ui.label(sentence(&news));
                    self.news.take_if(|_| ui.button(say("close")).clicked());
                });
            }
        });
    }
}

/// Returns whether the player has dismissed it. The other answers take it away by their effect.
fn offer(ui: &mut Ui, id: &str, can_bisect: bool, actions: &mut Vec<Action>) -> bool {
    if primary(ui, &say("restart")).clicked() {
        actions.push(Action::Restart(id.into()));
    }
    if ui.button(say("disable")).clicked() {
        actions.push(Action::Ask(Edit::Disable(vec![id.into()])));
    }
    ui.add_enabled_ui(can_bisect, |ui| bisect_button(ui, Some(id), actions));
    ui.button(say("dismiss")).clicked()
}
