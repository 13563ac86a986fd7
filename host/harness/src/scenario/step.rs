//! One step of a scenario: as it is written, and what it means.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};
use towbar::catalog::{check_title, whole_number};
use towbar::{LogEntry, Reply, Side, Vec2};

#[derive(Clone)]
pub struct Step {
    /// How many ticks have run when it is taken.
    pub tick: u64,
    /// Among the file's steps.
    pub place: usize,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    Input(String, f32),
    /// The same for a further player, whose name comes first.
    InputOf(String, String, f32),
    Join(String),
    Leave(String),
    Setting(String, Value),
    /// Perhaps a further player, a line, and what is to come of it.
    Command(Option<String>, String, Answer),
    SaveAndLoad,
    Mouse(Vec2),
    /// Perhaps a further player, a widget, and its value unless it is clicked.
    Use(Option<String>, String, Option<Value>),
    Set(Field, Value),
    /// Perhaps a further player, and a JSON pointer into what the client shows.
    Watch(Option<String>, String, Vec<Expected>),
    Photograph(Screenshot),
    Look(Viewer, Field, Vec<Expected>),
    /// Without a number, at least one.
    Count(Event, u64, Option<u64>),
}

/// Words that a command's reply must have, and its refusal. Without the second, it must be carried out.
#[derive(Clone)]
pub struct Answer {
    pub reply: Option<String>,
    pub refusal: Option<String>,
}

#[derive(Clone)]
pub enum Viewer {
    Side(Side),
    /// A further player's client.
    Guest(String),
}

/// A picture that a scenario compares with a stored one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Screenshot {
    /// The stored one's name, with no folder and no extension.
    pub name: String,
    /// The part of the picture that may differ, from 0 to 1.
    pub within: f64,
}

#[derive(Clone)]
pub struct Field {
    pub object: String,
    pub component: Option<String>,
    pub pointer: String,
}

#[derive(Clone)]
pub enum Expected {
    Equals(Value),
    Near(Value, f64),
    Above(f64),
    Below(f64),
    Exists(bool),
    Contains(Value),
}

#[derive(Clone)]
pub enum Event {
    /// Each key that is given must have this value.
    Signal(Vec<(&'static str, String)>),
    Log(String, Option<Side>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step, in { }")]
pub struct WrittenStep {
    #[serde(default, deserialize_with = "unsigned")]
    tick: Option<u64>,
    press: Option<String>,
    strength: Option<f32>,
    release: Option<String>,
    player: Option<String>,
    join: Option<String>,
    leave: Option<String>,
    setting: Option<String>,
    command: Option<String>,
    reply: Option<String>,
    refused: Option<String>,
    save_and_load: Option<bool>,
    mouse: Option<[f32; 2]>,
    click: Option<String>,
    input: Option<String>,
    stage: Option<String>,
    screenshot: Option<String>,
    contains: Option<Value>,
    object: Option<String>,
    component: Option<String>,
    field: Option<String>,
    side: Option<WrittenSide>,
    #[serde(default, deserialize_with = "even_null")]
    set: Option<Value>,
    #[serde(default, deserialize_with = "even_null")]
    equals: Option<Value>,
    near: Option<Value>,
    within: Option<f64>,
    above: Option<f64>,
    below: Option<f64>,
    exists: Option<bool>,
    signal: Option<String>,
    other: Option<String>,
    detail: Option<String>,
    log: Option<String>,
    #[serde(default, deserialize_with = "unsigned")]
    since: Option<u64>,
    #[serde(default, deserialize_with = "unsigned")]
    count: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrittenSide {
    Server,
    Client,
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// A count, which a program may well have written as `3.0`.
pub fn unsigned<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let read = |number: Number| {
        let whole = number.as_u64().or_else(|| whole_number(&number)?.try_into().ok());
        whole.ok_or_else(|| D::Error::custom(format!("{number} is not a whole number from 0 up")))
    };
    Option::deserialize(deserializer)?.map(read).transpose()
}

fn pointer(typed: String) -> String {
    if typed.is_empty() || typed.starts_with('/') { typed } else { format!("/{typed}") }
}

impl Screenshot {
    fn new(typed: &str, within: Option<f64>) -> Result<Self, String> {
        let (name, within) = (typed.strip_suffix(".png").unwrap_or(typed), within.unwrap_or(0.002));
        check_title(name, 64).map_err(|why| format!("a screenshot's name {why}"))?;
        if !(0.0..1.0).contains(&within) {
            return Err(
                "a screenshot's `within` is the part of it that may differ, from 0 to below 1"
                    .into(),
            );
        }
        Ok(Self { name: name.to_owned(), within })
    }
}

impl WrittenStep {
    pub fn checked(mut self, place: usize, earlier_tick: u64) -> Result<Step, String> {
        let (tick, action) = (self.tick.unwrap_or(earlier_tick), self.take_action()?);
        let left = [
            ("strength", self.strength.is_some()),
            ("release", self.release.is_some()),
            ("player", self.player.is_some()),
            ("join", self.join.is_some()),
            ("leave", self.leave.is_some()),
            ("setting", self.setting.is_some()),
            ("command", self.command.is_some()),
            ("reply", self.reply.is_some()),
            ("refused", self.refused.is_some()),
            ("save_and_load", self.save_and_load.is_some()),
            ("mouse", self.mouse.is_some()),
            ("click", self.click.is_some()),
            ("input", self.input.is_some()),
            ("stage", self.stage.is_some()),
            ("screenshot", self.screenshot.is_some()),
            ("contains", self.contains.is_some()),
            ("object", self.object.is_some()),
            ("component", self.component.is_some()),
            ("field", self.field.is_some()),
            ("side", self.side.is_some()),
            ("set", self.set.is_some()),
            ("equals", self.equals.is_some()),
            ("near", self.near.is_some()),
            ("within", self.within.is_some()),
            ("above", self.above.is_some()),
            ("below", self.below.is_some()),
            ("exists", self.exists.is_some()),
            ("other", self.other.is_some()),
            ("detail", self.detail.is_some()),
            ("log", self.log.is_some()),
            ("signal", self.signal.is_some()),
            ("since", self.since.is_some()),
            ("count", self.count.is_some()),
        ];
        match left.iter().find(|(_, is_left)| *is_left) {
            Some((key, _)) => {
                Err(format!("`{key}` has no meaning in this step; a step does one thing"))
            }
            None => Ok(Step { tick, place, action }),
        }
    }

    fn take_action(&mut self) -> Result<Action, String> {
        if let Some(name) = self.press.take() {
            let strength = self.strength.take().unwrap_or(1.0);
            return Ok(self.take_input(name, strength));
        } else if let Some(name) = self.release.take() {
            return Ok(self.take_input(name, 0.0));
        } else if let Some(player) = self.join.take() {
            return Ok(Action::Join(player));
        } else if let Some(player) = self.leave.take() {
            return Ok(Action::Leave(player));
        } else if let Some(name) = self.setting.take() {
            return Ok(Action::Setting(name, self.set.take().ok_or("`setting` needs a `set`")?));
        } else if let Some(line) = self.command.take() {
            let answer = Answer { reply: self.reply.take(), refusal: self.refused.take() };
            return Ok(Action::Command(self.player.take(), line, answer));
        } else if let Some(is_wanted) = self.save_and_load.take() {
            return is_wanted
                .then_some(Action::SaveAndLoad)
                .ok_or("`save_and_load` is only ever true".into());
        } else if let Some([x, y]) = self.mouse.take() {
            return Ok(Action::Mouse(Vec2 { x, y }));
        } else if let Some(button) = self.click.take() {
            return Ok(Action::Use(self.player.take(), button, None));
        } else if let Some(input) = self.input.take() {
            let value =
                self.set.take().filter(|it| !it.is_null()).ok_or("`input` needs a `set`")?;
            return Ok(Action::Use(self.player.take(), input, Some(value)));
        } else if let Some(path) = self.stage.take() {
            return Ok(Action::Watch(self.player.take(), pointer(path), self.take_expected()?));
        } else if let Some(name) = self.screenshot.take() {
            return Screenshot::new(&name, self.within.take()).map(Action::Photograph);
        } else if let Some(event) = self.take_event() {
            return Ok(Action::Count(event, self.since.take().unwrap_or(0), self.count.take()));
        }
        let object = self
            .object
            .take()
            .ok_or("a step needs `press`, `release`, `mouse`, `click`, `input`, `join`, `leave`, `setting`, `command`, `save_and_load`, `object`, `stage`, `screenshot`, `signal` or `log`")?;
        let pointer = pointer(self.field.take().unwrap_or_default());
        let field = Field { object, component: self.component.take(), pointer };
        match self.set.take() {
            Some(_) if field.component.is_none() => Err("`set` needs a `component`".into()),
            Some(value) => Ok(Action::Set(field, value)),
            None => Ok(Action::Look(self.take_viewer(), field, self.take_expected()?)),
        }
    }

    fn take_input(&mut self, name: String, strength: f32) -> Action {
        match self.player.take() {
            Some(player) => Action::InputOf(player, name, strength),
            None => Action::Input(name, strength),
        }
    }

    fn take_viewer(&mut self) -> Viewer {
        let guest = self.player.take().map(Viewer::Guest);
        guest.unwrap_or_else(|| Viewer::Side(self.take_side().unwrap_or(Side::Server)))
    }

    fn take_side(&mut self) -> Option<Side> {
        self.side.take().map(|side| {
            if matches!(side, WrittenSide::Client) { Side::Client } else { Side::Server }
        })
    }

    fn take_event(&mut self) -> Option<Event> {
        if self.signal.is_none() {
            return self.log.take().map(|text| Event::Log(text, self.take_side()));
        }
        let keys = [
            ("signal", &mut self.signal),
            ("object", &mut self.object),
            ("other", &mut self.other),
            ("detail", &mut self.detail),
        ];
        Some(Event::Signal(
            keys.into_iter().filter_map(|(key, value)| Some((key, value.take()?))).collect(),
        ))
    }

    fn take_expected(&mut self) -> Result<Vec<Expected>, String> {
        let near = match self.near.take() {
            Some(value) => {
                Some(Expected::Near(value, self.within.take().ok_or("`near` needs a `within`")?))
            }
            None => None,
        };
        let (above, below) =
            (self.above.take().map(Expected::Above), self.below.take().map(Expected::Below));
        let all = [
            self.equals.take().map(Expected::Equals),
            near,
            above,
            below,
            self.exists.take().map(Expected::Exists),
            self.contains.take().map(Expected::Contains),
        ];
        let all = Vec::from_iter(all.into_iter().flatten());
        if all.is_empty() {
            return Err("a step with an `object` needs `set`, `equals`, `near`, `above`, `below`, `contains` or `exists`, and one with `stage` one of the last six".into());
        }
        Ok(all)
    }
}

impl Answer {
    /// The error has what was expected, and what was found.
    pub fn judge(
        &self,
        line: &str,
        Reply { lines, refusal, .. }: &Reply,
    ) -> Result<(), (String, String)> {
        match (&self.refusal, refusal) {
            (None, Some(why)) => {
                return Err((format!("`{line}` to be carried out"), format!("that {why}")));
            }
            (Some(words), found) if !found.as_ref().is_some_and(|it| it.contains(words)) => {
                let found = found.as_ref().map_or("it was carried out", |why| why);
                return Err((
                    format!("`{line}` to be refused with \"{words}\""),
                    format!("that {found}"),
                ));
            }
            _ => {}
        }
        match self.reply.as_ref().filter(|words| !lines.iter().any(|it| it.contains(*words))) {
            Some(words) => {
                Err((format!("a reply with \"{words}\""), Value::from(lines.clone()).to_string()))
            }
            None => Ok(()),
        }
    }
}

impl Expected {
    pub fn holds_for(&self, found: Option<&Value>) -> bool {
        let number = found.and_then(Value::as_f64);
        match self {
            Self::Equals(value) => found.is_some_and(|found| is_near(value, found, 0.0)),
            Self::Near(value, within) => found.is_some_and(|found| is_near(value, found, *within)),
            Self::Above(limit) => number.is_some_and(|number| number > *limit),
            Self::Below(limit) => number.is_some_and(|number| number < *limit),
            Self::Exists(exists) => found.is_some() == *exists,
            Self::Contains(part) => found.is_some_and(|found| contains(found, part)),
        }
    }

    /// Of an object, only the keys that are expected.
    pub fn relevant(&self, found: &Value) -> Value {
        match (self, found) {
            (
                Self::Equals(Value::Object(keys)) | Self::Near(Value::Object(keys), _),
                Value::Object(all),
            ) => keys.keys().filter_map(|key| Some((key, all.get(key)?.clone()))).collect(),
            _ => found.clone(),
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Equals(value) => format!("to be {value}"),
            Self::Near(value, within) => format!("to be within {within} of {value}"),
            Self::Above(limit) => format!("to be above {limit}"),
            Self::Below(limit) => format!("to be below {limit}"),
            Self::Contains(part) => format!("to contain {part}"),
            Self::Exists(true) => "to exist".into(),
            Self::Exists(false) => "not to exist".into(),
        }
    }
}

/// A text contains its parts, and a list whatever one of its items is or contains.
fn contains(found: &Value, part: &Value) -> bool {
    match (found, part) {
        (Value::String(text), Value::String(part)) => text.contains(part),
        (Value::Array(items), _) => {
            items.iter().any(|it| is_near(part, it, 0.0) || contains(it, part))
        }
        _ => false,
    }
}

/// Of an object, only the keys that are expected count.
fn is_near(expected: &Value, found: &Value, within: f64) -> bool {
    match (expected, found) {
        (Value::Number(one), Value::Number(other))
            if one.is_f64() || other.is_f64() || within > 0.0 =>
        {
            one.as_f64()
                .zip(other.as_f64())
                .is_some_and(|(one, other)| (one - other).abs() <= within)
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| is_near(one, other, within))
        }
        (Value::Object(one), Value::Object(other)) => one
            .iter()
            .all(|(key, one)| other.get(key).is_some_and(|other| is_near(one, other, within))),
        _ => expected == found,
    }
}

impl Event {
    pub fn is_line(&self, line: &LogEntry) -> bool {
        matches!(self, Self::Log(text, side) if line.text.contains(text) && side.is_none_or(|it| it == line.side))
    }

    /// An object goes by its id or its name.
    pub fn is_signal(&self, signal: &Value) -> bool {
        let has = |(key, value): &(&str, String)| {
            signal[key] == *value || signal[format!("{key}_name")] == *value
        };
        matches!(self, Self::Signal(keys) if keys.iter().all(has))
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Log(text, _) => format!("a log line with \"{text}\""),
            Self::Signal(keys) => {
                Vec::from_iter(keys.iter().map(|(key, value)| format!("the {key} `{value}`")))
                    .join(" with ")
            }
        }
    }
}
