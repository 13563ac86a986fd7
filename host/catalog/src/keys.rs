//! The names of keys, as a `key` setting holds them.

use heck::ToTitleCase;

use crate::Phrase;

/// Each key's name, and the other ways in which people write it.
const NAMED: [(&str, &[&str]); 34] = [
    ("None", &[""]),
    ("Space", &["spacebar"]),
    ("Enter", &["return"]),
    ("Tab", &[]),
    ("Escape", &["esc"]),
    ("Backspace", &[]),
    ("Insert", &["ins"]),
    ("Delete", &["del"]),
    ("Home", &[]),
    ("End", &[]),
    ("PageUp", &["pgup"]),
    ("PageDown", &["pgdn"]),
    ("Up", &["arrowup"]),
    ("Down", &["arrowdown"]),
    ("Left", &["arrowleft"]),
    ("Right", &["arrowright"]),
    ("ShiftLeft", &["leftshift", "shift"]),
    ("ShiftRight", &["rightshift"]),
    ("ControlLeft", &["leftcontrol", "leftctrl", "control", "ctrl"]),
    ("ControlRight", &["rightcontrol", "rightctrl"]),
    ("AltLeft", &["leftalt", "alt"]),
    ("AltRight", &["rightalt"]),
    ("CapsLock", &[]),
    ("Minus", &["-"]),
    ("Equals", &["=", "equal"]),
    ("Comma", &[","]),
    ("Period", &["."]),
    ("Slash", &["/"]),
    ("Backslash", &["\\"]),
    ("Semicolon", &[";"]),
    ("Quote", &["'"]),
    ("Backtick", &["`", "backquote"]),
    ("OpenBracket", &["[", "bracketleft"]),
    ("CloseBracket", &["]", "bracketright"]),
];

/// The one name of the key that was typed.
pub fn canonical(typed: &str) -> Option<String> {
    let plain = typed.to_ascii_lowercase().replace([' ', '_'], "");
    let bare = plain.strip_prefix("key").or(plain.strip_prefix("digit")).unwrap_or(&plain);
    let is_character = matches!(bare.as_bytes(), [only] if only.is_ascii_alphanumeric());
    if is_character || (1..=24).any(|number| plain == format!("f{number}")) {
        return Some(bare.to_ascii_uppercase());
    }
    let known =
        |it: &&(&str, &[&str])| it.0.eq_ignore_ascii_case(&plain) || it.1.contains(&&*plain);
    NAMED.iter().find(known).map(|it| it.0.to_owned())
}

/// What a player calls a key or a button: `Left Shift` for `ShiftLeft`, as a [phrase](Phrase).
pub fn label(control: &str) -> String {
    let sided = |side| Some(format!("{side} {}", control.strip_suffix(side)?));
    let english = match control {
        "Up" | "Down" | "Left" | "Right" => format!("{control} Arrow"),
        _ if let Some(button) = control.strip_prefix("Mouse") => format!("{button} Mouse Button"),
        _ if ["Shift", "Control", "Alt"].iter().any(|it| control.starts_with(it)) => {
            sided("Left").or(sided("Right")).unwrap_or_else(|| control.into())
        }
        _ => control.to_title_case(),
    };
    Phrase::in_place_of(&english, "@towbar", &format!("control-{}", Phrase::key_part(control)))
}
