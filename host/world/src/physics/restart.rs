//! Absurd joints and masses can drive rapier's solver to a panic or to numbers that are not
//! finite. Data in a mod is enough for that, so the game must outlive it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rapier3d::prelude::{PhysicsWorld, RigidBodyActivation};

use super::body::{BodyFields, HasBody};
use super::colliders::HasCollider;
use super::contacts::TouchSignal;
use super::{Parties, Physics, Simulation};

impl Simulation<'_> {
    pub(super) fn step(&mut self, dt: f32, parties: &Parties) -> Vec<TouchSignal> {
        let began = Instant::now();
        let has_panicked = self.physics.has_panicked
            || catch_unwind(AssertUnwindSafe(|| self.step_bodies(dt, parties))).is_err();
        let signals = match has_panicked {
            true => Vec::new(),
            false => self.physics.contacts.finish_tick(&mut self.objects.log),
        };
        if has_panicked || !self.physics.rapier.quarantine().is_empty() {
            self.restart();
        }
        self.physics.meter.time += began.elapsed();
        signals
    }

    /// Makes every body anew, at rest where its object is. The joint that was moving fastest
    /// is the likely cause of a failed step, and breaks.
    fn restart(&mut self) {
        let wildest = self.physics.wildest_joint().filter(|_| !self.physics.has_panicked);
        let Physics {
            mut joints,
            mut wheeled,
            contacts,
            restarted,
            grounds,
            meter,
            mut broken,
            ..
        } = std::mem::take(self.physics);
        broken.extend(wildest);
        joints.values_mut().for_each(|linkage| (linkage.made, linkage.strain) = Default::default());
        *self.physics = Physics {
            broken,
            joints,
            contacts,
            grounds,
            meter,
            restarted: (true, restarted.1),
            ..Physics::default()
        };
        self.physics.contacts.doubt_all();
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            self.objects.take_part::<HasBody>(object);
            self.objects.take_part::<HasCollider>(object);
            self.rebuild(object);
            if let Some(body) = self.components.stored::<BodyFields>(object) {
                let at_rest = BodyFields { velocity: [0.0; 3], angular_velocity: [0.0; 3], ..body };
                self.set_body(object, &at_rest, None);
            }
            if let Some((mut wheels, body)) =
                wheeled.remove(&object).zip(self.objects.body_handle(object))
            {
                wheels.0.chassis = body;
                *self.physics.rapier.bodies[body].activation_mut() =
                    RigidBodyActivation::cannot_sleep();
                self.physics.wheeled.insert(object, wheels);
            }
        }
    }
}

impl Physics {
    /// For what follows rapier's own indices between steps. After a panic, the next step starts again.
    pub(super) fn guarded<R>(&mut self, work: impl FnOnce(&mut PhysicsWorld) -> R) {
        self.has_panicked |= catch_unwind(AssertUnwindSafe(|| work(&mut self.rapier))).is_err();
    }

    fn wildest_joint(&self) -> Option<crate::Object> {
        // The bits of a NaN are above those of every number.
        let speed = |end| {
            self.rapier.bodies.get(end).map(|body| {
                if body.is_enabled() { body.linvel().length().abs().to_bits() } else { u32::MAX }
            })
        };
        let joints = self.joints.iter().filter_map(|(&object, linkage)| {
            Some((linkage.made.as_ref()?.ends.map(speed).into_iter().max()?, object))
        });
        joints.max().map(|(_, object)| object)
    }
}
