//! Where a client's objects were a tick ago, so that a frame can draw them on their way.

use super::{Frame, Objects, Placement};
use crate::{Object, Transform, World};

/// A longer move in one tick is a jump, with nothing between. In metres.
const JUMP: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct Trail {
    from: Frame,
    /// The tick of this side that the move is part of.
    tick: u64,
}

impl Objects {
    /// Puts an object where the server says.
    pub fn follow_server(&mut self, object: Object, placement: Placement) {
        self.tracking.note_move(object, &placement.world);
        let tick = self.ticks + 1;
        if let Some(own) = self.part_mut::<Placement>(object) {
            let begun = own.trail.filter(|trail| trail.tick == tick);
            let trail = begun.unwrap_or(Trail { from: own.world, tick });
            *own = Placement { trail: Some(trail), ..placement };
        }
    }
}

impl World {
    /// Where to draw an object on a client, at a `fraction` of the way from the tick before the
    /// last to the last. One that is dormant is nowhere.
    pub fn transform_between(&self, object: Object, fraction: f32) -> Option<Transform> {
        let Placement { world: to, trail, .. } =
            self.objects.part(object).filter(|_| self.objects.is_awake(object))?;
        let is_on_its_way = |it: &Trail| {
            it.tick == self.objects.ticks && it.from.position.distance(to.position) < JUMP
        };
        let between = |Trail { from, .. }: Trail| Frame {
            position: from.position.lerp(to.position, fraction),
            rotation: from.rotation.lerp(to.rotation, fraction),
            scale: from.scale.lerp(to.scale, fraction),
        };
        Some(
            trail.filter(|it| fraction < 1.0 && is_on_its_way(it)).map_or(*to, between).transform(),
        )
    }
}
