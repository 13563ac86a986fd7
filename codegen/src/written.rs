//! Parts of the model, written back in the IDL's own words.

use crate::model::{
    Channel, Constant, Field, Model, ModuleKind, Primitive, Signature, Type, TypeKind, Value,
};

#[doc(hidden)]
impl Model {
    /// A type, as the API `from` would name it.
    pub fn written(&self, ty: &Type, from: usize) -> String {
        match ty {
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String => "string".into(),
            Type::Bytes => "bytes".into(),
            Type::List(item) => format!("list<{}>", self.written(item, from)),
            Type::Slice(item) => format!("[{}]", self.written(item, from)),
            Type::Array(item, count) => format!("array<{}, {count}>", self.written(item, from)),
            Type::Map(both) => {
                format!("map<{}, {}>", self.written(&both[0], from), self.written(&both[1], from))
            }
            Type::Option(inner) | Type::Boxed(inner) => {
                format!("option<{}>", self.written(inner, from))
            }
            Type::Callback(signature) => {
                format!("{}{}", signature.keyword(), self.written_signature(signature, from))
            }
            Type::Named(id) if self.is_any(*id) => "any".into(),
            Type::Named(id) => match self.def(*id) {
                def if def.api == from => def.name.clone(),
                def => format!("{}.{}", self.apis[def.api].name, def.name),
            },
        }
    }

    /// Such as `(name: string) -> u32`.
    pub fn written_signature(&self, signature: &Signature, from: usize) -> String {
        let params = signature.params.iter().map(|it| self.written_param(it, from));
        let result = signature.result.as_ref().filter(|_| signature.event.is_none()).map(|ty| {
            match self.written(ty, from) {
                ty if signature.may_fail => format!(" -> result<{ty}>"),
                ty => format!(" -> {ty}"),
            }
        });
        format!("({}){}", Vec::from_iter(params).join(", "), result.unwrap_or_default())
    }

    pub fn written_param(
        &self,
        Field { name, ty, is_mutable, default, .. }: &Field,
        from: usize,
    ) -> String {
        let default = default.as_ref().map(|value| format!(" = {}", self.written_value(ty, value)));
        let mutable = if *is_mutable { "mut " } else { "" };
        format!("{mutable}{name}: {}{}", self.written(ty, from), default.unwrap_or_default())
    }

    pub fn written_value(&self, ty: &Type, value: &Value) -> String {
        let kind = if let Type::Named(id) = ty { Some(&self.def(*id).kind) } else { None };
        match (value, kind) {
            (
                Value::Integer(value),
                Some(TypeKind::Enum(members) | TypeKind::Flags(members, _)),
            ) => members
                .iter()
                .find(|it| it.value == *value)
                .map_or(value.to_string(), |it| it.name.clone()),
            (Value::Option(inner), _) => {
                inner.as_ref().map_or("none".into(), |it| self.written_value(&ty.inner()[0], it))
            }
            (Value::Parts(parts), Some(TypeKind::Record(fields))) => {
                let each = fields
                    .iter()
                    .zip(parts)
                    .map(|(it, part)| format!("{}: {}", it.name, self.written_value(&it.ty, part)));
                format!("{{ {} }}", Vec::from_iter(each).join(", "))
            }
            (Value::Parts(_), _) if matches!(ty, Type::Map(_)) => "{}".into(),
            (Value::Parts(parts), _) => {
                format!(
                    "[{}]",
                    Vec::from_iter(
                        self.parts_of(ty, parts).map(|(ty, it)| self.written_value(ty, it))
                    )
                    .join(", ")
                )
            }
            (Value::Case(place, value), Some(TypeKind::Variant(cases))) => {
                let payload = cases[*place].payload.as_ref().zip(value.as_ref());
                let payload = payload.map(|(ty, it)| format!("({})", self.written_value(ty, it)));
                format!("{}{}", cases[*place].name, payload.unwrap_or_default())
            }
            _ => value.simple(ty),
        }
    }

    /// Such as `readwrite Transform per Object`.
    pub fn written_channel(&self, channel: &Channel, from: usize) -> String {
        let named = |id| self.written(&Type::Named(id), from);
        let read = if channel.is_readable { "read" } else { "" };
        let write = if channel.is_writable { "write" } else { "" };
        let extent = match channel.class {
            Some(class) => format!("per {}", named(class)),
            None => format!("ring {}", channel.capacity.unwrap_or(0)),
        };
        format!("{read}{write} {} {extent}", named(channel.item))
    }
}

#[doc(hidden)]
impl Signature {
    pub fn keyword(&self) -> &'static str {
        if self.event.is_some() { "event" } else { "fn" }
    }
}

#[doc(hidden)]
impl ModuleKind {
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Plain | Self::Events => "module",
            Self::Service => "service",
            Self::Channel(_) => "channel",
        }
    }
}

#[doc(hidden)]
impl TypeKind {
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Record(_) => "record",
            Self::Enum(_) => "enum",
            Self::Variant(_) => "variant",
            Self::Alias(_) => "type",
            Self::Flags(..) => "flags",
            Self::Class { .. } => "class",
            Self::Resource { .. } => "resource",
        }
    }
}

#[doc(hidden)]
impl Constant {
    pub fn written_value(&self) -> String {
        self.value.simple(&self.ty)
    }
}

#[doc(hidden)]
impl Value {
    /// A number, a `bool` or a text. Rust reads it too, and so do C and Zig unless it is text.
    pub fn simple(&self, ty: &Type) -> String {
        match (self, ty) {
            (Value::Bool(value), _) => value.to_string(),
            (Value::Integer(value), _) => value.to_string(),
            (Value::Float(value), Type::Primitive(Primitive::Float(32))) => {
                format!("{:?}", *value as f32)
            }
            (Value::Float(value), _) => format!("{value:?}"),
            (Value::Text(text), _) => format!("{text:?}"),
            _ => unreachable!("the caller has written those that have parts"),
        }
    }
}
