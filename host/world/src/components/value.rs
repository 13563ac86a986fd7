//! The value of a field: in a mod's rows, in JSON, and between the sides.

use serde::{Deserialize, Serialize};
use towbar::{ErrorKind, Result};
use towbar_abi::{Decode, Encode, Reader};

use crate::idl::{Field, FieldType};

const TEXT_BYTES: usize = 4096;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Value {
    Boolean(bool),
    Integer(i64),
    Float(f32),
    Text(String),
    Vector([f32; 3]),
    Rotation([f32; 4]),
}

impl Value {
    pub fn read_row(fields: &[Field], input: &mut Reader<'_>) -> Result<Vec<Self>> {
        let read = |field: &Field| {
            let value = Self::read(field.kind, input)?;
            value.check().map_err(|why| {
                ErrorKind::InvalidArgument.because(format!("`{}` {why}", field.name))
            })?;
            Ok(value)
        };
        fields.iter().map(read).collect()
    }

    fn read(kind: FieldType, input: &mut Reader<'_>) -> Result<Self> {
        let cx = &mut ();
        Ok(match kind {
            FieldType::Boolean => Self::Boolean(Decode::decode(input, cx)?),
            FieldType::Integer => Self::Integer(Decode::decode(input, cx)?),
            FieldType::Float => Self::Float(Decode::decode(input, cx)?),
            FieldType::Text => Self::Text(Decode::decode(input, cx)?),
            FieldType::Vector => Self::Vector(<(f32, f32, f32)>::decode(input, cx)?.into()),
            FieldType::Rotation => {
                Self::Rotation(<(f32, f32, f32, f32)>::decode(input, cx)?.into())
            }
            other => {
                return Err(
                    ErrorKind::InvalidArgument.because(format!("this game has no {other:?}"))
                );
            }
        })
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Boolean(value) => value.encode(out, &mut ()),
            Self::Integer(value) => value.encode(out, &mut ()),
            Self::Text(value) => value.encode(out, &mut ()),
            _ => f32::encode_all(self.floats(), out, &mut ()),
        }
    }

    fn floats(&self) -> &[f32] {
        match self {
            Self::Float(value) => std::slice::from_ref(value),
            Self::Vector(parts) => parts,
            Self::Rotation(parts) => parts,
            _ => &[],
        }
    }

    /// The rest of a sentence about a value that no field may hold.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::Text(text) if text.len() > TEXT_BYTES => {
                Err(format!("is longer than {TEXT_BYTES} bytes"))
            }
            _ if !self.floats().iter().all(|part| part.is_finite()) => {
                Err("is not a finite number".into())
            }
            _ => Ok(()),
        }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    /// A value of the same type as this one.
    pub fn parse_like(&self, json: &serde_json::Value) -> Result<Self, String> {
        let parsed = match self {
            Self::Boolean(_) => Deserialize::deserialize(json).map(Self::Boolean),
            Self::Integer(_) => Deserialize::deserialize(json).map(Self::Integer),
            Self::Float(_) => Deserialize::deserialize(json).map(Self::Float),
            Self::Text(_) => Deserialize::deserialize(json).map(Self::Text),
            Self::Vector(_) => Deserialize::deserialize(json).map(Self::Vector),
            Self::Rotation(_) => Deserialize::deserialize(json).map(Self::Rotation),
        };
        let value = parsed.map_err(|cause| format!("has an {cause}"))?;
        value.check().map(|()| value)
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Boolean(value) => (*value).into(),
            Self::Integer(value) => (*value).into(),
            Self::Text(value) => value.as_str().into(),
            // By way of text, so that 0.03 does not come out as 0.029999999329447746.
            Self::Float(value) => value.to_string().parse::<f64>().ok().into(),
            _ => self.floats().iter().map(|&part| Self::Float(part).to_json()).collect(),
        }
    }
}

/// Bit for bit, so that a change from 0 to -0 reaches the clients too.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(one), Self::Boolean(other)) => one == other,
            (Self::Integer(one), Self::Integer(other)) => one == other,
            (Self::Text(one), Self::Text(other)) => one == other,
            _ => {
                let bits = |part: &f32| part.to_bits();
                self.has_type_of(other)
                    && self.floats().iter().map(bits).eq(other.floats().iter().map(bits))
            }
        }
    }
}
