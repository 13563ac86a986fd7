//! Parts of the model, written back in the IDL's own words.

use crate::model::{
    Channel, Constant, Model, ModuleKind, Primitive, Signature, Type, TypeKind, Value,
};

impl Model {
    /// A type, as the API `from` would name it.
    pub fn written(&self, ty: &Type, from: usize) -> String {
        match ty {
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String => "string".into(),
            Type::Bytes => "bytes".into(),
            Type::List(item) => format!("list<{}>", self.written(item, from)),
            Type::Slice(item) => format!("[{}]", self.written(item, from)),
            Type::Option(inner) => format!("option<{}>", self.written(inner, from)),
            Type::Callback(signature) => format!("fn{}", self.written_signature(signature, from)),
            Type::Named(id) => match self.def(*id) {
                def if def.api == from => def.name.clone(),
                def => format!("{}.{}", self.apis[def.api].name, def.name),
            },
        }
    }

    /// Such as `(name: string) -> u32`.
    pub fn written_signature(&self, signature: &Signature, from: usize) -> String {
        let params = signature
            .params
            .iter()
            .map(|it| format!("{}: {}", it.name, self.written(&it.ty, from)));
        let result = signature.result.as_ref().map(|ty| match self.written(ty, from) {
            ty if signature.may_fail => format!(" -> result<{ty}>"),
            ty => format!(" -> {ty}"),
        });
        format!("({}){}", Vec::from_iter(params).join(", "), result.unwrap_or_default())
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

impl ModuleKind {
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Plain => "module",
            Self::Service => "service",
            Self::Channel(_) => "channel",
        }
    }
}

impl TypeKind {
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Record(_) => "record",
            Self::Enum(_) => "enum",
            Self::Flags(_) => "flags",
            Self::Class { .. } => "class",
            Self::Resource => "resource",
        }
    }
}

impl Constant {
    /// Rust reads it too, and so do C and Zig unless it is text.
    pub fn written_value(&self) -> String {
        match (&self.value, &self.ty) {
            (Value::Bool(value), _) => value.to_string(),
            (Value::Integer(value), _) => value.to_string(),
            (Value::Float(value), Type::Primitive(Primitive::Float(32))) => {
                format!("{:?}", *value as f32)
            }
            (Value::Float(value), _) => format!("{value:?}"),
            (Value::Text(text), _) => format!("{text:?}"),
        }
    }
}
