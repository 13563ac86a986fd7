//! The native library's end of the link to its host.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use towbar_abi::native::{HostTable, VERSION};

static HOST: AtomicPtr<HostTable> = AtomicPtr::new(null_mut());

/// # Safety
/// `host` must outlive every use of this library.
#[unsafe(no_mangle)]
unsafe extern "C" fn towbar_mod_entry(host: *const HostTable) -> u32 {
    HOST.store(host.cast_mut(), Release);
    VERSION
}

/// A function of the host, which is looked up when it is first called.
pub struct Import {
    text: &'static str,
    function: AtomicPtr<c_void>,
}

impl Import {
    pub const fn new(text: &'static str) -> Self {
        Self { text, function: AtomicPtr::new(null_mut()) }
    }

    /// # Safety
    /// The slots must be what the function's lowered signature asks for.
    #[inline]
    pub unsafe fn call(&self, slots: &[u64]) -> u64 {
        let mut function = self.function.load(Acquire);
        if function.is_null() {
            function = self.find();
        }
        // SAFETY: the host's table found `function`, so it is set; the slots are the caller's promise.
        unsafe { ((*HOST.load(Acquire)).call)(function, slots.as_ptr(), slots.len() as u32) }
    }

    #[cold]
    fn find(&self) -> *mut c_void {
        // SAFETY: the pointer is null, or a table that outlives this library.
        let host = unsafe { HOST.load(Acquire).as_ref() }.expect("no host has loaded this mod");
        // SAFETY: an import's text ends with a NUL.
        let function = unsafe { (host.find)(self.text.as_ptr()) }.cast_mut();
        assert!(!function.is_null(), "a mod can call its host only from inside a hook");
        self.function.store(function, Release);
        function
    }
}
