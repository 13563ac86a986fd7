//! Guard words around the items that a mod has fetched. Nothing else stops native code, or a
//! language without bounds checks, from writing past them.

use towbar_abi::Result;
use towbar_abi::shared::GUARD_BYTES;

use super::Operation;
use crate::FaultKind;
use crate::backend::Memory;
use crate::call::{Args, Call, InstanceState};

const GUARD: [u8; GUARD_BYTES] = [0xa5; GUARD_BYTES];

/// Items in a mod's memory, until its hook returns.
pub struct GuardedBuffer {
    /// The channel, and what was fetched from it. A mod has a buffer for each.
    of: (&'static str, Operation),
    /// Of the guards before and after them.
    guards: [u64; 2],
}

impl InstanceState {
    /// Stops the mod if it has touched a guard.
    pub fn check_guards(&mut self, memory: &Memory<'_>) -> Result {
        let is_broken = |&guard: &u64| memory.get(guard, GUARD_BYTES as u64) != Some(&GUARD);
        let broken =
            |buffer: &GuardedBuffer| Some((buffer.of.0, buffer.guards.iter().position(is_broken)?));
        let Some((channel, which)) = self.buffers.iter().find_map(broken) else { return Ok(()) };
        let place = ["before the first", "past the last"][which];
        Err(self
            .fail(FaultKind::Overrun, format!("it wrote {place} item of the channel `{channel}`")))
    }
}

impl Args<'_> {
    /// The place for a result of this size, between two new guards. None if it does not fit.
    pub(super) fn guarded_buffer(
        &mut self,
        of: (&'static str, Operation),
        size: usize,
        state: &mut InstanceState,
    ) -> Result<Option<&mut [u8]>> {
        // The mod may now move or reuse the buffer that it had for this.
        state.check_guards(&self.memory)?;
        state.buffers.retain(|buffer| buffer.of != of);
        let (address, capacity) = (self.slots[0], self.count(1) as usize);
        let reported = self.memory.get_mut(self.slots[2], 4);
        reported
            .ok_or_else(|| state.bad_pointer(self.slots[2], 4))?
            .copy_from_slice(&(size as u32).to_le_bytes());
        if (address, capacity) == (0, 0) || size > capacity {
            return Ok(None);
        }
        state.charge(size as i64 / 8)?;
        let (start, length) = (address.wrapping_sub(GUARD_BYTES as u64), size + 2 * GUARD_BYTES);
        let whole = self.memory.get_mut(start, length as u64);
        let whole = whole.ok_or_else(|| state.bad_pointer(address, size as u64))?;
        let (before, rest) = whole.split_at_mut(GUARD_BYTES);
        let (items, after) = rest.split_at_mut(size);
        [before, after].into_iter().for_each(|guard| guard.copy_from_slice(&GUARD));
        state.buffers.push(GuardedBuffer { of, guards: [start, address + size as u64] });
        state.needs_review = true;
        Ok(Some(items))
    }

    /// The items that a mod passes, once it is clear that it has overrun none.
    pub(super) fn items(&self, item_size: usize, call: &mut Call<'_>) -> Result<&[u8]> {
        call.instance.check_guards(&self.memory)?;
        self.range(0, u64::from(self.count(1)) * item_size as u64, call)
    }
}
