//! Where the world hands over to its physics: the step, and the calls that a game makes.

use rapier3d::math::Vector;
use towbar::{Result, Vec3};

use super::body::BodyFields;
use super::character::CharacterFields;
use super::colliders::ColliderFields;
use super::joint_fields::JointFields;
use super::{Parties, Simulation};
use crate::{Object, World, numbers};

impl World {
    pub(crate) fn define_physics(&mut self) {
        self.define_component::<BodyFields>();
        self.define_component::<ColliderFields>();
        self.define_component::<JointFields>();
        self.define_component::<CharacterFields>();
    }

    #[inline]
    pub(crate) fn simulation(&mut self) -> Simulation<'_> {
        let Self { physics, objects, components, meshes, roster, ledger, unpaid_fuel, .. } = self;
        let side = self.side;
        Simulation { side, physics, objects, components, meshes, roster, ledger, unpaid_fuel }
    }

    /// Moves every body on by one tick, and clears the forces on it.
    pub fn step_physics(&mut self, dt: f32) {
        let _floats = towbar::StandardFloats::enter();
        let parties =
            Parties { payers: self.payers(), avatars: self.players.all_avatars().collect() };
        let touches = self.simulation().step(dt, &parties);
        for object in std::mem::take(&mut self.physics.broken) {
            let Some(fields) = self.components.stored::<JointFields>(object) else { continue };
            if self.set_component(object, &JointFields { broken: true, ..fields.clone() }).is_ok() {
                self.signal(object, "joint_broken", fields.to.0);
            }
        }
        for (touch, signal, contact) in touches {
            self.queue_signal(touch.source, signal, Some(touch.other), "", contact);
        }
    }

    /// A body's velocity along its own axes, in metres a second.
    pub fn local_velocity(&self, object: Object) -> Option<Vec3> {
        let (frame, (velocity, _)) = (self.objects.frame(object)?, self.velocities(object)?);
        Some(numbers::vec3(frame.rotation.inverse() * velocity))
    }

    /// A body's velocity and its spin, in world space.
    pub fn motion(&self, object: Object) -> Option<[Vec3; 2]> {
        self.velocities(object).map(|(velocity, spin)| [velocity, spin].map(numbers::vec3))
    }

    /// Sets both.
    pub fn set_motion(&mut self, object: Object, [velocity, spin]: [Vec3; 2]) -> Result {
        let velocity = numbers::vector("velocity", velocity, numbers::FORCE)?;
        numbers::vector("spin", spin, numbers::FORCE)
            .map(|spin| self.simulation().set_velocities(object, velocity, spin))
    }

    /// The velocity and the spin. Those of a kinematic body are the ones that it was given.
    pub(crate) fn velocities(&self, object: Object) -> Option<(Vector, Vector)> {
        let body = || self.physics.rapier.bodies.get(self.objects.body_handle(object)?);
        let given = self.physics.kinematic.get(&object).copied();
        given.or_else(|| body().map(|body| (body.linvel(), body.angvel())))
    }

    pub(crate) fn can_move(&self, object: Object) -> bool {
        self.objects.is_free_body(object) || self.physics.kinematic.contains_key(&object)
    }

    pub(crate) fn mass(&self, object: Object) -> Option<f32> {
        self.components.stored(object).map(|body: BodyFields| body.mass)
    }
}
