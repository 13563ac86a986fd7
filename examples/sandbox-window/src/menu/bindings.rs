//! The page where the player binds actions, the mods' among them, and sees where two clash.

use egui::{Button, Label, RichText, Ui};
use heck::ToTitleCase;
use towbar::catalog::text::Inert;

use super::Surroundings;
use crate::controls::RESERVED;
use crate::game::Action;

#[derive(Default)]
pub struct Bindings {
    /// The action that the next control is for.
    pub listening: Option<String>,
    pub heard: Option<String>,
}

/// What else an action's control does.
fn clashes<'a>(action: &str, control: &str, all: &'a [Action]) -> Vec<&'a str> {
    let others = all
        .iter()
        .filter(|other| other.id != action && other.controls.iter().any(|it| it == control));
    let reserved = RESERVED.iter().filter(|(key, _)| *key == control).map(|(_, purpose)| *purpose);
    others.map(|other| other.name.as_str()).chain(reserved).collect()
}

impl Bindings {
    pub fn show(&mut self, ui: &mut Ui, around: &mut Surroundings<'_>) {
        let rebound = around.preferences.bindings();
        let mut listed = Vec::from_iter(around.actions);
        listed.sort_by_key(|action| !action.id.starts_with("vehicle."));
        ui.weak("Click a control to take it away.");
        for action in listed {
            if let Some(controls) =
                self.show_action(ui, action, around.actions, rebound.contains_key(&action.id))
            {
                let name = action.id.clone();
                around.preferences.bind(&name, controls.as_deref());
                around.link.attempt(|running| running.bind(name, controls));
            }
        }
        ui.separator();
        ui.weak(
            RESERVED
                .map(|(key, purpose)| {
                    format!("{} {purpose}", key.to_title_case()).replace(' ', "\u{a0}")
                })
                .join("  ·  "),
        );
    }

    /// Returns its new controls, which are none for its own.
    fn show_action(
        &mut self,
        ui: &mut Ui,
        Action { id, name, controls, labels }: &Action,
        all: &[Action],
        is_rebound: bool,
    ) -> Option<Option<Vec<String>>> {
        let (mut next, mut warnings) = (None, Vec::new());
        let without =
            |control: &str| Vec::from_iter(controls.iter().filter(|it| *it != control).cloned());
        let is_listening = self.listening.as_ref() == Some(id);
        if let Some(heard) = self.heard.take_if(|_| is_listening) {
            (next, self.listening) = (Some(Some([without(&heard), vec![heard]].concat())), None);
        }
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_width(150.0);
                ui.add(Label::new(Inert(name).to_string()).truncate());
            });
            ui.horizontal_wrapped(|ui| {
                for (control, label) in controls.iter().zip(labels) {
                    let label = Inert(label).to_string();
                    let (others, mut text) = (clashes(id, control, all), RichText::new(&label));
                    if !others.is_empty() {
                        text = text.color(ui.visuals().warn_fg_color);
                        warnings.push(format!("{label} is also {}", Inert(others.join(", "))));
                    }
                    if ui.button(text).clicked() {
                        next = Some(Some(without(control)));
                    }
                }
                if ui
                    .add(Button::selectable(
                        is_listening,
                        if is_listening { "Press one…" } else { "Add" },
                    ))
                    .clicked()
                {
                    self.listening = Some(id.clone());
                }
                if is_rebound && ui.selectable_label(false, "Reset").clicked() {
                    next = Some(None);
                }
            });
        });
        for warning in warnings {
            ui.label(
                RichText::new(format!("⚠ {warning}")).small().color(ui.visuals().warn_fg_color),
            );
        }
        next
    }
}
