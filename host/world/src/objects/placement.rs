//! Where an object is: in the world, and on its parent's axes.

use rapier3d::math::{self, Rotation, Vector};
use towbar::{Quat, Result, Vec3};

use crate::Transform;
use crate::changes::Frames;
use crate::numbers::{self, DISTANCE};

const SCALE: f32 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub position: Vector,
    pub rotation: Rotation,
    pub scale: Vector,
}

impl Frame {
    /// Where that is in the world which is `local` to this.
    pub fn then(&self, local: &Self) -> Self {
        let position = self.position + self.rotation * (self.scale * local.position);
        let rotation = (self.rotation * local.rotation).normalize();
        Self { position, rotation, scale: self.scale * local.scale }.clamped()
    }

    /// The reverse.
    pub fn to(&self, world: &Self) -> Self {
        let shrink = self.scale.map(|part| if part.abs() < 1e-9 { 0.0 } else { part.recip() });
        let back = self.rotation.inverse();
        let position = shrink * (back * (world.position - self.position));
        Self {
            position,
            rotation: (back * world.rotation).normalize(),
            scale: shrink * world.scale,
        }
        .clamped()
    }

    /// Whether a save or a client can take it.
    pub fn is_sound(&self) -> bool {
        self.position.is_finite()
            && self.scale.is_finite()
            && (self.rotation.length() - 1.0).abs() < 0.01
    }

    /// One from a save or from a server.
    #[inline]
    pub fn received(self) -> Result<Self> {
        let refusal = || crate::invalid("a place is not a finite number, or its rotation is none");
        self.is_sound().then(|| self.clamped()).ok_or_else(refusal)
    }

    #[inline]
    pub fn clamped(self) -> Self {
        let within =
            |parts: Vector, limit: f32| parts.clamp(Vector::splat(-limit), Vector::splat(limit));
        Self { position: within(self.position, DISTANCE), scale: within(self.scale, SCALE), ..self }
    }

    #[inline]
    pub fn transform(&self) -> Transform {
        Transform {
            position: numbers::vec3(self.position),
            rotation: numbers::quat(self.rotation),
            scale: numbers::vec3(self.scale),
        }
    }

    /// One that a mod has given.
    #[inline]
    pub fn checked(given: &Transform) -> Result<Self> {
        Ok(Self {
            position: numbers::vector("position", given.position, DISTANCE)?,
            rotation: numbers::rotation(given.rotation)?,
            scale: numbers::vector("scale", given.scale, SCALE)?,
        })
    }

    pub fn pose(&self) -> math::Pose {
        math::Pose::from_parts(self.position, self.rotation)
    }

    fn to_array(self) -> [f32; 10] {
        let (Vector { x, y, z }, [i, j, k, w], scale) =
            (self.position, self.rotation.to_array(), self.scale);
        [x, y, z, i, j, k, w, scale.x, scale.y, scale.z]
    }

    fn from_array([x, y, z, i, j, k, w, scale @ ..]: [f32; 10]) -> Self {
        let rotation = Rotation::from_xyzw(i, j, k, w);
        Self { position: Vector::new(x, y, z), rotation, scale: scale.into() }
    }
}

impl Transform {
    /// At the origin, unturned and at its own size.
    pub const IDENTITY: Self = Self {
        position: Vec3 { x: 0.0, y: 0.0, z: 0.0 },
        rotation: Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 },
        scale: Vec3 { x: 1.0, y: 1.0, z: 1.0 },
    };

    /// Refuses one that no object may have, and gives its rotation a length of 1.
    pub fn checked(&self) -> Result<Self> {
        Frame::checked(self).map(|frame| frame.transform())
    }
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub local: Frame,
    pub world: Frame,
}

impl Placement {
    pub fn new(local: Frame, world: Frame) -> Self {
        Self { local, world }
    }

    /// The frame in the world, and the local one if that differs.
    pub fn to_wire(self) -> Frames {
        (self.world.to_array(), (self.local != self.world).then(|| self.local.to_array()))
    }

    pub fn from_wire((world, local): Frames) -> Result<Self> {
        let [local, world] = [local.unwrap_or(world), world].map(Frame::from_array);
        Ok(Self::new(local.received()?, world.received()?))
    }
}
