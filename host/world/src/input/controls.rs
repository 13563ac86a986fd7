//! The names of what a player can press.

use towbar::catalog::key_name;
use towbar::catalog::text::suggestion;

/// Those that are not keys. Each half of a stick's axis is a control, with a strength.
const BUTTONS: [&str; 31] = [
    "MouseLeft",
    "MouseRight",
    "MouseMiddle",
    "MouseBack",
    "MouseForward",
    "WheelUp",
    "WheelDown",
    "PadSouth",
    "PadEast",
    "PadWest",
    "PadNorth",
    "PadUp",
    "PadDown",
    "PadLeft",
    "PadRight",
    "PadStart",
    "PadSelect",
    "LeftBumper",
    "RightBumper",
    "LeftTrigger",
    "RightTrigger",
    "LeftStickPress",
    "LeftStickUp",
    "LeftStickDown",
    "LeftStickLeft",
    "LeftStickRight",
    "RightStickPress",
    "RightStickUp",
    "RightStickDown",
    "RightStickLeft",
    "RightStickRight",
];

/// The one name of the control that was typed.
pub fn control_name(typed: &str) -> Result<String, String> {
    let plain = typed.replace([' ', '_'], "");
    let button = BUTTONS.iter().find(|name| name.eq_ignore_ascii_case(&plain));
    button.map(|&name| name.to_owned()).or_else(|| key_name(typed)).ok_or_else(|| {
        let typed = &typed[..typed.floor_char_boundary(64)];
        format!("there is no key or button `{typed}`{}", suggestion(typed, BUTTONS))
    })
}
