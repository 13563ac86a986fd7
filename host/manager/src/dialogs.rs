//! The questions that must be answered before something happens.

use egui::{Align, Context, Frame, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui};
use towbar::catalog::text::file_size;
use towbar::catalog::{Edit, Listing, Move, Spare};
use towbar_index::Proposal;

use crate::action::Action;
use crate::browse::{SourcesForm, ask_for_proposal};
use crate::parts::{line, name_of, primary};
use crate::saves::Comparison;
use crate::theme::Palette;
use crate::words::{say, say_of, say_with};

pub enum Dialog {
    Sort(Vec<Move>),
    Allow { id: String, sha256: String },
    Crashed(Vec<String>),
    Typing(Question, String),
    DeleteProfile,
    Restore,
    OtherMods(Comparison),
    Proposal(Proposal),
    Sources(SourcesForm),
    Prune(Vec<Spare>),
}

pub enum Question {
    NewProfile,
    CopyProfile,
    RenameProfile,
    InstallPath,
    /// This and the next are for the mod with an id.
    Note(String),
    Separator(String),
}

impl Dialog {
    /// What the player must see before a change is made.
    pub fn before(edit: &Edit, listing: &Listing) -> Option<Self> {
        match edit {
            Edit::Sort => Some(listing.moves()).filter(|moves| !moves.is_empty()).map(Self::Sort),
            Edit::Allow { id, sha256 } => {
                Some(Self::Allow { id: id.clone(), sha256: sha256.clone() })
            }
            _ => None,
        }
    }

    /// Returns whether it is still open.
    pub fn show(
        &mut self,
        context: &Context,
        listing: &Listing,
        actions: &mut Vec<Action>,
    ) -> bool {
        let before = actions.len();
        let frame = Frame::popup(&context.global_style()).inner_margin(22).corner_radius(10);
        let modal =
            Modal::new(egui::Id::unique("towbar dialog")).frame(frame).show(context, |ui| {
                ui.set_width(460.0);
                ui.spacing_mut().item_spacing.y = 10.0;
                actions.extend(self.contents(ui, listing));
            });
        !modal.should_close() && actions.len() == before
    }

    fn contents(&mut self, ui: &mut Ui, listing: &Listing) -> Vec<Action> {
        let name = |id: &str| listing.get(id).map_or_else(|| line(id, 80), name_of);
        let edits = |is_agreed: bool, edits: Vec<Edit>| {
            edits.into_iter().filter(|_| is_agreed).map(Action::Edit).collect()
        };
        match self {
            Self::Sort(moves) => {
                ui.heading(say("sort-question"));
                ui.label(say("sort-help"));
                rows(ui, moves, |ui, step| {
                    ui.weak(say_with(
                        "sort-step",
                        [("from", step.from.into()), ("to", step.to.into())],
                    ));
                    name(&step.id)
                });
                let is_entered = ui.memory(|it| it.focused().is_none())
                    && ui.input(|it| it.key_pressed(Key::Enter));
                edits(
                    buttons(ui, |ui| primary(ui, &say("sort-agree")).clicked()) || is_entered,
                    vec![Edit::Sort],
                )
            }
            Self::Allow { id, sha256 } => {
                ui.heading(say_of("trust-question", untranslated(listing, id)));
                ui.colored_label(Palette::of(ui).warning, say("trust-warning"));
                ui.label(say("trust-scope"));
                ui.label(RichText::new(&*sha256).monospace().size(11.0).weak());
                let allow = Edit::Allow { id: id.clone(), sha256: sha256.clone() };
                edits(buttons(ui, |ui| ui.button(say("trust-allow")).clicked()), vec![allow])
            }
            Self::Crashed(ids) => {
                let names = Vec::from_iter(ids.iter().map(|id| name(id))).join(", ");
                ui.heading(say("crashed"));
                ui.label(say_of("crashed-in", names));
                let launch = Action::Launch { despite_crash: true };
                match buttons(ui, |ui| {
                    (
                        primary(ui, &say("launch-without")).clicked(),
                        ui.button(say("launch-anyway")).clicked(),
                    )
                }) {
                    (true, _) => vec![Action::Edit(Edit::Disable(ids.clone())), launch],
                    (_, anyway) => anyway.then_some(launch).into_iter().collect(),
                }
            }
            Self::Typing(question, text) => {
                edits(question.ask(ui, text), question.edits(listing.profile(), text.trim()))
            }
            Self::OtherMods(comparison) => comparison.ask(ui, listing).into_iter().collect(),
            Self::Proposal(proposal) => {
                ask_for_proposal(ui, proposal, listing).into_iter().collect()
            }
            Self::Sources(form) => form.ask(ui, listing),
            Self::Prune(spare) => ask_to_prune(ui, spare).into_iter().collect(),
            Self::DeleteProfile => {
                let others: Vec<_> =
                    listing.profiles().iter().filter(|it| *it != listing.profile()).collect();
                let hint = say("delete-profile-help");
                choose(ui, (say("delete-profile"), hint, say("delete")), &others, None, |it| {
                    ((*it).clone(), Edit::DeleteProfile((*it).clone()))
                })
            }
            Self::Restore => {
                let hint = say("restore-mod-help");
                let all =
                    Some(listing.removed_ids()).filter(|ids| ids.len() > 1).map(Edit::Restore);
                choose(
                    ui,
                    (say("restore-mod"), hint, say("restore")),
                    listing.removed(),
                    all,
                    |kept| {
                        let version = kept.version().map(ToString::to_string);
                        let name = kept.manifest().map_or(kept.id(), |manifest| &manifest.name);
                        let text = format!(
                            "{} {}",
                            line(name, 50),
                            line(version.as_deref().unwrap_or(""), 24)
                        );
                        (text, Edit::Rollback { id: kept.id().into(), version })
                    },
                )
            }
        }
    }
}

impl Question {
    fn ask(&self, ui: &mut Ui, text: &mut String) -> bool {
        let (title, label, verb) = match self {
            Self::NewProfile => (say("new-profile"), say("new-profile-help"), say("create")),
            Self::CopyProfile => (say("copy-profile"), say("copy-profile-help"), say("copy")),
            Self::RenameProfile => {
                (say("rename-profile"), say("rename-profile-help"), say("rename"))
            }
            Self::InstallPath => (say("install-path"), say("install-path-help"), say("install-it")),
            Self::Note(_) => (say("note"), say("note-help"), say("save")),
            Self::Separator(_) => (say("separator"), say("separator-help"), say("save")),
        };
        ui.heading(title);
        let label = ui.label(label);
        let field = ui
            .add(TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6))
            .labelled_by(label.id);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let has_text =
            !text.trim().is_empty() || matches!(self, Self::Note(_) | Self::Separator(_));
        let is_clicked =
            buttons(ui, |ui| ui.add_enabled_ui(has_text, |ui| primary(ui, &verb)).inner.clicked());
        has_text && (is_entered || is_clicked)
    }

    fn edits(&self, active: &str, text: &str) -> Vec<Edit> {
        vec![match self {
            Self::Note(id) => Edit::SetNote(id.clone(), Some(text.into())),
            Self::Separator(id) => Edit::SetSeparator(id.clone(), Some(text.into())),
            Self::NewProfile => Edit::CreateProfile(text.into()),
            Self::CopyProfile => Edit::CopyProfile(active.into(), text.into()),
            Self::RenameProfile => Edit::RenameProfile(active.into(), text.into()),
            // Windows' "Copy as path" adds the quotes.
            Self::InstallPath => {
                Edit::Install(vec![shellexpand::tilde(text.trim_matches('"')).into_owned().into()])
            }
        }]
    }
}

fn ask_to_prune(ui: &mut Ui, spare: &[Spare]) -> Option<Action> {
    ui.heading(say("prune"));
    ui.label(say(if spare.is_empty() { "nothing-to-prune" } else { "trust-prune" }));
    rows(ui, spare, |ui, it| (ui.weak(file_size(it.bytes)), line(&it.title, 80)).1);
    let verb = say_of("trust-prune-agree", file_size(spare.iter().map(|it| it.bytes).sum()));
    buttons(ui, |ui| !spare.is_empty() && ui.button(verb).clicked())
        .then(|| Action::Prune(spare.into()))
}

/// Another mod may translate a mod's name, and so pass it off as one that the player trusts.
fn untranslated(listing: &Listing, id: &str) -> String {
    line(listing.get(id).and_then(|row| row.manifest()).map_or(id, |it| &it.name), 80)
}

/// The given buttons at the right, and Cancel beside them.
pub fn buttons<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(4.0);
    let row = egui::vec2(ui.available_width(), 26.0);
    let buttons = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        (add(ui), ui.button(say("cancel")))
    });
    if buttons.inner.1.clicked() {
        ui.close();
    }
    buttons.inner.0
}

/// `right` fills the right of an item's row, and returns the text for its left.
fn rows<T>(ui: &mut Ui, items: &[T], mut right: impl FnMut(&mut Ui, &T) -> String) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ScrollArea::vertical().max_height(280.0).show_rows(ui, 26.0, items.len(), |ui, visible| {
            for item in &items[visible] {
                ui.allocate_ui_with_layout(
                    egui::vec2(ui.available_width(), 26.0),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        let text = egui::Label::new(right(ui, item)).truncate();
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(text));
                    },
                );
            }
        });
    });
}

fn choose<T>(
    ui: &mut Ui,
    (title, hint, verb): (String, String, String),
    items: &[T],
    all: Option<Edit>,
    describe: impl Fn(&T) -> (String, Edit),
) -> Vec<Action> {
    let mut chosen = Vec::new();
    ui.heading(title);
    ui.label(hint);
    if items.is_empty() {
        ui.weak(say("there-is-none"));
    }
    rows(ui, items, |ui, item| {
        let (text, edit) = describe(item);
        chosen.extend(ui.button(&verb).clicked().then_some(Action::Edit(edit)));
        text
    });
    chosen.extend(
        buttons(ui, |ui| all.filter(|_| ui.button(say("restore-all")).clicked())).map(Action::Edit),
    );
    chosen
}
