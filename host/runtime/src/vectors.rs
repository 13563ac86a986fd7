//! The core API's vectors as arrays, which every maths library takes.

use crate::{Quat, Vec2, Vec3, Vec4};

macro_rules! as_arrays {
    ($($type:ident, $length:literal: $($part:ident)*;)*) => {$(
        impl $type {
            /// Its parts, in order.
            #[inline]
            pub fn to_array(self) -> [f32; $length] {
                [$(self.$part),*]
            }
        }

        impl From<[f32; $length]> for $type {
            #[inline]
            fn from([$($part),*]: [f32; $length]) -> Self {
                Self { $($part),* }
            }
        }
    )*};
}

as_arrays! {
    Vec2, 2: x y;
    Vec3, 3: x y z;
    Vec4, 4: x y z w;
    Quat, 4: x y z w;
}
