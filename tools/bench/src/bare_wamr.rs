//! WAMR with nothing around it: no gate, no fuel and no checks. Towbar must have started it.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr;

use anyhow::{Result, ensure};
use wamrx_sys as sys;

/// One export of a module that imports only `core.time.tick`. It is never freed.
#[derive(Clone, Copy)]
pub struct Export {
    environment: sys::wasm_exec_env_t,
    function: sys::wasm_function_inst_t,
}

unsafe extern "C" fn tick(_: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: WAMR gives a raw native room for its result.
    unsafe { *slots = 7 }
}

impl Export {
    pub fn load(module: &[u8], name: &CStr) -> Result<Self> {
        let bytes = module.to_vec().leak();
        let symbol = Box::leak(Box::new(sys::NativeSymbol {
            symbol: c"time.tick".as_ptr(),
            func_ptr: tick as *mut c_void,
            signature: ptr::null(),
            attachment: ptr::null_mut(),
        }));
        // SAFETY: the bytes and the symbol live for ever, each result is checked before it is
        // used, and no other thread is using WAMR.
        unsafe {
            ensure!(sys::wasm_runtime_register_natives_raw(c"core".as_ptr(), symbol, 1));
            let size = bytes.len() as u32;
            let module = sys::wasm_runtime_load(bytes.as_mut_ptr(), size, ptr::null_mut(), 0);
            ensure!(!module.is_null());
            let instance = sys::wasm_runtime_instantiate(module, 0, 0, ptr::null_mut(), 0);
            ensure!(!instance.is_null());
            let environment = sys::wasm_runtime_create_exec_env(instance, 64 << 10);
            let function = sys::wasm_runtime_lookup_function(instance, name.as_ptr());
            ensure!(!environment.is_null() && !function.is_null());
            Ok(Self { environment, function })
        }
    }

    #[inline]
    pub fn call(self, dt: f32) {
        let mut cells = [dt.to_bits(), 0];
        // SAFETY: the function is of this environment's instance, and WAMR checks the count.
        let returned = unsafe {
            sys::wasm_runtime_call_wasm(self.environment, self.function, 1, cells.as_mut_ptr())
        };
        assert!(returned);
    }
}
