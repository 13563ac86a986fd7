//! Where a client's objects were a tick ago, so that a frame can draw them on their way.

use super::{Frame, Objects, Placement};
use crate::{Object, Transform, World};

/// A longer move in one tick is a jump, with nothing between. In metres.
const JUMP: f32 = 20.0;

/// The most ticks that a move is spread over.
const LONGEST: u64 = 8;

#[derive(Clone, Copy)]
pub struct Trail {
    from: Frame,
    /// The first tick of this side that the move is part of, and how many it takes.
    tick: u64,
    ticks: u64,
}

impl Placement {
    #[inline]
    fn between(&self, tick: u64, fraction: f32) -> Frame {
        let to = self.world;
        let on_its_way = |Trail { from, tick: first, ticks }: Trail| {
            let part = (tick.checked_sub(first)? as f32 + fraction) / ticks as f32;
            let is_jump = from.position.distance(to.position) >= JUMP * ticks as f32;
            (part < 1.0 && !is_jump).then(|| Frame {
                position: from.position.lerp(to.position, part),
                rotation: from.rotation.lerp(to.rotation, part),
                scale: from.scale.lerp(to.scale, part),
            })
        };
        self.trail.and_then(on_its_way).unwrap_or(to)
    }
}

impl Objects {
    /// Puts an object where the server says. News that is some ticks `early` stands in for what was
    /// lost, so the object is drawn on its way for that much longer.
    #[inline]
    pub fn follow_server(&mut self, object: Object, [local, world]: [Frame; 2], early: u64) {
        self.tracking.note_move(object, &world);
        let tick = self.ticks + 1;
        if let Some(own) = self.placement_mut(object) {
            let begun = own.trail.filter(|trail| trail.tick == tick);
            let from = begun.map_or_else(|| own.between(tick, 0.0), |trail| trail.from);
            let trail = Trail { from, tick, ticks: early.saturating_add(1).min(LONGEST) };
            (own.local, own.world, own.trail) = (local, world, Some(trail));
        }
    }
}

impl World {
    /// Where to draw an object on a client, at a `fraction` of the way from the tick before the
    /// last to the last. One that is dormant is nowhere.
    pub fn transform_between(&self, object: Object, fraction: f32) -> Option<Transform> {
        let placement = self.objects.placement(object);
        let placement = placement.filter(|_| self.objects.is_awake(object))?;
        Some(placement.between(self.objects.ticks, fraction).transform())
    }
}
