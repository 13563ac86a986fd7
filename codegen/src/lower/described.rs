//! The model's types, as the walker sees them.

use towbar_abi::form::{Case, Described, Field, Form, Named};

use super::Layouts;
use crate::model::{BYTE, Model, Primitive, Type, TypeId, TypeKind, Value};

#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub ty: &'a Type,
    pub model: &'a Model,
    pub layouts: &'a Layouts,
}

impl<'a> Typed<'a> {
    fn with(self, ty: &'a Type) -> Self {
        Self { ty, ..self }
    }

    pub fn id(self) -> Option<TypeId> {
        if let Type::Named(id) = self.ty { Some(*id) } else { None }
    }

    pub fn encoding(self, value: &Value) -> Vec<u8> {
        let count = |count: usize| (count as u32).to_le_bytes().to_vec();
        let all = |item: Self, parts: &[Value]| {
            Vec::from_iter(parts.iter().flat_map(|part| item.encoding(part)))
        };
        match (self.form(), value) {
            (_, &Value::Bool(value)) => vec![value.into()],
            (Form::Integer(size), Value::Integer(value)) => {
                value.to_le_bytes()[..size.into()].to_vec()
            }
            (Form::F32, &Value::Float(value)) => (value as f32).to_le_bytes().to_vec(),
            (_, Value::Float(value)) => value.to_le_bytes().to_vec(),
            (_, Value::Text(text)) => [count(text.len()), text.as_bytes().to_vec()].concat(),
            (Form::Option(inner), Value::Option(Some(value))) => {
                [vec![1], inner.encoding(value)].concat()
            }
            (Form::Option(inner), _) => vec![0; if inner.is_handle() { 8 } else { 1 }],
            (Form::List(item) | Form::Map(item, _), Value::Parts(parts)) => {
                [count(parts.len()), all(item, parts)].concat()
            }
            (Form::Array(item, _), Value::Parts(parts)) => all(item, parts),
            (_, Value::Parts(parts)) => {
                let padded = |(field, part): (Field<Self>, _)| {
                    [field.ty.encoding(part), vec![0; field.padding as usize]]
                };
                self.fields().zip(parts).flat_map(padded).flatten().collect()
            }
            (_, Value::Case(place, value))
                if let Some(Case { tag, payload }) = self.case(*place) =>
            {
                let payload = payload
                    .zip(value.as_ref())
                    .map(|(ty, value)| ty.encoding(value))
                    .unwrap_or_default();
                [tag.to_le_bytes().to_vec(), count(payload.len()), payload].concat()
            }
            _ => unreachable!("the value was checked against its type"),
        }
    }
}

impl Described for Typed<'_> {
    fn form(self) -> Form<Self> {
        match self.ty {
            Type::Primitive(Primitive::Bool) => Form::Bool,
            Type::Primitive(Primitive::Float(32)) => Form::F32,
            Type::Primitive(Primitive::Float(_)) => Form::F64,
            Type::Primitive(integer) => Form::Integer(integer.size() as u8),
            Type::String => Form::Text,
            Type::Bytes | Type::Callback(_) => Form::List(self.with(&BYTE)),
            Type::List(item) | Type::Slice(item) => Form::List(self.with(item)),
            Type::Array(item, count) => Form::Array(self.with(item), *count),
            Type::Map(both) => Form::Map(self.with(&both[0]), self.with(&both[1])),
            Type::Option(inner) | Type::Boxed(inner) => Form::Option(self.with(inner)),
            Type::Named(id) => match self.model.def(*id).kind {
                TypeKind::Record(_) | TypeKind::Alias(_) => Form::Record,
                TypeKind::Variant(_) => Form::Variant,
                TypeKind::Enum(_) => Form::Integer(4),
                TypeKind::Flags(_, bits) => Form::Integer(bits / 8),
                TypeKind::Class { .. } | TypeKind::Resource { .. } => Form::Handle,
            },
        }
    }

    fn field(self, place: usize) -> Option<Field<Self>> {
        let ty = self.with(&self.model.fields(self.id()?).get(place)?.ty);
        Some(Field { ty, padding: self.layouts.padding_after(self.id()?, place) })
    }

    fn case(self, place: usize) -> Option<Case<Self>> {
        let case = self.model.cases(self.id()?).get(place)?;
        Some(Case { tag: case.tag, payload: case.payload.as_ref().map(|ty| self.with(ty)) })
    }

    fn identity(self) -> Option<usize> {
        self.id().filter(|&id| self.model.def(id).circle.is_some()).map(|id| id.0)
    }
}

impl Named for Typed<'_> {
    fn name(&self, place: usize) -> &str {
        let field = |id| self.model.fields(id).get(place).map(|field| &field.name);
        self.id()
            .and_then(|id| field(id).or(self.model.cases(id).get(place).map(|case| &case.name)))
            .map_or("", |it| it)
    }

    fn is_signed(self) -> bool {
        let is_enum =
            self.id().is_some_and(|id| matches!(self.model.def(id).kind, TypeKind::Enum(_)));
        is_enum || matches!(self.ty, Type::Primitive(Primitive::Signed(_)))
    }
}
