//! The `commands` of a manifest.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::HELP;
use crate::text::{fold, is_active};
use crate::{JsonFile, Problem, Setting, SettingKind, limits, settings};

pub const KEYS: [&str; 3] = ["help", "who", "arguments"];
pub const ARGUMENT_KEYS: [&str; 7] =
    ["type", "default", "min", "max", "choices", "options", "description"];
const NAME_LENGTH: usize = 32;

/// A command that a mod declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// What is typed, in any letter case.
    pub name: String,
    /// What it does.
    pub help: String,
    /// Whether any player may give it, and not only the server's owner.
    pub is_for_everyone: bool,
    /// In the order in which they are typed.
    pub arguments: Vec<Argument>,
}

/// A word that follows a command's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Argument {
    /// Its name, its type and its default, which are declared as a setting's are.
    pub declared: Setting,
    /// Whether it has no default.
    pub is_required: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "an object, as in {\"help\": \"Starts the race again\"}")]
struct Written {
    help: Option<String>,
    who: Option<Who>,
    arguments: Option<Map<String, Value>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Who {
    Owner,
    Everyone,
}

pub fn read_all(file: &JsonFile, given: &Map<String, Value>) -> Result<Arc<[Command]>, Problem> {
    if given.len() > limits::COMMANDS {
        let message = format!("a mod has at most {} commands", limits::COMMANDS);
        return Err(file.problem(&["commands"], message));
    }
    let mut all: Vec<Command> = Vec::new();
    for (name, value) in given {
        if all.iter().any(|it| fold(&it.name) == fold(name)) {
            let message = format!("the command `{name}` differs from another only in letter case");
            return Err(file.problem(&["commands", name], message));
        }
        all.push(read(file, name, value)?);
    }
    Ok(all.into())
}

fn read(file: &JsonFile, name: &str, value: &Value) -> Result<Command, Problem> {
    let refuse =
        |why: String| Err(file.problem(&["commands", name], format!("the command `{name}` {why}")));
    let is_unfit = |it: char| it.is_whitespace() || is_active(it) || "/\\:\"".contains(it);
    if name.is_empty() || name.chars().count() > NAME_LENGTH || name.contains(is_unfit) {
        return refuse(format!("needs a name of one word, of at most {NAME_LENGTH} letters"));
    } else if fold(name) == HELP {
        return refuse("is Towbar's own, so it needs another name".into());
    }
    let written: Written = file.read_part(value, &["commands", name])?;
    let given = written.arguments.unwrap_or_default();
    if given.len() > limits::ARGUMENTS {
        return refuse(format!("has more than {} arguments", limits::ARGUMENTS));
    }
    let mut arguments: Vec<Argument> = Vec::new();
    for (own, value) in &given {
        let declared =
            settings::read(file, ("argument", &["commands", name, "arguments"]), own, value)?;
        let is_required = value["default"].is_null();
        if is_required && arguments.last().is_some_and(|it| !it.is_required) {
            return refuse(format!(
                "needs a default for `{own}`, since the argument before has one"
            ));
        }
        arguments.push(Argument { declared, is_required });
    }
    Ok(Command {
        name: name.to_owned(),
        help: written.help.unwrap_or_default(),
        is_for_everyone: written.who == Some(Who::Everyone),
        arguments,
    })
}

impl Argument {
    /// The words that it may be, if they are few.
    pub(super) fn choices(&self) -> Vec<&str> {
        match &self.declared.kind {
            SettingKind::Bool => vec!["on", "off"],
            SettingKind::Choice(choices) => choices.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }
}

impl Command {
    /// Such as ` <amount> [player]`.
    pub(super) fn usage(&self) -> String {
        let word = |it: &Argument| match it.is_required {
            true => format!(" <{}>", it.declared.name),
            false => format!(" [{}]", it.declared.name),
        };
        self.arguments.iter().map(word).collect()
    }
}
