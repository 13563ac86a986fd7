//! Classes and resources as a mod holds them.

use std::num::NonZeroU64;

use crate::idl::abi;
use crate::{AnyObject, ErrorKind, Result};

/// A handle is never 0, so an optional one has the ABI's layout.
pub type Handle = NonZeroU64;

/// A weak handle to something that the engine owns. It dereferences to its base class.
pub trait Class: Copy {
    /// The class at the top of its line of inheritance.
    type Root;

    #[doc(hidden)]
    const ROOT_NAME_: &str;

    #[doc(hidden)]
    fn handle_(self) -> Handle;

    #[doc(hidden)]
    fn checked_(handle: Handle) -> Result<Self>;

    /// The same thing as another class. If it is not one, the error's kind is `WrongType`.
    fn cast<T: Class<Root = Self::Root>>(self) -> Result<T> {
        T::checked_(self.handle_())
    }
}

impl AnyObject {
    /// The same thing, whatever its class.
    pub fn of(object: impl Class) -> Self {
        Self(object.handle_())
    }

    /// The same thing as a class. If it is not one, the error's kind is `WrongType`.
    pub fn downcast<T: Class>(self) -> Result<T> {
        let refusal = || ErrorKind::WrongType.because("the object is gone, or of another class");
        if abi::is_of_class(self.0.get(), T::ROOT_NAME_) {
            T::checked_(self.0)
        } else {
            Err(refusal())
        }
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __handle {
    ($name:ident) => {
        impl<Cx_> $crate::glue::ToSlot<Cx_> for $name {
            #[inline(always)]
            fn to_slot(&self, _: &mut Cx_) -> u64 {
                self.0.get()
            }
        }

        impl<Cx_> $crate::glue::FromSlot<Cx_> for $name {
            #[inline(always)]
            fn from_slot(slot: u64, _: &mut Cx_) -> $crate::Result<Self> {
                $crate::glue::Handle::new(slot).map(Self).ok_or_else(|| "a handle is 0".into())
            }
        }

        impl<Cx_> $crate::glue::Encode<Cx_> for $name {
            const IS_HANDLE: bool = true;

            fn encode(&self, out: &mut ::std::vec::Vec<u8>, cx: &mut Cx_) {
                $crate::glue::Encode::encode(&self.0.get(), out, cx);
            }
        }

        impl<Cx_> $crate::glue::Decode<Cx_> for $name {
            const IS_HANDLE: bool = true;
            const MIN_SIZE: usize = 8;

            fn decode(input: &mut $crate::glue::Reader<'_>, cx: &mut Cx_) -> $crate::Result<Self> {
                $crate::glue::FromSlot::from_slot($crate::glue::Decode::decode(input, cx)?, cx)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __class {
    (@declare $(#[$meta:meta])* $name:ident, $root:ty, $root_name:expr, |$handle:ident| $check:expr) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(#[doc(hidden)] pub $crate::glue::Handle);

        $crate::glue::handle!($name);

        impl $crate::Class for $name {
            type Root = $root;

            const ROOT_NAME_: &str = $root_name;

            #[inline(always)]
            fn handle_(self) -> $crate::glue::Handle {
                self.0
            }

            #[inline]
            fn checked_($handle: $crate::glue::Handle) -> $crate::Result<Self> {
                $crate::glue::status($check).map(|()| Self($handle))
            }
        }
    };
    ($(#[$meta:meta])* pub struct $name:ident($idl_name:literal);) => {
        $crate::glue::class!(@declare $(#[$meta])* $name, Self, $idl_name, |handle| 0);
    };
    ($(#[$meta:meta])* pub struct $name:ident: $base:ident $(, $further:ident)*; cast($api:literal, $cast:literal);) => {
        $crate::glue::class!(@declare $(#[$meta])* $name, <$base as $crate::Class>::Root, <$base as $crate::Class>::ROOT_NAME_, |handle| {
            // SAFETY: a cast takes one handle.
            unsafe { $crate::glue::import!($api, $cast, fn(i64 = handle.get()) -> i32) }
        });

        $crate::glue::class!(@deref $name: $base);
        $crate::glue::class!(@upcasts $name: $base $(, $further)*);
    };
    (@deref $name:ident: $base:ident) => {
        impl ::core::ops::Deref for $name {
            type Target = $base;

            #[inline(always)]
            fn deref(&self) -> &$base {
                // SAFETY: both are transparent wrappers of a handle.
                unsafe { &*::core::ptr::from_ref(self).cast() }
            }
        }
    };
    (@upcasts $name:ident: $($ancestor:ident),*) => {$(
        impl ::core::convert::From<$name> for $ancestor {
            #[inline(always)]
            fn from(derived: $name) -> Self {
                Self(derived.0)
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __resource {
    ($(#[$meta:meta])* pub struct $name:ident: $base:ident $(, $further:ident)*; cast($api:literal, $cast:literal); $($counting:tt)*) => {
        $crate::glue::resource!($(#[$meta])* pub struct $name; $($counting)*);
        $crate::glue::class!(@deref $name: $base);
        $crate::glue::resource!(@casts $name, $api, $cast: $base $(, $further)*);
    };
    (@casts $name:ident, $api:literal, $cast:literal: $($ancestor:ident),*) => {$(
        impl ::core::convert::From<$name> for $ancestor {
            #[inline(always)]
            fn from(derived: $name) -> Self {
                Self(::core::mem::ManuallyDrop::new(derived).0)
            }
        }

        /// Another reference to it. If it is not of this type, the error's kind is `WrongType`.
        impl ::core::convert::TryFrom<&$ancestor> for $name {
            type Error = $crate::Error;

            fn try_from(base: &$ancestor) -> $crate::Result<Self> {
                // SAFETY: a cast takes one handle.
                $crate::glue::status(unsafe { $crate::glue::import!($api, $cast, fn(i64 = base.0.get()) -> i32) })?;
                $crate::Result::Ok(Self(::core::mem::ManuallyDrop::new(::core::clone::Clone::clone(base)).0))
            }
        }
    )*};
    ($(#[$meta:meta])* pub struct $name:ident; retain($api:literal, $retain:literal); release($same:literal, $release:literal);) => {
        $(#[$meta])*
        #[derive(Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(#[doc(hidden)] pub $crate::glue::Handle);

        $crate::glue::handle!($name);

        impl ::core::clone::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                // SAFETY: it takes one handle. If it is refused, the copy is as dead as this one.
                unsafe { $crate::glue::import!($api, $retain, fn(i64 = self.0.get()) -> i32) };
                Self(self.0)
            }
        }

        impl ::core::ops::Drop for $name {
            #[inline]
            fn drop(&mut self) {
                // SAFETY: it takes one handle.
                unsafe { $crate::glue::import!($api, $release, fn(i64 = self.0.get()) -> i32) };
            }
        }
    };
}
