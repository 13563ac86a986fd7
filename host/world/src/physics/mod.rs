//! Rigid bodies, on rapier. Only the server simulates; a client is sent the transforms.

mod body;
mod wheels;

use bevy_ecs::component::Component;
use rapier3d::prelude::*;
use towbar::Vec3;

use crate::objects::Placement;
use crate::{Object, World, numbers};
pub use body::BodySpec;
pub use wheels::{Suspension, WheelInput, WheelMount, WheelState};

// However hard mods push, a body stays within what the solver can work with.
const MAX_ACCELERATION: f32 = 10_000.0;
const MAX_SPEED: f32 = 1_000.0;
const MAX_SPIN: f32 = 100.0;

#[derive(Default)]
pub struct Physics(PhysicsWorld);

#[derive(Component)]
struct HasBody(RigidBodyHandle);

impl World {
    /// Moves every body on by one tick, and clears the forces on it.
    pub fn step_physics(&mut self, dt: f32) {
        self.step_wheels(dt);
        let physics = &mut self.physics.0;
        let moving: Vec<RigidBodyHandle> = physics
            .rigid_bodies()
            .filter(|it| it.1.is_dynamic() && !it.1.is_sleeping())
            .map(|it| it.0)
            .collect();
        moving.iter().for_each(|&handle| limit_motion(&mut physics.bodies[handle]));
        physics.integration_parameters.dt = dt;
        physics.step();
        for handle in moving {
            physics.bodies[handle].reset_forces(false);
            physics.bodies[handle].reset_torques(false);
        }
        for (has_body, mut placement) in
            self.ecs.query::<(&HasBody, &mut Placement)>().iter_mut(&mut self.ecs)
        {
            let body = &physics.bodies[has_body.0];
            placement.0.position = numbers::vec3(body.translation());
            placement.0.rotation = numbers::quat(*body.rotation());
        }
    }

    /// A body's velocity along its own axes, in metres a second.
    pub fn local_velocity(&self, object: Object) -> Option<Vec3> {
        self.body(object).map(|body| numbers::vec3(body.rotation().inverse() * body.linvel()))
    }

    pub(crate) fn body(&self, object: Object) -> Option<&RigidBody> {
        self.physics.0.bodies.get(self.part::<HasBody>(object)?.0)
    }

    pub(crate) fn body_mut(&mut self, object: Object) -> Option<&mut RigidBody> {
        let handle = self.part::<HasBody>(object)?.0;
        self.physics.0.bodies.get_mut(handle)
    }

    pub(crate) fn teleport(&mut self, object: Object, position: Vector, rotation: Rotation) {
        if let Some(Placement(transform)) = self.part_mut(object) {
            (transform.position, transform.rotation) =
                (numbers::vec3(position), numbers::quat(rotation));
        }
        if let Some(body) = self.body_mut(object) {
            body.set_position(Pose::from_parts(position, rotation), true);
        }
    }

    pub(crate) fn enable_body(&mut self, object: Object, enabled: bool) {
        if let Some(body) = self.body_mut(object) {
            body.set_enabled(enabled);
        }
    }

    pub(crate) fn remove_body(&mut self, object: Object) {
        if let Some(&HasBody(handle)) = self.part(object) {
            self.physics.0.remove_body(handle);
        }
    }
}

fn limit_motion(body: &mut RigidBody) {
    let limit = body.mass() * MAX_ACCELERATION;
    let (force, torque) = (body.user_force(), body.user_torque());
    if force.length().max(torque.length()) > limit {
        body.reset_forces(false);
        body.reset_torques(false);
        body.add_force(force.clamp_length_max(limit), false);
        body.add_torque(torque.clamp_length_max(limit), false);
    }
    body.set_linvel(body.linvel().clamp_length_max(MAX_SPEED), false);
    body.set_angvel(body.angvel().clamp_length_max(MAX_SPIN), false);
}
