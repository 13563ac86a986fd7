//! Types whose encoding has one size. A table keeps their values as the very bytes that a mod is
//! lent and a client is sent.

use super::bytes::Encoder;
use super::{Kind, Type, Value};

impl Type {
    /// The size of its encoding, if that is always the same and names no object or asset.
    pub(crate) fn fixed_size(&self) -> Option<usize> {
        match &self.kind {
            Kind::Boolean => Some(1),
            Kind::Float | Kind::Choice(_) => Some(4),
            Kind::Integer => Some(8),
            Kind::Vector | Kind::Angles => Some(12),
            Kind::Rotation => Some(16),
            Kind::Record(members, _) => members.iter().map(|it| it.ty.fixed_size()).sum(),
            _ => None,
        }
    }

    pub(crate) fn write_fixed(&self, value: &Value, out: &mut Vec<u8>) {
        let mut encoder = Encoder::new(());
        encoder.out = std::mem::take(out);
        encoder.at(0, self, value);
        *out = encoder.out;
    }

    /// Takes a value off the front of bytes that [`write_fixed`](Self::write_fixed) could have written.
    #[inline]
    pub(crate) fn read_fixed(&self, bytes: &mut &[u8]) -> Value {
        match &self.kind {
            Kind::Boolean => Value::Boolean(take::<1>(bytes) != [0]),
            Kind::Integer => Value::Integer(i64::from_le_bytes(take(bytes))),
            Kind::Float => Value::Float(f32::from_le_bytes(take(bytes))),
            Kind::Vector | Kind::Angles => Value::Vector(floats(bytes)),
            Kind::Rotation => Value::Rotation(floats(bytes)),
            Kind::Choice(names) => {
                Value::Text(names[u32::from_le_bytes(take(bytes)) as usize].as_str().into())
            }
            Kind::Record(members, _) => {
                Value::Record(members.iter().map(|it| it.ty.read_fixed(bytes)).collect())
            }
            _ => Value::Nothing,
        }
    }

    /// The same for bytes that may be damaged. It does not check a value against its range.
    pub(crate) fn try_read_fixed(&self, bytes: &mut &[u8]) -> Option<Value> {
        let mut own = bytes.get(..self.fixed_size()?)?;
        match &self.kind {
            Kind::Choice(_) => self.accepts_fixed(&mut own).then(|| self.read_fixed(bytes)),
            Kind::Record(members, _) => {
                let fields = members.iter().map(|it| it.ty.try_read_fixed(bytes));
                fields.collect::<Option<_>>().map(Value::Record)
            }
            _ => Some(self.read_fixed(bytes)),
        }
    }

    /// Whether the bytes at the front pass every check as they are. It allocates nothing for a good
    /// value. The [`Decoder`](super::Decoder) says what is wrong with any other.
    #[inline]
    pub(crate) fn accepts_fixed(&self, bytes: &mut &[u8]) -> bool {
        match &self.kind {
            Kind::Boolean => take::<1>(bytes)[0] <= 1,
            Kind::Choice(names) => (u32::from_le_bytes(take(bytes)) as usize) < names.len(),
            Kind::Record(members, _) => members.iter().all(|it| it.ty.accepts_fixed(bytes)),
            _ => self.check(&self.read_fixed(bytes)).is_ok(),
        }
    }
}

#[inline]
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let Some((first, rest)) = bytes.split_first_chunk() else { return [0; N] };
    *bytes = rest;
    *first
}

#[inline]
fn floats<const N: usize>(bytes: &mut &[u8]) -> [f32; N] {
    std::array::from_fn(|_| f32::from_le_bytes(take(bytes)))
}
