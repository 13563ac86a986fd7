//! rapier's broad phase keeps the pairs of a removed collider for good if another takes its slot
//! before the next step. So it is made anew once there may be many.

use rapier3d::prelude::*;

use super::Physics;

/// How many are let be, beside one for each collider. Each takes about 60 bytes.
const PAIRS: usize = 10_000;

impl Physics {
    /// Call it before the collider is removed.
    pub(super) fn count_stale_pairs(&mut self, handle: ColliderHandle) {
        let mut count = 0;
        self.guarded(|PhysicsWorld { narrow_phase, .. }| {
            count = narrow_phase.contact_pairs_with(handle).count()
                + narrow_phase.intersection_pairs_with(handle).count();
        });
        self.stale_pairs = self.stale_pairs.saturating_add(count);
    }

    /// Call it just before a step. The narrow phase keeps its contacts, so nothing wakes or jumps.
    pub(super) fn drop_stale_pairs(&mut self) {
        let PhysicsWorld { broad_phase, bodies, colliders, integration_parameters, .. } =
            &mut self.rapier;
        if self.stale_pairs <= PAIRS + colliders.len() {
            return;
        }
        (*broad_phase, self.stale_pairs) = Default::default();
        for (handle, collider) in colliders.iter_enabled() {
            let bounds = collider.compute_broad_phase_aabb(integration_parameters, bodies);
            broad_phase.set_aabb(integration_parameters, handle, bounds);
        }
    }
}
