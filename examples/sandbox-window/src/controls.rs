//! The keyboard, the mouse and gamepads, by the names that actions are bound to.

use egui::{Event, Key, PointerButton};
use gilrs::{Axis, Button, EventType, Gilrs};

/// The window's own, and what each does. No action gets them.
pub const RESERVED: [(&str, &str); 9] = [
    ("Escape", "Menu"),
    ("PadStart", "Menu"),
    ("F1", "Mods"),
    ("F2", "Inspector"),
    ("F5", "Quick save"),
    ("F6", "Pause"),
    ("F7", "Step"),
    ("F9", "Quick load"),
    ("F11", "Full screen"),
];

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "PadSouth"),
    (Button::East, "PadEast"),
    (Button::West, "PadWest"),
    (Button::North, "PadNorth"),
    (Button::DPadUp, "PadUp"),
    (Button::DPadDown, "PadDown"),
    (Button::DPadLeft, "PadLeft"),
    (Button::DPadRight, "PadRight"),
    (Button::Start, "PadStart"),
    (Button::Select, "PadSelect"),
    (Button::LeftTrigger, "LeftBumper"),
    (Button::RightTrigger, "RightBumper"),
    (Button::LeftTrigger2, "LeftTrigger"),
    (Button::RightTrigger2, "RightTrigger"),
    (Button::LeftThumb, "LeftStickPress"),
    (Button::RightThumb, "RightStickPress"),
];

/// With the halves below zero and above it.
const AXES: [(Axis, [&str; 2]); 4] = [
    (Axis::LeftStickX, ["LeftStickLeft", "LeftStickRight"]),
    (Axis::LeftStickY, ["LeftStickDown", "LeftStickUp"]),
    (Axis::RightStickX, ["RightStickLeft", "RightStickRight"]),
    (Axis::RightStickY, ["RightStickDown", "RightStickUp"]),
];

/// A control, and how strongly it is now pressed.
pub type Change = (String, f32);

/// A key goes by its place, so that WASD is a cluster on any keyboard.
pub fn changes_in(event: &Event) -> Vec<Change> {
    let change = |name: &str, is_pressed: bool| (name.to_owned(), f32::from(is_pressed));
    match *event {
        Event::Key { key, physical_key, pressed, .. } => Vec::from_iter(
            towbar::catalog::key_name(physical_key.unwrap_or(key).name())
                .map(|name| change(&name, pressed)),
        ),
        Event::PointerButton { button, pressed, .. } => {
            let name = match button {
                PointerButton::Primary => "MouseLeft",
                PointerButton::Secondary => "MouseRight",
                PointerButton::Middle => "MouseMiddle",
                PointerButton::Extra1 => "MouseBack",
                PointerButton::Extra2 => "MouseForward",
            };
            vec![change(name, pressed)]
        }
        Event::MouseWheel { delta, .. } if delta.y != 0.0 => [true, false]
            .map(|pressed| change(if delta.y > 0.0 { "WheelUp" } else { "WheelDown" }, pressed))
            .into(),
        _ => Vec::new(),
    }
}

pub fn is_of_mouse(control: &str) -> bool {
    control.starts_with("Mouse") || control.starts_with("Wheel")
}

/// What a gamepad's button does in a menu.
pub fn menu_key(control: &str) -> Option<Key> {
    let keys = [
        ("PadUp", Key::ArrowUp),
        ("PadDown", Key::ArrowDown),
        ("PadLeft", Key::ArrowLeft),
        ("PadRight", Key::ArrowRight),
        ("PadSouth", Key::Enter),
    ];
    keys.into_iter().find(|(name, _)| *name == control).map(|(_, key)| key)
}

fn of_button(button: Button, value: f32) -> Vec<Change> {
    BUTTONS
        .iter()
        .filter(|it| it.0 == button)
        .map(|(_, name)| (name.to_string(), value.clamp(0.0, 1.0)))
        .collect()
}

fn of_axis(axis: Axis, value: f32) -> Vec<Change> {
    let halves = AXES
        .iter()
        .filter(|it| it.0 == axis)
        .flat_map(|(_, halves)| halves.iter().zip([-value, value]));
    halves.map(|(name, strength)| (name.to_string(), strength.clamp(0.0, 1.0) + 0.0)).collect()
}

/// All that are plugged in, as one. Without the system's support for them, there are none.
pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn new() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        let events = std::iter::from_fn(|| self.0.as_mut()?.next_event());
        let changes = events.flat_map(|it| match it.event {
            EventType::ButtonChanged(button, value, _) => of_button(button, value),
            EventType::AxisChanged(axis, value, _) => of_axis(axis, value),
            EventType::Disconnected => {
                let buttons = BUTTONS.iter().flat_map(|it| of_button(it.0, 0.0));
                buttons.chain(AXES.iter().flat_map(|it| of_axis(it.0, 0.0))).collect()
            }
            _ => Vec::new(),
        });
        changes.collect()
    }
}

#[cfg(test)]
mod tests {
    use towbar_world::World;

    use super::*;

    #[test]
    fn each_half_of_a_stick_is_a_control() {
        assert_eq!(
            of_axis(Axis::LeftStickX, -0.5),
            [("LeftStickLeft".into(), 0.5), ("LeftStickRight".into(), 0.0)]
        );
    }

    #[test]
    fn the_world_knows_every_control_that_is_sent() {
        let pad = BUTTONS
            .iter()
            .flat_map(|it| of_button(it.0, 1.0))
            .chain(AXES.iter().flat_map(|it| of_axis(it.0, 1.0)));
        let keys = [
            Key::W,
            Key::Num1,
            Key::ArrowUp,
            Key::ShiftLeft,
            Key::ControlRight,
            Key::Space,
            Key::Backtick,
            Key::F3,
        ];
        let pressed = |key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let all =
            Vec::from_iter(pad.chain(keys.into_iter().flat_map(|key| changes_in(&pressed(key)))));
        assert_eq!(all.len(), 16 + 8 + keys.len());
        let mut world = World::new(towbar::Side::Client);
        all.iter().for_each(|(name, strength)| world.set_input(name, *strength).unwrap());
    }
}
