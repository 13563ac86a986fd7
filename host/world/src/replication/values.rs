//! A field's value on its way to a client, which checks it as it would a file's.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::replication::{damaged, encode, take};

use crate::fields::{Kind, Links, Member, Origin, Reading, Type, Value, case_of};
use crate::{Object, World};

/// More than the largest row has.
const TOKENS: usize = 1 << 15;

/// Values one after the other, each as the size of its tokens and then those.
pub type Wire = ByteBuf;

#[derive(Deserialize, Serialize)]
enum Token {
    Nothing,
    Boolean(bool),
    Integer(i64),
    Float(f32),
    Text(Arc<str>),
    Vector([f32; 3]),
    Rotation([f32; 4]),
    Object(Object),
    /// A list, a map or a group. So many values follow. For a variant, the place of its case and its payload do.
    Parts(usize),
    /// For all the rest, which change seldom.
    Json(String),
}

/// The tokens of the next value.
pub fn next<'a>(rest: &mut &'a [u8]) -> towbar::Result<&'a [u8]> {
    let size = take::<usize>(rest)?;
    rest.split_off(..size).ok_or_else(|| damaged("a value is cut short"))
}

impl World {
    pub(super) fn to_wire<'a>(
        &self,
        all: impl IntoIterator<Item = (&'a Member, &'a Value)>,
    ) -> Wire {
        let mut wire = Wire::new();
        for (member, value) in all {
            let mut tokens = Vec::new();
            self.write_tokens(&member.ty, value, &mut tokens);
            wire.extend(encode(&tokens.len()).into_iter().chain(tokens));
        }
        wire
    }

    fn write_tokens(&self, ty: &Type, value: &Value, out: &mut Vec<u8>) {
        let ty = ty.without_option();
        out.extend(encode(&match *value {
            Value::Nothing => Token::Nothing,
            Value::Boolean(value) => Token::Boolean(value),
            Value::Integer(value) => Token::Integer(value),
            Value::Float(value) => Token::Float(value),
            Value::Text(ref text) if ty.kind == Kind::Text => Token::Text(text.clone()),
            Value::Vector(parts) => Token::Vector(parts),
            Value::Rotation(parts) => Token::Rotation(parts),
            Value::Object(object) => Token::Object(object),
            Value::List(ref parts) | Value::Record(ref parts) => Token::Parts(parts.len()),
            _ => Token::Json(self.value_json(ty, value).to_string()),
        }));
        if let Kind::Variant(cases) = &ty.kind
            && let Some((place, case, payload)) = case_of(cases, value)
        {
            out.extend(encode(&place));
            return self.write_tokens(&case.ty, payload, out);
        }
        for (place, part) in value.inner().iter().enumerate() {
            match &ty.kind {
                Kind::List(item) | Kind::Map(item) => self.write_tokens(item, part, out),
                Kind::Record(members, _) => self.write_tokens(&members[place].ty, part, out),
                _ => {}
            }
        }
    }

    pub(super) fn read_wire(&mut self, member: &Member, mut rest: &[u8]) -> Result<Value, String> {
        self.read_tokens(&member.name, &member.ty, (&mut rest, &mut 0))
    }

    /// The type leads, so it goes no deeper than that, whatever the bytes say.
    fn read_tokens(
        &mut self,
        name: &str,
        outer: &Type,
        (rest, count): (&mut &[u8], &mut usize),
    ) -> Result<Value, String> {
        *count += 1;
        if *count > TOKENS {
            return Err(format!("`{name}` is too large"));
        }
        let (ty, token) = (outer.without_option(), take(rest).map_err(|it| it.to_string())?);
        if let (Kind::Variant(cases), Token::Parts(_)) = (&ty.kind, &token) {
            let case = take(rest).ok().and_then(|place: usize| cases.get(place));
            let case = case.ok_or_else(|| format!("`{name}` has other cases on the server"))?;
            return self
                .read_tokens(name, &case.ty, (rest, count))
                .map(|payload| case.case(payload));
        }
        let mut part = |ty: &Type| self.read_tokens(name, ty, (rest, count));
        let value = match (&ty.kind, token) {
            (_, Token::Nothing) if outer.zero() == Value::Nothing => Value::Nothing,
            (Kind::Boolean, Token::Boolean(value)) => Value::Boolean(value),
            (Kind::Integer, Token::Integer(value)) => Value::Integer(value),
            (Kind::Float, Token::Float(value)) => Value::Float(value),
            (Kind::Text, Token::Text(text)) => Value::Text(text),
            (Kind::Vector | Kind::Angles, Token::Vector(parts)) => Value::Vector(parts),
            (Kind::Rotation, Token::Rotation(parts)) => Value::Rotation(parts),
            (Kind::Object, Token::Object(object)) => Value::Object(object),
            (Kind::List(item) | Kind::Map(item), Token::Parts(items)) => {
                Value::List((0..items).map(|_| part(item)).collect::<Result<Vec<_>, _>>()?.into())
            }
            (Kind::Record(members, _), Token::Parts(parts)) if parts == members.len() => {
                Value::Record(members.iter().map(|it| part(&it.ty)).collect::<Result<_, _>>()?)
            }
            (Kind::Choice(_) | Kind::Asset(_), Token::Json(text)) => {
                let json = serde_json::from_str(&text).map_err(|cause| cause.to_string())?;
                let mut reading = Reading::new(self, Origin::default(), name, Links::Now(None));
                return reading.value(ty, &ty.zero(), &ty.zero(), &json).map_err(|it| it.summary());
            }
            _ => return Err(format!("`{name}` has another type on the server")),
        };
        ty.check(&value).map(|()| value).map_err(|why| format!("`{name}` {why}"))
    }
}
