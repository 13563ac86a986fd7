//! The encoding of numbers and booleans: little-endian, at their own width.

use crate::{Decode, Encode, FromSlot, Reader, Result, ToSlot};

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl<Cx> Encode<Cx> for $int {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>, _: &mut Cx) {
                out.extend_from_slice(&self.to_le_bytes());
            }
        }

        impl<Cx> Decode<Cx> for $int {
            const MIN_SIZE: usize = size_of::<Self>();

            #[inline]
            fn decode(input: &mut Reader<'_>, _: &mut Cx) -> Result<Self> {
                input.array().map(Self::from_le_bytes)
            }
        }
    )*};
}

macro_rules! integer_slots {
    ($($int:ty),*) => {$(
        impl<Cx> ToSlot<Cx> for $int {
            #[inline]
            fn to_slot(&self, _: &mut Cx) -> u64 {
                *self as u64
            }
        }

        impl<Cx> FromSlot<Cx> for $int {
            #[inline]
            fn from_slot(slot: u64, _: &mut Cx) -> Result<Self> {
                Ok(slot as Self)
            }
        }
    )*};
}

integers!(u16, u32, u64, i8, i16, i32, i64);
integer_slots!(u8, u16, u32, u64, i8, i16, i32, i64);

// Written out, so that a list of bytes is one copy.
impl<Cx> Encode<Cx> for u8 {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>, _: &mut Cx) {
        out.push(*self);
    }

    #[inline]
    fn encode_all(items: &[Self], out: &mut Vec<u8>, _: &mut Cx) {
        out.extend_from_slice(items);
    }
}

impl<Cx> Decode<Cx> for u8 {
    const MIN_SIZE: usize = 1;

    #[inline]
    fn decode(input: &mut Reader<'_>, _: &mut Cx) -> Result<Self> {
        input.array().map(Self::from_le_bytes)
    }

    #[inline]
    fn decode_all(count: usize, input: &mut Reader<'_>, _: &mut Cx) -> Result<Vec<Self>> {
        input.take(count).map(<[u8]>::to_vec)
    }
}

/// Implements the four traits for a type that crosses as an integer.
macro_rules! as_integer {
    ($type:ty, $in_bytes:ty, $in_slot:ty, $to_integer:expr, $from_integer:expr) => {
        impl<Cx> Encode<Cx> for $type {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
                ($to_integer(*self) as $in_bytes).encode(out, cx);
            }
        }

        impl<Cx> Decode<Cx> for $type {
            const MIN_SIZE: usize = size_of::<$in_bytes>();

            #[inline]
            fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
                <$in_bytes>::decode(input, cx).map(|raw| $from_integer(raw as $in_slot))
            }
        }

        impl<Cx> ToSlot<Cx> for $type {
            #[inline]
            fn to_slot(&self, _: &mut Cx) -> u64 {
                $to_integer(*self) as u64
            }
        }

        impl<Cx> FromSlot<Cx> for $type {
            #[inline]
            fn from_slot(slot: u64, _: &mut Cx) -> Result<Self> {
                Ok($from_integer(slot as $in_slot))
            }
        }
    };
}

as_integer!(bool, u8, u32, u32::from, |raw| raw != 0);
as_integer!(f32, u32, u32, f32::to_bits, received_f32);
as_integer!(f64, u64, u64, f64::to_bits, received_f64);

// A NaN's bits differ between back ends, so the receiver sees only one NaN.
#[inline]
fn received_f32(bits: u32) -> f32 {
    #[cold]
    #[inline(never)]
    fn the_nan() -> u32 {
        std::hint::black_box(0x7fc0_0000)
    }
    // As a branch, since a selection would hold up every use of the value.
    f32::from_bits(if f32::from_bits(bits).is_nan() { the_nan() } else { bits })
}

#[inline]
fn received_f64(bits: u64) -> f64 {
    let value = f64::from_bits(bits);
    if value.is_nan() { f64::from_bits(0x7ff8_0000_0000_0000) } else { value }
}
