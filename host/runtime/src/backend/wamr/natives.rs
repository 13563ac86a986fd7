//! The functions that WAMR calls.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::{ptr, slice};

use wamrx_sys as sys;

use crate::api::Entry;
use crate::backend::Memory;
use crate::backend::dispatch::dispatch;
use crate::call::Crossing;
use crate::gate::PAGE_BYTES;

/// It finds its arguments in the slots, and leaves its result in the first.
pub type Raw = unsafe extern "C" fn(sys::wasm_exec_env_t, *mut u64);

/// What the natives need while an instance runs.
pub struct Running<'a, G> {
    pub cx: Crossing<'a, G>,
    /// Null if the module has none.
    pub memory: sys::wasm_memory_inst_t,
    /// It may be unaligned.
    pub fuel: *mut i64,
}

thread_local! {
    /// The [`Running`] of the instance that this thread is in.
    pub static RUNNING: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };

    /// What [`report_frame`] has been told.
    pub static FRAME_MARKS: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) };
}

/// # Safety
/// `memory` must be null, or belong to an instance that is alive.
#[inline]
pub unsafe fn memory_bytes(memory: sys::wasm_memory_inst_t) -> u64 {
    if memory.is_null() {
        return 0;
    }
    // SAFETY: the caller's promise. The gate sees to it that pages keep their size.
    PAGE_BYTES * unsafe { sys::wasm_memory_get_cur_page_count(memory) }
}

/// # Safety
/// Only WAMR may call this, for an import of a `Module<G>` whose instance is being run.
pub unsafe extern "C" fn call_host<G>(environment: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: `Instance::run` set the frame, and does not touch it until the call returns. The
    // attachment is an entry that the module keeps alive, and the gate matched the import's type
    // to it. The mod cannot run during the call, so its memory neither moves nor changes.
    unsafe {
        let running = &mut *RUNNING.get().cast::<Running<'_, G>>();
        let entry = &*sys::wasm_runtime_get_function_attachment(environment).cast::<Entry<G>>();
        let length = memory_bytes(running.memory);
        let base = if length == 0 {
            ptr::null_mut()
        } else {
            sys::wasm_memory_get_base_address(running.memory)
        };
        running.cx.call.instance.fuel = running.fuel.read_unaligned();
        let arguments = slice::from_raw_parts(slots, entry.slots);
        *slots = dispatch(entry, &mut running.cx, arguments, Memory::linear(base.cast(), length));
        running.fuel.write_unaligned(running.cx.call.instance.fuel);
        if running.cx.call.instance.fault.is_some() {
            sys::wasm_runtime_set_exception(
                sys::wasm_runtime_get_module_inst(environment),
                c"stopped".as_ptr(),
            );
        }
    }
}

/// # Safety
/// Only WAMR may call this, with one argument.
pub unsafe extern "C" fn report_frame(_: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: the caller's promise.
    FRAME_MARKS.with_borrow_mut(|marks| marks.push(unsafe { *slots } as i64));
}
