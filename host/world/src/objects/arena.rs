//! The slots that objects live in. A slot is used again, but an object's key never is.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::{Identity, Objects, Placement};
use crate::Object;

/// What a move needs comes first, so that it takes few cache lines.
#[repr(C)]
pub struct Entry {
    pub placement: Placement,
    /// What physics, timers and the game keep with the object: at most one value of each type.
    parts: Vec<Box<dyn Any + Send + Sync>>,
    pub identity: Identity,
}

impl Entry {
    /// One that has none has no body and no collider.
    pub fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }
}

#[derive(Default)]
pub struct Arena {
    slots: Vec<Option<Entry>>,
    free: Vec<u32>,
    by_key: FxHashMap<Object, u32>,
}

impl Arena {
    pub fn insert(&mut self, object: Object, identity: Identity, placement: Placement) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(Entry { identity, placement, parts: Vec::new() });
        self.by_key.insert(object, slot);
    }

    pub fn remove(&mut self, object: Object) -> Option<Entry> {
        let slot = self.by_key.remove(&object)?;
        self.free.push(slot);
        self.slots[slot as usize].take()
    }

    #[inline]
    pub fn get(&self, object: Object) -> Option<&Entry> {
        self.slots[*self.by_key.get(&object)? as usize].as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, object: Object) -> Option<&mut Entry> {
        self.slots[*self.by_key.get(&object)? as usize].as_mut()
    }
}

impl Objects {
    #[inline]
    pub(super) fn entry_mut(&mut self, object: Object) -> Option<&mut Entry> {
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
    pub fn placement(&self, object: Object) -> Option<&Placement> {
        self.arena.get(object).map(|entry| &entry.placement)
    }

    #[inline]
    pub fn placement_mut(&mut self, object: Object) -> Option<&mut Placement> {
        self.entry_mut(object).map(|entry| &mut entry.placement)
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
    }

    pub fn take_part<T: Any>(&mut self, object: Object) -> Option<T> {
        let parts = &mut self.entry_mut(object)?.parts;
        let place = parts.iter().position(|part| part.is::<T>())?;
        parts.swap_remove(place).downcast().ok().map(|part| *part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::objects::TransformFields;

    #[test]
    fn a_slot_is_used_again_and_its_old_key_finds_nothing() {
        let (mut arena, frame) = (Arena::default(), TransformFields::default().frame());
        for key in 1..=100 {
            arena.remove(Object(key - 1));
            arena.insert(Object(key), Identity::default(), Placement::new(frame, frame));
        }
        assert_eq!(arena.slots.len(), 1);
        assert!(arena.get(Object(99)).is_none() && arena.get(Object(100)).is_some());
    }
}
