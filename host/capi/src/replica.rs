//! Replicating the fields of an engine's own objects, over its own network.

use std::collections::VecDeque;
use std::ptr;

use towbar::replication::{Outgoing, Replica, Update};

use crate::boundary::{self, given};
use crate::saves::{blob, tb_blob};
use crate::value::{items, tb_status};

/// Values by object and field, whose meaning is the engine's. The server and each client have one.
#[derive(Default)]
pub struct tb_replica {
    replica: Replica,
    outgoing: Outgoing,
    unread: VecDeque<Update>,
    update: Option<tb_update>,
}

/// What a packet has changed.
#[repr(C)]
pub struct tb_update {
    pub object: u64,
    /// The field that has a new value, unless the object is gone.
    pub field: u32,
    pub is_gone: bool,
}

fn lend(bytes: Option<&[u8]>, size: Option<&mut usize>) -> towbar::Result<*const u8> {
    *given(size)? = bytes.map_or(0, <[u8]>::len);
    Ok(bytes.map_or(ptr::null(), <[u8]>::as_ptr))
}

/// One with no objects.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_new() -> Box<tb_replica> {
    Box::default()
}

/// A field's value, or null if it has none. It lasts until the replica changes.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_get(
    replica: Option<&tb_replica>,
    object: u64,
    field: u32,
    size: Option<&mut usize>,
) -> *const u8 {
    boundary::value(|| lend(given(replica)?.replica.get(object, field), size))
}

/// Sets a field, on the server. The value that it has already costs nothing. One that is not
/// reliable may be missed while it keeps changing, but its first and its last value arrive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_replica_set(
    replica: Option<&mut tb_replica>,
    object: u64,
    field: u32,
    data: *const u8,
    size: usize,
    is_reliable: bool,
) -> tb_status {
    // SAFETY: the engine's promise.
    let value = unsafe { items(data, size) };
    boundary::status(|| given(replica)?.replica.set(object, field, value, is_reliable))
}

/// Removes an object with all its fields, on the server.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_remove(replica: Option<&mut tb_replica>, object: u64) -> tb_status {
    boundary::status(|| given(replica).map(|it| it.replica.remove(object)))
}

/// What every client must be sent reliably, unless it is empty. Call it on the server, once a tick.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_take_outgoing(
    replica: Option<&mut tb_replica>,
) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        let tb_replica { replica, outgoing, .. } = given(replica)?;
        *outgoing = replica.take_outgoing();
        Ok(blob(std::mem::take(&mut outgoing.reliable).concat()))
    })
}

/// The packets that go with that, and may be lost or late. Each has at most 1100 bytes, and lasts
/// until the next tick's are taken. Count `index` from 0 until this is null.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_datagram(
    replica: Option<&tb_replica>,
    index: usize,
    size: Option<&mut usize>,
) -> *const u8 {
    boundary::value(|| lend(given(replica)?.outgoing.unreliable.get(index).map(|it| &**it), size))
}

/// What a client that has just joined is sent reliably, in place of the last packets.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_whole_state(replica: Option<&tb_replica>) -> Option<Box<tb_blob>> {
    boundary::value(|| Ok(blob(given(replica)?.replica.whole_state())))
}

/// Takes in a packet of either kind, on a client. After a failure, leave the server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_replica_receive(
    replica: Option<&mut tb_replica>,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    let packet = unsafe { items(data, size) };
    boundary::status(|| {
        let tb_replica { replica, unread, .. } = given(replica)?;
        replica.receive(packet).map(|updates| *unread = updates.into())
    })
}

/// Takes the next thing that the last packet has changed, or returns null. It lasts until the
/// next one is taken.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_next_update(replica: Option<&mut tb_replica>) -> *const tb_update {
    let Some(tb_replica { unread, update, .. }) = replica else { return ptr::null() };
    *update = unread.pop_front().map(|Update { object, field, .. }| tb_update {
        object,
        field: field.unwrap_or(0),
        is_gone: field.is_none(),
    });
    update.as_ref().map_or(ptr::null(), ptr::from_ref)
}

/// Frees a replica.
#[unsafe(no_mangle)]
pub extern "C" fn tb_replica_free(replica: Option<Box<tb_replica>>) {
    drop(replica);
}
