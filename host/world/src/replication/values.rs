//! A field's value on its way to a client, in the encoding that mods get.

use serde_bytes::ByteBuf;
use towbar::replication::{damaged, encode, take};

use crate::World;
use crate::fields::{Decoder, Encoder, ForClient, Kind, Member, Sender, Type, Value};

/// Values one after the other, each as its size, its type's [`outline`] and its encoding.
pub type Wire = ByteBuf;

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

/// The bytes of the next value.
pub fn next<'a>(rest: &mut &'a [u8]) -> towbar::Result<&'a [u8]> {
    let size = take::<usize>(rest)?;
    rest.split_off(..size).ok_or_else(|| damaged("a value is cut short"))
}

impl World {
    pub(super) fn to_wire<'a>(
        &self,
        all: impl IntoIterator<Item = (&'a Member, &'a Value)>,
    ) -> Wire {
        let (mut wire, mut encoder) = (Wire::new(), Encoder::new(ForClient(self)));
        for (member, value) in all {
            encoder.out.extend(outline(&member.ty).to_le_bytes());
            encoder.at(0, &member.ty, value);
            wire.extend(encode(&encoder.out.len()));
            wire.append(&mut encoder.out);
        }
        wire
    }

    pub(super) fn read_wire(&mut self, member: &Member, bytes: &[u8]) -> Result<Value, String> {
        let bytes = bytes.strip_prefix(&outline(&member.ty).to_le_bytes());
        let bytes =
            bytes.ok_or_else(|| format!("`{}` has another type on the server", member.name))?;
        let mut decoder = Decoder::new(bytes, Sender::Server(self));
        let value = decoder.value(&member.name, &member.ty);
        let whole =
            value.and_then(|value| decoder.input.finish().and(decoder.verdict()).map(|()| value));
        whole.map_err(|why| why.message().into())
    }
}
