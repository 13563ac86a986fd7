//! Fields as `any`, by way of their JSON.

use serde_json::Value as Json;
use towbar::{Any, Call, Result};

use super::JSON_FUEL;
use crate::{Object, World, invalid};

pub fn any_of(json: Json) -> Any {
    match json {
        Json::Null => Any::Nothing,
        Json::Bool(value) => value.into(),
        Json::Number(number) => {
            number.as_i64().map_or(number.as_f64().unwrap_or_default().into(), Any::Integer)
        }
        Json::String(text) => text.into(),
        Json::Array(items) => Any::List(items.into_iter().map(any_of).collect()),
        Json::Object(entries) => {
            Any::Map(entries.into_iter().map(|(key, it)| (key.into(), any_of(it))).collect())
        }
    }
}

impl World {
    pub(super) fn json_of(&self, call: &mut Call<'_>, value: Any) -> Result<Json> {
        call.charge(4 * JSON_FUEL)?;
        Ok(match value {
            Any::Nothing => Json::Null,
            Any::Boolean(value) => value.into(),
            Any::Integer(value) => value.into(),
            Any::Float(value) if value.is_finite() => value.into(),
            Any::Text(text) => text.into(),
            Any::Object(object)
                if let Some(id) = object.get::<Object>().and_then(|it| self.id(it)) =>
            {
                id.into()
            }
            Any::List(items) => {
                items.into_iter().map(|it| self.json_of(call, it)).collect::<Result<_>>()?
            }
            Any::Map(entries) => {
                let mut all = serde_json::Map::new();
                for (key, value) in entries {
                    let key = match key {
                        Any::Text(text) => text,
                        Any::Integer(number) => number.to_string(),
                        _ => return Err(invalid("a key must be a text or an integer")),
                    };
                    if all.insert(key, self.json_of(call, value)?).is_some() {
                        return Err(invalid("a map has the same key as a text and as an integer"));
                    }
                }
                all.into()
            }
            _ => {
                return Err(invalid(
                    "a field holds no bytes, no number that is not finite, and no object that is not the world's",
                ));
            }
        })
    }
}
