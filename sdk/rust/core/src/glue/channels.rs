//! A mod's copies of channels.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use towbar_abi::shared::GUARD_BYTES;

use super::values::{address_mut, status};
use crate::Result;

const GUARD_WORDS: usize = GUARD_BYTES / 8;

/// The buffers of one channel that are not in use. None is ever freed, since the host looks at the
/// guards of the last one as the hook returns.
pub struct Room(Mutex<Vec<Vec<u64>>>);

/// A mod's own copy of a channel's items, as a slice. Dropping it keeps its memory for the next.
pub struct Items<T> {
    words: Vec<u64>,
    count: usize,
    room: &'static Room,
    item: PhantomData<T>,
}

impl Room {
    pub const fn empty() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// # Safety
    /// `call` is as for [`variable`](super::variable), but may write guards around what it gives.
    /// `T` must take any bits, and be aligned to at most 8 bytes.
    pub unsafe fn lend<T>(&'static self, call: impl Fn(u64, u64, u64) -> u64) -> Result<Items<T>> {
        let words = self.0.lock().unwrap().pop().unwrap_or_else(|| vec![0; 2 * GUARD_WORDS]);
        let mut items = Items { words, count: 0, room: self, item: PhantomData };
        loop {
            let (capacity, mut size) = (items.words.len() * 8 - 2 * GUARD_BYTES, 0u32);
            let first = address_mut(items.words.as_mut_ptr().wrapping_add(GUARD_WORDS));
            status(call(first, capacity as u64, address_mut(&raw mut size)))?;
            if size as usize <= capacity {
                items.count = size as usize / size_of::<T>();
                return Ok(items);
            }
            items.words.resize((size as usize).div_ceil(8) + 2 * GUARD_WORDS, 0);
        }
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `lend` saw to it that this many items follow the guard.
        unsafe {
            std::slice::from_raw_parts(self.words.as_ptr().add(GUARD_WORDS).cast(), self.count)
        }
    }
}

impl<T> DerefMut for Items<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.words.as_mut_ptr().add(GUARD_WORDS).cast(),
                self.count,
            )
        }
    }
}

impl<T> Drop for Items<T> {
    fn drop(&mut self) {
        self.room.0.lock().unwrap().push(std::mem::take(&mut self.words));
    }
}

impl<T: fmt::Debug> fmt::Debug for Items<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
