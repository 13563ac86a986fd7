//! One call to the host, spelt for each target. Arguments come, and the result goes, as slots.

/// A type in a lowered signature.
pub trait Raw: Copy {
    fn from_slot(slot: u64) -> Self;
    fn into_slot(self) -> u64;
}

macro_rules! raw {
    ($($type:ty: $from:expr, $into:expr;)*) => {$(
        impl Raw for $type {
            #[inline(always)]
            fn from_slot(slot: u64) -> Self {
                $from(slot)
            }

            #[inline(always)]
            fn into_slot(self) -> u64 {
                $into(self)
            }
        }
    )*};
}

raw! {
    (): |_| (), |()| 0;
    i32: |slot| slot as i32, |value| value as u32 as u64;
    i64: |slot| slot as i64, |value| value as u64;
    usize: |slot| slot as usize, |value| value as u64;
    f32: |slot| f32::from_bits(slot as u32), |value: f32| value.to_bits().into();
    f64: f64::from_bits, f64::to_bits;
}

#[cfg(target_family = "wasm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __import {
    ($api:literal, $field:literal, fn($($raw:ty = $slot:expr),* $(,)?) $(-> $result:ty)?) => {{
        #[link(wasm_import_module = $api)]
        unsafe extern "C" {
            #[link_name = $field]
            fn import_($(_: $raw),*) $(-> $result)?;
        }
        $crate::glue::Raw::into_slot(import_($(<$raw as $crate::glue::Raw>::from_slot($slot)),*))
    }};
}

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __import {
    ($api:literal, $field:literal, fn($($raw:ty = $slot:expr),* $(,)?) $(-> $result:ty)?) => {{
        static IMPORT_: $crate::glue::native::Import =
            $crate::glue::native::Import::new($crate::glue::import_text!($api, $field));
        IMPORT_.call(&[$($slot),*])
    }};
}
