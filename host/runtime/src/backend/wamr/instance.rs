//! A wasm mod on one side: entering it, and finding out why it trapped.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

use wamrx_sys as sys;

use super::module::{Module, WasmHook, numbered};
use super::natives::{self, FRAME_MARKS, RUNNING, Running};
use super::runtime::{self, Stack};
use crate::FaultKind;
use crate::backend::EntryPoint;
use crate::call::{Crossing, InstanceState, MAX_SLOTS};
use crate::fault::Cause;
use crate::gate::names;

/// How many of the innermost functions a report names.
const FRAMES_SHOWN: usize = 32;

struct Owned(NonNull<sys::WASMModuleInstanceCommon>);

pub struct Instance<G> {
    // Declared before the module, which must outlive it.
    raw: Owned,
    module: Arc<Module<G>>,
    stack: Rc<Stack>,
    memory: sys::wasm_memory_inst_t,
    fuel: *mut i64,
    hooks: Vec<(sys::wasm_function_inst_t, WasmHook)>,
}

impl Owned {
    fn function(&self, name: &CStr) -> sys::wasm_function_inst_t {
        // SAFETY: the instance is alive.
        let function = unsafe { sys::wasm_runtime_lookup_function(self.0.as_ptr(), name.as_ptr()) };
        assert!(!function.is_null(), "the gate exports {name:?}");
        function
    }

    /// It stays where it is for as long as the instance lives, and may be unaligned.
    fn global(&self, name: &CStr) -> *mut c_void {
        let mut global = sys::wasm_global_inst_t::default();
        // SAFETY: the instance is alive.
        let found = unsafe {
            sys::wasm_runtime_get_export_global_inst(self.0.as_ptr(), name.as_ptr(), &mut global)
        };
        assert!(found, "the gate exports {name:?}");
        global.global_data
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let _lock = runtime::lock();
        // SAFETY: it is not running, since running borrows it.
        unsafe { sys::wasm_runtime_deinstantiate(self.0.as_ptr()) }
    }
}

impl<G: 'static> Instance<G> {
    /// Runs none of the mod's code.
    pub fn new(module: &Arc<Module<G>>) -> Result<Self, String> {
        let raw = {
            let _lock = runtime::lock()?;
            // SAFETY: the module is loaded. It gets no heap, and no stack of its own.
            runtime::explained(|reason, room| unsafe {
                sys::wasm_runtime_instantiate(module.raw(), 0, 0, reason, room)
            })
        };
        let raw = Owned(raw?);
        let hooks = module
            .hooks
            .iter()
            .enumerate()
            .map(|(number, &hook)| (raw.function(&numbered(number)), hook));
        Ok(Self {
            // SAFETY: the instance is alive.
            stack: unsafe { Stack::of_this_thread(raw.0.as_ptr()) }?,
            // SAFETY: the instance is alive.
            memory: unsafe { sys::wasm_runtime_get_default_memory(raw.0.as_ptr()) },
            fuel: raw.global(names::FUEL).cast(),
            hooks: hooks.collect(),
            module: module.clone(),
            raw,
        })
    }

    pub fn memory_bytes(&self) -> u64 {
        // SAFETY: it is this instance's memory.
        unsafe { natives::memory_bytes(self.memory) }
    }

    #[inline]
    pub fn run(&mut self, entry: EntryPoint, slots: &[u64], cx: Crossing<'_, G>) {
        let (function, WasmHook { wide_params }) = match entry {
            EntryPoint::Hook(number) => self.hooks[number],
            EntryPoint::Initialise => {
                (self.raw.function(names::INITIALISE), WasmHook { wide_params: 0 })
            }
        };
        let mut cells = [MaybeUninit::<u32>::uninit(); 2 * MAX_SLOTS];
        let mut count = 0;
        for (index, &slot) in slots.iter().enumerate() {
            cells[count].write(slot as u32);
            cells[count + 1].write((slot >> 32) as u32);
            count += 1 + (wide_params >> index & 1) as usize;
        }
        let mut running = Running { cx, memory: self.memory, fuel: self.fuel };
        // SAFETY: the fuel is a global of this instance, and `count` cells are set. The frame is
        // of the type that this module's natives expect, and outlives the call.
        let returned = unsafe {
            self.fuel.write_unaligned(running.cx.call.instance.fuel);
            let outer = RUNNING.replace((&raw mut running).cast());
            let returned =
                self.call(function, count as u32, cells.as_mut_ptr().cast(), !outer.is_null());
            RUNNING.set(outer);
            running.cx.call.instance.fuel = self.fuel.read_unaligned();
            returned
        };
        if !returned {
            self.explain_trap(running.cx.call.instance);
        }
    }

    /// # Safety
    /// The function must be this instance's, and `cells` must hold `count` values.
    #[inline]
    unsafe fn call(
        &self,
        function: sys::wasm_function_inst_t,
        count: u32,
        cells: *mut u32,
        is_nested: bool,
    ) -> bool {
        let environment = self.stack.environment();
        // SAFETY: the caller's promise. If another instance is in a call to the host further up
        // this thread, it gets the stack back.
        unsafe {
            let outer = is_nested.then(|| sys::wasm_runtime_get_module_inst(environment));
            sys::wasm_runtime_set_module_inst(environment, self.raw.0.as_ptr());
            let returned = sys::wasm_runtime_call_wasm(environment, function, count, cells);
            if let Some(outer) = outer {
                sys::wasm_runtime_set_module_inst(environment, outer);
            }
            returned
        }
    }

    #[cold]
    fn explain_trap(&self, state: &mut InstanceState) {
        // SAFETY: the instance is alive, the text is copied before it is cleared, and the gate
        // gave these globals this type.
        let (exception, depth_left, grow_failed) = unsafe {
            let text =
                NonNull::new(sys::wasm_runtime_get_exception(self.raw.0.as_ptr()).cast_mut());
            let text =
                text.map(|text| CStr::from_ptr(text.as_ptr()).to_string_lossy().into_owned());
            sys::wasm_runtime_clear_exception(self.raw.0.as_ptr());
            let read = |name: &CStr| self.raw.global(name).cast::<i32>().read_unaligned();
            (text.unwrap_or_default(), read(names::DEPTH_LEFT), read(names::GROW_FAILED))
        };
        let trap = exception.trim_start_matches("Exception: ");
        let (kind, message) = if state.fuel < 0 {
            (FaultKind::Fuel, String::new())
        } else if depth_left < 0 {
            (FaultKind::Depth, "its calls nested too deep, as in an endless recursion".to_owned())
        } else if grow_failed != 0 {
            let limit = self.module.memory_mib;
            (
                FaultKind::Memory,
                format!(
                    "it trapped ({trap}) after it was refused memory: its limit is {limit} MiB"
                ),
            )
        } else {
            (FaultKind::Trap, format!("it trapped: {trap}"))
        };
        state.fault.get_or_insert_with(|| Box::new(Cause::new(kind, message))).stack =
            self.stack_of_names();
    }

    /// The functions that were running, innermost first. One that recursed is named once.
    fn stack_of_names(&self) -> Vec<String> {
        // SAFETY: this function is the gate's, takes nothing, and calls only `report_frame`.
        unsafe { self.call(self.raw.function(names::REPORT_FRAMES), 0, [0; 2].as_mut_ptr(), true) };
        let marks = FRAME_MARKS.take().into_iter().zip(&self.module.function_names);
        let mut active: Vec<(i64, &String)> = marks.filter(|&(mark, _)| mark != 0).collect();
        active.sort();
        let readable = |name: &String| format!("{:#}", rustc_demangle::demangle(name));
        let mut names: Vec<String> = active.into_iter().map(|(_, name)| readable(name)).collect();
        // How Rust's own library raises a panic tells an author nothing.
        let raising = names.iter().rposition(|name| name.starts_with("core::panicking::"));
        names.drain(..raising.map_or(0, |last| last + 1));
        names.truncate(FRAMES_SHOWN);
        names
    }
}
