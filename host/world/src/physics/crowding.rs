//! The solver's work grows with the pairs of colliders that overlap, which no fuel pays for.
//! A thousand crates in one place are half a million pairs, and take gigabytes.

use rapier3d::prelude::*;

use super::effort::{MARGIN, pieces, span_of};
use super::excess::Limit;
use super::{Physics, carried_by, is_fixed};
use crate::{Object, World};

/// What an overlap counts as if physics must act on it. One of fixed colliders, or within a body, is 1.
const CONTACT: usize = 32;

/// For all that has moved in one step. An overlap counts for both of its colliders.
const SHARED_ROOM: usize = 200_000 * CONTACT;

/// What each collider may still have when that is used up.
const OWN_ROOM: usize = 16 * CONTACT;

/// From here on, only fixed colliders have room of their own.
const ALL_ROOM: usize = 2 * SHARED_ROOM;

/// Pairs stay while their bodies sleep. With this many, a step has no shared room.
const PAIRS: usize = 400_000;

/// How much of a step's room the older colliders have taken.
struct Room {
    taken: usize,
}

impl Room {
    /// Whether a collider's overlaps fit. It looks at no more of them than it must.
    fn admits(&mut self, is_fixed: bool, mut overlaps: impl Iterator<Item = usize>) -> bool {
        let own = if is_fixed || self.taken < ALL_ROOM { OWN_ROOM } else { 0 };
        let allowed = SHARED_ROOM.saturating_sub(self.taken).max(own);
        match overlaps.try_fold(0, |sum, it| Some(sum + it).filter(|&sum| sum <= allowed)) {
            Some(needed) => {
                self.taken += needed;
                true
            }
            None => {
                // The search has cost that much. If it were free, each collider of a crowd would repeat it.
                self.taken += if self.taken < SHARED_ROOM { allowed } else { 0 };
                false
            }
        }
    }
}

impl Physics {
    /// The colliders that must go before the next step, oldest first.
    pub(super) fn take_crowded(&mut self) -> Vec<(Object, ColliderHandle)> {
        let (rapier, mut moved) = (&self.rapier, std::mem::take(&mut self.placed));
        moved.extend(rapier.islands.active_bodies().flat_map(|body| carried_by(rapier, body)));
        let pairs = rapier.narrow_phase.contact_graph().interactions().count()
            + rapier.narrow_phase.intersection_graph().interactions().count();
        let mut room = Room { taken: if pairs < PAIRS { 0 } else { SHARED_ROOM } };
        let at_worst = moved.len() * rapier.colliders.len() * CONTACT;
        if self.grounds.is_empty() && room.taken + at_worst <= SHARED_ROOM {
            return Vec::new();
        }
        let queries = rapier.query_pipeline();
        let is_crowded = |&(_, handle): &(Object, ColliderHandle)| {
            let Some(own) = rapier.colliders.get(handle) else { return false };
            let span = span_of(own.shape());
            let weigh = |(_, other): (_, &Collider)| {
                let is_idle = own.parent() == other.parent()
                    || (is_fixed(rapier, own) && is_fixed(rapier, other));
                if is_idle { 1 } else { CONTACT * pieces(other, span).div_ceil(2) }
            };
            let overlaps = queries.intersect_aabb_conservative(own.compute_aabb().loosened(MARGIN));
            !room.admits(is_fixed(rapier, own), overlaps.map(weigh))
        };
        moved.into_iter().filter(is_crowded).collect()
    }
}

impl World {
    /// Takes the newest colliders of a crowd out of physics. Each returns when it is next changed.
    pub(super) fn thin_crowds(&mut self) {
        for (object, _) in self.physics.take_crowded() {
            self.remove_collider(object);
            self.physics.excess.note(Limit::Overlaps, object);
        }
    }
}
