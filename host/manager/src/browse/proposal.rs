//! The question before mods are downloaded.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use towbar::catalog::Listing;
use towbar::catalog::text::file_size;
use towbar_index::{Proposal, Step};

use crate::action::Action;
use crate::dialogs::buttons;
use crate::parts::{line, primary, sentence};
use crate::theme::Palette;
use crate::words::{say, say_of};

pub fn ask(ui: &mut Ui, proposal: &Proposal, listing: &Listing) -> Option<Action> {
    let is_update =
        !proposal.steps().is_empty() && proposal.steps().iter().all(|it| it.replaces.is_some());
    ui.heading(say(if is_update { "update-question" } else { "get-question" }));
    // What needs the player's consent must not be out of sight below what does not.
    let mut steps =
        Vec::from_iter(proposal.steps().iter().map(|it| (it, it.remarks(listing.translations()))));
    steps.sort_by_key(|(_, remarks)| !remarks.iter().any(|it| it.1));
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        steps.iter().for_each(|(step, remarks)| show_step(ui, step, remarks));
        proposal.turned_on().for_each(|name| _ = ui.label(say_of("will-turn-on", line(name, 60))));
        for warning in proposal.warnings() {
            ui.colored_label(
                Palette::of(ui).warning,
                sentence(warning.clone().with_names(listing).message()),
            );
        }
    });
    ui.weak(say_of("download-size", file_size(proposal.bytes())));
    let verb = if proposal.needs_consent() { "trust-agree-and-install" } else { "install-it-all" };
    buttons(ui, |ui| primary(ui, &say(verb)).clicked()).then(|| Action::Download(proposal.clone()))
}

fn show_step(ui: &mut Ui, step: &Step, remarks: &[(String, bool)]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let source = say_of("from-source", line(&step.offer.source().name, 20));
                ui.weak(format!("{} {source}", file_size(step.release.size())));
                let title = RichText::new(line(&step.title(), 100)).size(15.0);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(title).truncate())
                });
            });
        });
        for (remark, needs_consent) in remarks {
            let palette = Palette::of(ui);
            ui.colored_label(
                if *needs_consent { palette.warning } else { palette.weak },
                line(remark, 4000),
            );
        }
    });
}
