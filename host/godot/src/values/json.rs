//! Between JSON and variants, for what the addon tells its scripts and what they tell the tools.

use godot::prelude::*;
use serde_json::Value;

use super::{items_of, numbers_of, text, text_of};

/// A dictionary may hold itself.
const DEPTH: usize = 8;

pub fn from_json(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(it) => it.to_variant(),
        Value::Number(it) => {
            it.as_i64().map_or_else(|| it.as_f64().unwrap_or_default().to_variant(), Variant::from)
        }
        Value::String(it) => text(it).to_variant(),
        Value::Array(items) => VarArray::from_iter(items.iter().map(from_json)).to_variant(),
        Value::Object(entries) => {
            let mut all = VarDictionary::new();
            entries
                .iter()
                .for_each(|(key, value)| all.set(&text(key).to_variant(), &from_json(value)));
            all.to_variant()
        }
    }
}

/// A vector or a colour is a list of its parts. What is no data, such as an object, is left out.
pub fn to_json(value: &Variant) -> Value {
    within(value, 0).unwrap_or_default()
}

fn within(value: &Variant, depth: usize) -> Option<Value> {
    let inner = |value: Variant| within(&value, depth + 1);
    Some(match value.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.try_to::<i64>().ok()?.into(),
        VariantType::FLOAT => value.try_to::<f64>().ok()?.into(),
        _ if let Some(text) = text_of(value) => text.into(),
        _ if depth > DEPTH => return None,
        VariantType::DICTIONARY => {
            let entries = value.try_to::<AnyDictionary>().ok()?;
            let name = |key: Variant| {
                inner(key).map(|it| it.as_str().map_or_else(|| it.to_string(), String::from))
            };
            Value::Object(
                entries
                    .iter_shared()
                    .filter_map(|(key, value)| name(key).zip(inner(value)))
                    .collect(),
            )
        }
        _ if let Some(parts) = numbers_of(value) => parts.into_iter().filter_map(inner).collect(),
        _ => items_of(value)?.iter_shared().filter_map(inner).collect(),
    })
}
