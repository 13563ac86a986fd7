//! The encoding of variants: a case's tag, the size of its payload, and that payload. So a mod can
//! pass over a case that it does not know, and pass it on.

use crate::{Context, Encode, Error, ErrorKind, Reader, Result};

/// A case that the variant has gained since this mod was built. It can be given back unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCase {
    tag: u32,
    payload: Vec<u8>,
}

impl UnknownCase {
    #[doc(hidden)]
    pub fn read(tag: u32, input: &mut Reader<'_>, cx: &mut impl Context) -> Result<Self> {
        cx.allocate(input.rest().len())?;
        Ok(Self { tag, payload: input.take(input.rest().len())?.to_vec() })
    }
}

impl<Cx> Encode<Cx> for UnknownCase {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        (self.tag, &self.payload).encode(out, cx);
    }
}

/// Writes one case of a variant.
pub fn encode_case<Cx>(tag: u32, payload: &impl Encode<Cx>, out: &mut Vec<u8>, cx: &mut Cx) {
    (tag, 0_u32).encode(out, cx);
    let start = out.len();
    payload.encode(out, cx);
    let size = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&size.to_le_bytes());
}

/// The refusal of a tag that no case has.
#[cold]
pub fn unknown_case(tag: u32) -> Error {
    ErrorKind::InvalidArgument
        .because(format!("a variant has a case that is not known here, {tag:#010x}"))
}

/// Implements the encoding of a variant. A mod's has `unknown`, which names its case for that.
#[doc(hidden)]
#[macro_export]
macro_rules! variant_encoding {
    ($name:ident where [$($leaf:ty),*] $(unknown $unknown:ident)? { $($tag:literal => $case:ident $(($value:ident))?,)* }) => {
        impl<Cx_> $crate::Encode<Cx_> for $name
        where
            $($leaf: $crate::Encode<Cx_>,)*
        {
            fn encode(&self, out: &mut ::std::vec::Vec<u8>, cx: &mut Cx_) {
                match self {
                    $(Self::$case $(($value))? => $crate::encode_case($tag, &($($value,)?), out, cx),)*
                    $(Self::$unknown(case) => $crate::Encode::encode(case, out, cx),)?
                }
            }
        }

        impl<Cx_: $crate::Context> $crate::Decode<Cx_> for $name
        where
            $($leaf: $crate::Decode<Cx_>,)*
        {
            const MIN_SIZE: usize = 8;

            #[allow(unreachable_patterns, unused_variables)]
            fn decode(input: &mut $crate::Reader<'_>, cx: &mut Cx_) -> $crate::Result<Self> {
                input.case(|tag, input| match tag {
                    $($tag => {
                        $(let $value = $crate::Decode::decode(input, cx)?;)?
                        $crate::Result::Ok(Self::$case $(($value))?)
                    })*
                    $(_ => $crate::UnknownCase::read(tag, input, cx).map(Self::$unknown),)?
                    _ => $crate::Result::Err($crate::unknown_case(tag)),
                })
            }
        }
    };
}
