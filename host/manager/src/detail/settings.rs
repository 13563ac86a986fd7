//! A control for each of a mod's settings.

use egui::{
    Align, Button, Event, Key, Label, Layout, RichText, Slider, SliderClamping, TextEdit, Ui, vec2,
};
use towbar::catalog::{Edit, Row, Setting, SettingKind, SettingValue};

use super::drafts::{Address, Drafts};
use crate::action::Action;
use crate::parts::{combo, line, section};
use crate::words::say;

const NUMBER_WIDTH: f32 = 58.0;

struct Control<'a> {
    row: &'a Row,
    setting: &'a Setting,
    address: Address,
    width: f32,
}

impl Drafts {
    pub fn show(&mut self, ui: &mut Ui, row: &Row, actions: &mut Vec<Action>) {
        if row.settings().iter().next().is_some() {
            section(ui, &say("settings"));
        }
        for (setting, stored) in row.settings().iter() {
            let size = vec2(ui.available_width(), 26.0);
            let address = (row.id().to_owned(), setting.name.clone());
            ui.push_id(address.clone(), |ui| {
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    let label = label(ui, row, setting, size.x * 0.3);
                    let control =
                        Control { row, setting, address, width: ui.available_width() - 44.0 };
                    ui.label_inputs_by(label, |ui| self.control(ui, &control, stored, actions));
                    if *stored != setting.default && reset_button(ui) {
                        let (id, name) = control.address;
                        actions.extend(self.take().map(Action::Edit));
                        actions.push(Action::Edit(Edit::Set { id, name, value: None }));
                    }
                });
            });
        }
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        control: &Control<'_>,
        stored: &SettingValue,
        actions: &mut Vec<Action>,
    ) {
        let latest =
            self.held.iter().chain(self.sent.iter().rev()).find(|it| it.0 == control.address);
        let before = latest.map_or(stored, |it| &it.1).clone();
        let (mut value, right) = (before.clone(), ui.cursor().left() + control.width);
        if self.pointer_control(ui, control, &mut value) {
            self.field(ui, control, &value, right - ui.cursor().left(), actions);
        }
        if value != before {
            if self.typed.is_some() || self.held.as_ref().is_some_and(|it| it.0 != control.address)
            {
                actions.extend(self.take().map(Action::Edit));
            }
            self.held = Some((control.address.clone(), value));
        }
    }

    /// Returns whether the value can be typed too.
    fn pointer_control(
        &mut self,
        ui: &mut Ui,
        control: &Control<'_>,
        value: &mut SettingValue,
    ) -> bool {
        ui.spacing_mut().slider_width = (control.width - NUMBER_WIDTH - 8.0).max(30.0);
        match (&control.setting.kind, &mut *value) {
            (_, SettingValue::Bool(on)) => _ = ui.add(egui::Checkbox::without_text(on)),
            (&SettingKind::Integer(Some(min), Some(max)), SettingValue::Integer(it)) => {
                slider(ui, it, min, max)
            }
            (&SettingKind::Float(Some(min), Some(max)), SettingValue::Float(it)) => {
                slider(ui, it, min, max)
            }
            (SettingKind::Choice(choices), SettingValue::Choice(chosen)) => {
                let name = |choice: &str, length: usize| {
                    line(control.row.label_of_choice(control.setting, choice), length)
                };
                combo("choice", control.width, name(chosen, 24)).truncate().show_ui(ui, |ui| {
                    choices
                        .iter()
                        .for_each(|it| _ = ui.selectable_value(chosen, it.clone(), name(it, 60)));
                });
            }
            (_, SettingValue::Colour(colour)) => {
                // Its round trip through other spaces is not exact, so only a change counts.
                let mut picked = *colour;
                if ui.color_edit_button_srgba_unmultiplied(&mut picked).changed() {
                    *colour = picked;
                }
            }
            (SettingKind::Key, value) => self.key(ui, control, value),
            _ => {}
        }
        !matches!(value, SettingValue::Bool(_) | SettingValue::Choice(_) | SettingValue::Key(_))
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        control: &Control<'_>,
        value: &SettingValue,
        width: f32,
        actions: &mut Vec<Action>,
    ) {
        let own = self.typed.as_ref().filter(|it| it.0 == control.address).map(|it| it.2.clone());
        let (is_own, mut text) = (own.is_some(), own.unwrap_or_else(|| value.to_text()));
        let field =
            ui.add(TextEdit::singleline(&mut text).desired_width(width).margin(vec2(8.0, 5.0)));
        if field.changed() {
            if !is_own {
                actions.extend(self.take().map(Action::Edit));
            }
            self.typed = Some((control.address.clone(), field.id, text));
        }
    }

    fn key(
        &mut self,
        ui: &mut Ui,
        Control { setting, address, .. }: &Control<'_>,
        value: &mut SettingValue,
    ) {
        let is_waiting = self.awaiting_key.as_ref() == Some(address);
        let text = if is_waiting { say("press-a-key") } else { value.to_text() };
        let button = ui.add(Button::new(text).selected(is_waiting).min_size(vec2(90.0, 0.0)));
        let button = button.on_hover_text(say("key-hint"));
        if !is_waiting {
            self.awaiting_key =
                button.clicked().then(|| address.clone()).or(self.awaiting_key.take());
            return;
        }
        // The key is this setting's, so it must not also move or remove a mod.
        let is_key = |event: &mut Event| matches!(event, Event::Key { pressed: true, .. });
        let pressed = ui.input_mut(|input| input.events.extract_if(.., is_key).last());
        if let Some(Event::Key { key, physical_key, .. }) = pressed {
            let name =
                if key == Key::Backspace { "None" } else { physical_key.unwrap_or(key).name() };
            if let Some(chosen) = setting.kind.read(&name.into()).filter(|_| key != Key::Escape) {
                *value = chosen;
            }
        }
        if pressed.is_some() || button.clicked_elsewhere() {
            self.awaiting_key = None;
        }
    }
}

fn label(ui: &mut Ui, row: &Row, setting: &Setting, width: f32) -> egui::Id {
    let cell =
        ui.allocate_ui_with_layout(vec2(width, 26.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(width);
            ui.add(Label::new(line(row.label_of(setting), 80)).wrap())
        });
    match row.description_of(setting) {
        Some(description) => cell.inner.on_hover_text(line(description, 600)).id,
        None => cell.inner.id,
    }
}

fn reset_button(ui: &mut Ui) -> bool {
    let reset = Button::new(RichText::new(say("reset")).small().weak()).frame(false);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(reset)).inner.clicked()
}

fn slider<T: egui::emath::Numeric>(ui: &mut Ui, value: &mut T, min: T, max: T) {
    // egui goes by way of f64, which would round a large integer that was only looked at.
    let mut dragged = *value;
    if ui
        .add(Slider::new(&mut dragged, min..=max).show_value(false).clamping(SliderClamping::Edits))
        .changed()
    {
        *value = dragged;
    }
}
