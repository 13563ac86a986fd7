//! Ray-cast wheels on a body. Its nose points along -z, and +x is to its right.

use bevy_ecs::component::Component;
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;
use serde::Deserialize;
use towbar::Vec3;

use super::HasBody;
use crate::{Object, World, numbers, require_range};

/// The springs and tyres of a vehicle. Forces are per kilogram of the body, for each wheel.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object of fields")]
#[non_exhaustive]
pub struct Suspension {
    /// A spring's length with no load, in metres.
    pub rest_length: f32,
    /// How far it can move from that, in metres.
    pub travel: f32,
    /// Its force for each metre that it is pressed.
    pub stiffness: f32,
    /// Its force for each metre a second that it moves.
    pub damping: f32,
    /// The most that a tyre can push along the ground, as a multiple of its load.
    pub grip: f32,
}

impl Default for Suspension {
    fn default() -> Self {
        Self { rest_length: 0.4, travel: 0.3, stiffness: 25.0, damping: 3.0, grip: 2.0 }
    }
}

impl Suspension {
    /// Refuses values that would make the simulation unstable.
    pub fn check(&self) -> Result<(), String> {
        require_range("rest_length", self.rest_length, 0.01..=10.0)?;
        require_range("travel", self.travel, 0.0..=10.0)?;
        require_range("stiffness", self.stiffness, 0.0..=500.0)?;
        require_range("damping", self.damping, 0.0..=20.0)?;
        require_range("grip", self.grip, 0.0..=20.0)
    }
}

/// Where a wheel hangs.
#[derive(Clone, Copy, Debug)]
pub struct WheelMount {
    /// The top of its spring, on the body's own axes.
    pub position: [f32; 3],
    /// In metres.
    pub radius: f32,
}

/// What a wheel is asked to do, until it is asked otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct WheelInput {
    /// The push of the engine, in newtons.
    pub drive: f32,
    /// The hold of the brake, in newtons. It acts only while there is no drive.
    pub brake: f32,
    /// The turn to the left, in radians.
    pub steering: f32,
}

/// A wheel as of the last step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WheelState {
    /// The hub, in world space.
    pub centre: Vec3,
    /// In metres.
    pub radius: f32,
    /// Whether it touches anything.
    pub grounded: bool,
}

#[derive(Component)]
struct Wheels(DynamicRayCastVehicleController);

impl World {
    /// Hangs wheels under an object's body. An object without one, as on a client, gets none.
    pub fn add_wheels(
        &mut self,
        object: Object,
        mounts: impl IntoIterator<Item = WheelMount>,
        suspension: Suspension,
    ) {
        let Some(&HasBody(handle)) = self.part(object) else { return };
        // Springs push every tick, which a sleeping body would store up.
        *self.physics.0.bodies[handle].activation_mut() = RigidBodyActivation::cannot_sleep();
        let tuning = WheelTuning {
            suspension_stiffness: suspension.stiffness,
            suspension_compression: suspension.damping,
            suspension_damping: suspension.damping,
            max_suspension_travel: suspension.travel,
            side_friction_stiffness: 1.0,
            friction_slip: suspension.grip,
            max_suspension_force: f32::MAX,
        };
        let mut controller = DynamicRayCastVehicleController::new(handle);
        for WheelMount { position, radius } in mounts {
            controller.add_wheel(
                position.into(),
                Vector::NEG_Y,
                Vector::X,
                suspension.rest_length,
                radius,
                &tuning,
            );
        }
        self.insert_part(object, Wheels(controller));
    }

    /// Sets what each of an object's wheels does, in the order of their mounts.
    pub fn drive_wheels(&mut self, object: Object, inputs: &[WheelInput], dt: f32) {
        let Some(Wheels(controller)) = self.part_mut(object) else { return };
        for (wheel, input) in controller.wheels_mut().iter_mut().zip(inputs) {
            (wheel.engine_force, wheel.brake, wheel.steering) =
                (input.drive, input.brake * dt, input.steering);
        }
    }

    /// An object's wheels, in the order of their mounts.
    pub fn wheels(&self, object: Object) -> impl Iterator<Item = WheelState> {
        self.part(object).into_iter().flat_map(|Wheels(controller)| controller.wheels()).map(
            |wheel| {
                let ray = wheel.raycast_info();
                let centre =
                    numbers::vec3(ray.hard_point_ws + wheel.suspension() * ray.suspension_length);
                WheelState { centre, radius: wheel.radius, grounded: ray.is_in_contact }
            },
        )
    }

    pub(super) fn step_wheels(&mut self, dt: f32) {
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut self.physics.0;
        // In order of creation, since one vehicle's wheels can push another.
        for &entity in self.entities.values() {
            let Some(mut wheels) = self.ecs.get_mut::<Wheels>(entity) else { continue };
            let controller = &mut wheels.0;
            if bodies[controller.chassis].is_enabled() && bodies[controller.chassis].is_dynamic() {
                let others = QueryFilter::default().exclude_rigid_body(controller.chassis);
                let queries = broad_phase.as_query_pipeline_mut(
                    narrow_phase.query_dispatcher(),
                    bodies,
                    colliders,
                    others,
                );
                controller.update_vehicle(dt, queries);
            }
        }
    }
}
