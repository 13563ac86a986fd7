//! Whose camera the player looks through.

use glam::{Quat, Vec3};
use towbar_world::{Object, World};

use crate::Stage;
use crate::numbers::Place;

/// Where the player looks and listens from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eye {
    /// In the world.
    pub position: [f32; 3],
    /// A quaternion. It looks along -z.
    pub rotation: [f32; 4],
    /// From the bottom of the screen to the top, in radians.
    pub field_of_view: f32,
}

impl Default for Eye {
    fn default() -> Self {
        Self { position: [0.0, 2.0, 10.0], rotation: Quat::IDENTITY.into(), field_of_view: 1.0 }
    }
}

impl Eye {
    /// One with these fields.
    pub fn new(position: [f32; 3], rotation: [f32; 4], field_of_view: f32) -> Self {
        Self { position, rotation, field_of_view }
    }

    pub(crate) fn place(&self) -> Place {
        Place {
            position: self.position.into(),
            rotation: Quat::from_array(self.rotation),
            ..Place::ORIGIN
        }
    }

    pub(crate) fn project(&self, point: Vec3, [width, height]: [f32; 2]) -> Option<[f32; 2]> {
        let Place { position, rotation, .. } = self.place();
        let seen = rotation.inverse() * (point - position);
        // A mod reads this, so the tangent is the same on every machine.
        let focal = height / 2.0 / libm::tanf(self.field_of_view / 2.0) / -seen.z;
        (seen.z < -1e-4).then_some([width / 2.0 + seen.x * focal, height / 2.0 - seen.y * focal])
    }
}

pub struct CameraState {
    pub object: Option<Object>,
    pub place: Place,
    pub field_of_view: f32,
    pub captures_mouse: bool,
}

impl CameraState {
    pub fn at(eye: Eye) -> Self {
        Self {
            object: None,
            place: eye.place(),
            field_of_view: eye.field_of_view,
            captures_mouse: false,
        }
    }
}

impl Stage {
    /// The key of the camera that is used, unless that is the game's own, and what it sees.
    pub(crate) fn eye(&self, world: &World) -> (Option<u64>, Eye) {
        let usable = self.cameras.iter().filter_map(|(key, owner, camera)| {
            let axes = Place::of(world, camera.object, self.frame.fraction)?;
            let Place { position, rotation, .. } = axes.then(&camera.place);
            let (position, rotation) = (position.into(), rotation.into());
            Some((
                self.place_of(owner),
                key,
                Eye { position, rotation, field_of_view: camera.field_of_view },
            ))
        });
        let last = usable.max_by_key(|&(place, key, _)| (place, key));
        last.map_or((None, self.frame.eye), |(_, key, eye)| (Some(key), eye))
    }
}
