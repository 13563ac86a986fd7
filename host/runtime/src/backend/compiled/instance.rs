//! A compiled mod on one side: entering it, and taking over from its interpreted twin.

use std::ffi::CStr;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use wasmtime::{Func, Module, Store, Trap, Val, ValRaw};

use super::imports::{self, OwnMemory};
use super::stack::on_own_stack;
use crate::FaultKind;
use crate::backend::EntryPoint;
use crate::backend::wasm::{Parts, RUNNING, Trapped};
use crate::call::{Crossing, InstanceState, MAX_SLOTS};
use crate::gate::{Number, PAGE_BYTES, names};

/// The smallest page of any system.
const SYSTEM_PAGE_BYTES: usize = 4096;

pub struct Instance<G> {
    store: Store<OwnMemory>,
    raw: wasmtime::Instance,
    memory: wasmtime::Memory,
    hooks: Box<[Func]>,
    parts: Arc<Parts<G>>,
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
        let raw = wasmtime::Instance::new(&mut store, module, &imports)
            .map_err(|cause| format!("Wasmtime could not instantiate it: {cause:#}"))?;
        let memory = raw.get_memory(&mut store, names::text(names::MEMORY));
        *store.data_mut() = memory;
        let hooks =
            (0..parts.wide_params.len()).map(|it| raw.get_func(&mut store, &it.to_string()));
        let (hooks, memory) =
            hooks.collect::<Option<_>>().zip(memory).expect("the gate exports these");
        Ok(Self { store, raw, memory, hooks, parts: parts.clone() })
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

    /// Goes on from another instance's memory and [globals](crate::backend::wamr::Instance::globals).
    pub fn take_over(&mut self, memory: &[u8], globals: &[u64]) -> Result<(), String> {
        self.grow_to(memory.len() as u64)?;
        self.memory().copy_from_slice(memory);
        for (&(index, ty), &bits) in self.parts.state.iter().flatten().zip(globals) {
            let value = match ty {
                Number::I32 => Val::I32(bits as i32),
                Number::I64 => Val::I64(bits as i64),
                Number::F32 => Val::F32(bits as u32),
                Number::F64 => Val::F64(bits),
            };
            let global = self.raw.get_global(&mut self.store, &names::global(index));
            let set = global.expect("the gate exports it").set(&mut self.store, value);
            set.map_err(|cause| cause.to_string())?;
        }
        Ok(())
    }

    #[cold]
    fn function(&mut self, name: &CStr) -> Func {
        self.raw.get_func(&mut self.store, names::text(name)).expect("the gate exports it")
    }

    #[inline]
    pub fn run(&mut self, entry: EntryPoint, slots: &[u64], mut cx: Crossing<'_, G>) {
        let function = match entry {
            EntryPoint::Hook(number) => self.hooks[number],
            EntryPoint::Initialise => self.function(names::INITIALISE),
        };
        let mut values = [MaybeUninit::<ValRaw>::uninit(); MAX_SLOTS + 1];
        values.iter_mut().zip(slots).for_each(|(value, &slot)| _ = value.write(ValRaw::u64(slot)));
        values[slots.len()].write(ValRaw::i64(cx.call.instance.fuel));
        let given = ptr::slice_from_raw_parts_mut(values.as_mut_ptr().cast(), slots.len() + 1);
        let outer = RUNNING.replace((&raw mut cx).cast());
        // SAFETY: the hook's type matched these slots, and the gate added the fuel to it.
        let outcome = on_own_stack(|| unsafe { function.call_unchecked(&mut self.store, given) });
        RUNNING.set(outer);
        match outcome {
            // SAFETY: its one result is the fuel.
            Ok(Ok(())) => cx.call.instance.fuel = unsafe { values[0].assume_init() }.get_i64(),
            Ok(Err(error)) => self.explain_trap(&error, &mut cx.call.instance),
            Err(cause) => {
                cx.call.instance.fail(FaultKind::Load, format!("it could get no stack: {cause}"));
            }
        }
    }

    #[cold]
    fn explain_trap(&mut self, error: &wasmtime::Error, state: &mut InstanceState) {
        let trap = match error.downcast_ref() {
            Some(Trap::UnreachableCodeReached) => "unreachable".into(),
            Some(Trap::MemoryOutOfBounds) => "out of bounds memory access".into(),
            Some(Trap::TableOutOfBounds) => "out of bounds table access".into(),
            Some(Trap::IndirectCallToNull) => "uninitialized element".into(),
            Some(Trap::BadSignature) => "indirect call type mismatch".into(),
            Some(Trap::IntegerOverflow) => "integer overflow".into(),
            Some(Trap::IntegerDivisionByZero) => "integer divide by zero".into(),
            Some(Trap::BadConversionToInteger) => "invalid conversion to integer".into(),
            _ => error.to_string(),
        };
        let mut read = |name: &CStr| {
            let global = self.raw.get_global(&mut self.store, names::text(name));
            global.expect("the gate exports it").get(&mut self.store)
        };
        let trapped = Trapped {
            trap,
            shortfall: read(names::SHORTFALL).unwrap_i64(),
            depth_left: read(names::DEPTH_LEFT).unwrap_i32(),
            grow_failed: read(names::GROW_FAILED).unwrap_i32(),
        };
        self.function(names::REPORT_FRAMES).call(&mut self.store, &[], &mut []).ok();
        self.parts.explain(trapped, state);
    }
}
