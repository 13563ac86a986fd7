//! Values as Rust expressions.

use super::names;
use super::unit::Unit;
use crate::model::{Type, Value};

impl Unit<'_> {
    pub fn literal(&self, ty: &Type, value: &Value) -> String {
        match (ty, value) {
            (_, Value::Text(text)) => format!("String::from({text:?})"),
            (_, Value::Option(None)) => "None".into(),
            (Type::Boxed(inner), Value::Option(Some(value))) => {
                format!("Some(::std::boxed::Box::new({}))", self.literal(inner, value))
            }
            (_, Value::Option(Some(value))) => {
                format!("Some({})", self.literal(&ty.inner()[0], value))
            }
            (Type::Map(_), _) => "glue::Map::new()".into(),
            (&Type::Named(id), Value::Parts(parts)) => {
                let fields = self.model.fields(id).iter().zip(parts);
                let fields = fields.map(|(it, part)| {
                    format!("{}: {}", names::value(&it.name), self.literal(&it.ty, part))
                });
                format!("{} {{ {} }}", self.type_name(id), Vec::from_iter(fields).join(", "))
            }
            (_, Value::Parts(parts)) => {
                let items = Vec::from_iter(
                    self.model.parts_of(ty, parts).map(|(ty, it)| self.literal(ty, it)),
                )
                .join(", ");
                format!(
                    "{}[{items}]",
                    if matches!(ty, Type::Array(..)) { "" } else { "::std::vec!" }
                )
            }
            (&Type::Named(id), Value::Case(place, value)) => {
                let case = &self.model.cases(id)[*place];
                let payload = case
                    .payload
                    .as_ref()
                    .zip(value.as_ref())
                    .map(|(ty, it)| format!("({})", self.literal(ty, it)));
                format!(
                    "{}::{}{}",
                    self.type_name(id),
                    names::case(&case.name),
                    payload.unwrap_or_default()
                )
            }
            (&Type::Named(id), _) => format!("{}({})", self.type_name(id), value.simple(ty)),
            _ => value.simple(ty),
        }
    }
}

/// A type's empty value. Rust has no `Default` for a long array.
pub fn empty(ty: &Type) -> String {
    match ty {
        Type::Array(item, _) => format!("::core::array::from_fn(|_| {})", empty(item)),
        _ => "::core::default::Default::default()".into(),
    }
}
