//! Moving an object, and how that reaches those below it.

use super::{Frame, Objects, Placement};
use crate::Object;
use crate::changes::{Cue, Mover, TRANSFORM};

impl Objects {
    #[inline]
    pub fn frame(&self, object: Object) -> Option<Frame> {
        self.placement(object).map(|placement| placement.world)
    }

    /// Puts an object somewhere in the world.
    #[inline]
    pub fn move_to(&mut self, object: Object, world: Frame, mover: Mover) {
        self.place(object, mover, |parent| {
            Placement::new(parent.map_or(world, |it| it.to(&world)), world)
        });
    }

    /// The same on its parent's axes.
    #[inline]
    pub fn move_locally(&mut self, object: Object, local: Frame, mover: Mover) {
        self.place(object, mover, |parent| {
            Placement::new(local, parent.map_or(local, |it| it.then(&local)))
        });
    }

    /// `below` is given the frame of the object's parent.
    #[inline]
    fn place(
        &mut self,
        object: Object,
        mover: Mover,
        below: impl FnOnce(Option<&Frame>) -> Placement,
    ) {
        let Some(slot) = self.arena.slot(object) else { return };
        let parent =
            self.arena.motions[slot].has_parent.then(|| self.placement(self.parent(object)?));
        let placement = below(parent.flatten().map(|parent| &parent.world));
        let motion = &mut self.arena.motions[slot];
        let is_physics_own = mover == Mover::Physics && motion.is_free_body;
        if motion.has_parts
            && !is_physics_own
            && (motion.placement.world != placement.world || mover == Mover::Teleport)
        {
            self.log.note_cue(object, Cue::Moved(mover));
        }
        motion.placement = placement;
        self.tracking.note_move(motion);
        self.log.note(object);
        self.log.note_fields(TRANSFORM, object, 1);
        if motion.has_children {
            self.move_children(object, mover);
        }
    }

    fn move_children(&mut self, object: Object, mover: Mover) {
        for child in Vec::from_iter(self.children(object)) {
            let Some(&Placement { local, world }) = self.placement(child) else { continue };
            match mover == Mover::Physics && self.is_free_body(child) {
                true => self.move_to(child, world, mover),
                false => self.move_locally(child, local, mover),
            }
        }
    }
}
