//! The component `transform`, and a game's ways to read and set where an object is.

use towbar::{Quat, Result, Vec3};

use crate::changes::Mover;
use crate::numbers::{self, DISTANCE};
use crate::objects::{Frame, Placement, alive};
use crate::{Angles, EngineComponent, Object, Transform, World};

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

/// The places of those fields in a row.
pub const POSITION: usize = 0;
pub const ROTATION: usize = 1;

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
        world.objects.move_locally(object, local, Mover::Hand);
        world.simulation().follow_changes();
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

impl World {
    /// Where an object is in the world.
    pub fn transform(&self, object: Object) -> Option<Transform> {
        self.objects.frame(object).map(|frame| frame.transform())
    }

    /// Where to draw an object on a client, at a `fraction` of the way from the tick before the
    /// last to the last. One that is dormant is nowhere.
    #[inline]
    pub fn transform_between(&self, object: Object, fraction: f32) -> Option<Transform> {
        self.objects.frame_between(object, fraction).map(|frame| frame.transform())
    }

    /// Moves an object at once, with all below it.
    pub fn teleport(&mut self, object: Object, position: Vec3, rotation: Quat) -> Result {
        self.require_server("moves objects")?;
        let position = numbers::vector("position", position, DISTANCE)?;
        let (rotation, frame) = (numbers::rotation(rotation)?, alive(self.objects.frame(object))?);
        self.simulation().move_to(object, Frame { position, rotation, ..frame }, Mover::Teleport);
        Ok(())
    }
}
