//! The pane beside the results: all about the chosen mod.

use std::sync::Arc;

use egui::{Frame, Label, Margin, RichText, ScrollArea, Sense, Ui, vec2};
use towbar::catalog::Listing;
use towbar::catalog::text::file_size;
use towbar_index::Offer;

use super::Browse;
use super::results::step_for;
use crate::action::Action;
use crate::mod_page::ModPage;
use crate::parts::{badge, line, paragraphs, primary, section, sentence};
use crate::theme::Palette;
use crate::thumbnails::Thumbnails;
use crate::words::{say, say_of};

/// An index may hold any number of most things.
const LISTED: usize = 50;

impl Browse {
    pub fn show_chosen(
        &mut self,
        ui: &mut Ui,
        listing: &Listing,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        let Some(offer) = self.chosen.clone() else { return };
        ScrollArea::vertical().id_salt(offer.id()).auto_shrink(false).show(ui, |ui| {
            Frame::NONE.inner_margin(Margin::same(18)).show(ui, |ui| {
                heading(ui, &offer, thumbnails);
                ui.horizontal_wrapped(|ui| {
                    match step_for(&offer, listing, &self.updates) {
                        Some((text, action)) => {
                            actions.extend(primary(ui, &text).clicked().then_some(action))
                        }
                        None => actions.extend(
                            ui.button(say("show-in-list"))
                                .clicked()
                                .then(|| Action::Reveal(offer.id().into())),
                        ),
                    }
                    let source = say_of("from-source", line(&offer.source().name, 40));
                    let facts = [
                        file_size(offer.latest().size()),
                        source,
                        line(offer.latest().text("license"), 40),
                    ];
                    ui.weak(
                        Vec::from_iter(facts.into_iter().filter(|it| !it.is_empty())).join(" · "),
                    );
                });
                self.show_screenshots(ui, &offer, thumbnails);
                paragraphs(ui, offer.latest().text("description"));
                self.show_facts(ui, &offer, listing);
                let own = offer.clone();
                match self.pages.get(ui.ctx(), offer.latest().sha256().into(), move || {
                    own.about().map(ModPage::of)
                }) {
                    Some(Ok(page)) => {
                        page.show_additions(ui);
                        page.show_documents(ui, true);
                    }
                    Some(Err(problem)) => {
                        _ = ui.colored_label(Palette::of(ui).warning, sentence(problem.message()))
                    }
                    None => _ = ui.spinner(),
                }
            });
        });
    }

    fn show_screenshots(&mut self, ui: &mut Ui, offer: &Arc<Offer>, thumbnails: &mut Thumbnails) {
        let all = offer.latest().screenshots();
        let Some(shown) = all.get(self.screenshot).or(all.first()) else { return };
        let (area, _) =
            ui.allocate_exact_size(vec2(1.0, 9.0 / 16.0) * ui.available_width(), Sense::hover());
        thumbnails.paint_screenshot(ui, offer, shown, area);
        if all.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                (0..all.len()).for_each(|at| {
                    _ = ui.selectable_value(&mut self.screenshot, at, (at + 1).to_string())
                })
            });
        }
    }

    fn show_facts(&mut self, ui: &mut Ui, offer: &Offer, listing: &Listing) {
        let (release, palette) = (offer.latest(), Palette::of(ui));
        let mut tag = None;
        if release.list("tags").next().is_some() {
            ui.horizontal_wrapped(|ui| {
                tag = release
                    .list("tags")
                    .take(LISTED)
                    .filter(|it| ui.small_button(line(it, 24)).clicked())
                    .last()
            });
        }
        if release.dependencies().next().is_some() {
            section(ui, &say("needs"));
        }
        for (id, range) in release.dependencies().take(LISTED) {
            ui.label(format!(
                "{} {}",
                line(listing.name_of(id).unwrap_or(id), 60),
                line(if range == "*" { "" } else { range }, 40)
            ));
        }
        section(ui, &say("trust-capabilities"));
        if release.has_native_code() {
            ui.colored_label(palette.native, say("trust-anything"));
        }
        match release.list("capabilities").next() {
            Some(_) => {
                _ = ui.horizontal_wrapped(|ui| {
                    release
                        .list("capabilities")
                        .take(LISTED)
                        .for_each(|it| _ = badge(ui, &line(it, 40), palette.accent))
                })
            }
            None if !release.has_native_code() => _ = ui.weak(say("trust-no-capability")),
            None => {}
        }
        if let Some(tag) = tag {
            (self.tag, self.search) = (Some(tag.into()), String::new());
            self.search();
        }
    }
}

fn heading(ui: &mut Ui, offer: &Arc<Offer>, thumbnails: &mut Thumbnails) {
    ui.horizontal_top(|ui| {
        let (area, _) = ui.allocate_exact_size(vec2(56.0, 56.0), Sense::hover());
        thumbnails.paint_offer(ui, offer, area);
        ui.add_space(4.0);
        ui.vertical(|ui| {
            let [version, author] =
                ["version", "author"].map(|it| line(offer.latest().text(it), 60));
            let author = if author.is_empty() { author } else { say_of("by-author", author) };
            ui.heading(line(offer.name(), 80));
            ui.add(Label::new(RichText::new(format!("{version}  {author}")).weak()).truncate());
        });
    });
    ui.add_space(4.0);
}
