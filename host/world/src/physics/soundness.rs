//! Whether a solver's state that came from a save can be used. A checksum only rules out accidents.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rapier3d::prelude::*;

use super::saving::Solver;
use super::{SUBSTEPS, object_of};
use crate::World;

impl World {
    /// It takes the state, since trying it changes it. The fields have built their bodies.
    pub(super) fn can_use(&self, mut solver: Solver) -> bool {
        self.has_the_bodies_of(&solver)
            && solver.has_its_parts()
            && holds_together(&solver.physics.rapier)
            && catch_unwind(AssertUnwindSafe(|| solver.try_a_step())).is_ok()
    }

    fn has_the_bodies_of(&self, solver: &Solver) -> bool {
        let own = self.objects.all.iter().filter(|&&object| self.body_handle(object).is_some());
        own.eq(solver.parts.iter().filter(|part| part.1.is_some()).map(|part| &part.0))
            && solver.parts.iter().all(|part| self.objects.all.contains(&part.0))
    }
}

impl Solver {
    fn try_a_step(&mut self) {
        // Any of them may be in a crowd.
        self.physics.placed.extend(self.parts.iter().filter_map(|it| Some((it.0, it.2?.handle))));
        for (_, collider) in self.physics.take_crowded() {
            self.physics.rapier.remove_collider(collider);
        }
        self.physics.bound_sweeps(towbar::TICK_SECONDS);
        self.physics.step(towbar::TICK_SECONDS, SUBSTEPS, &[], 1.0);
    }

    fn has_its_parts(&self) -> bool {
        let PhysicsWorld { bodies, colliders, .. } = &self.physics.rapier;
        self.parts.iter().all(|&(object, body, collider)| {
            let body = body.map(|it| bodies.get(it.0).map(|it| object_of(it.user_data)));
            // A collider goes with its body, and its part only at the next step.
            let collider = collider.and_then(|it| colliders.get(it.handle));
            body.is_none_or(|own| own == Some(object))
                && collider.is_none_or(|it| object_of(it.user_data) == object)
        })
    }
}

/// Every handle leads to something.
fn holds_together(PhysicsWorld { bodies, colliders, impulse_joints, .. }: &PhysicsWorld) -> bool {
    let carries = |(handle, body): (RigidBodyHandle, &RigidBody)| {
        body.colliders()
            .iter()
            .all(|&it| colliders.get(it).and_then(Collider::parent) == Some(handle))
    };
    let ends = impulse_joints.iter().flat_map(|(_, joint)| [joint.body1(), joint.body2()]);
    let parents = colliders.iter().filter_map(|(_, collider)| collider.parent());
    bodies.iter().all(carries) && ends.chain(parents).all(|body| bodies.contains(body))
}
