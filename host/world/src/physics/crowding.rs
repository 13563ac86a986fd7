//! The solver's work grows with the pairs of colliders that overlap, which no fuel pays for.
//! A thousand crates in one place are half a million pairs, and take gigabytes.

use rapier3d::prelude::*;

use super::effort::{pieces, span_of};
use super::{Physics, object_of};
use crate::{Object, World};

/// What an overlap counts as if physics must act on it. One of fixed colliders, or within a body, is 1.
const CONTACT: usize = 32;

/// For all that has moved in one step. An overlap counts for both of its colliders.
const ROOM: usize = 200_000 * CONTACT;

/// What each collider may have when that is used up, and all that move once more as much.
const OWN_ROOM: usize = 16 * CONTACT;

impl Physics {
    /// The colliders that must go before the next step, oldest first.
    pub(super) fn take_crowded(&mut self) -> Vec<(Object, ColliderHandle)> {
        let (rapier, mut moved) = (&self.rapier, std::mem::take(&mut self.placed));
        let carried = rapier.islands.active_bodies().flat_map(|it| rapier.bodies[it].colliders());
        moved.extend(carried.map(|&it| (object_of(rapier.colliders[it].user_data), it)));
        if self.grounds.is_empty() && moved.len() * rapier.colliders.len() * CONTACT <= ROOM {
            return Vec::new();
        }
        let (queries, mut spent) = (rapier.query_pipeline(), 0);
        let is_fixed =
            |it: &Collider| it.parent().is_none_or(|body| rapier.bodies[body].is_fixed());
        let is_crowded = |&(_, handle): &(Object, ColliderHandle)| {
            let Some(own) = rapier.colliders.get(handle) else { return false };
            let own_room = if is_fixed(own) || spent < 2 * ROOM { OWN_ROOM } else { 0 };
            let (allowed, span, mut used) =
                (ROOM.saturating_sub(spent).max(own_room), span_of(own.shape()), 0);
            let is_crowded =
                queries.intersect_aabb_conservative(own.compute_aabb()).any(|(_, other)| {
                    let is_idle =
                        own.parent() == other.parent() || (is_fixed(own) && is_fixed(other));
                    used += if is_idle { 1 } else { CONTACT * pieces(other, span).div_ceil(2) };
                    used > allowed
                });
            // One that is left out takes no room from the rest, once there is little.
            spent += if is_crowded && spent >= ROOM { 0 } else { used.min(allowed) };
            is_crowded
        };
        moved.into_iter().filter(is_crowded).collect()
    }
}

impl World {
    /// Takes the newest colliders of a crowd out of physics. Each returns when it is next changed.
    pub(super) fn thin_crowds(&mut self) {
        for (object, _) in self.physics.take_crowded() {
            self.remove_collider(object);
            self.physics.left_out.push(object);
        }
    }

    /// What the log should say of the colliders that were left out since the last call.
    pub(crate) fn take_crowding(&mut self) -> Option<String> {
        let left_out = std::mem::take(&mut self.physics.left_out);
        let (count, first) = (left_out.len(), self.name(*left_out.first()?).unwrap_or_default());
        Some(format!(
            "too many things overlap, so physics leaves out {count} colliders, from that of `{first}` on"
        ))
    }
}
