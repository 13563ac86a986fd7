//! WAMR's state for the process, and for each thread.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::ptr::NonNull;
use std::rc::{Rc, Weak};
use std::sync::{Mutex, MutexGuard, PoisonError};

use wamrx_sys as sys;

use crate::gate;

/// Twice what counted frames can take. Those that are not counted stay well under the rest.
const STACK_BYTES: u32 = gate::DEPTH * 16;

/// How much of the thread's own stack is kept for the game's code. WAMR keeps only 3 KiB.
const NATIVE_STACK_MARGIN: usize = 128 << 10;

unsafe extern "C" {
    /// WAMR's own: the lowest address of this thread's stack, or null if the system does not say.
    fn os_thread_get_stack_boundary() -> *mut u8;
}

/// Starts WAMR if need be, and locks its process-wide lists.
pub fn lock() -> Result<MutexGuard<'static, bool>, String> {
    static STARTED: Mutex<bool> = Mutex::new(false);
    let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the lock keeps this from running twice, or beside any other set-up.
    unsafe {
        if !*started {
            // Its log goes to standard output, which belongs to the game.
            sys::wasm_runtime_set_log_level(sys::WASM_LOG_LEVEL_FATAL);
            *started = sys::wasm_runtime_init();
        }
        if !*started || !sys::wasm_runtime_init_thread_env() {
            return Err("WAMR could not start".into());
        }
    }
    Ok(started)
}

/// Calls a function of WAMR that returns null, and fills a buffer with the reason, when it fails.
pub fn explained<T>(call: impl FnOnce(*mut c_char, u32) -> *mut T) -> Result<NonNull<T>, String> {
    let mut reason = [0u8; 256];
    let result = call(reason.as_mut_ptr().cast(), reason.len() as u32 - 1);
    NonNull::new(result).ok_or_else(|| {
        CStr::from_bytes_until_nul(&reason).unwrap_or_default().to_string_lossy().into()
    })
}

/// The wasm stack. WAMR zeroes the whole of one, so a thread's instances share it.
pub struct Stack(NonNull<sys::WASMExecEnv>);

thread_local! {
    static STACK: RefCell<Weak<Stack>> = const { RefCell::new(Weak::new()) };
}

impl Stack {
    /// # Safety
    /// `instance` must be alive. The stack is pointed at another before each call.
    pub unsafe fn of_this_thread(instance: sys::wasm_module_inst_t) -> Result<Rc<Self>, String> {
        if let Some(stack) = STACK.with_borrow(Weak::upgrade) {
            return Ok(stack);
        }
        // SAFETY: the caller's promise. The boundary is only compared with, and the `Rc` keeps
        // the environment on the thread that the boundary belongs to.
        let stack = unsafe {
            let environment = sys::wasm_runtime_create_exec_env(instance, STACK_BYTES);
            let environment =
                NonNull::new(environment).ok_or("there is no memory for a wasm stack")?;
            if let Some(boundary) = NonNull::new(os_thread_get_stack_boundary()) {
                let margin = boundary.as_ptr().wrapping_add(NATIVE_STACK_MARGIN);
                sys::wasm_runtime_set_native_stack_boundary(environment.as_ptr(), margin);
            }
            Rc::new(Self(environment))
        };
        STACK.set(Rc::downgrade(&stack));
        Ok(stack)
    }

    #[inline]
    pub fn environment(&self) -> sys::wasm_exec_env_t {
        self.0.as_ptr()
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: no instance is left to run on it. Without threads, this only frees it.
        unsafe { sys::wasm_runtime_destroy_exec_env(self.0.as_ptr()) }
    }
}
