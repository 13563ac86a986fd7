//! Search and filters.

use egui::{Align, Layout, RichText, Ui};
use towbar::catalog::{Listing, ModKind, Row};

use crate::browse::Updates;
use crate::parts::{combo, search_field};
use crate::theme::Palette;
use crate::words::say;

const KINDS: [(Option<ModKind>, &str); 5] = [
    (None, "any-kind"),
    (Some(ModKind::Script), "only-script"),
    (Some(ModKind::Wasm), "only-wasm"),
    (Some(ModKind::Native), "only-native"),
    (Some(ModKind::Data), "only-data"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    All,
    On,
    Off,
    New,
    Troubled,
    Outdated,
    Overriding,
}

#[derive(Clone, Default, PartialEq)]
pub struct Filters {
    search: String,
    state: State,
    kind: Option<ModKind>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub all: usize,
    pub loading: usize,
    new: usize,
    troubled: usize,
    overriding: usize,
    pub outdated: usize,
}

impl Counts {
    pub fn of(listing: &Listing, updates: &Updates) -> Self {
        let count =
            |state: State| listing.rows().iter().filter(|it| state.has(it, updates)).count();
        Self {
            all: listing.rows().len(),
            loading: listing.rows().iter().filter(|it| it.will_load()).count(),
            new: count(State::New),
            troubled: count(State::Troubled),
            overriding: count(State::Overriding),
            outdated: count(State::Outdated),
        }
    }
}

impl State {
    fn has(self, row: &Row, updates: &Updates) -> bool {
        match self {
            Self::All => true,
            Self::On => row.is_enabled(),
            Self::Off => !row.is_enabled(),
            Self::New => row.is_new(),
            Self::Troubled => row.problems().next().is_some(),
            Self::Outdated => updates.get(row.id()).is_some_and(|it| it.latest.is_some()),
            Self::Overriding => row.wins_and_losses() != [0, 0],
        }
    }
}

impl Filters {
    pub fn passing(&self, listing: &Listing, updates: &Updates) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let has_words = |row: &Row| {
            let of_manifest =
                row.manifest().into_iter().flat_map(|it| it.author.iter().chain([&it.name]));
            let texts: Vec<_> = [row.id(), row.name()]
                .into_iter()
                .chain(row.description())
                .chain(row.note())
                .chain(of_manifest.map(String::as_str))
                .map(str::to_lowercase)
                .collect();
            search.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
        };
        let has_kind =
            |row: &Row| self.kind.is_none() || self.kind == row.files().map(|files| files.kind());
        let passes = |row: &Row| {
            self.state.has(row, updates) && has_kind(row) && (search.is_empty() || has_words(row))
        };
        (0..listing.rows().len()).filter(|&place| passes(&listing.rows()[place])).collect()
    }

    /// Returns whether they have changed.
    pub fn show(&mut self, ui: &mut Ui, counts: Counts, is_compact: &mut bool) -> bool {
        let (before, palette) = (self.clone(), Palette::of(ui));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.toggle_value(is_compact, say("compact"));
                let chosen = KINDS.iter().find(|it| it.0 == self.kind).map_or("", |it| it.1);
                ui.name_inputs(say("kind"), |ui| {
                    let choice = combo("kind", 90.0, say(chosen));
                    choice.show_ui(ui, |ui| {
                        KINDS.map(|(kind, text)| {
                            ui.selectable_value(&mut self.kind, kind, say(text))
                        })
                    });
                });
                search_field(ui, &mut self.search);
            });
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
            for (state, key) in
                [(State::All, "all"), (State::On, "only-on"), (State::Off, "only-off")]
            {
                ui.selectable_value(&mut self.state, state, say(key));
            }
            let counted = [
                (State::New, "only-new", counts.new, palette.accent),
                (State::Troubled, "only-problems", counts.troubled, palette.warning),
                (State::Outdated, "only-outdated", counts.outdated, palette.accent),
                (State::Overriding, "only-overriding", counts.overriding, palette.text),
            ];
            for (state, key, count, colour) in counted {
                if count > 0 || self.state == state {
                    ui.selectable_value(
                        &mut self.state,
                        state,
                        RichText::new(format!("{} {count}", say(key))).color(colour),
                    );
                }
            }
        });
        *self != before
    }
}
