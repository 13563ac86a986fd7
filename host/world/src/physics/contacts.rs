//! Who touches whom, and the signals for each change in that. It is worked out per object, so a
//! body of several colliders enters a trigger once.

use rapier3d::prelude::*;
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
    /// Those of this tick so far. One that is new has its contact.
    found: Vec<(Touch, Option<Contact>)>,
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

    pub(super) fn note_contacts(&mut self) {
        let (rapier, Contacts { touches, found }) = (&self.rapier, &mut self.contacts);
        let whole = |it: &Collider| {
            object_of(it.parent().map_or(it.user_data, |body| rapier.bodies[body].user_data))
        };
        for pair in rapier.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let [one, two] =
                [pair.collider1, pair.collider2].map(|handle| &rapier.colliders[handle]);
            for (own, other, sign) in [(one, two, 1.0), (two, one, -1.0)] {
                for source in [object_of(own.user_data), whole(own)] {
                    let touch = Touch { source, other: whole(other), is_trigger: false };
                    let is_new = touches.binary_search(&touch).is_err();
                    found.push((touch, is_new.then(|| contact(pair, one, sign)).flatten()));
                }
            }
        }
        for (_, one, _, two, _) in rapier.intersection_pairs().filter(|pair| pair.4) {
            for (trigger, other) in
                [(one, two), (two, one)].into_iter().filter(|it| !it.1.is_sensor())
            {
                found.push((
                    Touch {
                        source: object_of(trigger.user_data),
                        other: whole(other),
                        is_trigger: true,
                    },
                    None,
                ));
            }
        }
    }
}

impl Contacts {
    pub fn finish_tick(&mut self, log: &mut ChangeLog) -> Vec<TouchSignal> {
        let mut found = std::mem::take(&mut self.found);
        let hardest_first =
            |contact: &Option<Contact>| std::cmp::Reverse(contact.map(|it| it.impulse.to_bits()));
        found.sort_by_key(|(touch, contact)| (*touch, hardest_first(contact)));
        found.dedup_by_key(|(touch, _)| *touch);
        let now = Vec::from_iter(found.iter().map(|(touch, _)| *touch));
        let before = std::mem::replace(&mut self.touches, now);
        if before == self.touches {
            return Vec::new();
        }
        let ended = before.iter().filter(|touch| self.touches.binary_search(touch).is_err());
        let ended =
            ended.map(|&it| (it, if it.is_trigger { "exited" } else { "collision_ended" }, None));
        let begun = found.into_iter().filter(|(touch, _)| before.binary_search(touch).is_err());
        let begun = begun.map(|(it, contact)| {
            (it, if it.is_trigger { "entered" } else { "collision_started" }, contact)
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
