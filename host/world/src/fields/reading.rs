//! Lays JSON over values. A file and a mod's `set` both come this way, and get the same checks.

use std::sync::Arc;

use serde_json::{Map, Value as Json};
use towbar::catalog::text::{fold, suggestion};
use towbar::catalog::{Problem, whole_number};

use super::types::{NO_ROTATION, find_member};
use super::value::{DEPTH, ROW_BYTES, VALUE_BYTES, holds_more_than};
use super::{Data, Kind, Member, Origin, Part, RemovedItems, Row, Schema, Type, Value};
use crate::idl::Migration;
use crate::scenes::Link;
use crate::{Object, World, numbers};

/// When the names of objects are looked up.
#[derive(Clone, Copy)]
pub enum Links {
    /// As the scene is placed.
    Later,
    /// At once, and near this object.
    Now(Option<Object>),
    /// At once, as the file that has made this object meant them.
    Around(Object),
}

pub struct Reading<'w> {
    pub(super) world: &'w mut World,
    /// Where in a file it begins. JSON that a mod gives to `set` has none.
    start: Option<&'w Part<'w, 'w>>,
    /// The way from there to the value that is being read.
    pub(super) keys: Vec<String>,
    /// What messages call the value that it begins at.
    pub(super) subject: &'w str,
    pub removed: RemovedItems,
    links: Links,
    /// How many values it has made. `{}` can stand for a whole group.
    made: usize,
}

impl<'w> Reading<'w> {
    pub fn new(
        world: &'w mut World,
        start: Option<&'w Part<'w, 'w>>,
        subject: &'w str,
        links: Links,
    ) -> Self {
        Self {
            world,
            start,
            keys: Vec::new(),
            subject,
            removed: RemovedItems::default(),
            links,
            made: 0,
        }
    }

    fn origin(&self) -> Origin {
        let start = self.start.map(Part::origin).unwrap_or_default();
        self.keys.iter().fold(start, |origin, key| origin.at(key))
    }

    /// `base`, but for the fields that `json` gives.
    pub fn row(&mut self, schema: &Schema, base: &Row, json: &Json) -> Result<Row, Problem> {
        // Objects that set no field share one row.
        if json.as_object().is_some_and(Map::is_empty) {
            return self.make_room(base.len()).map(|()| base.clone());
        }
        let row = self.record(&schema.members, &schema.migrations, base, &schema.defaults, json)?;
        Value::check_size(&row).map_err(|why| self.refuse(why))?;
        Ok(row)
    }

    /// The defaults, but for each field of `json` that still fits. It is for what a file gave
    /// before the component was defined.
    pub fn salvage(&mut self, schema: &Schema, json: &Json) -> Row {
        let fields = json.as_object().into_iter().flatten();
        fields.fold(schema.defaults.clone(), |row, (key, value)| {
            let one = Json::Object(Map::from_iter([(key.clone(), value.clone())]));
            self.made = 0;
            self.row(schema, &row, &one).unwrap_or(row)
        })
    }

    /// Ends a sentence about the value that is being read.
    pub(super) fn refuse(&self, why: impl std::fmt::Display) -> Problem {
        let within = self.keys.iter().map(|key| format!(".{key}"));
        self.origin().problem(format!("`{}{}` {why}", self.subject, String::from_iter(within)))
    }

    pub(super) fn under<R>(&mut self, key: impl ToString, read: impl FnOnce(&mut Self) -> R) -> R {
        self.keys.push(key.to_string());
        let result = read(self);
        self.keys.pop();
        result
    }

    pub(super) fn make_room(&mut self, values: usize) -> Result<(), Problem> {
        self.made += values;
        let refusal =
            || self.origin().problem(format!("`{}` {}", self.subject, holds_more_than(ROW_BYTES)));
        (self.made * VALUE_BYTES <= ROW_BYTES).then_some(()).ok_or_else(refusal)
    }

    fn record(
        &mut self,
        members: &[Member],
        migrations: &[Migration],
        base: &[Value],
        defaults: &[Value],
        json: &Json,
    ) -> Result<Row, Problem> {
        let given = json.as_object().ok_or_else(|| self.mismatch("an object of fields", json))?;
        self.make_room(base.len())?;
        let mut row = Row::from(base);
        let (values, mut seen) = (Arc::make_mut(&mut row), vec![None; members.len()]);
        for (key, json) in given {
            let found = find_member(members, migrations, key);
            let found = found.map_err(|why| {
                self.origin().at(key).problem(self.refuse(why).message().to_owned())
            })?;
            // What `get` gave can be given back whole.
            let Some(place) = found.filter(|&place| !members[place].is_read_only) else { continue };
            if let Some(earlier) = seen[place].replace(key) {
                return Err(
                    self.refuse(format!("has `{earlier}` and `{key}`, which are one field"))
                );
            }
            let (ty, base, default) = (&members[place].ty, &base[place], &defaults[place]);
            values[place] = self.under(key, |it| it.value(ty, base, default, json))?;
        }
        Ok(row)
    }

    pub(crate) fn value(
        &mut self,
        ty: &Type,
        base: &Value,
        default: &Value,
        json: &Json,
    ) -> Result<Value, Problem> {
        if self.keys.len() > 2 * DEPTH {
            return Err(self.refuse(format!("nests more than {DEPTH} deep")));
        }
        if !json.is_object() {
            self.forget_removed_items();
        }
        let value = match (&ty.kind, json) {
            (Kind::Optional(_) | Kind::Object | Kind::Asset(_), Json::Null) => Value::Nothing,
            // As in a merge patch, it takes back what an earlier file said.
            (_, Json::Null) if self.start.is_some() => default.clone(),
            (Kind::Optional(inner), _) => {
                let [base, default] = [base, default]
                    .map(|it| if *it == Value::Nothing { inner.zero() } else { it.clone() });
                return self.value(inner, &base, &default, json);
            }
            (Kind::Boolean, Json::Bool(value)) => Value::Boolean(*value),
            (Kind::Integer, Json::Number(number)) => {
                let whole = whole_number(number);
                Value::Integer(whole.ok_or_else(|| self.mismatch("a whole number", json))?)
            }
            (Kind::Float, Json::Number(number)) => {
                Value::Float(number.as_f64().unwrap_or(f64::NAN) as f32)
            }
            (Kind::Text, Json::String(text)) => Value::Text(text.as_str().into()),
            (Kind::Vector | Kind::Angles, _) if let Some(parts) = floats(json) => {
                Value::Vector(parts)
            }
            (Kind::Rotation, _) if let Some(angles) = floats(json) => {
                Value::Rotation(numbers::from_angles(angles).to_array())
            }
            (Kind::Rotation | Kind::Angles, _) if let Some(parts) = floats(json) => {
                let unit = numbers::rotation(parts.into()).map_err(|_| self.refuse(NO_ROTATION))?;
                match ty.kind {
                    Kind::Angles => Value::Vector(numbers::to_angles(unit)),
                    _ => Value::Rotation(parts),
                }
            }
            (Kind::Choice(names), Json::String(typed)) => {
                Value::Text(names[self.choice(names, typed)?].as_str().into())
            }
            (Kind::Map(entry), Json::Object(entries)) => {
                self.map(entry, [base, default], entries)?
            }
            (Kind::Variant(cases), _) => self.variant(cases, base, json)?,
            (Kind::Object, Json::String(text)) => self.object(text)?,
            (Kind::Object, Json::Number(id)) => self.object(&id.to_string())?,
            (Kind::Asset(type_name), Json::Object(map)) => self.asset(type_name, base, map)?,
            (Kind::List(item), Json::Array(items)) => {
                self.make_room(items.len())?;
                let zero = item.zero();
                let read =
                    |(place, json)| self.under(place, |it| it.value(item, &zero, &zero, json));
                Value::List(items.iter().enumerate().map(read).collect::<Result<_, _>>()?)
            }
            (Kind::List(item), Json::Object(edits)) => {
                self.edited_list(item, base.inner(), edits)?
            }
            (Kind::Record(members, _), _) => {
                Value::Record(self.record(members, &[], base.inner(), default.inner(), json)?)
            }
            (kind, _) => return Err(self.mismatch(expected(kind), json)),
        };
        ty.check(&value).map_err(|why| self.refuse(why))?;
        Ok(value)
    }

    /// Its place among the names.
    pub(super) fn choice(&self, names: &[String], typed: &str) -> Result<usize, Problem> {
        names.iter().position(|name| fold(name) == fold(typed)).ok_or_else(|| {
            let similar = suggestion(typed, names.iter().map(String::as_str));
            self.refuse(format!("is `{typed}`, but must be one of {}{similar}", names.join(", ")))
        })
    }

    fn object(&self, text: &str) -> Result<Value, Problem> {
        let found = match self.links {
            Links::Later => return Ok(Value::Link(Link::new(text, self.origin()))),
            Links::Now(near) => self.world.objects.look_up(text, near),
            Links::Around(object) => self.world.objects.look_up_around(text, object),
        };
        let missing = || self.refuse(format!("is `{text}`, and there is no such object"));
        found.map(Value::Object).ok_or_else(missing)
    }

    fn asset(
        &mut self,
        type_name: &str,
        base: &Value,
        given: &Map<String, Json>,
    ) -> Result<Value, Problem> {
        match Vec::from_iter(given.iter().map(|(key, json)| (key.as_str(), json)))[..] {
            [("$asset", Json::String(path))] => {
                let (key, schema) = self.world.load_asset(path).map_err(|problem| {
                    // One with a place is about the asset's own file.
                    if problem.place().is_some() {
                        return problem;
                    }
                    self.refuse(format!("cannot be read: {}", problem.message()))
                })?;
                if fold(&schema.name) != fold(type_name) {
                    let found = &schema.name;
                    return Err(
                        self.refuse(format!("takes a `{type_name}`, and `{path}` is a `{found}`"))
                    );
                }
                Ok(Value::Shared(key))
            }
            [("$data", json)] => {
                let schema = self.world.assets.schema(type_name);
                let schema = schema.map_err(|why| self.refuse(format!("cannot be read: {why}")))?;
                let base = match base {
                    Value::Own(data) => self.world.up_to_date(data).row,
                    _ => schema.defaults.clone(),
                };
                let row = self.under("$data", |it| it.row(&schema, &base, json))?;
                Ok(Value::Own(Arc::new(Data { schema, row })))
            }
            _ => Err(self.refuse(format!("must be {ASSET}"))),
        }
    }

    fn mismatch(&self, expected: &str, found: &Json) -> Problem {
        let found = match found {
            Json::Array(items) if items.iter().all(Json::is_number) => {
                format!("a list of {}", items.len())
            }
            Json::Array(_) => "a list of other things".into(),
            Json::Object(_) => "an object".into(),
            Json::String(text) => format!("the text \"{}\"", &text[..text.floor_char_boundary(40)]),
            other => other.to_string(),
        };
        self.refuse(format!("must be {expected}, not {found}"))
    }
}

const ASSET: &str = r#"{"$asset": "its path"} or {"$data": {its fields}}"#;

fn expected(kind: &Kind) -> &'static str {
    match kind {
        Kind::Boolean => "true or false",
        Kind::Integer => "a whole number",
        Kind::Float => "a number",
        Kind::Vector => "a list of 3 numbers",
        Kind::Rotation | Kind::Angles => "a list of 3 angles, or the 4 numbers of a quaternion",
        Kind::Object => "the id, path or name of an object",
        Kind::Asset(_) => ASSET,
        Kind::List(_) => "a list",
        Kind::Map(_) => "an object of keys and their values",
        _ => "text",
    }
}

fn floats<const N: usize>(json: &Json) -> Option<[f32; N]> {
    let (parts, mut floats) = (json.as_array()?.as_array::<N>()?, [0.0; N]);
    for (float, part) in floats.iter_mut().zip(parts) {
        *float = part.as_f64()? as f32;
    }
    Some(floats)
}
