//! Keeping the library that Towbar is part of in memory.

use std::ffi::c_void;
use std::sync::Once;

/// Towbar's worker threads outlast any host, and would crash in a library that the engine has unloaded.
/// Godot unloads its extensions as it quits. In a program, this does nothing.
#[doc(hidden)]
pub fn stay_loaded() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| pin(stay_loaded as fn() as *const c_void));
}

#[cfg(unix)]
fn pin(address: *const c_void) {
    // SAFETY: zeros are a valid `Dl_info`, and the name that it gets lasts as long as this code. Nothing is loaded.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(address, &mut found) != 0 {
            libc::dlopen(
                found.dli_fname,
                libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE,
            );
        }
    }
}

#[cfg(windows)]
fn pin(address: *const c_void) {
    const PIN_BY_ADDRESS: u32 = 1 | 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
    }
    // SAFETY: with these flags, the second argument is any address in the module.
    unsafe { GetModuleHandleExW(PIN_BY_ADDRESS, address, &mut std::ptr::null_mut()) };
}
