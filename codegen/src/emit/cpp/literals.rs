//! Values as C++ expressions.

use super::names;
use super::unit::Unit;
use crate::emit::c::text;
use crate::model::{Type, Value};

impl Unit<'_> {
    pub fn literal(&self, ty: &Type, value: &Value) -> String {
        let inner = match (ty, value) {
            _ if ty.callback().is_some() => return "nullptr".into(),
            (Type::Primitive(_), _) => return text::literal(ty, value),
            (_, Value::Text(own)) => {
                return format!("std::string({}, {})", text::string(own), own.len());
            }
            (_, Value::Option(None)) => String::new(),
            (_, Value::Option(Some(value))) => {
                format!("std::in_place, {}", self.literal(&ty.inner()[0], value))
            }
            (Type::Map(_), _) => String::new(),
            (&Type::Named(id), Value::Case(place, value)) => {
                let case = &self.c.model.cases(id)[*place];
                let payload =
                    case.payload.as_ref().zip(value.as_ref()).map(|(ty, it)| self.literal(ty, it));
                format!(
                    "{}::{}{{{}}}",
                    self.type_name(id),
                    names::case(&self.c.model.def(id).name, &case.name),
                    payload.unwrap_or_default()
                )
            }
            (_, Value::Parts(parts)) => {
                let parts = Vec::from_iter(
                    self.c.model.parts_of(ty, parts).map(|(ty, it)| self.literal(ty, it)),
                )
                .join(", ");
                if matches!(ty, Type::Array(..)) { format!("{{{parts}}}") } else { parts }
            }
            _ => text::literal(ty, value),
        };
        format!("{}{{{inner}}}", self.owned(ty))
    }
}
