//! The bars above and below every page.

use egui::{Align, Button, Key, Label, Layout, Modifiers, ProgressBar, RichText, Theme, Ui};
use towbar::Backend;
use towbar::catalog::{Edit, Listing, Runtime};

use crate::Manager;
use crate::action::Action;
use crate::dialogs::{Dialog, Question};
use crate::manager::NARROW;
use crate::parts::{combo, line, primary};
use crate::pickers::Picker;
use crate::theme::Palette;
use crate::worker::Shown;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Mods,
    Saves,
    Log,
    Running,
}

pub fn top(manager: &mut Manager, ui: &mut Ui, is_live: bool, actions: &mut Vec<Action>) {
    let is_narrow = ui.available_width() < NARROW;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut manager.tab, Tab::Mods, "Mods");
        ui.selectable_value(&mut manager.tab, Tab::Saves, "Saves");
        ui.selectable_value(&mut manager.tab, Tab::Log, "Log");
        if is_live {
            ui.selectable_value(&mut manager.tab, Tab::Running, "Running");
        }
        let Some(shown) = &manager.shown else { return };
        ui.separator();
        profiles(ui, &shown.listing, actions);
        if !is_narrow {
            commands(manager, shown, ui, actions);
        }
    });
    if let Some(shown) = manager.shown.as_ref().filter(|_| is_narrow) {
        ui.horizontal(|ui| commands(manager, shown, ui, actions));
    }
}

fn commands(manager: &Manager, shown: &Shown, ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if let Some(launcher) = &manager.launcher {
            let text = if launcher.is_running() { "Launched" } else { "Launch" };
            if ui.add_enabled_ui(!launcher.is_running(), |ui| primary(ui, text)).inner.clicked() {
                actions.push(Action::Launch { despite_crash: false });
            }
        }
        ui.menu_button("Install", |ui| install_menu(ui, &shown.listing, actions));
        if ui
            .button("Sort")
            .on_hover_text("Put each mod after what it needs. The moves are shown first")
            .clicked()
        {
            actions.push(Action::Ask(Edit::Sort));
        }
        ui.separator();
        for (edit, step, keys) in
            [(Edit::Redo, &shown.redoable, "Ctrl+Y"), (Edit::Undo, &shown.undoable, "Ctrl+Z")]
        {
            let button = ui.add_enabled(step.is_some(), Button::new(edit.to_string()));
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
    let (active, label) = (listing.profile(), ui.weak("Profile"));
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
            ("New profile…", question(Question::NewProfile, String::new())),
            ("Copy this profile…", question(Question::CopyProfile, format!("{active} copy"))),
            ("Rename this profile…", question(Question::RenameProfile, active.into())),
            ("Delete a profile…", Action::Open(Dialog::DeleteProfile)),
            ("Export this profile…", Action::Pick(Picker::Export(active.into()))),
            ("Import a profile…", Action::Pick(Picker::Import)),
        ];
        actions.extend(
            entries
                .into_iter()
                .filter(|(text, _)| ui.selectable_label(false, *text).clicked())
                .map(|it| it.1),
        );
    });
    choice.response.labelled_by(label.id);
}

fn install_menu(ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
    let entries = [
        ("From zips…", Action::Pick(Picker::Zips)),
        ("From a folder…", Action::Pick(Picker::Folder)),
        ("From a typed path…", Action::Open(Dialog::Typing(Question::InstallPath, String::new()))),
        ("Restore a removed mod…", Action::Open(Dialog::Restore)),
        ("Open the mods folder", Action::OpenFolder(listing.home().join("mods"))),
    ];
    actions
        .extend(entries.into_iter().filter(|(text, _)| ui.button(*text).clicked()).map(|it| it.1));
}

pub fn status(manager: &mut Manager, ui: &mut Ui, actions: &mut Vec<Action>) {
    let quiet = |text: &str| Button::new(RichText::new(text).small()).frame_when_inactive(false);
    let row = egui::vec2(ui.available_width(), 26.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let (text, other) =
            if ui.visuals().dark_mode { ("Light", Theme::Light) } else { ("Dark", Theme::Dark) };
        if manager.owns_window && ui.add(quiet(text)).on_hover_text("Change the colours").clicked()
        {
            ui.ctx().set_theme(other);
        }
        if ui
            .add(quiet("Copy report"))
            .on_hover_text("The mods, their problems and the log, for a bug report")
            .clicked()
        {
            actions.push(Action::CopyReport);
        }
        if let Some(shown) = manager.shown.as_ref().filter(|_| Backend::CAN_COMPILE) {
            compiling_switch(ui, shown.listing.runtime(), actions);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let counts = manager.list.counts;
            if counts.all > 0 {
                ui.label(
                    RichText::new(format!("{} of {} will load", counts.loading, counts.all))
                        .small(),
                );
                ui.add_space(12.0);
            }
            let Some((label, progress)) = manager.worker.current() else {
                ui.add(Label::new(RichText::new(&manager.messages.note).small().weak()).truncate());
                return;
            };
            ui.label(RichText::new(format!("{}…", line(label, 60))).small().weak());
            if let Some(fraction) = progress.fraction() {
                ui.add(
                    ProgressBar::new(fraction)
                        .desired_width(200.0)
                        .desired_height(6.0)
                        .fill(Palette::of(ui).accent),
                );
                if ui.add_enabled(!progress.is_cancelled(), quiet("Cancel")).clicked() {
                    actions.push(Action::Cancel);
                }
            }
        });
    });
}

fn compiling_switch(ui: &mut Ui, runtime: Runtime, actions: &mut Vec<Action>) {
    let mut is_on = runtime != Runtime::Wamr;
    let switch = ui.checkbox(&mut is_on, RichText::new("Compile busy mods").small());
    if switch.on_hover_text("They run several times faster, and stay sandboxed").changed() {
        let runtime = if is_on { Runtime::Auto } else { Runtime::Wamr };
        actions.push(Action::Edit(Edit::SetRuntime(runtime)));
    }
}
