//! Numbers on their way into the world. What is not finite, or is absurdly large, stays out.

use rapier3d::glamx::EulerRot;
use rapier3d::math::{Rotation, Vector};
use towbar::{ErrorKind, Quat, Result, Vec3};

/// How far from the origin anything may be put, in metres.
pub const DISTANCE: f32 = 1e6;

/// The largest force, torque or impulse, in SI units.
pub const FORCE: f32 = 1e9;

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
    rotation.to_array().into()
}

/// The turn about x, then y, then z.
pub fn from_angles([x, y, z]: [f32; 3]) -> Rotation {
    Rotation::from_euler(EulerRot::ZYX, z, y, x)
}

pub fn to_angles(rotation: Rotation) -> [f32; 3] {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    // Adding zero turns -0 into 0, which reads better.
    [x, y, z].map(|angle| angle + 0.0)
}
