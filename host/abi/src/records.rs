//! The encoding of records: their fields in order, with a flat record's padding as zeros.

/// Implements the encoding of a record. `[n]` after a field is the padding that follows it.
#[doc(hidden)]
#[macro_export]
macro_rules! record_encoding {
    // For one that is not flat. Its bounds are those of the handles and maths types within it, since a
    // bound on each field would go round in a circle where it holds itself.
    ($name:ident where [$($leaf:ty),*] { $($field:ident: $type:ty),* $(,)? }) => {
        impl<Cx_> $crate::Encode<Cx_> for $name
        where
            $($leaf: $crate::Encode<Cx_>,)*
        {
            #[inline]
            fn encode(&self, out: &mut ::std::vec::Vec<u8>, cx: &mut Cx_) {
                $($crate::Encode::encode(&self.$field, out, cx);)*
            }
        }

        impl<Cx_: $crate::Context> $crate::Decode<Cx_> for $name
        where
            $($leaf: $crate::Decode<Cx_>,)*
        {
            const MIN_SIZE: usize = 0 $(+ <$type as $crate::Decode<Cx_>>::MIN_SIZE)*;

            #[inline]
            fn decode(input: &mut $crate::Reader<'_>, cx: &mut Cx_) -> $crate::Result<Self> {
                input.deeper(|input| $crate::Result::Ok(Self { $($field: $crate::Decode::decode(input, cx)?,)* }))
            }
        }
    };
    ($name:ident { $($fields:tt)* }) => {
        $crate::record_encoding!(<Cx_> $name in Cx_ { $($fields)* });
    };
    ($(<$generic:ident>)? $name:ident in $cx:ty { $($field:ident: $type:ty $([$padding:literal])?),* $(,)? }) => {
        impl$(<$generic>)? $crate::Encode<$cx> for $name
        where
            $($type: $crate::Encode<$cx>,)*
        {
            #[inline]
            fn encode(&self, out: &mut ::std::vec::Vec<u8>, cx: &mut $cx) {
                $(
                    $crate::Encode::encode(&self.$field, out, cx);
                    $(out.extend_from_slice(&[0; $padding]);)?
                )*
            }
        }

        impl$(<$generic>)? $crate::Decode<$cx> for $name
        where
            $($type: $crate::Decode<$cx>,)*
        {
            const MIN_SIZE: usize = 0 $(+ <$type as $crate::Decode<$cx>>::MIN_SIZE $(+ $padding)?)*;

            #[inline]
            fn decode(input: &mut $crate::Reader<'_>, cx: &mut $cx) -> $crate::Result<Self> {
                $crate::Result::Ok(Self {
                    $($field: {
                        let value = $crate::Decode::decode(input, cx)?;
                        $(input.take($padding)?;)?
                        value
                    },)*
                })
            }
        }
    };
}

/// Asserts, while compiling, that a flat record has the size and offsets that the ABI gives it.
#[doc(hidden)]
#[macro_export]
macro_rules! assert_layout {
    ($name:ident, $size:literal, { $($field:ident: $offset:literal),* $(,)? }) => {
        const _: () = {
            ::core::assert!(::core::mem::size_of::<$name>() == $size);
            $(::core::assert!(::core::mem::offset_of!($name, $field) == $offset);)*
        };
    };
}
