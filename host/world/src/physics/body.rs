//! The `body` component: what physics moves, or what moves others.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use towbar::Side;

use super::mesh_parts::{hulls_of, is_from_mesh};
use super::{MAX_SPEED, MAX_SPIN, Simulation, carried_by, limit_velocity};
use crate::changes::Mover;
use crate::objects::{Frame, Objects};
use crate::{EngineComponent, Object, World};

/// For each collider of a body.
const WEIGHING_FUEL: u64 = 20;
const HULL_WEIGHING_FUEL: u64 = 2_000;

crate::described! {
    /// What moves a body.
    pub enum BodyKind { Dynamic = "dynamic", Kinematic = "kinematic", Fixed = "fixed" }
}

crate::described! {
    /// A rigid body. Its shape is its own `collider`, and those of the objects below it.
    pub struct BodyFields {
        /// Forces move a dynamic body, its transform or velocity a kinematic one, and nothing a fixed one.
        kind: BodyKind = BodyKind::Dynamic,
        /// Its whole mass.
        mass: f32 = 10.0 => unit("kg") range(0.01, 1e7),
        /// On its own axes. By default it is the middle of its colliders.
        centre_of_mass: Option<[f32; 3]> = None => unit("m") range(-100.0, 100.0),
        /// How fast it loses speed.
        drag: f32 = 0.0 => unit("1/s") range(0.0, 100.0),
        /// How fast it loses spin.
        spin_drag: f32 = 0.0 => unit("1/s") range(0.0, 100.0),
        /// How much of gravity it feels.
        gravity_scale: f32 = 1.0 => range(-100.0, 100.0),
        /// Whether it is kept from passing at speed through slow bodies that are not continuous.
        continuous: bool = false,
        /// In world space, on the server.
        velocity: [f32; 3] = [0.0; 3] => unit("m/s") range(-1e6, 1e6) live(),
        /// In world space, on the server.
        angular_velocity: [f32; 3] = [0.0; 3] => unit("rad/s") range(-1e6, 1e6) live(),
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct HasBody(pub RigidBodyHandle);

impl EngineComponent for BodyFields {
    const NAME: &'static str = "body";
    const LOGS_LIVE_FIELDS: bool = true;

    fn apply(&self, earlier: Option<&Self>, world: &mut World, object: Object) {
        world.simulation().set_body(object, self, earlier);
        let moves = |it: &Self| it.kind != BodyKind::Fixed;
        if earlier.is_some_and(moves) != moves(self) {
            world.simulation().refit_meshes(object);
        }
    }

    fn detach(world: &mut World, object: Object) {
        world.simulation().remove_body(object);
        world.simulation().refit_meshes(object);
    }

    fn refresh(&mut self, world: &World, object: Object) {
        if let Some((velocity, spin)) = world.velocities(object) {
            (self.velocity, self.angular_velocity) = (velocity.to_array(), spin.to_array());
        }
    }
}

pub enum Push {
    Force { force: Vector, at: Vector },
    Torque(Vector),
    Impulse { impulse: Vector, at: Vector },
    AngularImpulse(Vector),
}

impl Objects {
    pub(super) fn body_handle(&self, object: Object) -> Option<RigidBodyHandle> {
        self.part(object).map(|body: &HasBody| body.0)
    }

    /// The nearest object with a body, from this one upwards.
    pub(super) fn carrier(&self, object: Object) -> Option<(Object, RigidBodyHandle)> {
        let mut awake = self.line(object).filter(|&above| self.is_awake(above));
        awake.find_map(|above| Some((above, self.body_handle(above)?)))
    }
}

impl Simulation<'_> {
    pub(super) fn set_body(
        &mut self,
        object: Object,
        fields: &BodyFields,
        earlier: Option<&BodyFields>,
    ) {
        let Some(frame) = self.objects.frame(object).filter(|_| self.side == Side::Server) else {
            return;
        };
        let kind = match fields.kind {
            BodyKind::Dynamic => RigidBodyType::Dynamic,
            BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
            BodyKind::Fixed => RigidBodyType::Fixed,
        };
        let handle = self.objects.body_handle(object).unwrap_or_else(|| {
            let body = RigidBodyBuilder::new(kind).pose(frame.pose()).user_data(object.0.into());
            let is_enabled = self.objects.is_awake(object) && !self.is_held(object);
            let handle = self.physics.rapier.insert_body(body.enabled(is_enabled));
            self.objects.insert_part(object, HasBody(handle));
            self.rebuild_family(object);
            handle
        });
        let (physics, is_new_kind) =
            (&mut *self.physics, earlier.is_none_or(|it| it.kind != fields.kind));
        if is_new_kind {
            self.objects.set_free_body(object, fields.kind == BodyKind::Dynamic);
            physics.disturb(handle);
            physics.rapier.bodies[handle].set_body_type(kind, true);
            // Its collider was held as a fixed one, and now it could fall.
            if physics.held.objects.contains(&object) {
                physics.rapier.bodies[handle].set_enabled(false);
            }
            // They may be a crowd now that they meet each other.
            physics.placed.extend(carried_by(&physics.rapier, handle));
            physics.kinematic.remove(&object);
            let is_kinematic = fields.kind == BodyKind::Kinematic;
            physics.kinematic.extend(is_kinematic.then(|| (object, Default::default())));
        }
        let weight = |it: &BodyFields| (it.mass, it.centre_of_mass);
        if earlier.map(weight) != Some(weight(fields)) {
            physics.unweighed.insert(object);
        }
        let body = &mut physics.rapier.bodies[handle];
        body.set_linear_damping(fields.drag);
        body.set_angular_damping(fields.spin_drag);
        body.set_gravity_scale(fields.gravity_scale, true);
        body.enable_ccd(fields.continuous);
        let motion = |it: &BodyFields| (it.velocity, it.angular_velocity);
        if is_new_kind || earlier.map(motion) != Some(motion(fields)) {
            self.set_velocities(object, fields.velocity.into(), fields.angular_velocity.into());
        }
    }

    fn remove_body(&mut self, object: Object) {
        let Some(HasBody(handle)) = self.objects.take_part(object) else { return };
        self.objects.set_free_body(object, false);
        self.physics.disturb(handle);
        self.physics.kinematic.remove(&object);
        self.physics.wheeled.remove(&object);
        self.physics.contacts.doubt_all();
        self.physics.guarded(|rapier| rapier.remove_body(handle));
        self.rebuild_family(object);
    }

    pub fn set_velocities(&mut self, object: Object, velocity: Vector, spin: Vector) {
        let (velocity, spin) =
            (velocity.clamp_length_max(MAX_SPEED), spin.clamp_length_max(MAX_SPIN));
        self.objects.log.note(object);
        if let Some(given) = self.physics.kinematic.get_mut(&object) {
            *given = (velocity, spin);
        } else if let Some(handle) =
            self.objects.body_handle(object).filter(|_| self.objects.is_free_body(object))
        {
            self.physics.rapier.bodies[handle].set_linvel(velocity, true);
            self.physics.rapier.bodies[handle].set_angvel(spin, true);
        }
    }

    /// It has no effect on a kinematic body, or on one that is held still.
    pub fn push(&mut self, object: Object, push: Push) {
        // The centre of mass and the inertia must be those of its colliders as they are now.
        self.sync_colliders();
        let Some(handle) =
            self.objects.body_handle(object).filter(|_| self.objects.is_free_body(object))
        else {
            return;
        };
        if self.is_held(object) {
            return;
        }
        let body = &mut self.physics.rapier.bodies[handle];
        match push {
            Push::Force { force, at } => body.add_force_at_point(force, at, true),
            Push::Torque(torque) => body.add_torque(torque, true),
            Push::Impulse { impulse, at } => body.apply_impulse_at_point(impulse, at, true),
            Push::AngularImpulse(impulse) => body.apply_torque_impulse(impulse, true),
        }
        limit_velocity(body);
        self.objects.log.note(object);
    }

    /// Spreads a body's mass evenly through its solid colliders.
    pub(super) fn weigh(&mut self, object: Object) {
        let Some((handle, fields)) =
            self.objects.body_handle(object).zip(self.components.stored::<BodyFields>(object))
        else {
            return;
        };
        let PhysicsWorld { bodies, colliders, .. } = &mut self.physics.rapier;
        let own = bodies[handle].colliders().iter().map(|&it| &colliders[it]);
        let fuel = |it: &Collider| match is_from_mesh(it) {
            true => hulls_of(it.shape()) as u64 * HULL_WEIGHING_FUEL,
            false => WEIGHING_FUEL,
        };
        *self.unpaid_fuel += own.map(fuel).sum::<u64>();
        let solid = bodies[handle]
            .colliders()
            .iter()
            .map(|&it| &colliders[it])
            // Only a fixed body has bare triangles.
            .filter(|it| !it.is_sensor() && it.shape().as_trimesh().is_none());
        let parts = solid.filter_map(|it| {
            Some(it.shape().mass_properties(1.0).transform_by(it.position_wrt_parent()?))
        });
        let sum = parts
            .reduce(|sum, part| sum + part)
            .filter(|it| it.principal_inertia().min_element() > 0.0);
        let mut mass = sum.unwrap_or_else(|| MassProperties::from_cuboid(1.0, Vector::splat(0.5)));
        mass.set_mass(fields.mass, true);
        mass.local_com = fields.centre_of_mass.map_or(mass.local_com, Vector::from);
        bodies[handle].set_additional_mass_properties(mass, true);
        bodies[handle].recompute_mass_properties_from_colliders(colliders);
    }

    /// Moves each kinematic body's object by its velocity. Returns where the bodies must go.
    pub(super) fn kinematic_targets(&mut self, dt: f32) -> Vec<(RigidBodyHandle, Pose)> {
        let mut all =
            Vec::from_iter(self.physics.kinematic.iter().map(|(&object, &given)| (object, given)));
        all.retain(|&(object, _)| self.objects.is_awake(object));
        for &(object, (velocity, spin)) in all.iter().filter(|it| it.1 != Default::default()) {
            let Some(frame) = self.objects.frame(object) else { continue };
            let rotation = (Rotation::from_scaled_axis(spin * dt) * frame.rotation).normalize();
            let next = Frame { position: frame.position + velocity * dt, rotation, ..frame };
            self.move_to(object, next.clamped(), Mover::Physics);
        }
        let target = |&(object, _): &(Object, _)| {
            Some((self.objects.body_handle(object)?, self.objects.frame(object)?.pose()))
        };
        all.iter().filter_map(target).collect()
    }
}
