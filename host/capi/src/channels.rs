//! The channels of a game's IDL. Each function works between hooks, and while a mod calls the engine.

use std::ffi::{c_char, c_void};
use std::ptr;

use towbar::glue::{ChannelInfo, Kind, RawEvents, RawSlots};
use towbar::{Result, Slot};

use crate::access::Need;
use crate::boundary::{self, given, invalid, text};
use crate::host::tb_host;
use crate::value::{Handle, items, tb_status, tb_type};

/// For generated code, like the functions that take one.
#[repr(C)]
pub struct tb_channel {
    name: *const c_char,
    shape: *const c_char,
    /// Null for a ring.
    object: Option<&'static tb_type>,
}

impl tb_channel {
    pub(crate) fn info(&self) -> Result<ChannelInfo> {
        // SAFETY: a table's strings are literals.
        Ok(unsafe { ChannelInfo { name: text(self.name)?, shape: text(self.shape)? } })
    }
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
unsafe fn with_slots<T>(
    host: *const tb_host,
    channel: Option<&tb_channel>,
    work: impl FnOnce(RawSlots<'_>, &'static Kind) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller's promise.
    let (host, channel) = (unsafe { tb_host::on_this_thread(host) }?, given(channel)?);
    let Some(Handle::Class(place)) = channel.object.and_then(tb_type::handle) else {
        return Err(invalid("a ring has no slots"));
    };
    let (info, kind) = (channel.info()?, host.tables.kinds[place]);
    host.with(Need::Facts, |mods, _| work(mods.raw_slots(info), kind))
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
unsafe fn with_events<T: Default>(
    host: *const tb_host,
    channel: Option<&tb_channel>,
    work: impl FnOnce(RawEvents<'_>) -> Result<T>,
) -> T {
    boundary::value(|| {
        // SAFETY: the caller's promise.
        let (host, info) = (unsafe { tb_host::on_this_thread(host) }?, given(channel)?.info()?);
        host.with(Need::Facts, |mods, _| work(mods.raw_events(info)))
    })
}

fn give(slot: Slot, index: Option<&mut u32>, generation: Option<&mut u32>) -> Result {
    (*given(index)?, *given(generation)?) = (slot.index, slot.generation);
    Ok(())
}

/// A failure leaves the count at 0.
fn zeroed(count: Option<&mut usize>) -> Result<&mut usize> {
    let count = given(count)?;
    *count = 0;
    Ok(count)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_channel_items(
    host: *mut tb_host,
    channel: Option<&tb_channel>,
    count: Option<&mut usize>,
) -> *mut c_void {
    let count = zeroed(count);
    let look = |mut slots: RawSlots<'_>, _| {
        *count? = slots.generations().len();
        Ok(slots.bytes().as_mut_ptr().cast())
    };
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe { with_slots(host, channel, look) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_channel_generations(
    host: *mut tb_host,
    channel: Option<&tb_channel>,
    count: Option<&mut usize>,
) -> *const u32 {
    let count = zeroed(count);
    let look = |slots: RawSlots<'_>, _| {
        *count? = slots.generations().len();
        Ok(slots.generations().as_ptr())
    };
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe { with_slots(host, channel, look) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_channel_add(
    host: *mut tb_host,
    channel: Option<&tb_channel>,
    key: u64,
    index: Option<&mut u32>,
    generation: Option<&mut u32>,
) -> tb_status {
    let add = |mut slots: RawSlots<'_>, kind| give(slots.add(kind, key)?, index, generation);
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe { with_slots(host, channel, add) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_channel_remove(
    host: *mut tb_host,
    channel: Option<&tb_channel>,
    key: u64,
) -> bool {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        with_slots(host, channel, |mut it, kind| Ok(it.remove(kind, key)))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_channel_slot_of(
    host: *mut tb_host,
    channel: Option<&tb_channel>,
    key: u64,
    index: Option<&mut u32>,
    generation: Option<&mut u32>,
) -> bool {
    let find = |slots: RawSlots<'_>, kind| {
        slots
            .slot_of(kind, key)
            .map_or(Ok(false), |slot| give(slot, index, generation).map(|()| true))
    };
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe { with_slots(host, channel, find) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_channel_object_in(
    host: *mut tb_host,
    channel: Option<&tb_channel>,
    index: u32,
    generation: u32,
    key: Option<&mut u64>,
) -> bool {
    let find = |slots: RawSlots<'_>, _| {
        let key = given(key)?;
        Ok(slots.key_in(Slot { index, generation }).map(|found| *key = found).is_some())
    };
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe { with_slots(host, channel, find) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_ring_send(
    host: *mut tb_host,
    ring: Option<&tb_channel>,
    events: *const c_void,
    count: usize,
) -> usize {
    // SAFETY: the engine's promise. The events are copied first, since they may be received ones.
    unsafe {
        with_events(host, ring, |mut ring| {
            let bytes = items(events.cast::<u8>(), count * ring.item_size()).to_vec();
            Ok(bytes.len() / ring.item_size() - ring.send(&bytes))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_ring_receive(
    host: *mut tb_host,
    ring: Option<&tb_channel>,
    count: Option<&mut usize>,
) -> *const c_void {
    let count = zeroed(count);
    let receive = |mut ring: RawEvents<'_>| {
        let (count, size) = (count?, ring.item_size());
        let bytes = ring.receive();
        *count = bytes.len() / size;
        Ok(ptr::from_ref(bytes).cast())
    };
    // SAFETY: the engine's promise.
    unsafe { with_events(host, ring, receive) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_ring_dropped(host: *mut tb_host, ring: Option<&tb_channel>) -> u64 {
    // SAFETY: the engine's promise.
    unsafe { with_events(host, ring, |ring| Ok(ring.dropped())) }
}
