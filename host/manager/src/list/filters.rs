//! Search and filters.

use egui::{Align, Key, Layout, Modifiers, RichText, TextEdit, Ui};
use towbar::catalog::{Listing, ModKind, Row};

use crate::parts::combo;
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
}

impl Counts {
    pub fn of(listing: &Listing) -> Self {
        let count = |test: fn(&&Row) -> bool| listing.rows().iter().filter(test).count();
        Self {
            all: listing.rows().len(),
            loading: count(|it| it.will_load()),
            new: count(|it| it.is_new()),
            troubled: count(|it| State::Troubled.has(it)),
        }
    }
}

impl State {
    fn has(self, row: &Row) -> bool {
        match self {
            Self::All => true,
            Self::On => row.is_enabled(),
            Self::Off => !row.is_enabled(),
            Self::New => row.is_new(),
            Self::Troubled => row.problems().next().is_some(),
        }
    }
}

impl Filters {
    pub fn passing(&self, listing: &Listing) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let has_words = |row: &Row| {
            let of_manifest =
                row.manifest().into_iter().flat_map(|it| it.author.iter().chain([&it.name]));
            let texts: Vec<_> = [row.id(), row.name()]
                .into_iter()
                .chain(row.description())
                .chain(of_manifest.map(String::as_str))
                .map(str::to_lowercase)
                .collect();
            search.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
        };
        let has_kind =
            |row: &Row| self.kind.is_none() || self.kind == row.files().map(|files| files.kind());
        let passes = |row: &Row| {
            self.state.has(row) && has_kind(row) && (search.is_empty() || has_words(row))
        };
        (0..listing.rows().len()).filter(|&place| passes(&listing.rows()[place])).collect()
    }

    /// Returns whether they have changed.
    pub fn show(&mut self, ui: &mut Ui, counts: Counts) -> bool {
        let (before, palette) = (self.clone(), Palette::of(ui));
        let is_narrow = ui.available_width() < 540.0;
        if is_narrow {
            self.search_field(ui);
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let chosen = KINDS.iter().find(|it| it.0 == self.kind).map_or("", |it| it.1);
                ui.name_inputs(say("kind"), |ui| {
                    let choice = combo("kind", 90.0, say(chosen));
                    choice.show_ui(ui, |ui| {
                        KINDS.map(|(kind, text)| {
                            ui.selectable_value(&mut self.kind, kind, say(text))
                        })
                    });
                });
                let counted = [
                    (State::Troubled, say("only-problems"), counts.troubled, palette.warning),
                    (State::New, say("only-new"), counts.new, palette.accent),
                ];
                for (state, text, count, colour) in counted {
                    if count > 0 || self.state == state {
                        ui.selectable_value(
                            &mut self.state,
                            state,
                            RichText::new(format!("{text} {count}")).color(colour),
                        );
                    }
                }
                for (state, text) in [
                    (State::Off, say("only-off")),
                    (State::On, say("only-on")),
                    (State::All, say("all")),
                ] {
                    ui.selectable_value(&mut self.state, state, text);
                }
                if !is_narrow {
                    ui.add_space(6.0);
                    self.search_field(ui);
                }
            });
        });
        *self != before
    }

    fn search_field(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.search)
            .hint_text(say("search"))
            .desired_width(f32::INFINITY);
        let field = ui.add(field.margin(egui::vec2(8.0, 5.0)));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(say("search")));
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            field.request_focus();
        }
        if field.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowDown)) {
            field.surrender_focus();
        }
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.search.clear();
        }
    }
}
