//! Classes and resources as an engine holds them: its own 64-bit key, in a type per class.

use towbar_abi::{Error, ErrorKind, Result};

use super::Call;

/// A resource, or the top of a line of classes. Each is a static, and known by its address.
#[doc(hidden)]
pub struct Kind(pub &'static str);

impl Kind {
    pub(crate) fn id(&'static self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

#[doc(hidden)]
pub trait Handled: Copy {
    fn kind() -> &'static Kind;
    fn key(self) -> u64;
    fn from_key(key: u64) -> Self;
}

/// A class in an IDL file. Its value is a key that the engine chooses, and mods never see.
pub trait Class: Handled {}

/// One that has no base.
pub trait TopClass: Class {}

#[doc(hidden)]
impl Call<'_> {
    #[inline]
    pub fn object_handle(&mut self, kind: &'static Kind, key: u64) -> u64 {
        self.side.handles.for_object(kind, key)
    }

    #[inline]
    pub fn resource_handle(&mut self, kind: &'static Kind, key: u64) -> u64 {
        self.side.handles.for_resource(kind, key)
    }

    #[inline]
    pub fn resolve(&mut self, kind: &'static Kind, handle: u64) -> Result<u64> {
        self.side.handles.key(handle, kind, self.instance.index)
    }

    pub fn retire_key(&mut self, kind: &'static Kind, key: u64) {
        self.side.retire(kind, key);
    }

    pub fn retain(&mut self, kind: &'static Kind, handle: u64) -> Result {
        self.side.handles.retain(handle, kind, self.instance.index)
    }

    /// Returns the engine's key if that was the last reference.
    pub fn release(&mut self, kind: &'static Kind, handle: u64) -> Result<Option<u64>> {
        let last = self.side.handles.release(handle, kind, self.instance.index)?;
        Ok(last.inspect(|&key| self.side.subscriptions.forget_handle(kind, key, handle)))
    }

    #[cold]
    pub fn wrong_class(wanted: &str) -> Error {
        ErrorKind::WrongType.because(format!("the handle is not of type {wanted}"))
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __handled {
    ($(#[$meta:meta])* $name:ident, $kind:expr, $mint:ident, [$($bound:tt)*], |$slot:ident, $cx:ident| $resolve:expr) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u64);

        impl $crate::glue::Handled for $name {
            #[inline]
            fn kind() -> &'static $crate::glue::Kind {
                $kind
            }

            #[inline]
            fn key(self) -> u64 {
                self.0
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                Self(key)
            }
        }

        impl $crate::glue::ToSlot<$crate::Call<'_>> for $name {
            #[inline]
            fn to_slot(&self, call: &mut $crate::Call<'_>) -> u64 {
                call.$mint(<Self as $crate::glue::Handled>::kind(), self.0)
            }
        }

        impl<'a> $crate::glue::Encode<$crate::Call<'a>> for $name {
            const IS_HANDLE: bool = true;

            fn encode(&self, out: &mut ::std::vec::Vec<u8>, call: &mut $crate::Call<'a>) {
                $crate::glue::Encode::encode(&$crate::glue::ToSlot::to_slot(self, call), out, call);
            }
        }

        impl<'a, G: $($bound)*> $crate::glue::FromSlot<$crate::glue::Crossing<'a, G>> for $name {
            #[inline]
            fn from_slot($slot: u64, $cx: &mut $crate::glue::Crossing<'a, G>) -> $crate::Result<Self> {
                $resolve
            }
        }

        impl<'a, G: $($bound)*> $crate::glue::Decode<$crate::glue::Crossing<'a, G>> for $name {
            const IS_HANDLE: bool = true;
            const MIN_SIZE: usize = 8;

            fn decode(
                input: &mut $crate::glue::Reader<'_>,
                cx: &mut $crate::glue::Crossing<'a, G>,
            ) -> $crate::Result<Self> {
                $crate::glue::FromSlot::from_slot($crate::glue::Decode::decode(input, cx)?, cx)
            }
        }
    };
    ($(#[$meta:meta])* $name:ident, $idl_name:literal, $mint:ident) => {
        $crate::__handled!(
            $(#[$meta])* $name,
            {
                static KIND: $crate::glue::Kind = $crate::glue::Kind($idl_name);
                &KIND
            },
            $mint, [], |slot, cx| cx.call.resolve(<Self as $crate::glue::Handled>::kind(), slot).map(Self)
        );
    };
    (@derived $(#[$meta:meta])* $name:ident, $idl_name:literal, $mint:ident, [$base:ident $(, $further:ident)*], $api:ident::$test:ident) => {
        $crate::__handled!(
            $(#[$meta])* $name, <$base as $crate::glue::Handled>::kind(), $mint, [$api],
            |slot, cx| {
                let base: $base = $crate::glue::FromSlot::from_slot(slot, cx)?;
                if <G as $api>::$test(cx.game, base) {
                    $crate::Result::Ok(Self(base.0))
                } else {
                    $crate::Result::Err($crate::Call::wrong_class($idl_name))
                }
            }
        );

        $crate::__handled!(@upcasts $name: $base $(, $further)*);
    };
    (@upcasts $name:ident: $($ancestor:ident),*) => {$(
        impl ::core::convert::From<$name> for $ancestor {
            fn from(derived: $name) -> Self {
                Self(derived.0)
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __class {
    ($(#[$meta:meta])* pub struct $name:ident($idl_name:literal);) => {
        $crate::__handled!($(#[$meta])* $name, $idl_name, object_handle);

        impl $crate::Class for $name {}

        impl $crate::TopClass for $name {}
    };
    ($(#[$meta:meta])* pub struct $name:ident($idl_name:literal): $($base:ident),* where $api:ident::$test:ident;) => {
        $crate::__handled!(@derived $(#[$meta])* $name, $idl_name, object_handle, [$($base),*], $api::$test);

        impl $crate::Class for $name {}
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __resource {
    ($(#[$meta:meta])* pub struct $name:ident($idl_name:literal);) => {
        $crate::__handled!($(#[$meta])* $name, $idl_name, resource_handle);
    };
    ($(#[$meta:meta])* pub struct $name:ident($idl_name:literal): $($base:ident),* where $api:ident::$test:ident;) => {
        $crate::__handled!(@derived $(#[$meta])* $name, $idl_name, resource_handle, [$($base),*], $api::$test);
    };
}
