//! A control for each of a mod's settings.

use egui::{
    Align, Button, DragValue, Event, Key, Label, Layout, RichText, Slider, SliderClamping,
    TextEdit, Ui, vec2,
};
use towbar::catalog::{Edit, Row, Setting, SettingKind, SettingValue};

use crate::action::Action;
use crate::parts::{combo, line, section};

/// A mod's id and a setting's name.
type Address = (String, String);

#[derive(Default)]
pub struct Drafts {
    /// The value that the player is changing.
    pub open: Option<(Address, SettingValue)>,
    /// Those that the catalog has not confirmed yet.
    pub sent: Vec<(Address, SettingValue)>,
    awaiting_key: Option<Address>,
}

impl Drafts {
    pub fn send(&mut self) -> Option<Edit> {
        let ((id, name), value) = self.sent.push_mut(self.open.take()?).clone();
        Some(Edit::Set { id, name, value: Some(value.to_json()) })
    }

    pub fn show(&mut self, ui: &mut Ui, row: &Row, actions: &mut Vec<Action>) {
        if row.settings().iter().next().is_some() {
            section(ui, "Settings");
        }
        for (setting, stored) in row.settings().iter() {
            let address = (row.id().to_owned(), setting.name.clone());
            let latest = self.open.iter().chain(self.sent.iter().rev()).find(|it| it.0 == address);
            let before = latest.map_or(stored, |it| &it.1).clone();
            let mut value = before.clone();
            let size = vec2(ui.available_width(), 26.0);
            ui.push_id(&address, |ui| {
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    let label = label(ui, setting, size.x * 0.3);
                    let width = ui.available_width() - 54.0;
                    ui.label_inputs_by(label, |ui| {
                        self.control(ui, setting, &address, &mut value, width)
                    });
                    if *stored != setting.default {
                        let reset = Button::new(RichText::new("Reset").small().weak()).frame(false);
                        if ui
                            .with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(reset))
                            .inner
                            .clicked()
                        {
                            actions.extend(self.send().map(Action::Edit));
                            actions.push(Action::Edit(Edit::Set {
                                id: row.id().into(),
                                name: setting.name.clone(),
                                value: None,
                            }));
                        }
                    }
                });
            });
            if value != before {
                if self.open.as_ref().is_some_and(|open| open.0 != address) {
                    actions.extend(self.send().map(Action::Edit));
                }
                self.open = Some((address, value));
            }
        }
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        setting: &Setting,
        address: &Address,
        value: &mut SettingValue,
        width: f32,
    ) {
        ui.spacing_mut().slider_width = (width - 62.0).max(40.0);
        match (&setting.kind, value) {
            (_, SettingValue::Bool(on)) => _ = ui.add(egui::Checkbox::without_text(on)),
            (&SettingKind::Integer(min, max), SettingValue::Integer(value)) => {
                number(ui, value, min, max, 0.2)
            }
            (&SettingKind::Float(min, max), SettingValue::Float(value)) => {
                number(ui, value, min, max, 0.01)
            }
            (SettingKind::Choice(choices), SettingValue::Choice(chosen)) => {
                let choice = combo("choice", width, line(chosen, 24)).truncate();
                choice.show_ui(ui, |ui| {
                    choices
                        .iter()
                        .for_each(|it| _ = ui.selectable_value(chosen, it.clone(), line(it, 60)))
                });
            }
            (_, SettingValue::Text(text)) => {
                _ = ui.add(TextEdit::singleline(text).desired_width(width).margin(vec2(8.0, 5.0)))
            }
            (_, SettingValue::Colour(colour)) => {
                // Its round trip through other spaces is not exact, so only a change counts.
                let mut picked = *colour;
                if ui.color_edit_button_srgba_unmultiplied(&mut picked).changed() {
                    *colour = picked;
                }
            }
            (kind, value @ SettingValue::Key(_)) => self.key(ui, kind, address, value),
            (_, value) => _ = ui.label(value.to_string()),
        }
    }

    fn key(
        &mut self,
        ui: &mut Ui,
        kind: &SettingKind,
        address: &Address,
        value: &mut SettingValue,
    ) {
        let is_waiting = self.awaiting_key.as_ref() == Some(address);
        let text = if is_waiting {
            "Press a key".into()
        } else {
            value.to_json().as_str().unwrap_or("").to_owned()
        };
        let button = ui.add(Button::new(text).selected(is_waiting).min_size(vec2(90.0, 0.0)));
        let button = button.on_hover_text(
            "Click, and press a key. Backspace chooses none, and Escape leaves it as it is",
        );
        if !is_waiting {
            self.awaiting_key =
                self.awaiting_key.take().or(button.clicked().then(|| address.clone()));
            return;
        }
        // The key is this setting's, so it must not also move or remove a mod.
        let is_key = |event: &mut Event| matches!(event, Event::Key { pressed: true, .. });
        let pressed = ui.input_mut(|input| input.events.extract_if(.., is_key).last());
        if let Some(Event::Key { key, physical_key, .. }) = pressed {
            let name =
                if key == Key::Backspace { "None" } else { physical_key.unwrap_or(key).name() };
            if let Some(chosen) = kind.read(&name.into()).filter(|_| key != Key::Escape) {
                *value = chosen;
            }
        }
        if pressed.is_some() || button.clicked_elsewhere() {
            self.awaiting_key = None;
        }
    }
}

fn label(ui: &mut Ui, setting: &Setting, width: f32) -> egui::Id {
    let cell =
        ui.allocate_ui_with_layout(vec2(width, 26.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(width);
            ui.add(Label::new(line(&setting.label, 80)).truncate())
        });
    match &setting.description {
        Some(description) => cell.inner.on_hover_text(line(description, 600)).id,
        None => cell.inner.id,
    }
}

fn number<T: egui::emath::Numeric>(
    ui: &mut Ui,
    value: &mut T,
    min: Option<T>,
    max: Option<T>,
    speed: f64,
) {
    // egui goes by way of f64, which would round a large integer that was only looked at.
    let mut edited = *value;
    let response = match min.zip(max) {
        Some((min, max)) => {
            ui.add(Slider::new(&mut edited, min..=max).clamping(SliderClamping::Edits))
        }
        None => ui.add(
            DragValue::new(&mut edited)
                .speed(speed)
                .range(min.unwrap_or(T::MIN)..=max.unwrap_or(T::MAX))
                .clamp_existing_to_range(false),
        ),
    };
    if response.changed() {
        *value = edited;
    }
}
