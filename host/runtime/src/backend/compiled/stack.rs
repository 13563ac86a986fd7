//! The stacks that compiled code runs on. Wasmtime takes it on trust that a thread's own stack has
//! room, and a game's threads seldom have as much as the gate lets a mod use.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use corosensei::stack::DefaultStack;

use crate::gate;

/// Several times what the gate allows, so that the gate is always the one to stop a recursion.
const WASM_BYTES: usize = gate::DEPTH as usize * 64;

/// What is left for the game's code when a mod calls it from that depth.
const HOST_BYTES: usize = 8 << 20;

/// The same two where mods stay on the thread's own stack. Both fit in the 1 MiB that Windows gives.
const WASM_BYTES_ON_THREAD: usize = 512 << 10;
const HOST_BYTES_ON_THREAD: usize = 192 << 10;

static STAYS_ON_THREAD: AtomicBool = AtomicBool::new(false);

/// Only the pages that are used take memory.
struct Spare {
    stack: DefaultStack,
    next: Option<Box<Self>>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Spare>>> = const { Cell::new(None) };
    static HAS_HAD_ROOM: Cell<bool> = const { Cell::new(false) };
}

/// Has compiled mods run on the stack of the thread that calls them, and not on one of Towbar's.
/// An engine with a garbage collector needs that, since the collector must find each thread on its own
/// stack. Call it before any mod is prepared. It holds for the whole process.
///
/// A compiled mod is then stopped once it has used 512 KiB of that stack. On a thread with less
/// room than that, mods stay on WAMR.
pub fn stay_on_thread_stack() {
    STAYS_ON_THREAD.store(true, Relaxed);
}

/// What Wasmtime lets a mod use.
pub fn wasm_bytes() -> usize {
    if STAYS_ON_THREAD.load(Relaxed) { WASM_BYTES_ON_THREAD } else { WASM_BYTES }
}

/// Fails if no compiled mod could be entered from here.
pub fn require_room() -> Result<(), String> {
    const NEEDED: usize = WASM_BYTES_ON_THREAD + HOST_BYTES_ON_THREAD;
    if !STAYS_ON_THREAD.load(Relaxed) {
        return Ok(());
    }
    if stacker::remaining_stack().is_none_or(|left| left < NEEDED) {
        return Err(format!("the game's thread has under {} KiB of stack left", NEEDED >> 10));
    }
    HAS_HAD_ROOM.set(true);
    Ok(())
}

/// Whether this thread may have compiled mods, and has gone too deep to enter another.
pub fn is_crowded() -> bool {
    HAS_HAD_ROOM.get() && require_room().is_err()
}

#[inline(always)]
pub fn on_own_stack<R>(work: impl FnOnce() -> R) -> io::Result<R> {
    if STAYS_ON_THREAD.load(Relaxed) {
        return require_room().map(|()| work()).map_err(io::Error::other);
    }
    let mut spare = match SPARE.try_with(Cell::take) {
        Ok(Some(spare)) => spare,
        _ => Box::new(Spare { stack: DefaultStack::new(WASM_BYTES + HOST_BYTES)?, next: None }),
    };
    SPARE.try_with(|first| first.set(spare.next.take())).ok();
    let result = corosensei::on_stack(&mut spare.stack, work);
    SPARE
        .try_with(|first| {
            spare.next = first.take();
            first.set(Some(spare));
        })
        .ok();
    Ok(result)
}

/// Whether this runs further down the stack that has the address.
pub fn is_below(address: usize) -> bool {
    address.wrapping_sub((&raw const address).addr()) < WASM_BYTES + HOST_BYTES
}
