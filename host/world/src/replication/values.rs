//! A field's value on its way to a client, in the encoding that mods get.

use towbar::replication::{damaged, take};

use crate::World;
use crate::changes::FieldId;
use crate::fields::{Decoder, Encoder, ForClient, Kind, Member, Sender, Type, Value};

pub fn field_id(member: &Member) -> FieldId {
    (member.name.clone(), outline(&member.ty))
}

/// What tells a type from one that the other side has in its place, whose bytes may look alike.
fn outline(ty: &Type) -> u16 {
    let mix = |sum: u16, part: u16| (sum ^ part).wrapping_mul(0x9e37).rotate_left(5);
    let named = |sum: u16, name: &String| name.bytes().map(u16::from).chain([0]).fold(sum, mix);
    let with = |sum: u16, member: &Member| mix(named(sum, &member.name), outline(&member.ty));
    match &ty.kind {
        Kind::Boolean => 1,
        Kind::Integer => 2,
        Kind::Float => 3,
        Kind::Text => 4,
        Kind::Vector | Kind::Angles => 5,
        Kind::Rotation => 6,
        Kind::Object => 7,
        Kind::Asset(_) => 8,
        Kind::Choice(names) => names.iter().fold(9, named),
        Kind::List(item) | Kind::Map(item) => mix(10 << 8, outline(item)),
        Kind::Optional(inner) => mix(11 << 8, outline(inner)),
        Kind::Record(members, _) => members.iter().fold(12, with),
        Kind::Variant(cases) => cases.iter().fold(13, with),
    }
}

/// Appends a number as `postcard` does: seven bits to a byte.
#[inline]
pub fn push_number(number: u64, out: &mut Vec<u8>) {
    match number {
        ..0x80 => out.push(number as u8),
        _ => *out = postcard::to_extend(&number, std::mem::take(out)).unwrap_or_default(),
    }
}

#[inline]
pub fn next_number(rest: &mut &[u8]) -> towbar::Result<u64> {
    match rest.split_first() {
        Some((&small @ ..0x80, after)) => {
            *rest = after;
            Ok(small.into())
        }
        _ => take(rest),
    }
}

/// The bytes of the next value.
#[inline]
pub fn next<'a>(rest: &mut &'a [u8]) -> towbar::Result<&'a [u8]> {
    let size = usize::try_from(next_number(rest)?).map_err(damaged)?;
    rest.split_off(..size).ok_or_else(|| damaged("a value is cut short"))
}

impl World {
    pub(super) fn to_wire(&self, member: &Member, value: &Value) -> Vec<u8> {
        let mut encoder = Encoder::new(ForClient(self));
        encoder.at(0, &member.ty, value);
        encoder.out
    }

    pub(super) fn read_wire(&mut self, member: &Member, bytes: &[u8]) -> Result<Value, String> {
        let mut decoder = Decoder::new(bytes, Sender::Server(self));
        let value = decoder.value(&member.name, &member.ty);
        let whole =
            value.and_then(|value| decoder.input.finish().and(decoder.verdict()).map(|()| value));
        whole.map_err(|why| why.message().into())
    }
}
