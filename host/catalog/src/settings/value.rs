//! A setting's value, and reading one from JSON or from what a player typed.

use std::fmt::{self, Display};

use serde_json::Value;

use super::SettingKind;
use crate::{keys, limits, whole_number};

/// The value of a setting.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingValue {
    /// On or off.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Float(f64),
    /// One of the declared choices.
    Choice(String),
    /// Any text.
    Text(String),
    /// Red, green and blue in sRGB, and opacity.
    Colour([u8; 4]),
    /// The name of a key, or `None`.
    Key(String),
}

impl SettingValue {
    /// As a player would type it.
    pub fn to_text(&self) -> String {
        self.to_json().as_str().map_or_else(|| self.to_string(), String::from)
    }

    /// The form in which it is stored.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Integer(value) => (*value).into(),
            Self::Float(value) => (*value).into(),
            Self::Choice(text) | Self::Text(text) | Self::Key(text) => text.as_str().into(),
            Self::Colour([rgb @ .., u8::MAX]) => format!("#{}", hex::encode(rgb)).into(),
            Self::Colour(rgba) => format!("#{}", hex::encode(rgba)).into(),
        }
    }
}

impl Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_json().fmt(f)
    }
}

/// What it takes, in words.
impl Display for SettingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("true or false"),
            Self::Integer(min, max) => write!(f, "a whole number{}", bounds(*min, *max)),
            Self::Float(min, max) => write!(f, "a number{}", bounds(*min, *max)),
            Self::Choice(choices) => write!(f, "one of {}", choices.join(", ")),
            Self::Text => write!(f, "text of at most {} bytes", limits::SETTING_BYTES),
            Self::Colour => f.write_str("a colour such as #ff8800"),
            Self::Key => f.write_str("a key such as K, F5 or Space"),
        }
    }
}

impl SettingKind {
    /// The value, if it fits. Text serves for any kind, as a player types it.
    pub fn read(&self, given: &Value) -> Option<SettingValue> {
        let text = given.as_str().map(str::trim);
        let word = text.map(str::to_lowercase);
        match self {
            Self::Bool => match word.as_deref() {
                Some("true" | "on" | "yes") => Some(true),
                Some("false" | "off" | "no") => Some(false),
                _ => given.as_bool(),
            }
            .map(SettingValue::Bool),
            Self::Integer(min, max) => {
                let number = given.as_number().cloned().or_else(|| text?.parse().ok())?;
                within(whole_number(&number)?, *min, *max).map(SettingValue::Integer)
            }
            Self::Float(min, max) => {
                let typed = || text?.parse().ok().filter(|it: &f64| it.is_finite());
                within(given.as_f64().or_else(typed)?, *min, *max).map(SettingValue::Float)
            }
            Self::Choice(choices) => {
                let exact = choices.iter().find(|it| given.as_str() == Some(it));
                let near = || choices.iter().find(|it| word == Some(it.to_lowercase()));
                exact.or_else(near).cloned().map(SettingValue::Choice)
            }
            Self::Text => {
                let text = given.as_str().filter(|text| text.len() <= limits::SETTING_BYTES);
                text.map(|text| SettingValue::Text(text.into()))
            }
            Self::Colour => colour(text?),
            Self::Key => keys::canonical(text?).map(SettingValue::Key),
        }
    }
}

fn within<T: PartialOrd>(value: T, min: Option<T>, max: Option<T>) -> Option<T> {
    (min.is_none_or(|min| value >= min) && max.is_none_or(|max| value <= max)).then_some(value)
}

fn bounds<T: Display>(min: Option<T>, max: Option<T>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!(" from {min} to {max}"),
        (Some(min), None) => format!(" of at least {min}"),
        (None, Some(max)) => format!(" of at most {max}"),
        (None, None) => String::new(),
    }
}

fn colour(text: &str) -> Option<SettingValue> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let doubled = || digits.chars().flat_map(|digit| [digit; 2]).collect();
    match *hex::decode(if digits.len() <= 4 { doubled() } else { digits.to_owned() }).ok()? {
        [red, green, blue] => Some(SettingValue::Colour([red, green, blue, u8::MAX])),
        [red, green, blue, opacity] => Some(SettingValue::Colour([red, green, blue, opacity])),
        _ => None,
    }
}
