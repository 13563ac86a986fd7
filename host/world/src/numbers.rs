//! Numbers on their way into the world. What is not finite, or is absurdly large, stays out.

use std::ops::RangeInclusive;

use rapier3d::math::{Rotation, Vector};
use towbar::{ErrorKind, Quat, Result, Vec3};

/// How far from the origin anything may be put, in metres.
pub const DISTANCE: f32 = 1e6;

/// The largest force or torque, in newtons or newton metres.
pub const FORCE: f32 = 1e9;

/// Checks a number from a data file. The message names the field.
pub fn require_range(field: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("`{field}` is {value}, but must be from {} to {}", range.start(), range.end()))
}

pub fn vector(what: &str, Vec3 { x, y, z }: Vec3, limit: f32) -> Result<Vector> {
    if [x, y, z].iter().all(|part| part.abs() <= limit) {
        return Ok(Vector::new(x, y, z));
    }
    let message = format!(
        "the {what} is ({x}, {y}, {z}), but each part must be a number within {limit} of 0"
    );
    Err(ErrorKind::InvalidArgument.because(message))
}

pub fn rotation(Quat { x, y, z, w }: Quat) -> Result<Rotation> {
    let rotation = Rotation::from_xyzw(x, y, z, w);
    if (0.5..=2.0).contains(&rotation.length_squared()) {
        return Ok(rotation.normalize());
    }
    Err(ErrorKind::InvalidArgument.because(format!("({x}, {y}, {z}, {w}) is not a rotation")))
}

pub fn vec3(Vector { x, y, z }: Vector) -> Vec3 {
    Vec3 { x, y, z }
}

pub fn quat(rotation: Rotation) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    Quat { x, y, z, w }
}

impl crate::Transform {
    pub(crate) fn to_array(self) -> [f32; 10] {
        let Self { position: p, rotation: r, scale: s } = self;
        [p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
    }

    pub(crate) fn from_array([px, py, pz, x, y, z, w, sx, sy, sz]: [f32; 10]) -> Self {
        let (position, scale) = (Vec3 { x: px, y: py, z: pz }, Vec3 { x: sx, y: sy, z: sz });
        Self { position, rotation: Quat { x, y, z, w }, scale }
    }
}
