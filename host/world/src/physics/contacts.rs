//! Who touches whom, and the signals for each change in that. It is worked out per object, so a
//! body of several colliders enters a trigger once. Only the pairs of what has stirred are looked at,
//! so bodies that sleep cost next to nothing.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rapier3d::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Physics, object_of};
use crate::changes::ChangeLog;
use crate::idl::Contact;
use crate::objects::Objects;
use crate::{Object, numbers};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Touch {
    pub source: Object,
    pub other: Object,
    is_trigger: bool,
}

/// A touch that has begun or ended, with the name of its signal.
pub type TouchSignal = (Touch, &'static str, Option<Contact>);

#[derive(Default)]
pub struct Contacts {
    /// In order, as of the last tick.
    pub touches: Vec<Touch>,
    /// Those of this tick so far.
    found: Vec<Found>,
    /// The colliders that have moved in this tick, and in the last: rapier may only notice a move in
    /// the step after it. None is all of them.
    stirred: [Option<FxHashSet<ColliderHandle>>; 2],
    /// The objects whose touches are in doubt, unless that is all of them.
    in_doubt: Option<FxHashSet<Object>>,
}

struct Found {
    touch: Touch,
    /// Only of a touch that is new.
    contact: Option<Contact>,
    /// Those of its two colliders.
    objects: [Object; 2],
}

impl Contacts {
    /// For when a collider has gone, and its pairs with it.
    pub fn doubt_all(&mut self) {
        self.stirred[0] = None;
    }
}

/// The object that is told of a collider's touches: that of its body, if it has one.
fn whole(rapier: &PhysicsWorld, collider: &Collider) -> Object {
    object_of(collider.parent().map_or(collider.user_data, |body| rapier.bodies[body].user_data))
}

impl Physics {
    pub(super) fn touching(
        &self,
        objects: &Objects,
        object: Object,
    ) -> impl Iterator<Item = Object> {
        let touches = &self.contacts.touches;
        let own = touches[touches.partition_point(|touch| touch.source < object)..].iter();
        let others = own.take_while(move |touch| touch.source == object).map(|touch| touch.other);
        // A whole row must stay within its limit.
        others.filter(|&other| objects.is_awake(other)).take(4096)
    }

    /// The objects that touch any of some others, or did in the last tick.
    pub(crate) fn touching_any(&self, is_one: impl Fn(Object) -> bool) -> Vec<Object> {
        let touches = self.contacts.touches.iter();
        touches.filter(|touch| is_one(touch.other)).map(|touch| touch.source).collect()
    }

    /// Notes these bodies as moving, with all that is awake or has been put somewhere.
    pub(super) fn stir(&mut self, bodies: &[RigidBodyHandle]) {
        let (rapier, stirred) = (&self.rapier, &mut self.contacts.stirred[0]);
        // With so many, one pass over all the pairs is quicker.
        let count = self.placed.len() + bodies.len().max(rapier.islands.num_active_bodies());
        stirred.take_if(|_| count > 64 + rapier.colliders.len() / 8);
        let Some(stirred) = stirred else { return };
        stirred.extend(self.placed.values());
        let carriers = self.placed.values().filter_map(|&it| rapier.colliders.get(it)?.parent());
        let all = carriers.chain(bodies.iter().copied()).chain(rapier.islands.active_bodies());
        let all = FxHashSet::from_iter(all).into_iter();
        stirred.extend(all.filter_map(|it| rapier.bodies.get(it)).flat_map(RigidBody::colliders));
    }

    /// Call it after each step of a tick.
    pub(super) fn note_contacts(&mut self, is_first_step: bool) {
        self.stir(&[]);
        let Self { rapier, contacts, .. } = self;
        let [Some(now), Some(before)] = &contacts.stirred else {
            contacts.in_doubt.take_if(|_| is_first_step);
            return contacts.found.extend(find(rapier, &contacts.touches, None));
        };
        let stirred = Vec::from_iter(now.union(before).copied());
        // A touch that was out of doubt in the first step has been there in this tick.
        if is_first_step {
            let colliders = stirred.iter().filter_map(|&it| rapier.colliders.get(it));
            let objects = colliders.flat_map(|it| [object_of(it.user_data), whole(rapier, it)]);
            contacts.in_doubt = Some(objects.collect());
        }
        contacts.found.extend(find(rapier, &contacts.touches, Some(&stirred)));
        debug_assert!(!is_first_step || contacts.agrees_with(find(rapier, &[], None)));
    }
}

/// The touches of some colliders, or of all. One can be found several times.
fn find(rapier: &PhysicsWorld, known: &[Touch], of: Option<&[ColliderHandle]>) -> Vec<Found> {
    let (graph, mut found) = (&rapier.narrow_phase, Vec::new());
    let (pairs, overlaps): (Vec<_>, Vec<_>) = match of {
        None => (graph.contact_pairs().collect(), graph.intersection_pairs().collect()),
        Some(some) => (
            some.iter().flat_map(|&it| graph.contact_pairs_with(it)).collect(),
            some.iter().flat_map(|&it| graph.intersection_pairs_with(it)).collect(),
        ),
    };
    let ends = |one, two| Some((rapier.colliders.get(one)?, rapier.colliders.get(two)?));
    for pair in pairs.into_iter().filter(|pair| pair.has_any_active_contact()) {
        let Some((one, two)) = ends(pair.collider1, pair.collider2) else { continue };
        for (own, other, sign) in [(one, two, 1.0), (two, one, -1.0)] {
            let objects = [own, other].map(|it| object_of(it.user_data));
            let carrier = Some(whole(rapier, own)).filter(|&it| it != objects[0]);
            for source in carrier.into_iter().chain([objects[0]]) {
                let touch = Touch { source, other: whole(rapier, other), is_trigger: false };
                let is_new = known.binary_search(&touch).is_err();
                let contact = is_new.then(|| contact(pair, one, sign)).flatten();
                found.push(Found { touch, contact, objects });
            }
        }
    }
    for (one, two) in overlaps.into_iter().filter(|it| it.2).filter_map(|it| ends(it.0, it.1)) {
        for (trigger, other) in [(one, two), (two, one)].into_iter().filter(|it| !it.1.is_sensor())
        {
            let objects = [trigger, other].map(|it| object_of(it.user_data));
            let touch = Touch { source: objects[0], other: whole(rapier, other), is_trigger: true };
            found.push(Found { touch, contact: None, objects });
        }
    }
    found
}

impl Contacts {
    fn is_in_doubt(&self, touch: &Touch) -> bool {
        let has_either =
            |it: &FxHashSet<_>| it.contains(&touch.source) || it.contains(&touch.other);
        self.in_doubt.as_ref().is_none_or(has_either)
    }

    /// Whether looking at every pair has given the same touches.
    fn agrees_with(&self, all: Vec<Found>) -> bool {
        let certain = self.touches.iter().filter(|touch| !self.is_in_doubt(touch));
        let own = certain.chain(self.found.iter().map(|it| &it.touch));
        BTreeSet::from_iter(own) == all.iter().map(|it| &it.touch).collect()
    }

    pub fn finish_tick(&mut self, log: &mut ChangeLog) -> Vec<TouchSignal> {
        self.stirred = [Some(FxHashSet::default()), self.stirred[0].take()];
        let mut found = std::mem::take(&mut self.found);
        // Of several contacts between two objects, the hardest is told.
        found.sort_by_key(|Found { touch, contact, objects }| {
            (*touch, Reverse(contact.map(|it| it.impulse.to_bits())), *objects)
        });
        found.dedup_by_key(|it| it.touch);
        let is_found = |touch: &Touch| found.binary_search_by_key(touch, |it| it.touch).is_ok();
        let has_ended = |touch: &Touch| self.is_in_doubt(touch) && !is_found(touch);
        let ended = Vec::from_iter(self.touches.iter().copied().filter(has_ended));
        found.retain(|it| self.touches.binary_search(&it.touch).is_err());
        if !(ended.is_empty() && found.is_empty()) {
            self.touches.retain(|touch| ended.binary_search(touch).is_err());
            self.touches.extend(found.iter().map(|it| it.touch));
            self.touches.sort();
        }
        let ended = ended
            .into_iter()
            .map(|it| (it, if it.is_trigger { "exited" } else { "collision_ended" }, None));
        let begun = found.into_iter().map(|Found { touch, contact, .. }| {
            (touch, if touch.is_trigger { "entered" } else { "collision_started" }, contact)
        });
        ended.chain(begun).inspect(|(touch, ..)| log.note(touch.source)).collect()
    }
}

fn contact(pair: &ContactPair, first: &Collider, sign: f32) -> Option<Contact> {
    let (manifold, deepest) = pair.find_deepest_contact()?;
    Some(Contact {
        point: numbers::vec3(first.position() * deepest.local_p1),
        normal: numbers::vec3(manifold.data.normal * sign),
        impulse: pair.total_impulse_magnitude(),
    })
}
