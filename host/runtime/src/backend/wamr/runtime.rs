//! WAMR's state for the process, and for each thread.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::ptr::{self, NonNull};
use std::rc::{Rc, Weak};
use std::sync::{Mutex, MutexGuard, PoisonError};

use towbar_wamr as sys;

use crate::gate;

/// Twice what counted frames can take. Those that are not counted stay well under the rest.
const STACK_BYTES: u32 = gate::DEPTH * 16;

/// How much of the thread's own stack is kept for the game's code. WAMR keeps only 3 KiB.
const NATIVE_STACK_MARGIN: usize = 128 << 10;

/// The lowest address of this thread's stack, or null if the system does not say.
#[cfg(not(windows))]
fn native_stack_end() -> *mut u8 {
    unsafe extern "C" {
        safe fn os_thread_get_stack_boundary() -> *mut u8;
    }
    os_thread_get_stack_boundary()
}

/// WAMR keeps its answer in a `__declspec(thread)`, which under MinGW all threads share.
#[cfg(windows)]
fn native_stack_end() -> *mut u8 {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetCurrentThreadStackLimits(low: &mut usize, high: &mut usize);
    }
    let (mut low, mut high) = (0, 0);
    GetCurrentThreadStackLimits(&mut low, &mut high);
    ptr::without_provenance_mut(low)
}

/// Starts WAMR for the process and for this thread, if need be.
pub fn start() -> Result<(), String> {
    // SAFETY: WAMR has started.
    let is_ready = sys::start() && unsafe { sys::wasm_runtime_init_thread_env() };
    is_ready.then_some(()).ok_or_else(|| "WAMR could not start".into())
}

/// Locks WAMR's process-wide lists.
pub fn lock() -> MutexGuard<'static, ()> {
    static LISTS: Mutex<()> = Mutex::new(());
    LISTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls a function of WAMR that returns null, and fills a buffer with the reason, when it fails.
pub fn explained<T>(call: impl FnOnce(*mut c_char, u32) -> *mut T) -> Result<NonNull<T>, String> {
    let mut reason = [0u8; 256];
    let result = call(reason.as_mut_ptr().cast(), reason.len() as u32 - 1);
    NonNull::new(result).ok_or_else(|| {
        CStr::from_bytes_until_nul(&reason).unwrap_or_default().to_string_lossy().into()
    })
}

/// A wasm stack.
pub struct Stack {
    environment: NonNull<sys::WASMExecEnv>,
    /// The instance that it was last pointed at.
    instance: Cell<sys::wasm_module_inst_t>,
}

/// WAMR zeroes the whole of a stack, so a thread's instances share them.
pub struct Stacks {
    pub outermost: Stack,
    /// The lowest address of the thread's own stack, or 0.
    native_end: usize,
    /// For a call inside another, which has a whole stack too, however deep its caller is.
    spare: RefCell<Vec<Stack>>,
}

thread_local! {
    static STACKS: RefCell<Weak<Stacks>> = const { RefCell::new(Weak::new()) };
}

impl Stacks {
    /// # Safety
    /// `instance` must be alive.
    pub unsafe fn of_this_thread(instance: sys::wasm_module_inst_t) -> Result<Rc<Self>, String> {
        if let Some(stacks) = STACKS.with_borrow(Weak::upgrade) {
            return Ok(stacks);
        }
        // SAFETY: the caller's promise. The `Rc` keeps the stack on the thread of its boundary.
        let outermost = unsafe {
            let boundary = NonNull::new(native_stack_end());
            let margin = boundary.map(|it| it.as_ptr().wrapping_add(NATIVE_STACK_MARGIN));
            Stack::new(instance, margin.unwrap_or_default())?
        };
        let stacks = Rc::new(Self {
            outermost,
            native_end: native_stack_end().addr(),
            spare: RefCell::default(),
        });
        STACKS.set(Rc::downgrade(&stacks));
        Ok(stacks)
    }

    /// Whether an address lies past the thread's own stack, as those of an engine's fiber may.
    #[inline(always)]
    pub fn is_elsewhere(&self, address: usize) -> bool {
        address < self.native_end
    }

    /// # Safety
    /// `instance` must be alive.
    pub unsafe fn with_spare(
        &self,
        instance: sys::wasm_module_inst_t,
        work: impl FnOnce(&Stack),
    ) -> Result<(), String> {
        let spare = self.spare.borrow_mut().pop();
        // Compiled code and fibers call from a stack that is not the thread's, so no boundary holds.
        // SAFETY: the caller's promise.
        let stack =
            spare.map_or_else(|| unsafe { Stack::new(instance, ptr::dangling_mut()) }, Ok)?;
        work(&stack);
        self.spare.borrow_mut().push(stack);
        Ok(())
    }
}

impl Stack {
    /// # Safety
    /// `instance` must be alive. `boundary` is only compared with.
    unsafe fn new(instance: sys::wasm_module_inst_t, boundary: *mut u8) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        unsafe {
            let environment = sys::wasm_runtime_create_exec_env(instance, STACK_BYTES);
            let environment =
                NonNull::new(environment).ok_or("there is no memory for a wasm stack")?;
            sys::wasm_runtime_set_native_stack_boundary(environment.as_ptr(), boundary);
            Ok(Self { environment, instance: Cell::new(instance) })
        }
    }

    /// Returns whether the function did.
    ///
    /// # Safety
    /// Nothing may be running on this stack. The function must be the instance's, and `cells`
    /// must hold `count` values. The function must take and give only numbers.
    #[inline]
    pub unsafe fn call(
        &self,
        instance: sys::wasm_module_inst_t,
        function: sys::wasm_function_inst_t,
        count: u32,
        cells: *mut u32,
    ) -> bool {
        // SAFETY: the caller's promise.
        unsafe {
            if self.instance.replace(instance) != instance {
                sys::wasm_runtime_set_module_inst(self.environment.as_ptr(), instance);
            }
            sys::wasm_call_function(self.environment.as_ptr(), function, count, cells)
        }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: no instance is left to run on it. Without threads, this only frees it.
        unsafe { sys::wasm_runtime_destroy_exec_env(self.environment.as_ptr()) }
    }
}
