//! The tree of objects, and the fields of the one that is chosen.

mod fields;
mod tree;

use std::time::Duration;

use egui::{Button, CollapsingHeader, Key, Modifiers, Panel, ScrollArea, TextEdit, Ui};
use serde_json::Value;
use towbar::Side;
use towbar::catalog::text::Inert;
use towbar_world::HasWorld;

use crate::game::{Edit, Link, Polled, Running};

pub struct Inspector {
    tree: tree::Tree,
    /// The chosen object, and whether there is something to undo and to redo.
    chosen: Polled<(Value, [bool; 2])>,
    definitions: Polled<Value>,
    gesture: u64,
    folder: String,
    level_name: String,
}

impl Inspector {
    pub fn new(home: &std::path::Path) -> Self {
        let (tree, chosen, definitions) = Default::default();
        let folder = home.join("mods").join("my_levels").display().to_string();
        Self { tree, chosen, definitions, gesture: 0, folder, level_name: "My level".into() }
    }

    pub fn show(&mut self, ui: &mut Ui, link: &Link) {
        self.gesture +=
            u64::from(ui.input(|it| it.pointer.any_pressed() || !it.pointer.any_down()));
        Panel::top("objects").resizable(true).default_size(230.0).show(ui, |ui| {
            ui.horizontal(|ui| self.show_history(ui, link));
            if self.tree.show(ui, link) {
                self.chosen.invalidate();
            }
        });
        Panel::bottom("saving").show(ui, |ui| self.show_saving(ui, link));
        ScrollArea::both().auto_shrink(false).show(ui, |ui| self.show_fields(ui, link));
    }

    fn show_history(&mut self, ui: &mut Ui, link: &Link) {
        ui.heading("Inspector");
        let [can_undo, can_redo] = self.chosen.latest.1;
        let is_pressed = |ui: &Ui, modifiers| {
            !ui.ctx().text_edit_focused() && ui.input_mut(|it| it.consume_key(modifiers, Key::Z))
        };
        let (wants_redo, wants_undo) = (
            is_pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT),
            is_pressed(ui, Modifiers::COMMAND),
        );
        if ui.add_enabled(can_undo, Button::new("Undo")).clicked() || wants_undo {
            link.attempt(Running::undo);
        }
        if ui.add_enabled(can_redo, Button::new("Redo")).clicked() || wants_redo {
            link.attempt(Running::redo);
        }
    }

    fn show_saving(&mut self, ui: &mut Ui, link: &Link) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let label = ui.label("Mod folder");
            ui.add(TextEdit::singleline(&mut self.folder).desired_width(f32::INFINITY))
                .labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            let button = ui.button("Save the edits as");
            if button.clicked() {
                let (folder, name) =
                    (self.folder.trim().trim_matches('"').to_owned(), self.level_name.clone());
                link.attempt(move |running| running.save_scene(folder.as_ref(), &name));
            }
            ui.add(TextEdit::singleline(&mut self.level_name).desired_width(f32::INFINITY))
                .labelled_by(button.id);
        });
    }

    fn show_fields(&mut self, ui: &mut Ui, link: &Link) {
        let ask = |running: &mut Running| {
            Some(running.session().ok()?.with_game(Side::Server, |game| game.world().definitions()))
        };
        let (definitions, id) =
            (self.definitions.poll(link, Duration::from_secs(1), ask), self.tree.chosen.clone());
        let (object, _) = self.chosen.poll(link, Duration::from_millis(100), move |running| {
            let object = running.session().ok()?.describe(Side::Server, &id).unwrap_or_default();
            let history = running.history();
            Some((object, [!history.done.is_empty(), !history.undone.is_empty()]))
        });
        let id = object["id"].as_str().unwrap_or_default().to_owned();
        let Some(components) = object.get_mut("components").and_then(Value::as_object_mut) else {
            ui.weak("Choose an object.");
            return;
        };
        ui.strong(Inert(&id).to_string());
        let mut edits = Vec::new();
        for (component, values) in components {
            let all = definitions["components"].as_array().into_iter().flatten();
            let Some(definition) = { all }.find(|it| it["name"] == *component) else { continue };
            let header = CollapsingHeader::new(Inert(component).to_string()).default_open(true);
            let shown = header.show(ui, |ui| {
                ui.push_id(&id, |ui| fields::group(ui, &definition["fields"], values)).inner
            });
            fields::explain(shown.header_response, definition);
            edits.extend(shown.body_returned.flatten().map(|field| {
                let (object, component, value) =
                    (id.clone(), component.clone(), values[&field].clone());
                Edit { object, component, field, value, gesture: self.gesture }
            }));
        }
        for edit in edits {
            link.attempt(|running| running.edit(edit));
            self.chosen.invalidate();
        }
    }
}
