//! Where objects are, and how a move reaches those below.

use rapier3d::math::{self, Rotation, Vector};
use towbar::{Quat, Result, Side, Vec3};

use super::trails::Trail;
use super::{Objects, alive};
use crate::numbers::{self, DISTANCE};
use crate::{Angles, EngineComponent, Object, Transform, World};

const SCALE: f32 = 1e4;

crate::described! {
    /// Where an object is, on its parent's axes. Every object has one.
    pub struct TransformFields {
        /// Its origin.
        position: [f32; 3] = [0.0; 3] => unit("m") range(-1e6, 1e6) live(),
        /// Its turns about x, then y, then z.
        rotation: Angles = Angles([0.0; 3]) => unit("rad") range(-1e9, 1e9) live(),
        /// Its size along each of its own axes.
        scale: [f32; 3] = [1.0; 3] => range(-1e4, 1e4) live(),
    }
}

impl EngineComponent for TransformFields {
    const NAME: &'static str = "transform";
    const LOGS_LIVE_FIELDS: bool = true;

    fn apply(&self, earlier: Option<&Self>, world: &mut World, object: Object) {
        let Some((earlier, placement)) = earlier.zip(world.objects.placement(object)) else {
            return;
        };
        let mut local = self.frame();
        // Angles and back would cost a little precision each time.
        if earlier.rotation == self.rotation {
            local.rotation = placement.local.rotation;
        }
        world.settle_frames(object, local, None, Mover::Hand);
    }

    fn refresh(&mut self, world: &World, object: Object) {
        let Some(Placement { local, .. }) = world.objects.placement(object) else { return };
        (self.position, self.scale) = (local.position.to_array(), local.scale.to_array());
        // The angles that were set come back as they were, so that a script can keep adding to one.
        if numbers::from_angles(self.rotation.0) != local.rotation {
            self.rotation = Angles(numbers::to_angles(local.rotation));
        }
    }
}

impl TransformFields {
    pub fn frame(&self) -> Frame {
        let rotation = numbers::from_angles(self.rotation.0);
        Frame { position: self.position.into(), rotation, scale: self.scale.into() }
    }
}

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

    pub fn transform(&self) -> Transform {
        Transform {
            position: numbers::vec3(self.position),
            rotation: numbers::quat(self.rotation),
            scale: numbers::vec3(self.scale),
        }
    }

    /// One that a mod has given.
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
    /// Whether it is among the objects that have moved.
    pub is_listed: bool,
    pub trail: Option<Trail>,
}

impl Placement {
    pub fn new(local: Frame, world: Frame) -> Self {
        Self { local, world, is_listed: false, trail: None }
    }

    /// The frame in the world, and the local one if that differs.
    pub fn to_wire(self) -> ([f32; 10], Option<[f32; 10]>) {
        (self.world.to_array(), (self.local != self.world).then(|| self.local.to_array()))
    }

    pub fn from_wire((world, local): ([f32; 10], Option<[f32; 10]>)) -> Result<Self> {
        let [local, world] = [local.unwrap_or(world), world].map(Frame::from_array);
        Ok(Self::new(local.received()?, world.received()?))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mover {
    /// A kinematic body goes there in the next step, and pushes what is in its way.
    Hand,
    /// Nothing is pushed.
    Teleport,
    /// A dynamic body below does not follow.
    Physics,
}

impl Objects {
    pub fn frame(&self, object: Object) -> Option<Frame> {
        self.placement(object).map(|placement| placement.world)
    }
}

impl World {
    /// Where an object is in the world.
    pub fn transform(&self, object: Object) -> Option<Transform> {
        self.objects.frame(object).map(|frame| frame.transform())
    }

    /// Moves an object at once, with all below it.
    pub fn teleport(&mut self, object: Object, position: Vec3, rotation: Quat) -> Result {
        self.require_server("moves objects")?;
        let position = numbers::vector("position", position, DISTANCE)?;
        let (rotation, frame) = (numbers::rotation(rotation)?, alive(self.objects.frame(object))?);
        self.move_to(object, Frame { position, rotation, ..frame }, Mover::Teleport);
        Ok(())
    }

    pub(crate) fn move_to(&mut self, object: Object, world: Frame, mover: Mover) {
        let parent = self.objects.parent(object).and_then(|parent| self.objects.frame(parent));
        let local = parent.map_or(world, |parent| parent.to(&world));
        self.settle_frames(object, local, Some(world), mover);
    }

    /// At once, with all below it.
    pub(crate) fn put_on_parents_axes(&mut self, object: Object, local: Frame) {
        self.settle_frames(object, local, None, Mover::Teleport);
    }

    fn settle_frames(&mut self, object: Object, local: Frame, world: Option<Frame>, mover: Mover) {
        let world = world.unwrap_or_else(|| {
            let parent = self.objects.parent(object).and_then(|parent| self.objects.frame(parent));
            parent.map_or(local, |parent| parent.then(&local))
        });
        let Some(entry) = self.objects.entry_mut(object) else { return };
        let (has_parts, has_children) = (entry.has_parts(), !entry.identity.children.is_empty());
        let placement = &mut entry.placement;
        let (was_listed, has_moved) = (placement.is_listed, placement.world != world);
        (placement.local, placement.world) = (local, world);
        (placement.is_listed, placement.trail) = (true, None);
        if !was_listed && self.side == Side::Server {
            self.objects.moved.push(object);
        }
        self.objects.tracking.note_move(object, &world);
        if has_parts && (has_moved || mover == Mover::Teleport) {
            self.follow_in_physics(object, mover);
        }
        if has_children {
            self.move_children(object, &world, mover);
        }
    }

    fn move_children(&mut self, object: Object, world: &Frame, mover: Mover) {
        for child in Vec::from_iter(self.objects.children(object)) {
            let Some(&Placement { local, world: own, .. }) = self.objects.placement(child) else {
                continue;
            };
            match mover == Mover::Physics && self.is_dynamic(child) {
                true => self.move_to(child, own, mover),
                false => self.settle_frames(child, local, Some(world.then(&local)), mover),
            }
        }
    }
}
