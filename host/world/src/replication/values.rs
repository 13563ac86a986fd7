//! A field's value on its way to a client, which checks it as it would a file's.

use serde::{Deserialize, Serialize};

use crate::World;
use crate::fields::{Kind, Links, Member, Origin, Reading, Type, Value};

#[derive(Deserialize, Serialize)]
pub enum Wire {
    Boolean(bool),
    Integer(i64),
    Float(f32),
    Vector([f32; 3]),
    Rotation([f32; 4]),
    /// For all the rest, which change seldom.
    Json(String),
}

impl World {
    pub(super) fn to_wire(&self, ty: &Type, value: &Value) -> Wire {
        match *value {
            Value::Boolean(value) => Wire::Boolean(value),
            Value::Integer(value) => Wire::Integer(value),
            Value::Float(value) => Wire::Float(value),
            Value::Vector(parts) => Wire::Vector(parts),
            Value::Rotation(parts) => Wire::Rotation(parts),
            _ => Wire::Json(self.value_json(ty, value).to_string()),
        }
    }

    pub(super) fn read_wire(
        &mut self,
        Member { name, ty, .. }: &Member,
        wire: Wire,
    ) -> Result<Value, String> {
        let inner = if let Kind::Optional(inner) = &ty.kind { inner } else { ty };
        let value = match (&inner.kind, wire) {
            (Kind::Boolean, Wire::Boolean(value)) => Value::Boolean(value),
            (Kind::Integer, Wire::Integer(value)) => Value::Integer(value),
            (Kind::Float, Wire::Float(value)) => Value::Float(value),
            (Kind::Vector | Kind::Angles, Wire::Vector(parts)) => Value::Vector(parts),
            (Kind::Rotation, Wire::Rotation(parts)) => Value::Rotation(parts),
            (_, Wire::Json(text)) => {
                let json = serde_json::from_str(&text).map_err(|cause| cause.to_string())?;
                let mut reading = Reading::new(self, Origin::default(), name, Links::Now(None));
                return reading.value(ty, &ty.zero(), &ty.zero(), &json).map_err(|it| it.summary());
            }
            _ => return Err(format!("`{name}` has another type on the server")),
        };
        inner.check(&value).map(|()| value).map_err(|why| format!("`{name}` {why}"))
    }
}
