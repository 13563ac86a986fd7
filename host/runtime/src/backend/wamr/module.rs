//! A gated module, loaded once and instantiated on each side.

use std::ffi::{CStr, CString, c_void};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use wamrx_sys as sys;

use super::{natives, runtime};
use crate::api::Table;
use crate::gate::names;

pub struct Module<G> {
    raw: NonNull<sys::WASMModuleCommon>,
    /// WAMR changes the bytes and keeps pointing into them. They are words for their alignment.
    _bytes: Vec<u64>,
    /// The imports point at its entries.
    _table: Arc<Table<G>>,
    pub(super) hooks: Vec<WasmHook>,
    /// The name of each function that the module defines, if it has any names.
    pub(super) function_names: Vec<String>,
    pub(super) memory_mib: u32,
}

#[derive(Clone, Copy)]
pub struct WasmHook {
    /// A bit for each parameter that takes two of WAMR's 32-bit cells.
    pub wide_params: u32,
}

// SAFETY: a loaded module is only read, and instances are made and dropped under the lock.
unsafe impl<G> Send for Module<G> {}
// SAFETY: as above.
unsafe impl<G> Sync for Module<G> {}

pub(super) fn numbered(number: usize) -> CString {
    CString::new(number.to_string()).unwrap_or_default()
}

impl<G: 'static> Module<G> {
    /// `gated` must come from the gate. `imports` has the table's entry for each of its imports.
    pub fn load(
        gated: &[u8],
        table: &Arc<Table<G>>,
        imports: &[usize],
        hooks: Vec<WasmHook>,
        function_names: Vec<String>,
        memory_mib: u32,
    ) -> Result<Self, String> {
        let mut bytes = vec![0u64; gated.len().div_ceil(8)];
        let start = bytes.as_mut_ptr().cast::<u8>();
        // SAFETY: the words have room for the bytes.
        unsafe { ptr::copy_nonoverlapping(gated.as_ptr(), start, gated.len()) };

        let symbol =
            |name: &CStr, function: natives::Raw, attachment: *const c_void| sys::NativeSymbol {
                symbol: name.as_ptr(),
                func_ptr: function as *mut c_void,
                signature: ptr::null(),
                attachment: attachment.cast_mut(),
            };
        let numbers: Vec<CString> = (0..imports.len()).map(numbered).collect();
        let entries = imports.iter().map(|&import| ptr::from_ref(&table.functions[import]).cast());
        let mut symbols: Vec<_> = numbers
            .iter()
            .zip(entries)
            .map(|(name, entry)| symbol(name, natives::call_host::<G>, entry))
            .collect();
        symbols.push(symbol(names::FRAME, natives::report_frame, ptr::null()));

        let _lock = runtime::lock()?;
        let (module_name, list) = (names::IMPORT_MODULE.as_ptr(), symbols.as_mut_ptr());
        // SAFETY: loading copies each import's function and attachment out of the list, which is
        // registered only for that long and under the lock. `bytes` outlives the module.
        let raw = unsafe {
            if !sys::wasm_runtime_register_natives_raw(module_name, list, symbols.len() as u32) {
                return Err("there is no memory for its imports".into());
            }
            let raw = runtime::explained(|reason, room| {
                sys::wasm_runtime_load(start, gated.len() as u32, reason, room)
            });
            sys::wasm_runtime_unregister_natives(module_name, list);
            raw?
        };
        Ok(Self { raw, _bytes: bytes, _table: table.clone(), hooks, function_names, memory_mib })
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
