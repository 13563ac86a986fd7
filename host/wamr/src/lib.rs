//! WAMR's raw C API, for Towbar's runtime. Start it with [`start`], and never with `wasm_runtime_init`.

#![allow(unsafe_code, reason = "it is the C API")]

#[allow(
    warnings,
    missing_docs,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    reason = "generated"
)]
mod bindings {
    include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
}
mod memories;

use std::ffi::{c_uint, c_void};
use std::sync::LazyLock;

pub use bindings::*;

unsafe extern "C" {
    /// `wasm_runtime_call_wasm` without its search for references among the arguments and results.
    pub fn wasm_call_function(
        environment: wasm_exec_env_t,
        function: wasm_function_inst_t,
        count: u32,
        cells: *mut u32,
    ) -> bool;
}

/// The `mem_alloc_usage_t` of a module's memory.
const LINEAR_MEMORY: c_uint = 1;

extern "C" fn allocate(usage: c_uint, size: c_uint) -> *mut c_void {
    match usage {
        LINEAR_MEMORY => memories::grow(std::ptr::null_mut(), size as usize),
        // SAFETY: it has no conditions.
        _ => unsafe { libc::malloc(size as usize) },
    }
}

unsafe extern "C" fn reallocate(
    usage: c_uint,
    _: bool,
    old: *mut c_void,
    size: c_uint,
) -> *mut c_void {
    match usage {
        LINEAR_MEMORY => memories::grow(old, size as usize),
        // SAFETY: WAMR had it from `allocate`.
        _ => unsafe { libc::realloc(old, size as usize) },
    }
}

unsafe extern "C" fn free(usage: c_uint, old: *mut c_void) {
    match usage {
        LINEAR_MEMORY => memories::free(old),
        // SAFETY: WAMR had it from `allocate`.
        _ => unsafe { libc::free(old) },
    }
}

/// Starts WAMR for the process, if need be, and returns whether it is running.
///
/// ```
/// assert!(towbar_wamr::start());
/// ```
pub fn start() -> bool {
    static HAS_STARTED: LazyLock<bool> = LazyLock::new(|| {
        let mut arguments =
            RuntimeInitArgs { mem_alloc_type: Alloc_With_Allocator, ..Default::default() };
        arguments.mem_alloc_option.allocator = MemAllocOption__bindgen_ty_2 {
            malloc_func: allocate as *mut c_void,
            realloc_func: reallocate as *mut c_void,
            free_func: free as *mut c_void,
            user_data: std::ptr::null_mut(),
        };
        // SAFETY: it runs once, and the three functions have the types that this build calls.
        unsafe {
            // Its log goes to standard output, which belongs to the game.
            wasm_runtime_set_log_level(WASM_LOG_LEVEL_FATAL);
            wasm_runtime_full_init(&mut arguments)
        }
    });
    *HAS_STARTED
}

/// WAMR's build for MinGW refers to this, and leaves it out. It is never called for raw natives.
#[cfg(all(windows, target_env = "gnu"))]
#[unsafe(export_name = "invokeNative")]
extern "C" fn invoke_native() {
    std::process::abort()
}
