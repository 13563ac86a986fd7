//! A gated module, loaded once and instantiated on each side.

use std::ffi::{CStr, CString, c_void};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use towbar_wamr as sys;

use super::{natives, runtime};
use crate::backend::wasm::Parts;
use crate::gate::names;

pub struct Module<G> {
    raw: NonNull<sys::WASMModuleCommon>,
    /// WAMR changes the bytes and keeps pointing into them. They are words for their alignment.
    _bytes: Vec<u64>,
    /// The imports point at its entries.
    pub parts: Arc<Parts<G>>,
}

// SAFETY: a loaded module is only read, and instances are made and dropped under the lock.
unsafe impl<G> Send for Module<G> {}
// SAFETY: as above.
unsafe impl<G> Sync for Module<G> {}

pub(super) fn numbered(number: usize) -> CString {
    CString::new(number.to_string()).unwrap_or_default()
}

impl<G: 'static> Module<G> {
    /// `gated` must come from the gate, and `parts` must be its own.
    pub fn load(gated: &[u8], parts: Arc<Parts<G>>) -> Result<Self, String> {
        let mut bytes = vec![0u64; gated.len().div_ceil(8)];
        let copy = &mut bytemuck::cast_slice_mut(&mut bytes)[..gated.len()];
        copy.copy_from_slice(gated);
        runtime::start()?;
        let unresolved =
            sys::LoadArgs { name: c"".as_ptr().cast_mut(), no_resolve: true, ..Default::default() };
        // SAFETY: `bytes` outlives the module. Without its imports, loading needs no lock: all
        // that it shares is a pointer to the interpreter's table, which it sets to the same value.
        let raw = runtime::explained(|reason, room| unsafe {
            let (start, size) = (copy.as_mut_ptr(), copy.len() as u32);
            sys::wasm_runtime_load_ex(start, size, &unresolved, reason, room)
        })?;
        let module = Self { raw, _bytes: bytes, parts };
        module.resolve_imports().map(|()| module)
    }

    fn resolve_imports(&self) -> Result<(), String> {
        let symbol =
            |name: &CStr, function: natives::Raw, attachment: *const c_void| sys::NativeSymbol {
                symbol: name.as_ptr(),
                func_ptr: function as *mut c_void,
                signature: ptr::null(),
                attachment: attachment.cast_mut(),
            };
        let numbers: Vec<CString> = (0..self.parts.imports.len()).map(numbered).collect();
        let imports = numbers.iter().zip(&self.parts.imports);
        let mut symbols = Vec::from_iter(
            imports
                .map(|(name, it)| symbol(name, natives::call_host::<G>, ptr::from_ref(it).cast())),
        );
        symbols.push(symbol(names::FRAME, natives::report_frame, ptr::null()));
        symbols.push(symbol(names::STEP, natives::report_step::<G>, ptr::null()));

        let _lock = runtime::lock();
        let (module_name, list) = (names::IMPORT_MODULE.as_ptr(), symbols.as_mut_ptr());
        // SAFETY: resolving copies each import's function and attachment out of the list, which is
        // registered only for that long and under the lock.
        let is_resolved = unsafe {
            sys::wasm_runtime_register_natives_raw(module_name, list, symbols.len() as u32) && {
                let is_resolved = sys::wasm_runtime_resolve_symbols(self.raw());
                sys::wasm_runtime_unregister_natives(module_name, list);
                is_resolved
            }
        };
        is_resolved.then_some(()).ok_or_else(|| "there is no memory for its imports".into())
    }

    pub(super) fn raw(&self) -> sys::wasm_module_t {
        self.raw.as_ptr()
    }
}

impl<G> Drop for Module<G> {
    fn drop(&mut self) {
        let _lock = runtime::lock();
        // SAFETY: each instance holds the module, so none is left.
        unsafe { sys::wasm_runtime_unload(self.raw.as_ptr()) }
    }
}
