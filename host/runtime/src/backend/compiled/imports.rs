//! The functions that compiled code calls.

use std::mem::MaybeUninit;

use wasmtime::{Caller, Extern, Func, FuncType, Store, ValRaw};

use super::exports::Running;
use crate::api::Entry;
use crate::backend::Memory;
use crate::backend::dispatch::{MAX_IMPORT_SLOTS, dispatch};
use crate::backend::wasm::{RUNNING, note_frame};
use crate::gate::GROW_FUEL_PER_PAGE;

/// What a store holds. It is there as soon as the instance is.
pub type OwnMemory = Option<wasmtime::Memory>;

/// `ty` must be the type that the gate made of the entry's.
pub fn host_function<G: 'static>(
    store: &mut Store<OwnMemory>,
    ty: FuncType,
    entry: Entry<G>,
) -> Extern {
    let fuel_result = ty.results().len() - 1;
    let call = move |mut caller: Caller<'_, OwnMemory>, values: &mut [MaybeUninit<ValRaw>]| {
        let mut slots = [MaybeUninit::<u64>::uninit(); MAX_IMPORT_SLOTS];
        let slots = &mut slots[..entry.slots];
        // SAFETY: `Instance::run` set the frame, and does not touch it until the call returns.
        // The values are the entry's parameters, each of its own width, and then the fuel. The mod runs
        // during the call only within `Args::scoped`, which finds its memory anew.
        let (running, cx, slots, memory) = unsafe {
            for (at, (slot, value)) in slots.iter_mut().zip(&*values).enumerate() {
                let (value, is_wide) = (value.assume_init_ref(), entry.wide_params >> at & 1 == 1);
                slot.write(if is_wide { value.get_u64() } else { value.get_u32().into() });
            }
            let running = RUNNING.get().cast::<Running<'_, G>>();
            let fuel = values[entry.slots].assume_init_ref().get_i64();
            if fuel <= (*running).fuel_after_growing {
                let memory = *caller.data();
                let bytes = memory.map_or(&mut [][..], |memory| memory.data_mut(&mut caller));
                (*running).memory = &raw mut *bytes;
            }
            (*running).caller = (&raw mut caller).cast();
            // The mod may run again within this call, and `enter_again` then raises this.
            (*running).fuel_after_growing = i64::MIN;
            let (cx, memory) = (&mut (*running).cx, (*running).memory);
            cx.call.instance.fuel = fuel;
            (
                running,
                cx,
                slots.assume_init_ref(),
                Memory::linear(memory.cast(), memory.len() as u64),
            )
        };
        values[0].write(ValRaw::u64(dispatch(&entry, cx, slots, memory)));
        values[fuel_result].write(ValRaw::i64(cx.call.instance.fuel));
        let after_growing = cx.call.instance.fuel.wrapping_sub(GROW_FUEL_PER_PAGE);
        // SAFETY: as above.
        unsafe { (*running).fuel_after_growing = (*running).fuel_after_growing.max(after_growing) };
        if cx.call.instance.was_refused {
            // SAFETY: as above.
            unsafe { &*(*running).exports }.note_refusal(&mut caller, &mut cx.call.instance);
        }
        if cx.call.instance.fault.is_some() { Err(stopped()) } else { Ok(()) }
    };
    // SAFETY: it reads and writes only numbers, as the type has them.
    unsafe { Func::new_unchecked(store, ty, call) }.into()
}

#[cold]
fn stopped() -> wasmtime::Error {
    wasmtime::Error::msg("stopped")
}

pub fn report_step<G: 'static>(store: &mut Store<OwnMemory>) -> Extern {
    let step = |function: i32, fuel: i64| {
        // SAFETY: only a module that `Exports::run` has entered calls this.
        let running = unsafe { &mut *RUNNING.get().cast::<Running<'_, G>>() };
        running.cx.call.instance.functions.iter_mut().for_each(|it| it.step(function, fuel));
    };
    Func::wrap(store, step).into()
}

pub fn report_frame(store: &mut Store<OwnMemory>) -> Extern {
    Func::wrap(store, note_frame).into()
}
