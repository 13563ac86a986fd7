//! The game's own camera, which follows the player.

use glam::camera::rh::view::look_to_quat;
use glam::{Quat, Vec3};
use towbar_stage::Eye;
use towbar_world::{Object, World};

use crate::{stunts, terrain, vehicle};

/// How quickly it swings round, rises and widens, each a second.
const SWING: f32 = 4.0;
const RISE: f32 = 8.0;
const WIDENING: f32 = 2.0;
/// And how quickly it backs away once a wall has gone.
const BACKING: f32 = 3.0;

/// How far it stays before a wall, in metres.
const CLEARANCE: f32 = 0.5;

/// The most that it falls behind a climb or a fall, in metres.
const LAG: f32 = 0.9;

/// The field of view at rest, and what each metre a second adds to it, in radians.
const NARROW: f32 = 0.96;
const RUSH: f32 = 0.006;

#[derive(Default)]
pub struct Chase {
    target: Option<Object>,
    heading: Vec3,
    height: f32,
    speed: f32,
    /// The part of its distance that a wall has taken.
    crowding: f32,
}

impl Chase {
    pub fn follow(&mut self, world: &mut World, dt: f32, fraction: f32) -> Eye {
        let found =
            world.avatar().and_then(|it| Some((it, world.transform_between(it, fraction)?)));
        let Some((avatar, place)) = found else { return Eye::default() };
        let design = world.component::<vehicle::Design>(avatar).unwrap_or_default();
        let (position, distance) = (Vec3::from(place.position.to_array()), design.chase_distance);
        let heading =
            stunts::heading(Quat::from_array(place.rotation.to_array())).unwrap_or(Vec3::NEG_Z);
        if self.target.replace(avatar) != Some(avatar) {
            (self.heading, self.height) = (heading, position.y);
        }
        let part = |rate: f32| rate * dt / (1.0 + rate * dt);
        self.heading = self.heading.slerp(heading, part(SWING)).with_y(0.0).normalize_or(heading);
        let lag = (self.height - position.y) * (1.0 - part(RISE));
        self.height = position.y + lag.clamp(-LAG, LAG);
        self.speed += (design.shown.pace.min(60.0) - self.speed) * part(WIDENING);
        let mut eye = position.with_y(self.height + distance * 0.36) - self.heading * distance;
        eye.y = eye.y.max(terrain::height_at(world, eye) + 1.0);
        let looked_at = position.with_y((position.y + self.height) / 2.0 + distance * 0.2);
        let aim = looked_at - eye;
        let [from, to] =
            [looked_at, eye - aim.normalize_or_zero() * CLEARANCE].map(|it| it.to_array().into());
        let blocked = (1.0 - world.free_part_of(from, to)) * (1.0 + CLEARANCE / distance);
        self.crowding = (self.crowding * (1.0 - part(BACKING))).max(blocked.min(0.9));
        eye += aim * self.crowding;
        let rotation = look_to_quat(aim.normalize_or(heading), Vec3::Y).inverse();
        Eye::new(eye.into(), rotation.into(), NARROW + RUSH * self.speed)
    }
}
