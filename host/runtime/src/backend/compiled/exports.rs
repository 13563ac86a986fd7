//! Entering a compiled mod, from outside or from within one of its own calls.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use wasmtime::{Caller, Func, StoreContextMut, Trap, ValRaw};

use super::imports::OwnMemory;
use super::stack::on_own_stack;
use crate::FaultKind;
use crate::backend::EntryPoint;
use crate::backend::wasm::{Parts, RUNNING, Trapped};
use crate::call::{Crossing, InstanceState, MAX_SLOTS};
use crate::gate::names;

type Context<'a> = StoreContextMut<'a, OwnMemory>;

pub struct Exports<G> {
    pub raw: wasmtime::Instance,
    pub hooks: crate::backend::Hooks<Func>,
    pub parts: Arc<Parts<G>>,
}

/// What the host's functions need while an instance runs.
pub struct Running<'a, G> {
    pub cx: Crossing<'a, G>,
    pub exports: *const Exports<G>,
    /// That of its latest call to the host.
    pub caller: *mut Caller<'a, OwnMemory>,
    /// As it was at that call. Asking Wasmtime takes a sixth of a call.
    pub memory: *mut [u8],
    /// With more fuel than this left, it cannot have paid for a page since, so `memory` still holds.
    pub fuel_after_growing: i64,
}

impl<G: 'static> Exports<G> {
    #[cold]
    fn function(&self, store: &mut Context<'_>, name: &CStr) -> Func {
        self.raw.get_func(store, names::text(name)).expect("the gate exports it")
    }

    /// Wasmtime measures from where a store was first entered, so one that is waiting stays on that stack.
    #[inline(always)]
    pub fn run<const IS_ON_STACK: bool>(
        &self,
        mut store: Context<'_>,
        entry: EntryPoint,
        slots: &[u64],
        cx: Crossing<'_, G>,
    ) {
        let mut running = Running {
            cx,
            exports: self,
            caller: ptr::null_mut(),
            memory: &mut [],
            fuel_after_growing: i64::MAX,
        };
        let function = match entry {
            EntryPoint::Hook(number) => self.hooks[number],
            EntryPoint::Initialise => self.function(&mut store, names::INITIALISE),
        };
        let mut values = [MaybeUninit::<ValRaw>::uninit(); MAX_SLOTS + 1];
        values.iter_mut().zip(slots).for_each(|(value, &slot)| _ = value.write(ValRaw::u64(slot)));
        values[slots.len()].write(ValRaw::i64(running.cx.call.instance.fuel));
        let given = ptr::slice_from_raw_parts_mut(values.as_mut_ptr().cast(), slots.len() + 1);
        let outer = RUNNING.replace((&raw mut running).cast());
        // SAFETY: the hook's type matched these slots, and the gate added the fuel to it.
        let mut call = || unsafe { function.call_unchecked(&mut store, given) };
        let outcome = if IS_ON_STACK { Ok(call()) } else { on_own_stack(call) };
        RUNNING.set(outer);
        match outcome {
            Ok(Ok(())) => {
                // SAFETY: its one result is the fuel.
                running.cx.call.instance.fuel = unsafe { values[0].assume_init() }.get_i64()
            }
            Ok(Err(error)) => self.explain_trap(&mut store, &error, &mut running.cx.call.instance),
            Err(cause) => {
                running
                    .cx
                    .call
                    .instance
                    .fail(FaultKind::Load, format!("it could get no stack: {cause}"));
            }
        }
    }

    #[cold]
    pub fn note_refusal(&self, caller: &mut Caller<'_, OwnMemory>, state: &mut InstanceState) {
        self.parts.note_refusal(state, || {
            let global = self.raw.get_global(&mut *caller, names::text(names::LAST_CALL));
            global.expect("the gate exports it").get(caller).unwrap_i32()
        });
    }

    #[cold]
    fn explain_trap(
        &self,
        store: &mut Context<'_>,
        error: &wasmtime::Error,
        state: &mut InstanceState,
    ) {
        let trap = match error.downcast_ref() {
            Some(Trap::UnreachableCodeReached) => "unreachable".into(),
            Some(Trap::MemoryOutOfBounds) => "out of bounds memory access".into(),
            Some(Trap::TableOutOfBounds) => "out of bounds table access".into(),
            Some(Trap::IndirectCallToNull) => "uninitialized element".into(),
            Some(Trap::BadSignature) => "indirect call type mismatch".into(),
            Some(Trap::IntegerOverflow) => "integer overflow".into(),
            Some(Trap::IntegerDivisionByZero) => "integer divide by zero".into(),
            Some(Trap::BadConversionToInteger) => "invalid conversion to integer".into(),
            // Only on a thread's own stack does this come before the gate's limit.
            Some(Trap::StackOverflow) => "its calls nested too deep for the game's stack".into(),
            _ => error.to_string(),
        };
        let mut read = |name: &str| {
            let global = self.raw.get_global(&mut *store, name);
            global.expect("the gate exports it").get(&mut *store)
        };
        let trapped = Trapped {
            trap,
            shortfall: read(names::text(names::SHORTFALL)).unwrap_i64(),
            depth_left: read(names::text(names::DEPTH_LEFT)).unwrap_i32(),
            grow_failed: read(names::text(names::GROW_FAILED)).unwrap_i32(),
            stack_pointer: self
                .parts
                .own_stack
                .map(|it| read(&names::global(it.pointer)).unwrap_i32()),
        };
        self.function(store, names::REPORT_FRAMES).call(&mut *store, &[], &mut []).ok();
        self.parts.explain(trapped, state);
    }
}
