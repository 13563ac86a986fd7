//! What keeps a drive going: steering in the air, and getting back on the wheels.

use glam::camera::rh::view::look_to_quat;
use glam::{Quat, Vec3};
use towbar::Result;
use towbar_world::{Object, Press, World};

use crate::vehicle;

/// In radians a second: for each radian of tilt, and at full steering.
const LEVELLING: f32 = 1.5;
const TURNING: f32 = 1.8;

/// How far a vehicle is lifted as it is righted, and the height below which it has fallen off the world.
const LIFT: f32 = 1.5;
const ABYSS: f32 = -100.0;

type Place = (towbar::Vec3, towbar::Quat);

/// Returns where the vehicle would be upright, if its player has asked for that.
pub fn help(world: &mut World, avatar: Object, dt: f32) -> Result<Option<Place>> {
    let (Some(design), Some(place)) = (vehicle::design(world, avatar), world.transform(avatar))
    else {
        return Ok(None);
    };
    let (grip, steering) = ((design.air_control * dt).min(1.0), design.controls.steering);
    let rotation = Quat::from_array(place.rotation.to_array());
    if world.action(avatar, "vehicle.reset")?.contains(Press::JUST_PRESSED) {
        return Ok(Some(upright(place.position.to_array().into(), rotation)));
    }
    let is_flying = grip > 0.0 && world.wheels(avatar).all(|wheel| !wheel.grounded);
    let Some([velocity, spin]) = world.motion(avatar).filter(|_| is_flying) else {
        return Ok(None);
    };
    let wanted = (rotation * Vec3::Y).cross(Vec3::Y) * LEVELLING + Vec3::Y * steering * TURNING;
    world.set_motion(
        avatar,
        [velocity, Vec3::from(spin.to_array()).lerp(wanted, grip).to_array().into()],
    )?;
    Ok(None)
}

/// Where a vehicle's nose points, over the ground.
pub fn heading(rotation: Quat) -> Option<Vec3> {
    (rotation * Vec3::NEG_Z).with_y(0.0).try_normalize()
}

fn upright(position: Vec3, rotation: Quat) -> Place {
    let ground = if position.y < ABYSS { Vec3::ZERO } else { position };
    let upright = look_to_quat(heading(rotation).unwrap_or(Vec3::NEG_Z), Vec3::Y).inverse();
    ((ground + Vec3::Y * LIFT).to_array().into(), upright.to_array().into())
}

pub fn put(
    world: &mut World,
    avatar: Object,
    position: towbar::Vec3,
    rotation: towbar::Quat,
) -> Result {
    world.teleport(avatar, position, rotation)?;
    world.family(avatar).into_iter().try_for_each(|part| world.set_motion(part, Default::default()))
}
