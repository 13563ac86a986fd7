//! The IDL's `any`. It is a variant of `core`, whose tags are the places of its cases.

use std::hash::{Hash, Hasher};

use crate::{Context, Decode, Encode, Map, Reader, Result, encode_case, unknown_case};

/// A value whose type is known only as the game runs. `O` stands for an object of any class.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each case is named after what it holds")]
pub enum Any<O> {
    #[default]
    Nothing,
    Boolean(bool),
    Integer(i64),
    /// Two are equal if their bits are, so that any value can be a key.
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    Object(O),
    List(Vec<Self>),
    /// Two are equal only if their keys are in the same order.
    Map(Map<Self, Self>),
}

impl<O: PartialEq> PartialEq for Any<O> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nothing, Self::Nothing) => true,
            (Self::Boolean(one), Self::Boolean(other)) => one == other,
            (Self::Integer(one), Self::Integer(other)) => one == other,
            (Self::Float(one), Self::Float(other)) => one.to_bits() == other.to_bits(),
            (Self::Text(one), Self::Text(other)) => one == other,
            (Self::Bytes(one), Self::Bytes(other)) => one == other,
            (Self::Object(one), Self::Object(other)) => one == other,
            (Self::List(one), Self::List(other)) => one == other,
            (Self::Map(one), Self::Map(other)) => one.iter().eq(other),
            _ => false,
        }
    }
}

impl<O: Eq> Eq for Any<O> {}

impl<O: Hash> Hash for Any<O> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Nothing => {}
            Self::Boolean(value) => value.hash(state),
            Self::Integer(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Text(value) => value.hash(state),
            Self::Bytes(value) => value.hash(state),
            Self::Object(value) => value.hash(state),
            Self::List(value) => value.hash(state),
            Self::Map(value) => value.as_slice().hash(state),
        }
    }
}

macro_rules! conversions {
    ($($type:ty => $case:ident),*) => {$(
        impl<O> From<$type> for Any<O> {
            fn from(value: $type) -> Self {
                Self::$case(value.into())
            }
        }
    )*};
}

conversions!(bool => Boolean, i32 => Integer, u32 => Integer, i64 => Integer, f32 => Float, f64 => Float);
conversions!(&str => Text, String => Text, &[u8] => Bytes, Vec<Self> => List, Map<Self, Self> => Map);

impl<Cx, O: Encode<Cx>> Encode<Cx> for Any<O> {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        match self {
            Self::Nothing => encode_case(0, &(), out, cx),
            Self::Boolean(value) => encode_case(1, value, out, cx),
            Self::Integer(value) => encode_case(2, value, out, cx),
            Self::Float(value) => encode_case(3, value, out, cx),
            Self::Text(value) => encode_case(4, value, out, cx),
            Self::Bytes(value) => encode_case(5, value, out, cx),
            Self::Object(value) => encode_case(6, value, out, cx),
            Self::List(value) => encode_case(7, value, out, cx),
            Self::Map(value) => encode_case(8, value, out, cx),
        }
    }
}

impl<Cx: Context, O: Decode<Cx> + Eq + Hash> Decode<Cx> for Any<O> {
    const MIN_SIZE: usize = 8;

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        input.case(|tag, input| match tag {
            0 => Ok(Self::Nothing),
            1 => Decode::decode(input, cx).map(Self::Boolean),
            2 => Decode::decode(input, cx).map(Self::Integer),
            3 => Decode::decode(input, cx).map(Self::Float),
            4 => Decode::decode(input, cx).map(Self::Text),
            5 => Decode::decode(input, cx).map(Self::Bytes),
            6 => Decode::decode(input, cx).map(Self::Object),
            7 => Decode::decode(input, cx).map(Self::List),
            8 => Decode::decode(input, cx).map(Self::Map),
            _ => Err(unknown_case(tag)),
        })
    }
}
