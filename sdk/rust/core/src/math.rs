//! Maths that gives the same bits in wasm and in a native library, on every machine.
//!
//! `+`, `-`, `*`, `/`, `sqrt`, `abs`, `floor` and their like are exact everywhere. `f32::sin` and
//! its kin are not: native code takes them from the system's C library. Use these instead.

pub use glam::{EulerRot, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};
pub use libm::{
    acosf as acos, asinf as asin, atan2f as atan2, atanf as atan, cbrtf as cbrt, cosf as cos,
    exp2f as exp2, expf as exp, hypotf as hypot, log2f as log2, log10f as log10, logf as ln,
    powf as pow, sinf as sin, tanf as tan, tanhf as tanh,
};

/// The same functions for `f64`.
pub mod double {
    pub use libm::{
        acos, asin, atan, atan2, cbrt, cos, exp, exp2, hypot, log as ln, log2, log10, pow, sin,
        tan, tanh,
    };
}
