//! The encoding of strings, lists, arrays, options and tuples of arguments.

use crate::{Context, Decode, Encode, ErrorKind, FromSlot, Reader, Result, ToSlot};

impl<Cx, T: Encode<Cx> + ?Sized> Encode<Cx> for &T {
    const IS_HANDLE: bool = T::IS_HANDLE;

    #[inline]
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        (**self).encode(out, cx);
    }
}

impl<Cx, T: ToSlot<Cx>> ToSlot<Cx> for &T {
    #[inline]
    fn to_slot(&self, cx: &mut Cx) -> u64 {
        (**self).to_slot(cx)
    }
}

impl<Cx, T: Encode<Cx>> Encode<Cx> for [T] {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        (self.len() as u32).encode(out, cx);
        T::encode_all(self, out, cx);
    }
}

impl<Cx, T: Encode<Cx>> Encode<Cx> for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        self.as_slice().encode(out, cx);
    }
}

impl<Cx: Context, T: Decode<Cx>> Decode<Cx> for Vec<T> {
    const MIN_SIZE: usize = 4;

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        let count = u32::decode(input, cx)?;
        input.list(count, cx)
    }
}

impl<Cx, T: Encode<Cx>, const N: usize> Encode<Cx> for [T; N] {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        T::encode_all(self, out, cx);
    }
}

impl<Cx, T: Decode<Cx>, const N: usize> Decode<Cx> for [T; N] {
    const MIN_SIZE: usize = N * T::MIN_SIZE;

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        T::decode_all(N, input, cx)?.try_into().map_err(|_| "an array has another length".into())
    }
}

impl<Cx, T: Encode<Cx>> Encode<Cx> for Box<T> {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        (**self).encode(out, cx);
    }
}

impl<Cx: Context, T: Decode<Cx>> Decode<Cx> for Box<T> {
    // It is in a type that holds itself, whose size must not be worked out from its own.
    const MIN_SIZE: usize = 1;

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        cx.allocate(size_of::<T>())?;
        T::decode(input, cx).map(Self::new)
    }
}

impl<Cx> Encode<Cx> for str {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        self.as_bytes().encode(out, cx);
    }
}

impl<Cx> Encode<Cx> for String {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        self.as_bytes().encode(out, cx);
    }
}

impl<Cx: Context> Decode<Cx> for String {
    const MIN_SIZE: usize = 4;

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        String::from_utf8(Vec::decode(input, cx)?)
            .map_err(|_| ErrorKind::InvalidArgument.because("a string is not UTF-8"))
    }
}

const NO_HANDLE: [u8; 8] = [0; 8];

impl<Cx, T: Encode<Cx>> Encode<Cx> for Option<T> {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        if !T::IS_HANDLE {
            out.push(self.is_some().into());
        }
        match self {
            Some(value) => value.encode(out, cx),
            None if T::IS_HANDLE => out.extend_from_slice(&NO_HANDLE),
            None => {}
        }
    }
}

impl<Cx, T: Decode<Cx>> Decode<Cx> for Option<T> {
    const MIN_SIZE: usize = if T::IS_HANDLE { NO_HANDLE.len() } else { 1 };

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        if T::IS_HANDLE && input.rest().starts_with(&NO_HANDLE) {
            input.take(NO_HANDLE.len()).map(|_| None)
        } else if T::IS_HANDLE || bool::decode(input, cx)? {
            T::decode(input, cx).map(Some)
        } else {
            Ok(None)
        }
    }
}

// Only an optional handle is ever lowered to a slot.
impl<Cx, T: ToSlot<Cx>> ToSlot<Cx> for Option<T> {
    #[inline]
    fn to_slot(&self, cx: &mut Cx) -> u64 {
        self.as_ref().map_or(0, |handle| handle.to_slot(cx))
    }
}

impl<Cx, T: FromSlot<Cx>> FromSlot<Cx> for Option<T> {
    #[inline]
    fn from_slot(slot: u64, cx: &mut Cx) -> Result<Self> {
        (slot != 0).then(|| T::from_slot(slot, cx)).transpose()
    }
}

impl<Cx> Encode<Cx> for () {
    fn encode(&self, _: &mut Vec<u8>, _: &mut Cx) {}
}

// The answer of a hook or callback that has no result. It is never an item of a list.
impl<Cx> Decode<Cx> for () {
    const MIN_SIZE: usize = 1;

    fn decode(_: &mut Reader<'_>, _: &mut Cx) -> Result<Self> {
        Ok(())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<Cx, $first: Encode<Cx>, $($rest: Encode<Cx>),*> Encode<Cx> for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
                let ($first, $($rest),*) = self;
                $first.encode(out, cx);
                $($rest.encode(out, cx);)*
            }
        }

        impl<Cx, $first: Decode<Cx>, $($rest: Decode<Cx>),*> Decode<Cx> for ($first, $($rest),*) {
            const MIN_SIZE: usize = $first::MIN_SIZE $(+ $rest::MIN_SIZE)*;

            fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
                Ok(($first::decode(input, cx)?, $($rest::decode(input, cx)?),*))
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);
