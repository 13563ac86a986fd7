//! A wasm mod on one side: entering it, and reading what it holds.

use std::ffi::{CStr, CString, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::rc::Rc;
use std::slice;
use std::sync::Arc;

use towbar_wamr as sys;

use super::module::{Module, numbered};
use super::natives::{self, Running};
use super::runtime::{self, Stack, Stacks};
use crate::FaultKind;
use crate::backend::wasm::{RUNNING, Trapped};
use crate::backend::{EntryPoint, Memory, prefetch};
use crate::call::{Crossing, InstanceState, MAX_SLOTS};
use crate::gate::{Number, PAGE_BYTES, names};

struct Owned<G> {
    raw: NonNull<sys::WASMModuleInstanceCommon>,
    module: Arc<Module<G>>,
}

// SAFETY: an instance that is not running belongs to no thread.
unsafe impl<G> Send for Owned<G> {}

pub struct Instance<G> {
    own: Owned<G>,
    stacks: Rc<Stacks>,
    memory: sys::wasm_memory_inst_t,
    fuel: *mut i64,
    written: *const u64,
    /// Null unless the module has lines.
    last_call: *const i32,
    /// Each with its [wide parameters](crate::backend::wasm::Parts::wide_params).
    hooks: Box<[(sys::wasm_function_inst_t, u64)]>,
    /// Where its data began when it was made, and its last hook. They are only ever prefetched.
    likely_read: [usize; 2],
}

impl<G> Owned<G> {
    fn function(&self, name: &CStr) -> sys::wasm_function_inst_t {
        // SAFETY: the instance is alive.
        let found = unsafe { sys::wasm_runtime_lookup_function(self.raw.as_ptr(), name.as_ptr()) };
        assert!(!found.is_null(), "the gate exports {name:?}");
        found
    }

    fn numbered_global(&self, index: u32) -> *mut c_void {
        self.global(&CString::new(names::global(index)).unwrap_or_default())
    }

    /// It stays where it is for as long as the instance lives, and may be unaligned.
    fn global(&self, name: &CStr) -> *mut c_void {
        let mut global = sys::wasm_global_inst_t::default();
        // SAFETY: the instance is alive.
        let found = unsafe {
            sys::wasm_runtime_get_export_global_inst(self.raw.as_ptr(), name.as_ptr(), &mut global)
        };
        assert!(found, "the gate exports {name:?}");
        global.global_data
    }
}

impl<G> Drop for Owned<G> {
    fn drop(&mut self) {
        let _lock = runtime::lock();
        // SAFETY: it is not running, since running borrows it.
        unsafe { sys::wasm_runtime_deinstantiate(self.raw.as_ptr()) }
    }
}

impl<G: 'static> Instance<G> {
    /// Runs none of the mod's code.
    pub fn new(module: &Arc<Module<G>>) -> Result<Self, String> {
        runtime::start()?;
        let raw = {
            let _lock = runtime::lock();
            // SAFETY: the module is loaded. It gets no heap, and no stack of its own.
            runtime::explained(|reason, room| unsafe {
                sys::wasm_runtime_instantiate(module.raw(), 0, 0, reason, room)
            })
        };
        let own = Owned { raw: raw?, module: module.clone() };
        let hooks = module.parts.wide_params.iter().enumerate();
        let mut instance = Self {
            // SAFETY: the instance is alive.
            stacks: unsafe { Stacks::of_this_thread(own.raw.as_ptr()) }?,
            // SAFETY: the instance is alive.
            memory: unsafe { sys::wasm_runtime_get_default_memory(own.raw.as_ptr()) },
            fuel: own.global(names::FUEL).cast(),
            written: own.global(names::WRITTEN).cast(),
            last_call: (module.parts.lines.as_ref())
                .map_or(std::ptr::null(), |_| own.global(names::LAST_CALL).cast()),
            hooks: hooks.map(|(number, &wide)| (own.function(&numbered(number)), wide)).collect(),
            likely_read: [0; 2],
            own,
        };
        let memory = instance.memory().as_ptr_range();
        let data =
            module.parts.footprint.written.spans(memory.end.addr() - memory.start.addr()).next();
        instance.likely_read = [
            memory.start.addr() + data.map_or(0, |span| span.start),
            instance.hooks.last().map_or(0, |hook| hook.0.addr()),
        ];
        Ok(instance)
    }

    /// Among thousands of scripts, none is still in the cache when its turn comes. A call then waits
    /// for one miss after another, unless they have all been asked for a turn earlier.
    #[inline]
    pub fn prefetch(&self) {
        let [data, hook] = self.likely_read;
        prefetch(data, 2);
        // Its imports lie before its own functions, and more of WAMR's records after its globals.
        prefetch(hook.wrapping_sub(256), 6);
        prefetch(self.hooks.as_ptr().addr(), 1);
        prefetch(self.own.raw.as_ptr().addr(), 6);
        prefetch(self.memory.addr(), 2);
        prefetch(self.fuel.addr(), 6);
    }

    pub fn memory_bytes(&self) -> u64 {
        // SAFETY: it is this instance's memory.
        unsafe { natives::memory_of(self.memory) }.1
    }

    pub fn memory(&mut self) -> &mut [u8] {
        // SAFETY: it is this instance's memory, and nothing runs while that is borrowed.
        unsafe {
            let (base, length) = natives::memory_of(self.memory);
            slice::from_raw_parts_mut(base.as_ptr(), length as usize)
        }
    }

    /// The bits of each global that is a part of its state.
    pub fn globals(&self) -> Vec<u64> {
        let read = |&(index, ty): &(u32, Number)| {
            let place = self.own.numbered_global(index);
            // SAFETY: the global has this type.
            unsafe {
                match ty {
                    Number::I32 | Number::F32 => place.cast::<u32>().read_unaligned().into(),
                    Number::I64 | Number::F64 => place.cast::<u64>().read_unaligned(),
                }
            }
        };
        self.own.module.parts.state.iter().flatten().map(read).collect()
    }

    /// For one that has not run. It sets its [globals](Self::globals), and gives its memory at this size, as zeros.
    pub fn start_over(&mut self, bytes: u64, globals: &[u64]) -> Option<&mut [u8]> {
        let state = self.own.module.parts.state.as_ref().filter(|it| it.len() == globals.len())?;
        let pages = bytes.checked_sub(self.memory_bytes())? / PAGE_BYTES;
        // SAFETY: the instance is alive and not running, and each global has its type.
        unsafe {
            for (&(index, ty), &bits) in state.iter().zip(globals) {
                let place = self.own.numbered_global(index);
                match ty {
                    Number::I32 | Number::F32 => place.cast::<u32>().write_unaligned(bits as u32),
                    Number::I64 | Number::F64 => place.cast::<u64>().write_unaligned(bits),
                }
            }
            sys::wasm_runtime_enlarge_memory(self.own.raw.as_ptr(), pages.min(1 << 16))
                .then_some(())?;
        }
        // Pages that were never written must stay untouched, or they would take memory.
        for span in self.own.module.parts.footprint.written.spans(self.memory().len()) {
            let pages = self.memory()[span].chunks_mut(4096);
            pages.filter(|page| **page != [0; 4096]).for_each(|page| page.fill(0));
        }
        Some(self.memory())
    }

    #[inline]
    pub fn marks_of_writes(&self) -> u64 {
        // SAFETY: it is a global of this instance.
        unsafe { self.written.read_unaligned() }
    }

    pub(super) fn note_refusal(&self, state: &mut InstanceState) {
        // SAFETY: a module that has lines has this global, of this type.
        let last_call = || unsafe { self.last_call.read_unaligned() };
        self.own.module.parts.note_refusal(state, last_call);
    }

    /// What its global holds. Only [`Fuel::Global`](crate::gate::Fuel::Global) keeps that up to date.
    pub fn stored_fuel(&self) -> i64 {
        // SAFETY: it is a global of this instance.
        unsafe { self.fuel.read_unaligned() }
    }

    /// What is left of it, for another thread to free: a large memory takes milliseconds.
    pub fn into_remains(self) -> impl Send {
        self.own
    }

    /// # Safety
    /// `frame` must be what [`RUNNING`] was in a call that is still waiting, and that has no use for
    /// the memory meanwhile.
    pub unsafe fn enter_again(
        frame: *mut c_void,
        entry: EntryPoint,
        slots: &[u64],
        cx: Crossing<'_, G>,
    ) {
        // SAFETY: the caller's promise.
        unsafe { &*(*frame.cast::<Running<'_, G>>()).instance }.enter(entry, slots, cx);
    }

    /// # Safety
    /// As for [`enter_again`](Self::enter_again). The result must not outlive that call.
    pub unsafe fn memory_in<'a>(frame: *mut c_void) -> Memory<'a> {
        // SAFETY: the caller's promise.
        unsafe {
            let (base, length) = natives::memory_of((*frame.cast::<Running<'_, G>>()).memory);
            Memory::linear(base.as_ptr(), length)
        }
    }

    #[inline(always)]
    pub fn run(&mut self, entry: EntryPoint, slots: &[u64], cx: Crossing<'_, G>) {
        self.enter(entry, slots, cx);
    }

    #[inline(always)]
    fn enter(&self, entry: EntryPoint, slots: &[u64], cx: Crossing<'_, G>) {
        let mut running = Running { cx, instance: self, memory: self.memory, fuel: self.fuel };
        let outer = RUNNING.replace((&raw mut running).cast());
        // SAFETY: the frame is this instance's, and the stack is free unless wasm is running.
        unsafe {
            match outer.is_null() && !self.stacks.is_elsewhere((&raw const running).addr()) {
                true => self.run_on(&self.stacks.outermost, entry, slots),
                false => self.run_nested(entry, slots),
            }
        }
        RUNNING.set(outer);
    }

    /// # Safety
    /// As for [`run_on`](Self::run_on).
    #[cold]
    unsafe fn run_nested(&self, entry: EntryPoint, slots: &[u64]) {
        // SAFETY: the caller's promise, and a spare stack is free.
        unsafe {
            let run = |stack: &Stack| self.run_on(stack, entry, slots);
            if let Err(cause) = self.stacks.with_spare(self.own.raw.as_ptr(), run) {
                Self::state().fail(FaultKind::Load, cause);
            }
        }
    }

    /// # Safety
    /// [`RUNNING`] must point to this instance's frame, and the result must not outlive the next call.
    #[inline(always)]
    unsafe fn state<'a>() -> &'a mut InstanceState {
        // SAFETY: the caller's promise.
        unsafe { &mut (*RUNNING.get().cast::<Running<'a, G>>()).cx.call.instance }
    }

    /// # Safety
    /// [`RUNNING`] must point to this instance's frame, and nothing may be running on the stack.
    #[inline(always)]
    unsafe fn run_on(&self, stack: &Stack, entry: EntryPoint, slots: &[u64]) {
        let (function, wide_params) = match entry {
            EntryPoint::Hook(number) => self.hooks[number],
            EntryPoint::Initialise => (self.own.function(names::INITIALISE), 0),
        };
        let mut cells = [MaybeUninit::<u32>::uninit(); 2 * MAX_SLOTS];
        let mut count = 0;
        for (index, &slot) in slots.iter().enumerate() {
            cells[count].write(slot as u32);
            cells[count + 1].write((slot >> 32) as u32);
            count += 1 + (wide_params >> index & 1) as usize;
        }
        // SAFETY: the caller's promise. The fuel is a global of this instance, and `count` cells
        // are set.
        unsafe {
            self.fuel.write_unaligned(Self::state().fuel);
            match stack.call(
                self.own.raw.as_ptr(),
                function,
                count as u32,
                cells.as_mut_ptr().cast(),
            ) {
                true => Self::state().fuel = self.fuel.read_unaligned(),
                false => self.explain_trap(stack),
            }
        }
    }

    /// # Safety
    /// As for [`run_on`](Self::run_on).
    #[cold]
    unsafe fn explain_trap(&self, stack: &Stack) {
        let raw = self.own.raw.as_ptr();
        // SAFETY: the caller's promise. The text is copied before it is cleared, the gate gave
        // these globals these types, and its `report_frames` calls only `report_frame`.
        unsafe {
            let text = NonNull::new(sys::wasm_runtime_get_exception(raw).cast_mut());
            let text = text.map(|text| CStr::from_ptr(text.as_ptr()).to_string_lossy());
            let trap = match text.unwrap_or_default().trim_start_matches("Exception: ") {
                // Wasmtime does not tell these two apart.
                "undefined element" => "out of bounds table access".to_owned(),
                other => other.to_owned(),
            };
            sys::wasm_runtime_clear_exception(raw);
            let trapped = Trapped {
                trap,
                shortfall: self.own.global(names::SHORTFALL).cast::<i64>().read_unaligned(),
                depth_left: self.own.global(names::DEPTH_LEFT).cast::<i32>().read_unaligned(),
                grow_failed: self.own.global(names::GROW_FAILED).cast::<i32>().read_unaligned(),
                stack_pointer: (self.own.module.parts.own_stack)
                    .map(|it| self.own.numbered_global(it.pointer).cast::<i32>().read_unaligned()),
            };
            stack.call(raw, self.own.function(names::REPORT_FRAMES), 0, [0; 2].as_mut_ptr());
            self.own.module.parts.explain(trapped, Self::state());
        }
    }
}
