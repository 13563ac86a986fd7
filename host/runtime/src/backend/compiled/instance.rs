//! A compiled mod on one side, and taking over from its interpreted twin.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr;
use std::sync::Arc;

use wasmtime::{AsContextMut, Module, Store, Val};

use super::exports::{Exports, Running};
use super::imports::{self, OwnMemory};
use super::stack;
use crate::Level;
use crate::backend::wasm::Parts;
use crate::backend::{EntryPoint, Memory};
use crate::call::Crossing;
use crate::gate::{Number, PAGE_BYTES, WrittenPages, names};

/// The smallest page of any system.
const SYSTEM_PAGE_BYTES: usize = 4096;

pub struct Instance<G> {
    store: Store<OwnMemory>,
    memory: wasmtime::Memory,
    exports: Exports<G>,
}

impl<G: 'static> Instance<G> {
    /// Runs none of the mod's code. `parts` must be the module's own.
    pub fn new(module: &Module, parts: &Arc<Parts<G>>) -> Result<Self, String> {
        let mut store = Store::new(module.engine(), None);
        let types = module.imports().map(|import| import.ty().unwrap_func().clone());
        let mut imports = Vec::from_iter(
            types.zip(&parts.imports).map(|(ty, &it)| imports::host_function(&mut store, ty, it)),
        );
        imports.push(imports::report_frame(&mut store));
        if module.imports().len() > imports.len() {
            imports.push(imports::report_step::<G>(&mut store));
        }
        let raw = wasmtime::Instance::new(&mut store, module, &imports)
            .map_err(|cause| format!("Wasmtime could not instantiate it: {cause:#}"))?;
        let memory = raw.get_memory(&mut store, names::text(names::MEMORY));
        *store.data_mut() = memory;
        let hooks =
            (0..parts.wide_params.len()).map(|it| raw.get_func(&mut store, &it.to_string()));
        let (hooks, memory) =
            hooks.collect::<Option<_>>().zip(memory).expect("the gate exports these");
        Ok(Self { store, memory, exports: Exports { raw, hooks, parts: parts.clone() } })
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory.data_size(&self.store) as u64
    }

    pub fn memory(&mut self) -> &mut [u8] {
        self.memory.data_mut(&mut self.store)
    }

    fn grow_to(&mut self, bytes: u64) -> Result<(), String> {
        let pages = (bytes - self.memory_bytes()) / PAGE_BYTES;
        let grown = self.memory.grow(&mut self.store, pages);
        grown.map(drop).map_err(|cause| format!("there is no memory to move it to: {cause}"))
    }

    /// Has the system hand over the pages, which takes far longer than copying into them.
    pub fn make_room(&mut self, bytes: u64) -> Result<(), String> {
        self.grow_to(bytes)?;
        self.memory().iter_mut().step_by(SYSTEM_PAGE_BYTES).for_each(|it| *it = black_box(0));
        Ok(())
    }

    /// The bits of each global that is a part of its state.
    pub fn globals(&mut self) -> Vec<u64> {
        let read = |&(index, _): &(u32, Number)| {
            let global = self.exports.raw.get_global(&mut self.store, &names::global(index));
            match global.expect("the gate exports it").get(&mut self.store) {
                Val::I32(bits) => (bits as u32).into(),
                Val::I64(bits) => bits as u64,
                Val::F32(bits) => bits.into(),
                Val::F64(bits) => bits,
                _ => unreachable!("its state has only numbers"),
            }
        };
        self.exports.parts.state.iter().flatten().map(read).collect()
    }

    pub fn marks_of_writes(&mut self) -> u64 {
        let global = self.exports.raw.get_global(&mut self.store, names::text(names::WRITTEN));
        global.expect("the gate exports it").get(&mut self.store).unwrap_i64() as u64
    }

    /// Goes on from another instance's memory and [globals](crate::backend::wamr::Instance::globals).
    pub fn take_over(
        &mut self,
        memory: &[u8],
        written: WrittenPages,
        globals: &[u64],
    ) -> Result<(), String> {
        self.grow_to(memory.len() as u64)?;
        for span in written.spans(memory.len()) {
            self.memory()[span.clone()].copy_from_slice(&memory[span]);
        }
        for (&(index, ty), &bits) in self.exports.parts.state.iter().flatten().zip(globals) {
            let value = match ty {
                Number::I32 => Val::I32(bits as i32),
                Number::I64 => Val::I64(bits as i64),
                Number::F32 => Val::F32(bits as u32),
                Number::F64 => Val::F64(bits),
            };
            let global = self.exports.raw.get_global(&mut self.store, &names::global(index));
            let set = global.expect("the gate exports it").set(&mut self.store, value);
            set.map_err(|cause| cause.to_string())?;
        }
        Ok(())
    }

    /// It switches to a stack of ours, unless it `IS_ON_STACK`, near the top of one.
    #[inline(always)]
    pub fn run<const IS_ON_STACK: bool>(
        &mut self,
        entry: EntryPoint,
        slots: &[u64],
        cx: Crossing<'_, G>,
    ) {
        self.exports.run::<IS_ON_STACK>(self.store.as_context_mut(), entry, slots, cx);
    }

    /// # Safety
    /// `frame` must be what `RUNNING` was in a call that is still waiting, and that has no use for
    /// the memory meanwhile.
    pub unsafe fn enter_again(
        frame: *mut c_void,
        entry: EntryPoint,
        slots: &[u64],
        mut cx: Crossing<'_, G>,
    ) {
        let running = frame.cast::<Running<'_, G>>();
        // SAFETY: the caller's promise.
        let (exports, caller) = unsafe {
            (*running).fuel_after_growing = i64::MAX;
            (&*(*running).exports, &mut *(*running).caller)
        };
        if !stack::is_below(ptr::from_mut(caller).addr()) {
            let text =
                "the game ran a `@scoped` callback on another fiber than the call that brought it";
            return cx.call.log_folded(Level::Error, text);
        }
        exports.run::<true>(caller.as_context_mut(), entry, slots, cx);
    }

    /// # Safety
    /// As for [`enter_again`](Self::enter_again). The result must not outlive that call.
    pub unsafe fn memory_in<'a>(frame: *mut c_void) -> Memory<'a> {
        // SAFETY: the caller's promise.
        let caller = unsafe { &mut *(*frame.cast::<Running<'a, G>>()).caller };
        let memory = *caller.data();
        Memory::of(memory.map_or(&mut [], |memory| memory.data_mut(caller)))
    }
}
