//! Declarations that have values: constants, and the members of enums and flags.

use towbar_idl::Numbering;

use super::attributes::Place;
use super::{Checker, Scope};
use crate::model::{Constant, Member, Primitive, Type, TypeKind, Value};
use crate::syntax::tree::{self, Body, Item, Literal, LiteralKind, Name};

impl Checker<'_> {
    pub(super) fn integer(&mut self, literal: &Literal, min: i128, max: i128) -> Option<i128> {
        match literal.kind {
            LiteralKind::Integer(value) if (min..=max).contains(&value) => Some(value),
            _ => {
                let more = if let LiteralKind::Word(_) = literal.kind { ", in digits" } else { "" };
                let message = format!("expected a whole number from {min} to {max}{more}");
                self.errors.error(literal.span, message);
                None
            }
        }
    }

    pub(super) fn enum_members(&mut self, item: &Item, body: &Body<tree::Member>) -> Vec<Member> {
        self.members(item, body, (i32::MIN.into(), i32::MAX.into()), Numbering::Enum)
    }

    pub(super) fn flags(
        &mut self,
        item: &Item,
        width: Option<&Name>,
        body: &Body<tree::Member>,
    ) -> TypeKind {
        if let Some(other) = width.filter(|it| it.text != "u32" && it.text != "u64") {
            self.errors.error(other.span, "flags are a `u32` or a `u64`");
        }
        let bits = if width.is_none_or(|it| it.text == "u32") { 32 } else { 64 };
        TypeKind::Flags(self.members(item, body, (0, (1 << bits) - 1), Numbering::Flags), bits)
    }

    fn members(
        &mut self,
        item: &Item,
        body: &Body<tree::Member>,
        (min, max): (i128, i128),
        numbering: Numbering,
    ) -> Vec<Member> {
        self.require_entries(item, body, "member");
        let (mut scope, mut last) = (Scope::default(), None);
        let mut members = Vec::new();
        for member in &body.entries {
            scope.declare(&member.name, self.errors);
            last = match &member.value {
                Some(literal) => self.integer(literal, min, max),
                None => Some(numbering.after(last)),
            };
            if last.take_if(|value| *value > max).is_some() {
                let bits = (max - min).count_ones();
                let message =
                    format!("the value of `{}` does not fit {bits} bits", member.name.text);
                self.errors.error(member.name.span, message);
            }
            let (about, _) = self.attributes(&member.preamble, Place::Data);
            let value = last.unwrap_or(0);
            members.push(Member { name: member.name.text.clone(), about, value });
        }
        members
    }

    pub(super) fn require_entries<T>(&mut self, item: &Item, body: &Body<T>, what: &str) {
        if body.entries.is_empty() && !body.damaged {
            let message = format!("`{}` needs at least one {what}", item.name.text);
            self.errors.error(item.name.span, message);
        }
    }

    pub(super) fn constant(
        &mut self,
        item: &Item,
        written: &tree::Type,
        literal: &Literal,
    ) -> Option<Constant> {
        let (about, _) = self.attributes(&item.preamble, Place::Data);
        let ty = self.value_type(written)?;
        let value = match ty {
            Type::Primitive(primitive) => self.primitive_value(primitive, literal)?,
            Type::String => match &literal.kind {
                LiteralKind::Text(text) => Value::Text(text.clone()),
                _ => return self.mismatch(literal, "text in double quotes"),
            },
            _ => {
                self.errors.error(written.span, "a constant is a number, a `bool` or a `string`");
                return None;
            }
        };
        Some(Constant { name: item.name.text.clone(), about, ty, value })
    }

    pub(super) fn primitive_value(
        &mut self,
        primitive: Primitive,
        literal: &Literal,
    ) -> Option<Value> {
        match primitive {
            Primitive::Bool => match &literal.kind {
                LiteralKind::Word(word) if let Ok(value) = word.parse() => Some(Value::Bool(value)),
                _ => self.mismatch(literal, "`true` or `false`"),
            },
            Primitive::Unsigned(bits) => {
                self.integer(literal, 0, (1 << bits) - 1).map(Value::Integer)
            }
            Primitive::Signed(bits) => {
                let half = 1 << (bits - 1);
                self.integer(literal, -half, half - 1).map(Value::Integer)
            }
            Primitive::Float(bits) => {
                let written = match literal.kind {
                    LiteralKind::Integer(value) => value as f64,
                    LiteralKind::Float(value) => value,
                    _ => f64::NAN,
                };
                let value = if bits == 32 { f64::from(written as f32) } else { written };
                if !value.is_finite() {
                    return self.mismatch(literal, &format!("a number that fits `f{bits}`"));
                }
                Some(Value::Float(value))
            }
        }
    }

    fn mismatch<T>(&mut self, literal: &Literal, expected: &str) -> Option<T> {
        self.errors.error(literal.span, format!("expected {expected}"));
        None
    }
}
