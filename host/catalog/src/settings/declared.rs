//! The `settings` of a manifest.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::SettingValue;
use crate::text::suggestion;
use crate::{JsonFile, Problem, limits};

pub const KEYS: [&str; 9] =
    ["type", "default", "min", "max", "choices", "options", "label", "description", "per_player"];
const TYPES: [&str; 7] = ["bool", "integer", "float", "choice", "text", "colour", "key"];
const NAME_BYTES: usize = 64;

/// A setting that a mod declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// What the mod reads it by.
    pub name: String,
    /// What players call it.
    pub label: String,
    /// What it does.
    pub description: Option<String>,
    /// The values that it takes.
    pub kind: SettingKind,
    /// Its value until the player chooses one.
    pub default: SettingValue,
    /// Whether each player has their own value, which only their client reads.
    pub is_per_player: bool,
}

/// The values that a setting takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingKind {
    /// On or off.
    Bool,
    /// A whole number, with the least and the greatest if there are such.
    Integer(Option<i64>, Option<i64>),
    /// A number, with the least and the greatest if there are such.
    Float(Option<f64>, Option<f64>),
    /// One of these.
    Choice(Vec<String>),
    /// Any text.
    Text,
    /// Red, green, blue and opacity.
    Colour,
    /// A key of the keyboard.
    Key,
}

#[derive(Deserialize)]
#[serde(expecting = "an object, as in {\"type\": \"bool\", \"default\": true}")]
struct Typed {
    r#type: String,
    default: Option<Value>,
    min: Option<Number>,
    max: Option<Number>,
    #[serde(alias = "options")]
    choices: Option<Vec<String>>,
    label: Option<String>,
    description: Option<String>,
    per_player: Option<bool>,
}

pub fn read_all(file: &JsonFile, given: &Map<String, Value>) -> Result<Arc<[Setting]>, Problem> {
    if given.len() > limits::SETTINGS {
        let message = format!("a mod has at most {} settings", limits::SETTINGS);
        return Err(file.problem(&["settings"], message));
    }
    given.iter().map(|(name, value)| read(file, ("setting", &["settings"]), name, value)).collect()
}

/// A command's argument is declared as a setting is. `within` leads to the object that holds it.
pub fn read(
    file: &JsonFile,
    (noun, within): (&str, &[&str]),
    name: &str,
    value: &Value,
) -> Result<Setting, Problem> {
    let problem = |key: &str, message: String| {
        file.problem(&[within, &[name, key]].concat(), format!("the {noun} `{name}` {message}"))
    };
    if name.is_empty() || name.len() > NAME_BYTES {
        return Err(problem("", format!("needs a name of 1 to {NAME_BYTES} bytes")));
    }
    let typed: Typed = file.read_part(value, &[within, &[name]].concat())?;
    let float = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
    let whole = |key: &str, bound: &Option<Number>| {
        let whole = bound.as_ref().map(crate::whole_number);
        whole.map(|it| it.ok_or_else(|| problem(key, format!("needs a whole `{key}`")))).transpose()
    };
    if float(&typed.min).zip(float(&typed.max)).is_some_and(|(min, max)| min > max) {
        return Err(problem("min", "has a `min` above its `max`".into()));
    }
    let kind = match (&*typed.r#type.to_lowercase(), typed.choices) {
        ("bool" | "boolean", _) => SettingKind::Bool,
        ("integer" | "int", _) => {
            SettingKind::Integer(whole("min", &typed.min)?, whole("max", &typed.max)?)
        }
        ("float", _) => SettingKind::Float(float(&typed.min), float(&typed.max)),
        ("choice", Some(choices)) if choices.len() > limits::LISTED => {
            return Err(problem("choices", format!("has more than {} choices", limits::LISTED)));
        }
        ("choice", Some(choices)) if !choices.is_empty() => SettingKind::Choice(choices),
        ("choice", _) => return Err(problem("type", "needs a list of `choices`".into())),
        ("text" | "string", _) => SettingKind::Text,
        ("colour" | "color", _) => SettingKind::Colour,
        ("key", _) => SettingKind::Key,
        (other, _) => {
            let message = format!("has the unknown type `{other}`{}", suggestion(other, TYPES));
            return Err(problem("type", message).help(format!("use one of {}", TYPES.join(", "))));
        }
    };
    let default = match &typed.default {
        None => kind.plainest(),
        Some(given) => kind.read(given).ok_or_else(|| {
            problem("default", format!("has the default {given}, which is not {kind}"))
        })?,
    };
    let label = typed.label.unwrap_or_else(|| name.to_owned());
    let (description, is_per_player) = (typed.description, typed.per_player.unwrap_or_default());
    Ok(Setting { name: name.to_owned(), label, description, kind, default, is_per_player })
}

impl SettingKind {
    /// The word for it in a manifest.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Integer(..) => "integer",
            Self::Float(..) => "float",
            Self::Choice(_) => "choice",
            Self::Text => "text",
            Self::Colour => "colour",
            Self::Key => "key",
        }
    }

    fn plainest(&self) -> SettingValue {
        match *self {
            Self::Bool => SettingValue::Bool(false),
            Self::Integer(min, max) => {
                SettingValue::Integer(min.unwrap_or(0).max(0).min(max.unwrap_or(i64::MAX)))
            }
            Self::Float(min, max) => {
                SettingValue::Float(min.unwrap_or(0.0).max(0.0).min(max.unwrap_or(f64::MAX)))
            }
            Self::Choice(ref choices) => SettingValue::Choice(choices[0].clone()),
            Self::Text => SettingValue::Text(String::new()),
            Self::Colour => SettingValue::Colour([u8::MAX; 4]),
            Self::Key => SettingValue::Key("None".into()),
        }
    }
}
