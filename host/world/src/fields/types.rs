//! What a field may hold.

use serde::{Deserialize, Serialize};
use towbar::catalog::text::suggestion;

use super::keyed::{case_of, require_distinct_keys};
use super::{Row, Value};
use crate::idl::Migration;
use crate::numbers;

const TEXT_BYTES: usize = 4096;

pub const NO_ROTATION: &str = "has four numbers that are not a rotation";

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Kind {
    Boolean,
    Integer,
    Float,
    Text,
    Vector,
    Rotation,
    /// A rotation that is kept as its turns about x, y and z.
    Angles,
    Choice(Vec<String>),
    Object,
    /// With the full name of its type.
    Asset(String),
    List(Box<Type>),
    Optional(Box<Type>),
    /// With the row that a new one has.
    Record(Vec<Member>, Row),
    /// With the record of its entries. Its value is a list of those.
    Map(Box<Type>),
    /// Its value is a list of a case's name and its payload. A case that has none has an empty record.
    Variant(Vec<Member>),
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Type {
    pub(crate) kind: Kind,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    /// The most items of a list.
    pub(crate) at_most: Option<usize>,
}

/// A field of a record.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Member {
    pub(crate) name: String,
    pub(crate) ty: Type,
    #[serde(skip)]
    pub(crate) unit: String,
    #[serde(skip)]
    pub(crate) about: String,
    pub(crate) is_replicated: bool,
    #[serde(skip)]
    pub(crate) is_unreliable: bool,
    pub(crate) is_read_only: bool,
}

/// The fields of a type of component or asset.
#[derive(Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Schema {
    /// Such as `flyingscout.jetpack`.
    pub name: String,
    #[serde(skip)]
    pub about: String,
    pub members: Vec<Member>,
    pub defaults: Row,
    #[serde(skip)]
    pub migrations: Vec<Migration>,
}

impl Type {
    #[doc(hidden)]
    pub fn of(kind: Kind) -> Self {
        Self { kind, min: None, max: None, at_most: None }
    }

    /// A range is for the numbers within a list or an option.
    pub(crate) fn limit(&mut self, min: Option<f64>, max: Option<f64>) {
        match &mut self.kind {
            Kind::List(inner) | Kind::Optional(inner) => inner.limit(min, max),
            Kind::Map(entry) => {
                if let Kind::Record(both, _) = &mut entry.kind {
                    both[1].ty.limit(min, max)
                }
            }
            _ => (self.min, self.max) = (min.or(self.min), max.or(self.max)),
        }
    }

    pub(crate) fn without_option(&self) -> &Self {
        if let Kind::Optional(inner) = &self.kind { inner.without_option() } else { self }
    }

    /// Whether it is of such a kind, or has one within it.
    pub(crate) fn has(&self, is_such: &impl Fn(&Kind) -> bool) -> bool {
        match &self.kind {
            Kind::List(inner) | Kind::Optional(inner) | Kind::Map(inner) => inner.has(is_such),
            Kind::Record(members, _) | Kind::Variant(members) => {
                members.iter().any(|member| member.ty.has(is_such))
            }
            kind => is_such(kind),
        }
    }

    /// What a value starts as where no row gives it a default.
    pub(crate) fn zero(&self) -> Value {
        let number = 0f64.max(self.min.unwrap_or(0.0)).min(self.max.unwrap_or(f64::MAX));
        match &self.kind {
            Kind::Boolean => Value::Boolean(false),
            Kind::Integer => Value::Integer(number.ceil() as i64),
            Kind::Float => Value::Float(number as f32),
            Kind::Text => Value::Text("".into()),
            Kind::Vector | Kind::Angles => Value::Vector([number as f32; 3]),
            Kind::Rotation => Value::Rotation([0.0, 0.0, 0.0, 1.0]),
            Kind::Choice(names) => Value::Text(names[0].as_str().into()),
            Kind::Object | Kind::Asset(_) | Kind::Optional(_) => Value::Nothing,
            Kind::List(_) | Kind::Map(_) => Value::List([].into()),
            Kind::Variant(cases) => cases[0].case(cases[0].ty.zero()),
            Kind::Record(_, defaults) => Value::Record(defaults.clone()),
        }
    }

    /// The rest of a sentence about a value of this kind that the field may not hold.
    /// The values within it have a check of their own.
    #[inline]
    pub(crate) fn check(&self, value: &Value) -> Result<(), String> {
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        match value {
            Value::Text(text) if text.len() > TEXT_BYTES => {
                Err(format!("is longer than {TEXT_BYTES} bytes"))
            }
            Value::Integer(number) if !(min..=max).contains(&(*number as f64)) => {
                Err(self.out_of_range(number))
            }
            Value::List(entries) if matches!(self.kind, Kind::Map(_)) => {
                require_distinct_keys(entries)
            }
            Value::List(items) => match self.at_most.filter(|&limit| items.len() > limit) {
                Some(limit) => Err(format!("has {} items, and may have {limit}", items.len())),
                None => Ok(()),
            },
            &Value::Rotation(parts) if numbers::rotation(parts.into()).is_err() => {
                Err(NO_ROTATION.into())
            }
            _ => value.floats().iter().try_for_each(|part| match part {
                _ if !part.is_finite() => Err("is not a finite number".into()),
                _ if !(min as f32..=max as f32).contains(part) => Err(self.out_of_range(part)),
                _ => Ok(()),
            }),
        }
    }

    /// The same, for the values within it too.
    pub(crate) fn check_all(&self, value: &Value) -> Result<(), String> {
        match &self.kind {
            Kind::Optional(inner) => return inner.check_all(value),
            Kind::List(item) | Kind::Map(item) => {
                value.inner().iter().try_for_each(|it| item.check_all(it))?
            }
            Kind::Variant(cases) => {
                case_of(cases, value).map_or(Ok(()), |(_, case, it)| case.ty.check_all(it))?
            }
            Kind::Record(members, _) => members
                .iter()
                .zip(value.inner())
                .try_for_each(|(member, it)| member.ty.check_all(it))?,
            _ => {}
        }
        self.check(value)
    }

    #[cold]
    fn out_of_range(&self, number: impl std::fmt::Display) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!("is {number}, but must be from {min} to {max}"),
            (Some(min), None) => format!("is {number}, but must be at least {min}"),
            (_, max) => format!("is {number}, but must be at most {}", max.unwrap_or(f64::MAX)),
        }
    }

    /// In words, for messages and listings.
    pub(crate) fn name(&self) -> String {
        match &self.kind {
            Kind::Boolean => "boolean".into(),
            Kind::Integer => "integer".into(),
            Kind::Float => "float".into(),
            Kind::Text => "text".into(),
            Kind::Vector => "vector".into(),
            Kind::Rotation | Kind::Angles => "rotation".into(),
            Kind::Choice(names) => names.join(" | "),
            Kind::Object => "object".into(),
            Kind::Asset(name) => format!("asset {name}"),
            Kind::List(item) => format!("list of {}", item.name()),
            Kind::Optional(inner) => format!("optional {}", inner.name()),
            Kind::Record(..) => "group".into(),
            Kind::Map(entry) => {
                format!("map of {}", entry.key_and_value().map(Self::name).join(" to "))
            }
            Kind::Variant(cases) => format!(
                "variant of {}",
                Vec::from_iter(cases.iter().map(|it| &*it.name)).join(" | ")
            ),
        }
    }
}

/// What `described!` may say of a field.
#[doc(hidden)]
impl Member {
    pub fn new(name: &str, ty: Type, about: &str) -> Self {
        let (name, about, unit) = (name.to_owned(), about.trim().to_owned(), String::new());
        Self {
            name,
            ty,
            unit,
            about,
            is_replicated: true,
            is_unreliable: false,
            is_read_only: false,
        }
    }

    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    pub fn range(mut self, min: f64, max: f64) -> Self {
        self.ty.limit(Some(min), Some(max));
        self
    }

    pub fn at_most(mut self, items: usize) -> Self {
        self.ty.at_most = Some(items);
        self
    }

    pub fn live(self) -> Self {
        Self { is_replicated: false, ..self }
    }

    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self.live() }
    }

    pub fn unreliable(self) -> Self {
        Self { is_unreliable: true, ..self }
    }

    pub fn computed(self) -> Self {
        Self { is_read_only: true, ..self }
    }
}

/// The place of the member that a key means, or none if that was removed. The error is the rest
/// of a sentence.
pub fn find_member(
    members: &[Member],
    migrations: &[Migration],
    key: &str,
) -> Result<Option<usize>, String> {
    let names = || members.iter().map(|member| member.name.as_str());
    let now = migrations.iter().find(|it| it.from == key).map_or(key, |it| &it.to);
    match names().position(|name| name == now) {
        None if now.is_empty() && !key.is_empty() => Ok(None),
        None => Err(format!("has no field `{key}`{}", suggestion(key, names()))),
        found => Ok(found),
    }
}
