//! The bars above and below every page.

use egui::containers::menu::MenuButton;
use egui::{
    Align, Button, Key, Label, Layout, Modifiers, ProgressBar, RichText, ScrollArea, Theme, Ui,
};
use towbar::Backend;
use towbar::catalog::{Edit, Listing, Runtime, language_name};

use crate::Manager;
use crate::action::Action;
use crate::dialogs::{Dialog, Question};
use crate::parts::{combo, line, primary};
use crate::pickers::Picker;
use crate::theme::Palette;
use crate::words::{say, say_of, say_with};
use crate::worker::Shown;

/// The width that the top bar needs to be one line.
const ONE_LINE: f32 = 1060.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Server,
    Mods,
    Browse,
    Saves,
    Log,
    Running,
}

pub fn top(manager: &mut Manager, ui: &mut Ui, is_live: bool, actions: &mut Vec<Action>) {
    let is_narrow = ui.available_width() < ONE_LINE;
    ui.horizontal(|ui| {
        if manager.server.is_some() {
            ui.selectable_value(&mut manager.tab, Tab::Server, say("tab-server"));
        }
        ui.selectable_value(&mut manager.tab, Tab::Mods, say("tab-mods"));
        ui.selectable_value(&mut manager.tab, Tab::Browse, say("tab-browse"));
        ui.selectable_value(&mut manager.tab, Tab::Saves, say("tab-saves"));
        ui.selectable_value(&mut manager.tab, Tab::Log, say("tab-log"));
        if is_live {
            ui.selectable_value(&mut manager.tab, Tab::Running, say("tab-running"));
        }
        let Some(shown) = &manager.shown else { return };
        if !is_narrow {
            ui.separator();
            profiles(ui, &shown.listing, actions);
            commands(manager, shown, ui, actions);
        }
    });
    if let Some(shown) = manager.shown.as_ref().filter(|_| is_narrow) {
        ui.horizontal(|ui| {
            profiles(ui, &shown.listing, actions);
            commands(manager, shown, ui, actions);
        });
    }
}

fn commands(manager: &Manager, shown: &Shown, ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if let Some(launcher) = &manager.launcher {
            let text = if launcher.is_running() { say("launched") } else { say("launch") };
            if ui.add_enabled_ui(!launcher.is_running(), |ui| primary(ui, &text)).inner.clicked() {
                actions.push(Action::Launch { despite_crash: false });
            }
        }
        ui.menu_button(say("install"), |ui| install_menu(ui, &shown.listing, actions));
        if ui.button(say("sort")).on_hover_text(say("sort-hint")).clicked() {
            actions.push(Action::Ask(Edit::Sort));
        }
        ui.separator();
        for (edit, text, step, keys) in [
            (Edit::Redo, say("redo"), &shown.redoable, "Ctrl+Y"),
            (Edit::Undo, say("undo"), &shown.undoable, "Ctrl+Z"),
        ] {
            let button = ui.add_enabled(step.is_some(), Button::new(text));
            if button
                .on_hover_text(format!("{} ({keys})", line(step.as_deref().unwrap_or(""), 80)))
                .clicked()
            {
                actions.push(Action::Edit(edit));
            }
        }
    });
}

pub fn history_keys(ui: &Ui, shown: &Shown, actions: &mut Vec<Action>) {
    let keys = [
        (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Edit::Redo, &shown.redoable),
        (Modifiers::COMMAND, Key::Y, Edit::Redo, &shown.redoable),
        (Modifiers::COMMAND, Key::Z, Edit::Undo, &shown.undoable),
    ];
    for (modifiers, key, edit, step) in keys {
        if ui.input_mut(|input| input.consume_key(modifiers, key)) && step.is_some() {
            actions.push(Action::Edit(edit));
        }
    }
}

fn profiles(ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
    let (active, label) = (listing.profile(), ui.weak(say("profile")));
    let choice = combo("profile", 150.0, line(active, 18)).height(480.0);
    let choice = choice.show_ui(ui, |ui| {
        for name in listing.profiles() {
            if ui.selectable_label(name == active, name).clicked() {
                actions.push(Action::Edit(Edit::SwitchProfile(name.clone())));
            }
        }
        ui.separator();
        let question =
            |question: Question, text: String| Action::Open(Dialog::Typing(question, text));
        let entries = [
            (say("menu-new-profile"), question(Question::NewProfile, String::new())),
            (
                say("menu-copy-profile"),
                question(Question::CopyProfile, say_of("name-of-copy", active)),
            ),
            (say("menu-rename-profile"), question(Question::RenameProfile, active.into())),
            (say("menu-delete-profile"), Action::Open(Dialog::DeleteProfile)),
            (
                say("menu-export-profile"),
                Action::Pick(Picker::Export { profile: active.into(), has_mods: false }),
            ),
            (
                say("menu-export-with-mods"),
                Action::Pick(Picker::Export { profile: active.into(), has_mods: true }),
            ),
            (say("menu-import-profile"), Action::Pick(Picker::Import)),
        ];
        actions.extend(
            entries
                .into_iter()
                .filter(|(text, _)| ui.selectable_label(false, text).clicked())
                .map(|it| it.1),
        );
    });
    choice.response.labelled_by(label.id);
}

fn install_menu(ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
    let entries = [
        (say("menu-zips"), Action::Pick(Picker::Zips)),
        (say("menu-folder"), Action::Pick(Picker::Folder)),
        (say("menu-path"), Action::Open(Dialog::Typing(Question::InstallPath, String::new()))),
        (say("menu-restore"), Action::Open(Dialog::Restore)),
        (say("menu-sources"), Action::Open(Dialog::Sources(Default::default()))),
        (say("menu-prune"), Action::FindSpareCopies),
        (say("menu-open-folder"), Action::OpenFolder(listing.home().join("mods"))),
    ];
    actions
        .extend(entries.into_iter().filter(|(text, _)| ui.button(text).clicked()).map(|it| it.1));
}

pub fn status(manager: &mut Manager, ui: &mut Ui, actions: &mut Vec<Action>) {
    let quiet = |text: String| Button::new(RichText::new(text).small()).frame_when_inactive(false);
    let row = egui::vec2(ui.available_width(), 26.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let (text, other) = if ui.visuals().dark_mode {
            (say("light"), Theme::Light)
        } else {
            (say("dark"), Theme::Dark)
        };
        if manager.owns_window && ui.add(quiet(text)).on_hover_text(say("colours-hint")).clicked() {
            ui.ctx().set_theme(other);
        }
        if ui.add(quiet(say("copy-report"))).on_hover_text(say("copy-report-hint")).clicked() {
            actions.push(Action::CopyReport);
        }
        manager.shown.iter().for_each(|shown| language_menu(ui, &shown.listing, actions));
        if let Some(shown) = manager.shown.as_ref().filter(|_| Backend::CAN_COMPILE) {
            compiling_switch(ui, shown.listing.runtime(), actions);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let counts = manager.list.counts;
            if counts.all > 0 {
                let values = [("count", counts.loading.into()), ("all", counts.all.into())];
                ui.label(RichText::new(say_with("will-load", values)).small());
                ui.add_space(12.0);
            }
            let fetching =
                manager.browse.label().zip(manager.browse.browser.activity().map(|it| it.1));
            let Some((label, progress)) =
                manager.worker.current().map(|it| (it.0.to_owned(), it.1)).or(fetching)
            else {
                ui.add(Label::new(RichText::new(&manager.messages.note).small().weak()).truncate());
                return;
            };
            ui.label(RichText::new(format!("{}…", line(&label, 60))).small().weak());
            if let Some(fraction) = progress.fraction() {
                ui.add(
                    ProgressBar::new(fraction)
                        .desired_width((ui.available_width() - 80.0).clamp(20.0, 200.0))
                        .desired_height(6.0)
                        .fill(Palette::of(ui).accent),
                );
            }
            let can_cancel = progress.fraction().is_some() || manager.browse.browser.is_getting();
            if can_cancel
                && ui.add_enabled(!progress.is_cancelled(), quiet(say("cancel"))).clicked()
            {
                actions.push(Action::Cancel);
            }
        });
    });
}

fn language_menu(ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
    // Whoever cannot read the rest must still find it.
    let text = RichText::new(format!("🌐 {}", say("language"))).small();
    MenuButton::from_button(Button::new(text).frame_when_inactive(false)).ui(ui, |ui| {
        let tags = listing.translations().languages().into_iter().map(Some);
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for tag in [None].into_iter().chain(tags) {
                let name = tag.as_deref().map_or_else(|| say("system-language"), language_name);
                if ui.selectable_label(tag.as_deref() == listing.language(), name).clicked() {
                    actions.push(Action::Edit(Edit::SetLanguage(tag)));
                }
            }
        });
    });
}

fn compiling_switch(ui: &mut Ui, runtime: Runtime, actions: &mut Vec<Action>) {
    let mut is_on = runtime != Runtime::Wamr;
    let switch = ui.checkbox(&mut is_on, RichText::new(say("compile-busy")).small());
    if switch.on_hover_text(say("compile-busy-hint")).changed() {
        let runtime = if is_on { Runtime::Auto } else { Runtime::Wamr };
        actions.push(Action::Edit(Edit::SetRuntime(runtime)));
    }
}
