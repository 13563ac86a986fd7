//! The pane beside the list: all about the selected mod.

mod drafts;
mod relations;
mod settings;

use std::collections::HashSet;

use egui::{Frame, Grid, Label, Margin, RichText, ScrollArea, Sense, Ui, vec2};
use towbar::catalog::{Edit, Listing, ModKind, Row};
use towbar_index::Outdated;

use crate::action::Action;
use crate::dialogs::{Dialog, Question};
use crate::later::Later;
use crate::list::List;
use crate::mod_page::ModPage;
use crate::parts::{badge, banner, kind_badge, line, name_of, paragraphs, problem_card, section};
use crate::theme::Palette;
use crate::thumbnails::{Reading, Thumbnails};
use crate::words::{say, say_count, say_of};
use drafts::Drafts;
use relations::Overrides;

/// A manifest may hold any number of most things. A pane holds this many of each.
const LISTED: usize = 100;

/// Each message has what the keys do, and the attribute `keys`.
const KEYS: [&str; 7] =
    ["key-move", "key-turn", "key-select", "key-remove", "key-undo", "key-search", "key-install"];

#[derive(Default)]
pub struct Detail {
    overrides: Overrides,
    pages: Later<Reading, ModPage>,
    pub drafts: Drafts,
}

impl Detail {
    /// Drops what was worked out from the last listing.
    pub fn forget(&mut self) {
        self.overrides = Overrides::default();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        listing: &Listing,
        list: &List,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        let selected = list.selected();
        let only =
            selected.iter().next().filter(|_| selected.len() == 1).and_then(|id| listing.get(id));
        ScrollArea::vertical().id_salt(only.map(Row::id)).auto_shrink(false).show(ui, |ui| {
            Frame::NONE.inner_margin(Margin::same(18)).show(ui, |ui| match only {
                Some(row) => {
                    heading(ui, row, thumbnails);
                    ui.add_space(6.0);
                    list.updates.get(row.id()).into_iter().for_each(|it| update(ui, it, actions));
                    self.one(ui, listing, row, actions);
                }
                None if selected.is_empty() => none(ui),
                None => several(ui, selected, actions),
            });
        });
    }

    fn one(&mut self, ui: &mut Ui, listing: &Listing, row: &Row, actions: &mut Vec<Action>) {
        let palette = Palette::of(ui);
        let problems = row
            .error()
            .map(|it| (it, palette.error))
            .into_iter()
            .chain(row.warnings().iter().map(|it| (it, palette.warning)));
        problems
            .take(LISTED)
            .for_each(|(problem, colour)| problem_card(ui, problem, colour, listing, actions));
        if row.has_crashed() && ui.link(say("not-at-fault")).clicked() {
            actions.push(Action::Edit(Edit::ForgetCrash(row.id().into())));
        }
        if let Some(note) = row.note() {
            ui.label(RichText::new(line(note, 2000)).italics().color(palette.accent));
        }
        if let Some(files) = row.files() {
            let (manifest, own) = (files.manifest(), files.clone());
            paragraphs(ui, row.description().unwrap_or_default());
            if let Some(link) = manifest.link() {
                ui.hyperlink_to(line(link, 200), link);
            }
            self.drafts.show(ui, row, actions);
            relations::dependencies(ui, listing, row, manifest, actions);
            powers(ui, row, actions);
            self.overrides.show(ui, listing, row);
            if let Some(page) =
                self.pages.get(ui.ctx(), Reading::of(files), move || ModPage::of(own.about()))
            {
                page.show_additions(ui);
                page.show_documents(ui, false);
            }
        }
        files(ui, listing, row, actions);
    }
}

fn update(
    ui: &mut Ui,
    Outdated { id, latest, withdrawn, .. }: &Outdated,
    actions: &mut Vec<Action>,
) {
    if let Some(why) = withdrawn {
        ui.colored_label(Palette::of(ui).warning, say_of("trust-withdrawn", line(why, 300)));
    }
    if latest.as_ref().is_some_and(|it| {
        banner(ui, &say_of("version-is-out", line(it, 24)), &say("update")).clicked()
    }) {
        actions.push(Action::Update(vec![id.clone()]));
    }
}

fn none(ui: &mut Ui) {
    ui.heading(say("load-order"));
    ui.label(say("load-order-help"));
    section(ui, &say("keys"));
    ui.spacing_mut().interact_size.y = 20.0;
    Grid::new("keys").spacing([20.0, 4.0]).show(ui, |ui| {
        for message in KEYS {
            ui.weak(say(&format!("{message}.keys")));
            ui.label(say(message));
            ui.end_row();
        }
    });
}

fn several(ui: &mut Ui, selected: &HashSet<String>, actions: &mut Vec<Action>) {
    ui.heading(say_count("selected", selected.len()));
    ui.label(say("drag-all"));
    ui.horizontal(|ui| {
        let edits = [
            (say("turn-on"), Edit::Enable as fn(_) -> _),
            (say("turn-off"), Edit::Disable),
            (say("remove"), Edit::Remove),
        ];
        let chosen = edits.into_iter().filter(|(text, _)| ui.button(text).clicked());
        actions
            .extend(chosen.map(|(_, edit)| Action::Edit(edit(selected.iter().cloned().collect()))));
    });
}

fn heading(ui: &mut Ui, row: &Row, thumbnails: &mut Thumbnails) {
    ui.horizontal_top(|ui| {
        let (area, _) = ui.allocate_exact_size(vec2(56.0, 56.0), Sense::hover());
        thumbnails.paint(ui, row, area, 1.0);
        ui.add_space(4.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.heading(name_of(row));
            ui.horizontal(|ui| {
                kind_badge(ui, row);
                let author = row
                    .manifest()
                    .and_then(|it| it.author.as_ref())
                    .map(|it| format!("  {}", say_of("by-author", line(it, 80))));
                let text = format!(
                    "{}{}",
                    line(row.version().unwrap_or(""), 40),
                    author.unwrap_or_default()
                );
                ui.add(Label::new(RichText::new(text).weak()).truncate());
            });
        });
    });
}

fn powers(ui: &mut Ui, row: &Row, actions: &mut Vec<Action>) {
    let (Some(files), palette) = (row.files(), Palette::of(ui)) else { return };
    let (capabilities, added) = (&files.manifest().capabilities, row.added_capabilities());
    section(ui, &say("trust-capabilities"));
    if files.kind() == ModKind::Native {
        ui.colored_label(palette.native, say("trust-anything"));
        if row.is_allowed() && ui.button(say("trust-withdraw")).clicked() {
            actions.push(Action::Edit(Edit::Disallow(row.id().into())));
        }
    } else if capabilities.is_empty() {
        ui.weak(say("trust-no-capability"));
    }
    if capabilities.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for name in capabilities.iter().take(LISTED) {
            match added.contains(&name.as_str()) {
                true => badge(ui, &say_of("trust-new-capability", line(name, 24)), palette.warning),
                false => badge(ui, &line(name, 40), palette.accent),
            };
        }
    });
}

fn files(ui: &mut Ui, listing: &Listing, row: &Row, actions: &mut Vec<Action>) {
    section(ui, &say("files"));
    if let Some(path) = row.path() {
        let shown = path.strip_prefix(listing.home()).unwrap_or(path).display().to_string();
        if ui.link(line(&shown, 200)).clicked() {
            // Opening a zip would hand it to some other program.
            let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(path);
            actions.push(Action::OpenFolder(folder.into()));
        }
    }
    if let Some(version) = row.kept_version().or(row.version()).filter(|_| row.files().is_some()) {
        let mut is_kept = row.kept_version().is_some();
        if ui
            .checkbox(&mut is_kept, say_of("keep-version", line(version, 24)))
            .on_hover_text(say("keep-version-hint"))
            .changed()
        {
            actions.push(Action::Edit(Edit::KeepVersion(
                row.id().into(),
                is_kept.then(|| version.into()),
            )));
        }
    }
    if row.is_read_only() {
        ui.weak(say("is-read-only"));
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button(say("menu-note")).clicked() {
            actions.push(Action::Open(Dialog::Typing(
                Question::Note(row.id().into()),
                row.note().unwrap_or("").into(),
            )));
        }
        let mut offered = HashSet::new();
        let versions = row.kept().iter().filter_map(|kept| kept.version()).map(ToString::to_string);
        for version in versions.filter(|version| offered.insert(version.clone())).take(LISTED) {
            if ui.button(say_of("go-back-to", line(&version, 24))).clicked() {
                actions.push(Action::Edit(Edit::Rollback {
                    id: row.id().into(),
                    version: Some(version),
                }));
            }
        }
        if !row.is_read_only()
            && ui.button(say("remove")).on_hover_text(say("remove-hint")).clicked()
        {
            actions.push(Action::Edit(Edit::Remove(vec![row.id().into()])));
        }
    });
}
