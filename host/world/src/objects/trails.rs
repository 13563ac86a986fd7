//! Where a client's objects were a tick ago, so that a frame can draw them on their way.

use super::{Frame, Objects, Placement};
use crate::Object;

/// A longer move in one tick is a jump, with nothing between. In metres.
const JUMP: f32 = 20.0;

/// The most ticks that a move is spread over.
const LONGEST: u64 = 8;

#[derive(Clone, Copy)]
pub struct Trail {
    from: Frame,
    /// The first tick of this side that the move is part of, and how many it takes.
    tick: u64,
    ticks: u32,
}

impl Trail {
    /// None if it is not on its way just then.
    #[inline]
    fn toward(&self, to: &Frame, tick: u64, fraction: f32) -> Option<Frame> {
        let (Self { from, .. }, ticks) = (self, self.ticks as f32);
        let begun = tick.checked_sub(self.tick).filter(|&begun| begun < self.ticks.into())?;
        let part = (begun as f32 + fraction) / ticks;
        (part < 1.0 && from.position.distance(to.position) < JUMP * ticks).then(|| Frame {
            position: from.position.lerp(to.position, part),
            rotation: from.rotation.lerp(to.rotation, part),
            scale: from.scale.lerp(to.scale, part),
        })
    }
}

impl Objects {
    /// Puts an object where the server says. News that is some ticks `early` stands in for what was
    /// lost, so the object is drawn on its way for that much longer.
    #[inline]
    pub fn follow_server(&mut self, object: Object, placement: Placement, early: u64) {
        let (arena, tick) = (&mut self.arena, self.ticks + 1);
        let Some(slot) = arena.slot(object) else { return };
        if arena.trails.len() <= slot {
            arena.trails.resize(arena.motions.len(), None);
        }
        let (motion, trail) = (&mut arena.motions[slot], &mut arena.trails[slot]);
        let from = trail.as_ref().and_then(|trail| match trail.tick == tick {
            true => Some(trail.from),
            false => trail.toward(&motion.placement.world, tick, 0.0),
        });
        let ticks = early.saturating_add(1).min(LONGEST) as u32;
        *trail = Some(Trail { from: from.unwrap_or(motion.placement.world), tick, ticks });
        motion.placement = placement;
        self.tracking.note_move(motion);
        self.log.note(object);
    }

    /// At a `fraction` of the way from the tick before the last to the last.
    #[inline]
    pub fn frame_between(&self, object: Object, fraction: f32) -> Option<Frame> {
        let slot = self.arena.slot(object).filter(|_| !self.is_dormant(object))?;
        let to = &self.arena.motions[slot].placement.world;
        let trail = self.arena.trails.get(slot).and_then(Option::as_ref);
        Some(trail.and_then(|trail| trail.toward(to, self.ticks, fraction)).unwrap_or(*to))
    }
}
