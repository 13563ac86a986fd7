//! The functions that WAMR calls.

use std::ptr::NonNull;
use std::slice;

use towbar_wamr as sys;

use crate::api::Entry;
use crate::backend::Memory;
use crate::backend::dispatch::dispatch;
use crate::backend::wasm::{RUNNING, note_frame};
use crate::call::Crossing;
use crate::gate::PAGE_BYTES;

/// It finds its arguments in the slots, and leaves its result in the first.
pub type Raw = unsafe extern "C" fn(sys::wasm_exec_env_t, *mut u64);

/// What the natives need while an instance runs.
pub struct Running<'a, G> {
    pub cx: Crossing<'a, G>,
    pub instance: *const super::Instance<G>,
    /// Null if the module has none.
    pub memory: sys::wasm_memory_inst_t,
    /// It may be unaligned.
    pub fuel: *mut i64,
}

/// Where a memory is just now, and its size.
///
/// # Safety
/// `memory` must be null, or belong to an instance that is alive.
#[inline]
pub unsafe fn memory_of(memory: sys::wasm_memory_inst_t) -> (NonNull<u8>, u64) {
    // SAFETY: the caller's promise. The gate sees to it that pages keep their size.
    unsafe {
        match (!memory.is_null()).then(|| sys::wasm_memory_get_base_address(memory).cast()) {
            Some(base) if let Some(base) = NonNull::new(base) => {
                (base, PAGE_BYTES * sys::wasm_memory_get_cur_page_count(memory))
            }
            _ => (NonNull::dangling(), 0),
        }
    }
}

/// # Safety
/// Only WAMR may call this, for an import of a `Module<G>` whose instance is being run.
pub unsafe extern "C" fn call_host<G: 'static>(environment: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: `Instance::run` set the frame, and does not touch it until the call returns. The
    // attachment is an entry that the module keeps alive, and the gate matched the import's type
    // to it. The mod runs during the call only within `Args::scoped`, which finds its memory anew.
    unsafe {
        let running = &mut *RUNNING.get().cast::<Running<'_, G>>();
        let entry = &*sys::wasm_runtime_get_function_attachment(environment).cast::<Entry<G>>();
        let (base, length) = memory_of(running.memory);
        running.cx.call.instance.fuel = running.fuel.read_unaligned();
        let arguments = slice::from_raw_parts(slots, entry.slots);
        *slots = dispatch(entry, &mut running.cx, arguments, Memory::linear(base.as_ptr(), length));
        running.fuel.write_unaligned(running.cx.call.instance.fuel);
        if running.cx.call.instance.was_refused {
            (*running.instance).note_refusal(&mut running.cx.call.instance);
        }
        if running.cx.call.instance.fault.is_some() {
            sys::wasm_runtime_set_exception(
                sys::wasm_runtime_get_module_inst(environment),
                c"stopped".as_ptr(),
            );
        }
    }
}

/// # Safety
/// As for [`call_host`], with two arguments.
pub unsafe extern "C" fn report_step<G>(_: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: the caller's promise.
    unsafe {
        let running = &mut *RUNNING.get().cast::<Running<'_, G>>();
        let profile = &mut running.cx.call.instance.functions;
        profile.iter_mut().for_each(|it| it.step(*slots as i32, *slots.add(1) as i64));
    }
}

/// # Safety
/// Only WAMR may call this, with one argument.
pub unsafe extern "C" fn report_frame(_: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: the caller's promise.
    note_frame(unsafe { *slots } as i64);
}
