//! The checks on the numbers that mods give, and the places that they make.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use towbar::{Error, ErrorKind, Result};
use towbar_world::{Angles, Object, Transform, World};

/// The furthest from an origin, in metres, and the largest scale.
const DISTANCE: f32 = 1e7;
const SCALE: f32 = 1e5;
const BRIGHTEST: f32 = 100.0;

pub fn invalid(message: impl Into<String>) -> Error {
    ErrorKind::InvalidArgument.because(message.into())
}

/// A NaN is in no range.
pub fn within(what: &str, value: f32, least: f32, most: f32) -> Result<f32> {
    let refusal = || invalid(format!("{what} goes from {least} to {most}, not {value}"));
    (least..=most).contains(&value).then_some(value).ok_or_else(refusal)
}

pub fn each_within<const N: usize>(
    what: &str,
    parts: [f32; N],
    least: f32,
    most: f32,
) -> Result<[f32; N]> {
    parts.iter().try_for_each(|&part| within(what, part, least, most).map(drop)).map(|()| parts)
}

/// An enum crosses as any number, and those from 0 to `last` are its members.
pub fn known<T: std::fmt::Debug>(given: T, number: i32, last: i32) -> Result<T> {
    if (0..=last).contains(&number) {
        Ok(given)
    } else {
        Err(invalid(format!("there is no {given:?}")))
    }
}

pub fn position(given: towbar::Vec3) -> Result<Vec3> {
    each_within("each part of a position", given.to_array(), -DISTANCE, DISTANCE).map(Vec3::from)
}

pub fn scale(given: towbar::Vec3) -> Result<Vec3> {
    each_within("each part of a scale", given.to_array(), -SCALE, SCALE).map(Vec3::from)
}

pub fn rotation(given: towbar::Quat) -> Result<Quat> {
    let unit = glam::Vec4::from(given.to_array()).try_normalize().map(Quat::from_vec4);
    unit.ok_or_else(|| invalid(format!("{:?} is not a rotation", given.to_array())))
}

pub fn colour(given: towbar::Vec4) -> Result<[f32; 4]> {
    each_within("each part of a colour", given.to_array(), 0.0, 1.0)
}

/// A colour that may be brighter than white.
pub fn light<const N: usize>(parts: [f32; N]) -> Result<[f32; N]> {
    each_within("each part of a tint or a glow", parts, 0.0, BRIGHTEST)
}

/// Brighter than white, a colour keeps its hue.
pub fn linear(srgb: [f32; 3]) -> [f32; 3] {
    let peak = srgb.into_iter().fold(1.0, f32::max);
    srgb.map(|part| match part / peak {
        dark @ ..0.04045 => dark / 12.92 * peak,
        part => ((part + 0.055) / 1.055).powf(2.4) * peak,
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Place {
    pub const ORIGIN: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Where an object is drawn, or the world's origin for none.
    pub fn of(world: &World, object: Option<Object>, fraction: f32) -> Option<Self> {
        object
            .map_or(Some(Self::ORIGIN), |it| world.transform_between(it, fraction).map(Self::from))
    }

    /// From a component's `offset` and `rotation`.
    pub fn of_fields(offset: [f32; 3], Angles([x, y, z]): Angles) -> Self {
        let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        Self { position: offset.into(), rotation, ..Self::ORIGIN }
    }

    /// As with objects, nothing is ever sheared.
    pub fn then(&self, local: &Self) -> Self {
        Self {
            position: self.position + self.rotation * (self.scale * local.position),
            rotation: self.rotation * local.rotation,
            scale: self.scale * local.scale,
        }
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.scale.is_finite()
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

impl From<Transform> for Place {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        let [position, scale] = [position, scale].map(|it| it.to_array().into());
        Self { position, rotation: Quat::from_array(rotation.to_array()), scale }
    }
}

impl From<Place> for Transform {
    fn from(Place { position, rotation, scale }: Place) -> Self {
        let [position, scale] = [position, scale].map(|it| it.to_array().into());
        Self { position, rotation: rotation.to_array().into(), scale }
    }
}
