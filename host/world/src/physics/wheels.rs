//! Ray-cast wheels on a body. Its nose points along -z, and +x is to its right.

use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use towbar::Vec3;

use super::colliders::HasCollider;
use super::effort::Effort;
use super::excess::Limit;
use super::mesh_parts::Way;
use crate::{Object, World, numbers, quotas};

crate::described! {
    /// The springs and tyres of a vehicle. Forces are per kilogram of the body, for each wheel.
    pub struct Suspension {
        /// A spring's length with no load.
        rest_length: f32 = 0.4 => unit("m") range(0.01, 10.0),
        /// How far it can move from that.
        travel: f32 = 0.3 => unit("m") range(0.0, 10.0),
        /// Its force for each metre that it is pressed.
        stiffness: f32 = 25.0 => range(0.0, 500.0),
        /// Its force for each metre a second that it moves.
        damping: f32 = 3.0 => range(0.0, 20.0),
        /// The most that a tyre can push along the ground, as a multiple of its load.
        grip: f32 = 2.0 => range(0.0, 20.0),
    }
}

/// Where a wheel hangs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WheelMount {
    /// The top of its spring, on the body's own axes.
    pub position: [f32; 3],
    /// In metres.
    pub radius: f32,
}

impl WheelMount {
    /// One with these fields.
    pub fn new(position: [f32; 3], radius: f32) -> Self {
        Self { position, radius }
    }
}

/// What a wheel is asked to do, until it is asked otherwise.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WheelInput {
    /// The push of the engine, in newtons.
    pub drive: f32,
    /// The hold of the brake, in newtons. It acts only while there is no drive.
    pub brake: f32,
    /// The turn to the left, in radians.
    pub steering: f32,
    /// How freely it slips sideways, from 0 to 1.
    pub slide: f32,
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
    /// The length of its spring, in metres.
    pub spring: f32,
}

#[derive(Deserialize, Serialize)]
pub struct Wheels(pub DynamicRayCastVehicleController);

impl World {
    /// Hangs wheels under an object's body, in place of any that it had. An object without one, as on a client, gets none.
    pub fn set_wheels(
        &mut self,
        object: Object,
        mounts: impl IntoIterator<Item = WheelMount>,
        suspension: &Suspension,
    ) {
        self.physics.wheeled.remove(&object);
        let Some(handle) = self.objects.body_handle(object) else { return };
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
        let has_wheels = !controller.wheels().is_empty();
        // Springs push every tick, which a sleeping body would store up.
        *self.physics.rapier.bodies[handle].activation_mut() = if has_wheels {
            RigidBodyActivation::cannot_sleep()
        } else {
            RigidBodyActivation::active()
        };
        self.physics.wheeled.extend(has_wheels.then_some((object, Wheels(controller))));
    }

    /// Sets what each of an object's wheels does, in the order of their mounts.
    pub fn drive_wheels(&mut self, object: Object, inputs: &[WheelInput], dt: f32) {
        let Some(Wheels(controller)) = self.physics.wheeled.get_mut(&object) else { return };
        for (wheel, input) in controller.wheels_mut().iter_mut().zip(inputs) {
            (wheel.engine_force, wheel.brake, wheel.steering) =
                (input.drive, input.brake * dt, input.steering);
            wheel.side_friction_stiffness = 1.0 - input.slide;
        }
    }

    /// An object's wheels, in the order of their mounts.
    pub fn wheels(&self, object: Object) -> impl Iterator<Item = WheelState> {
        self.physics
            .wheeled
            .get(&object)
            .into_iter()
            .flat_map(|Wheels(controller)| controller.wheels())
            .map(|wheel| {
                let ray = wheel.raycast_info();
                let centre =
                    numbers::vec3(ray.hard_point_ws + wheel.suspension() * ray.suspension_length);
                WheelState {
                    centre,
                    radius: wheel.radius,
                    grounded: ray.is_in_contact,
                    spring: ray.suspension_length,
                }
            })
    }
}

impl super::Simulation<'_> {
    /// Past the quota, the newer vehicles rest on their bodies.
    pub(super) fn step_wheels(&mut self, dt: f32) {
        let super::Physics { rapier, wheeled, layers, excess, .. } = self.physics;
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = rapier;
        let (mut tests, limit) = (0, self.ledger.limit(&quotas::WHEEL_TESTS));
        // In order of creation, since one vehicle's wheels can push another.
        for (&object, Wheels(controller)) in wheeled {
            if !bodies.get(controller.chassis).is_some_and(|it| it.is_enabled() && it.is_dynamic())
            {
                continue;
            }
            if tests >= limit {
                excess.note(Limit::Rays, object);
                continue;
            }
            let own = self.objects.part(object).map(|collider: &HasCollider| collider.handle);
            let effort =
                Effort::of(None, way_of(controller, bodies[controller.chassis].position()));
            let is_met = |other, collider: &Collider| {
                effort.admits(collider, own.is_none_or(|own| layers.meet(own, other)))
            };
            let others = QueryFilter::new()
                .exclude_sensors()
                .exclude_rigid_body(controller.chassis)
                .predicate(&is_met);
            let dispatcher = narrow_phase.query_dispatcher();
            controller.update_vehicle(
                dt,
                broad_phase.as_query_pipeline_mut(dispatcher, bodies, colliders, others),
            );
            tests += effort.pieces();
            if effort.require_whole().is_err() {
                excess.note(Limit::Rays, object);
            }
        }
    }
}

/// The box around the rays of all its wheels.
fn way_of(controller: &DynamicRayCastVehicleController, chassis: &Pose) -> Way {
    let ends = controller.wheels().iter().flat_map(|wheel| {
        let (top, length) =
            (wheel.chassis_connection_point_cs, wheel.suspension_rest_length + wheel.radius);
        [top, top + wheel.direction_cs * length]
    });
    Way::within(Aabb::from_points(ends).transform_by(chassis))
}
