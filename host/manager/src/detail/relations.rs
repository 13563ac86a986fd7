//! How a mod stands to the others: dependencies both ways, and overridden files.

use egui::{Label, RichText, Ui};
use towbar::catalog::{Listing, Manifest, Row, VersionRange};

use super::LISTED;
use crate::action::Action;
use crate::parts::{line, name_of, section};
use crate::theme::Palette;
use crate::words::{say, say_count, say_of};

pub fn dependencies(
    ui: &mut Ui,
    listing: &Listing,
    row: &Row,
    manifest: &Manifest,
    actions: &mut Vec<Action>,
) {
    let ranged = [
        (say("needs"), &manifest.dependencies),
        (say("works-with"), &manifest.optional_dependencies),
        (say("conflicts-with"), &manifest.conflicts),
    ];
    for (title, mods) in ranged.into_iter().filter(|(_, mods)| !mods.is_empty()) {
        section(ui, &title);
        mods.iter()
            .take(LISTED)
            .for_each(|(id, range)| other_mod(ui, listing, id, Some(range), actions));
    }
    if !row.needed_by().is_empty() {
        section(ui, &say("used-by"));
        row.needed_by()
            .iter()
            .take(LISTED)
            .for_each(|id| other_mod(ui, listing, id, None, actions));
        more(ui, row.needed_by().len());
    }
}

fn other_mod(
    ui: &mut Ui,
    listing: &Listing,
    id: &str,
    range: Option<&VersionRange>,
    actions: &mut Vec<Action>,
) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_wrapped(|ui| {
            let other = listing.get(id).filter(|other| other.path().is_some());
            match other {
                Some(other) => actions
                    .extend(ui.link(name_of(other)).clicked().then(|| Action::Reveal(id.into()))),
                None => _ = ui.label(line(id, 80)),
            }
            if let Some(range) = range.filter(|range| !range.is_any()) {
                ui.label(line(&range.to_string(), 40));
            }
            ui.label(
                RichText::new(match other {
                    None => say("is-not-installed"),
                    Some(other) if other.will_load() => say("is-on"),
                    Some(other) if other.is_enabled() => say("is-skipped"),
                    Some(_) => say("is-off"),
                })
                .small()
                .weak(),
            );
        });
    });
}

fn more(ui: &mut Ui, count: usize) {
    if count > LISTED {
        ui.weak(say_count("and-more", count - LISTED));
    }
}

/// Where among the listing's conflicts those of one mod are.
#[derive(Default)]
pub struct Overrides(Option<(String, Vec<usize>)>);

impl Overrides {
    pub fn show(&mut self, ui: &mut Ui, listing: &Listing, row: &Row) {
        let (conflicts, palette) = (listing.conflicts(), Palette::of(ui));
        self.0.take_if(|(id, _)| id != row.id());
        let find = || {
            (
                row.id().into(),
                (0..conflicts.len()).filter(|&at| conflicts[at].involves(row.id())).collect(),
            )
        };
        let (_, own) = self.0.get_or_insert_with(find);
        if own.is_empty() {
            return;
        }
        section(ui, &say("overridden-files"));
        let name = |owner: &Option<String>| {
            owner.as_ref().and_then(|id| listing.get(id)).map_or_else(|| say("the-game"), name_of)
        };
        for conflict in own.iter().take(LISTED).map(|&at| &conflicts[at]) {
            let (text, colour) = match conflict.winner.as_deref() == Some(row.id()) {
                true => (
                    say_of(
                        "wins-over",
                        Vec::from_iter(conflict.losers.iter().map(name)).join(", "),
                    ),
                    palette.good,
                ),
                false => (say_of("loses-to", name(&conflict.winner)), palette.warning),
            };
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.add(Label::new(RichText::new(line(&conflict.path, 200)).monospace()).wrap());
                ui.label(RichText::new(line(&text, 300)).small().color(colour));
            });
        }
        more(ui, own.len());
    }
}
