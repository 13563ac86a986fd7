//! Holding still what physics has no [budget](super::budget) for. A held body has no colliders and
//! keeps its place and its velocity. In each tick a few are let go, and are held again if there is
//! still no room.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::budget::MOST_REFUSALS;
use super::colliders::HasCollider;
use super::{Simulation, carried_by, object_of};
use crate::Object;

/// So few that their refusals alone do not keep the mod's other bodies from being looked at.
const FEWEST_LET_GO: usize = MOST_REFUSALS / 2;

#[derive(Default, Deserialize, Serialize)]
pub struct Held {
    /// Dynamic bodies, and colliders that are part of none.
    pub objects: BTreeSet<Object>,
    /// The key after the last that was let go. They take turns, so that none waits behind a crowd.
    next: u64,
    /// How many were let go in the last tick, if all of those found room. Twice as many go next.
    have_fitted: usize,
}

impl Simulation<'_> {
    pub(super) fn is_held(&self, object: Object) -> bool {
        self.physics.held.objects.contains(&object)
    }

    pub(super) fn is_held_body(&self, object: Object) -> bool {
        self.is_held(object) && self.objects.is_free_body(object)
    }

    /// Holds the object of a collider, or the whole of the dynamic body that it is part of.
    pub(super) fn hold(&mut self, object: Object) {
        if let Some(&HasCollider { carrier, .. }) = self.objects.part(object) {
            self.hold_on(object, carrier);
        }
    }

    /// The same for a collider that may not have been made yet.
    pub(super) fn hold_on(&mut self, object: Object, carrier: Option<Object>) {
        let Some(body) = carrier
            .filter(|&it| self.objects.is_free_body(it))
            .and_then(|it| self.objects.body_handle(it))
        else {
            self.physics.held.objects.insert(object);
            return self.remove_collider(object);
        };
        for (part, _) in Vec::from_iter(carried_by(&self.physics.rapier, body)) {
            self.remove_collider(part);
        }
        self.physics.disturb(body);
        let body = &mut self.physics.rapier.bodies[body];
        body.set_enabled(false);
        self.physics.held.objects.insert(object_of(body.user_data));
    }

    /// Returns how many it has let go.
    pub(super) fn let_some_go(&mut self) -> usize {
        let Held { objects, next, have_fitted } = &mut self.physics.held;
        let in_turn = objects.range(Object(*next)..).chain(objects.range(..Object(*next)));
        let count = FEWEST_LET_GO.max(2 * std::mem::take(have_fitted));
        let chosen = Vec::from_iter(in_turn.copied().take(count));
        *next = chosen.last().map_or(0, |last| last.0 + 1);
        for &object in &chosen {
            self.physics.held.objects.remove(&object);
            self.enable(object);
        }
        chosen.len()
    }

    pub(super) fn note_that_all_fitted(&mut self, let_go: usize) {
        self.physics.held.have_fitted = let_go;
    }
}
