//! Values as JSON, in the form in which files give them.

use serde_json::{Value as Json, json};

use super::{Kind, Member, Type, Value};
use crate::World;

/// By way of text, so that 0.03 does not come out as 0.029999999329447746.
pub fn float_json(value: f32) -> Json {
    format!("{value:e}").parse::<f64>().ok().into()
}

impl World {
    pub(crate) fn row_json(&self, members: &[Member], row: &[Value]) -> Json {
        let entry = |(member, value): (&Member, &Value)| {
            (member.name.clone(), self.value_json(&member.ty, value))
        };
        Json::Object(members.iter().zip(row).map(entry).collect())
    }

    pub(crate) fn value_json(&self, ty: &Type, value: &Value) -> Json {
        match (&ty.kind, value) {
            (_, Value::Nothing) => Json::Null,
            (Kind::Optional(inner), _) => self.value_json(inner, value),
            (Kind::List(item), _) => {
                value.inner().iter().map(|value| self.value_json(item, value)).collect()
            }
            (Kind::Map(entry), _) => self.map_json(entry, value.inner()),
            (Kind::Variant(cases), _) => self.variant_json(cases, value),
            (Kind::Record(members, _), _) => self.row_json(members, value.inner()),
            (_, Value::Boolean(value)) => (*value).into(),
            (_, Value::Integer(value)) => (*value).into(),
            (_, Value::Float(value)) => float_json(*value),
            (_, Value::Text(text)) => (**text).into(),
            (_, Value::Object(object)) => self.id(*object).into(),
            (_, Value::Link(link)) => link.shown().into(),
            (_, Value::Shared(path)) => json!({ "$asset": self.assets.spelling(path) }),
            (_, Value::Own(data)) => {
                json!({ "$data": self.row_json(&data.schema.members, &data.row) })
            }
            _ => value.floats().iter().map(|&part| float_json(part)).collect(),
        }
    }
}
