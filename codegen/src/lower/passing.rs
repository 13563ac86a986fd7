//! How a value of each type is passed, and the raw parameters that carry it.

use super::Layouts;
use crate::model::{Model, Primitive, Type};

/// All that a lowered signature is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raw {
    I32,
    I64,
    F32,
    F64,
    /// An `i32` in wasm.
    Pointer,
}

impl Raw {
    pub fn wasm_name(self) -> &'static str {
        match self {
            Self::I32 | Self::Pointer => "i32",
            Self::I64 => "i64",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    /// A wasm function type, as descriptors spell it.
    pub fn signature(params: &[Raw], result: Option<Raw>) -> String {
        let params: Vec<&str> = params.iter().map(|raw| raw.wasm_name()).collect();
        let result = result.map(|raw| format!(" -> {}", raw.wasm_name())).unwrap_or_default();
        format!("({}){result}", params.join(", "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// By value.
    Slot(Raw),
    /// A pointer to one flat value.
    Flat { size: u32 },
    /// A pointer to UTF-8, and its length.
    Text,
    /// A pointer to bytes, and their number.
    Bytes,
    /// A pointer to flat values, and their number.
    Array { item_size: u32 },
    /// As a result, a buffer of the mod's that the host fills with a channel's items, if they fit.
    Lent { item_size: u32 },
    /// A pointer to the byte encoding, and its length.
    Encoded,
    /// A token that the mod chooses. That of an optional one is 0 if it is absent.
    Callback,
}

impl Passing {
    pub fn of(ty: &Type, model: &Model, layouts: &Layouts) -> Self {
        let is_record =
            matches!(*ty, Type::Array(..)) || matches!(*ty, Type::Named(id) if model.is_record(id));
        match (ty, layouts.of(ty, model)) {
            (Type::Primitive(Primitive::Float(32)), _) => Self::Slot(Raw::F32),
            (Type::Primitive(Primitive::Float(_)), _) => Self::Slot(Raw::F64),
            (_, Some(layout)) if is_record => Self::Flat { size: layout.size },
            (_, Some(layout)) => Self::Slot(if layout.size == 8 { Raw::I64 } else { Raw::I32 }),
            (Type::String, _) => Self::Text,
            (Type::Bytes, _) => Self::Bytes,
            _ if ty.callback().is_some() => Self::Callback,
            (Type::List(item) | Type::Slice(item), _)
                if let Some(item) = layouts.of(item, model) =>
            {
                Self::Array { item_size: item.size }
            }
            _ => Self::Encoded,
        }
    }

    /// The return value is taken by the status, unless the function has none.
    pub fn of_result(ty: &Type, infallible: bool, model: &Model, layouts: &Layouts) -> Self {
        match (Self::of(ty, model, layouts), layouts.of(ty, model)) {
            (Self::Slot(_), Some(layout)) if !infallible => Self::Flat { size: layout.size },
            (Self::Array { item_size }, _) if matches!(ty, Type::Slice(_)) => {
                Self::Lent { item_size }
            }
            (passing, _) => passing,
        }
    }

    pub fn as_param(self) -> Vec<Raw> {
        match self {
            Self::Slot(raw) => vec![raw],
            Self::Callback => vec![Raw::I64],
            Self::Flat { .. } => vec![Raw::Pointer],
            _ => vec![Raw::Pointer, Raw::I32],
        }
    }

    /// A result of no fixed size takes a buffer, its capacity, and a place for the size.
    pub fn as_result(self) -> &'static [Raw] {
        match self {
            Self::Slot(_) | Self::Callback => &[],
            Self::Flat { .. } => &[Raw::Pointer],
            _ => &[Raw::Pointer, Raw::I32, Raw::Pointer],
        }
    }
}
