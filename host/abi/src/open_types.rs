//! Enums and flags as generated code declares them. Both hold any value, so that a binding
//! tolerates members that were added after it was generated.

/// Declares an IDL enum.
#[doc(hidden)]
#[macro_export]
macro_rules! open_enum {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$about:meta])* $member:ident = $value:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(pub i32);

        #[allow(non_upper_case_globals)]
        impl $name {
            $($(#[$about])* pub const $member: Self = Self($value);)*
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let members = [$((Self::$member, ::core::stringify!($member))),*];
                match members.iter().find(|(member, _)| member == self) {
                    ::core::option::Option::Some((_, name)) => f.write_str(name),
                    _ => ::core::write!(f, "{}({})", ::core::stringify!($name), self.0),
                }
            }
        }

        $crate::crosses_as!($name, i32);
    };
}

/// Declares IDL flags.
#[doc(hidden)]
#[macro_export]
macro_rules! open_flags {
    ($(#[$meta:meta])* pub struct $name:ident($int:ty) { $($(#[$about:meta])* $member:ident = $value:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub $int);

        impl $name {
            $($(#[$about])* pub const $member: Self = Self($value);)*

            /// No flags.
            pub const fn empty() -> Self {
                Self(0)
            }

            /// Whether every flag of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// The flags of both.
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// These flags, less those of `other`.
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                self.union(other)
            }
        }

        impl ::core::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        $crate::crosses_as!($name, $int);
    };
    ($(#[$meta:meta])* pub struct $name:ident { $($members:tt)* }) => {
        $crate::open_flags!($(#[$meta])* pub struct $name(u32) { $($members)* });
    };
}

/// Makes a wrapper cross the boundary as the integer that it wraps.
#[doc(hidden)]
#[macro_export]
macro_rules! crosses_as {
    ($name:ident, $int:ty) => {
        impl<Cx_> $crate::Encode<Cx_> for $name {
            #[inline]
            fn encode(&self, out: &mut ::std::vec::Vec<u8>, cx: &mut Cx_) {
                $crate::Encode::encode(&self.0, out, cx);
            }
        }

        impl<Cx_> $crate::Decode<Cx_> for $name {
            const MIN_SIZE: usize = ::core::mem::size_of::<$int>();

            #[inline]
            fn decode(input: &mut $crate::Reader<'_>, cx: &mut Cx_) -> $crate::Result<Self> {
                <$int as $crate::Decode<Cx_>>::decode(input, cx).map(Self)
            }
        }

        impl<Cx_> $crate::ToSlot<Cx_> for $name {
            #[inline]
            fn to_slot(&self, _: &mut Cx_) -> u64 {
                self.0 as u64
            }
        }

        impl<Cx_> $crate::FromSlot<Cx_> for $name {
            #[inline]
            fn from_slot(slot: u64, _: &mut Cx_) -> $crate::Result<Self> {
                $crate::Result::Ok(Self(slot as $int))
            }
        }
    };
}
