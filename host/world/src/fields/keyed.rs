//! Maps and variants, which JSON has as objects whose keys are a part of the value.

use std::collections::HashSet;

use serde_json::{Map, Value as Json};
use towbar::catalog::Problem;

use super::{Kind, Member, Reading, Type, Value};
use crate::World;

impl Type {
    /// Of a map's entry.
    pub(crate) fn key_and_value(&self) -> [&Self; 2] {
        match &self.kind {
            Kind::Record(both, _) if let [key, value] = &both[..] => [&key.ty, &value.ty],
            _ => [self, self],
        }
    }

    pub(super) fn is_entry(&self) -> bool {
        let is_key =
            |it: &Member| matches!(it.ty.kind, Kind::Text | Kind::Integer | Kind::Choice(_));
        matches!(&self.kind, Kind::Record(both, _) if both.len() == 2 && is_key(&both[0]))
    }

    /// Whether it is what a case holds that holds nothing.
    pub(super) fn is_nothing(&self) -> bool {
        matches!(&self.kind, Kind::Record(members, _) if members.is_empty())
    }

    /// The type that the rest of a JSON pointer leads to, unless it leads into an asset or nowhere.
    pub(super) fn at<'t>(&'t self, pointer: &str) -> Option<&'t Self> {
        let within = |ty: &'t Self, key: &str| match &ty.without_option().kind {
            Kind::List(item) => Some(&**item),
            Kind::Map(entry) => Some(entry.key_and_value()[1]),
            Kind::Record(members, _) | Kind::Variant(members) => {
                members.iter().find(|it| it.name == key).map(|it| &it.ty)
            }
            _ => None,
        };
        pointer.split('/').skip(1).try_fold(self, within).map(Self::without_option)
    }
}

impl Member {
    /// The value of a variant that has this case.
    pub(crate) fn case(&self, payload: Value) -> Value {
        Value::List([Value::Text(self.name.as_str().into()), payload].into())
    }
}

/// The case that a variant's value has, after its place and with its payload.
pub fn case_of<'t, 'v>(
    cases: &'t [Member],
    value: &'v Value,
) -> Option<(usize, &'t Member, &'v Value)> {
    let [Value::Text(name), payload] = value.inner() else { return None };
    cases
        .iter()
        .enumerate()
        .find(|it| it.1.name == **name)
        .map(|(place, case)| (place, case, payload))
}

fn key_text(entry: &Value) -> String {
    match entry.inner().first() {
        Some(Value::Text(text)) => text.to_string(),
        Some(Value::Integer(number)) => number.to_string(),
        _ => String::new(),
    }
}

/// The error is the rest of a sentence.
pub fn require_distinct_keys(entries: &[Value]) -> Result<(), String> {
    let mut seen = HashSet::new();
    let repeated = entries.iter().map(key_text).find_map(|key| seen.replace(key));
    repeated.map_or(Ok(()), |key| Err(format!("has the key `{key}` twice")))
}

impl World {
    pub(super) fn map_json(&self, entry: &Type, entries: &[Value]) -> Json {
        let pair = |it: &Value| {
            Some((key_text(it), self.value_json(entry.key_and_value()[1], it.inner().get(1)?)))
        };
        Json::Object(entries.iter().filter_map(pair).collect())
    }

    pub(super) fn variant_json(&self, cases: &[Member], value: &Value) -> Json {
        match case_of(cases, value) {
            Some((_, case, _)) if case.ty.is_nothing() => case.name.clone().into(),
            Some((_, case, payload)) => {
                Json::from_iter([(&case.name, self.value_json(&case.ty, payload))])
            }
            None => Json::Null,
        }
    }
}

impl Reading<'_> {
    /// It takes the place of the default, and is laid over any other `base`. So files add to each
    /// other's maps, and a map that is written as JSON reads back the same.
    pub(super) fn map(
        &mut self,
        entry: &Type,
        [base, default]: [&Value; 2],
        given: &Map<String, Json>,
    ) -> Result<Value, Problem> {
        self.make_room(3 * given.len())?;
        let [key_type, value_type] = entry.key_and_value();
        let earlier = if std::ptr::eq(base.inner(), default.inner()) { &[] } else { base.inner() };
        let mut entries =
            towbar::Map::from_iter(earlier.iter().map(|it| (key_text(it), it.clone())));
        let zero = value_type.zero();
        for (typed, json) in given {
            let key = match key_type.kind {
                Kind::Integer => typed.parse::<i64>().map(Json::from).map_err(|_| {
                    self.refuse(format!("has the key `{typed}`, which is no whole number"))
                })?,
                _ => typed.clone().into(),
            };
            let key = self.under(typed, |it| it.value(key_type, &zero, &zero, &key))?;
            let name = key_text(&Value::Record([key.clone()].into()));
            if json.is_null() && zero != Value::Nothing {
                entries.shift_remove(&name);
                continue;
            }
            let base = entries.get(&name).and_then(|it| it.inner().get(1)).unwrap_or(&zero);
            let value = self.under(typed, |it| it.value(value_type, base, &zero, json))?;
            entries.insert(name, Value::Record([key, value].into()));
        }
        Ok(Value::List(entries.into_values().collect()))
    }

    /// A payload is laid over that of `base`, if that has the same case.
    pub(super) fn variant(
        &mut self,
        cases: &[Member],
        base: &Value,
        json: &Json,
    ) -> Result<Value, Problem> {
        let (typed, given) = match json {
            Json::String(name) => (name, None),
            Json::Object(one) if let [(name, payload)] = Vec::from_iter(one)[..] => {
                (name, Some(payload))
            }
            _ => {
                return Err(self
                    .refuse("must be the name of a case, or an object with that as its only key"));
            }
        };
        let names = Vec::from_iter(cases.iter().map(|it| it.name.clone()));
        let case = &cases[self.choice(&names, typed)?];
        self.make_room(2)?;
        let (zero, earlier) =
            (case.ty.zero(), case_of(cases, base).filter(|it| it.1.name == case.name));
        let base = earlier.map_or(&zero, |it| it.2);
        let payload = given
            .map(|json| self.under(typed, |it| it.value(&case.ty, base, &zero, json)))
            .transpose()?;
        Ok(case.case(payload.unwrap_or_else(|| base.clone())))
    }
}
