//! An array with a slot per object. Slots never move, so a free one stays in it as a gap.

use rustc_hash::FxHashMap;
use towbar_abi::shared::CHANNEL_BYTES;
use towbar_abi::{ErrorKind, Result};

use super::buffer::Buffer;
use crate::shape::Layout;
use crate::{ModIndex, Slot};

pub struct Array {
    pub layout: Layout,
    pub items: Buffer,
    /// Each slot's, or 0 while it is free.
    pub generations: Vec<u32>,
    /// Each slot's object.
    handles: Vec<u64>,
    /// Each with the generation that it had last.
    free: Vec<Slot>,
    by_handle: FxHashMap<u64, u32>,
    /// How often an object has come or gone.
    pub revision: u64,
    /// The revision that each mod saw last.
    pub fetched: FxHashMap<ModIndex, u64>,
}

impl Array {
    pub fn new(layout: Layout) -> Self {
        let (items, generations, handles, free, by_handle, fetched) = Default::default();
        Self { layout, items, generations, handles, free, by_handle, revision: 0, fetched }
    }

    /// An object's slot. A new one starts as zeros.
    pub fn add(&mut self, handle: u64) -> Result<Slot> {
        if let Some(slot) = self.slot_of(handle) {
            return Ok(slot);
        }
        let Slot { index, generation } = self.free.pop().map_or_else(|| self.new_slot(), Ok)?;
        let slot = Slot { index, generation: generation + 1 };
        (self.generations[index as usize], self.handles[index as usize]) =
            (slot.generation, handle);
        self.by_handle.insert(handle, index);
        self.clear(index);
        Ok(slot)
    }

    fn new_slot(&mut self) -> Result<Slot> {
        let (index, limit) = (self.handles.len(), CHANNEL_BYTES / self.layout.item_size);
        if index >= limit {
            return Err(ErrorKind::Quota.because(format!("the channel has all its {limit} slots")));
        }
        self.items.grow(self.layout.item_size);
        self.generations.push(0);
        self.handles.push(0);
        Ok(Slot { index: index as u32, generation: 0 })
    }

    /// Returns whether the object had a slot.
    pub fn remove(&mut self, handle: u64) -> bool {
        let Some(index) = self.by_handle.remove(&handle) else { return false };
        let generation = std::mem::take(&mut self.generations[index as usize]);
        // A slot that has used every generation is left free, so that none comes back.
        self.free.extend((generation < u32::MAX).then_some(Slot { index, generation }));
        self.clear(index);
        true
    }

    fn clear(&mut self, index: u32) {
        let size = self.layout.item_size;
        self.items.bytes_mut()[index as usize * size..][..size].fill(0);
        self.revision += 1;
    }

    pub fn slot_of(&self, handle: u64) -> Option<Slot> {
        let index = *self.by_handle.get(&handle)?;
        Some(Slot { index, generation: self.generations[index as usize] })
    }

    pub fn handle_in(&self, Slot { index, generation }: Slot) -> Option<u64> {
        let is_current =
            generation != 0 && self.generations.get(index as usize) == Some(&generation);
        is_current.then(|| self.handles[index as usize])
    }
}
