//! Finds an object's slot in a dense array. Keys count up, so neighbours share a page, and a pass
//! over objects in order reads each page once.

use rustc_hash::FxHashMap;

use crate::Object;

/// As many as one cache line holds.
const PAGE: u64 = 16;

const VACANT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct SlotIndex(FxHashMap<u64, [u32; PAGE as usize]>);

impl SlotIndex {
    #[inline]
    pub fn get(&self, Object(key): Object) -> Option<usize> {
        let slot = self.0.get(&(key / PAGE))?[(key % PAGE) as usize];
        (slot != VACANT).then_some(slot as usize)
    }

    pub fn insert(&mut self, Object(key): Object, slot: usize) {
        self.0.entry(key / PAGE).or_insert([VACANT; _])[(key % PAGE) as usize] = slot as u32;
    }

    pub fn remove(&mut self, object @ Object(key): Object) -> Option<usize> {
        let (slot, page) = (self.get(object)?, self.0.get_mut(&(key / PAGE))?);
        page[(key % PAGE) as usize] = VACANT;
        if *page == [VACANT; _] {
            self.0.remove(&(key / PAGE));
        }
        Some(slot)
    }
}
