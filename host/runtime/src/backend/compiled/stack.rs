//! The stacks that compiled code runs on. Wasmtime takes it on trust that a thread's own stack has
//! room, and a game's threads seldom have as much as the gate lets a mod use.

use std::cell::Cell;
use std::io;

use corosensei::stack::DefaultStack;

use crate::gate;

/// Several times what the gate allows, so that the gate is always the one to stop a recursion.
pub const WASM_BYTES: usize = gate::DEPTH as usize * 64;

/// What is left for the game's code when a mod calls it from that depth.
const HOST_BYTES: usize = 8 << 20;

/// Only the pages that are used take memory.
struct Spare {
    stack: DefaultStack,
    next: Option<Box<Self>>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Spare>>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn on_own_stack<R>(work: impl FnOnce() -> R) -> io::Result<R> {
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
