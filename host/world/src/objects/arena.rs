//! The slots that objects live in. A slot is used again, but an object's key never is.

use std::any::Any;

use super::trails::Trail;
use super::{Identity, Objects, Placement};
use crate::Object;
use crate::slot_index::SlotIndex;

/// All that a move needs of an object. It lies apart from the rest, so that many fit in the cache.
pub struct Motion {
    pub placement: Placement,
    /// Its slot in the channel `transforms`.
    pub tracked: Option<u32>,
    pub has_parent: bool,
    pub has_children: bool,
    /// One that has no parts has no body and no collider.
    pub has_parts: bool,
    /// Whether it is a dynamic body, which physics moves without regard to its parent.
    pub is_free_body: bool,
}

pub struct Entry {
    pub identity: Identity,
    /// What physics, timers and the game keep with the object: at most one value of each type.
    parts: Vec<Box<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub struct Arena {
    index: SlotIndex,
    free: Vec<usize>,
    /// Each of these is by slot. Only a client has trails.
    entries: Vec<Option<Entry>>,
    pub motions: Vec<Motion>,
    pub trails: Vec<Option<Trail>>,
}

impl Arena {
    pub fn reserve(&mut self, objects: usize) {
        let more = objects.saturating_sub(self.free.len());
        self.entries.reserve(more);
        self.motions.reserve(more);
    }

    /// It has no parent yet.
    pub fn insert(&mut self, object: Object, identity: Identity, placement: Placement) {
        let (tracked, has_parent, has_children, has_parts, is_free_body) = Default::default();
        let motion =
            Motion { placement, tracked, has_parent, has_children, has_parts, is_free_body };
        let entry = Some(Entry { identity, parts: Vec::new() });
        let slot = self.free.pop().unwrap_or(self.entries.len());
        if slot < self.entries.len() {
            (self.entries[slot], self.motions[slot]) = (entry, motion);
        } else {
            self.entries.push(entry);
            self.motions.push(motion);
        }
        self.index.insert(object, slot);
    }

    pub fn remove(&mut self, object: Object) -> Option<Entry> {
        let slot = self.index.remove(object)?;
        self.free.push(slot);
        self.trails.get_mut(slot).map(Option::take);
        self.entries[slot].take()
    }

    #[inline]
    pub fn slot(&self, object: Object) -> Option<usize> {
        self.index.get(object)
    }

    #[inline]
    pub fn get(&self, object: Object) -> Option<&Entry> {
        self.entries[self.slot(object)?].as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, object: Object) -> Option<&mut Entry> {
        self.entries[self.index.get(object)?].as_mut()
    }

    #[inline]
    pub fn motion_mut(&mut self, object: Object) -> Option<&mut Motion> {
        Some(&mut self.motions[self.index.get(object)?])
    }

    /// Call it after a change to an object's parent, its children or its parts.
    pub fn refresh_motion(&mut self, object: Object) {
        let Some(slot) = self.slot(object) else { return };
        let (Some(Entry { identity, parts }), motion) =
            (&self.entries[slot], &mut self.motions[slot])
        else {
            return;
        };
        (motion.has_parent, motion.has_children, motion.has_parts) =
            (identity.parent.is_some(), !identity.children.is_empty(), !parts.is_empty());
    }
}

impl Objects {
    #[inline]
    fn entry_mut(&mut self, object: Object) -> Option<&mut Entry> {
        self.log.note(object);
        self.arena.get_mut(object)
    }

    #[inline]
    pub fn identity(&self, object: Object) -> Option<&Identity> {
        self.arena.get(object).map(|entry| &entry.identity)
    }

    pub fn identity_mut(&mut self, object: Object) -> Option<&mut Identity> {
        self.entry_mut(object).map(|entry| &mut entry.identity)
    }

    #[inline]
    pub fn motion(&self, object: Object) -> Option<&Motion> {
        Some(&self.arena.motions[self.arena.slot(object)?])
    }

    #[inline]
    pub fn placement(&self, object: Object) -> Option<&Placement> {
        self.motion(object).map(|motion| &motion.placement)
    }

    pub fn is_free_body(&self, object: Object) -> bool {
        self.motion(object).is_some_and(|motion| motion.is_free_body)
    }

    pub fn set_free_body(&mut self, object: Object, is_free_body: bool) {
        self.arena.motion_mut(object).into_iter().for_each(|it| it.is_free_body = is_free_body);
    }

    pub fn part<T: Any>(&self, object: Object) -> Option<&T> {
        self.arena.get(object)?.parts.iter().find_map(|part| part.downcast_ref())
    }

    pub fn part_mut<T: Any>(&mut self, object: Object) -> Option<&mut T> {
        self.entry_mut(object)?.parts.iter_mut().find_map(|part| part.downcast_mut())
    }

    pub fn insert_part<T: Any + Send + Sync>(&mut self, object: Object, part: T) {
        let Some(Entry { parts, .. }) = self.entry_mut(object) else { return };
        match parts.iter_mut().find_map(|own| own.downcast_mut()) {
            Some(own) => *own = part,
            None => parts.push(Box::new(part)),
        }
        self.arena.refresh_motion(object);
    }

    pub fn take_part<T: Any>(&mut self, object: Object) -> Option<T> {
        let parts = &mut self.entry_mut(object)?.parts;
        let part = parts.swap_remove(parts.iter().position(|part| part.is::<T>())?);
        self.arena.refresh_motion(object);
        part.downcast().ok().map(|part| *part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::objects::Frame;

    #[test]
    fn a_slot_is_used_again_and_its_old_key_finds_nothing() {
        let (position, rotation, scale) = Default::default();
        let (mut arena, frame) = (Arena::default(), Frame { position, rotation, scale });
        for key in 1..=100 {
            arena.remove(Object(key - 1));
            arena.insert(Object(key), Identity::default(), Placement::new(frame, frame));
        }
        assert_eq!(arena.entries.len(), 1);
        assert!(arena.get(Object(99)).is_none() && arena.get(Object(100)).is_some());
    }
}
