//! One call to the host, from any back end: permission, fuel, the thunk, and the status.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use towbar_abi::{Descriptor, Error, ErrorKind};

use super::Memory;
use crate::api::{Entry, Filling};
use crate::call::{Args, Call, Crossing, MAX_SLOTS};
use crate::{CallRecord, FaultKind};

/// Two for each parameter, and three for a result.
pub const MAX_IMPORT_SLOTS: usize = 2 * MAX_SLOTS + 3;

/// Wording a refusal costs the host far more than a call does.
const REFUSAL_FUEL: i64 = 400;

/// Returns the status, or the result of a function that has none. It never unwinds.
#[inline(always)]
pub fn dispatch<G>(
    entry: &Entry<G>,
    cx: &mut Crossing<'_, G>,
    slots: &[u64],
    memory: Memory<'_>,
) -> u64 {
    let whole;
    let slots = match entry.filling {
        None => slots,
        Some(filling) => {
            whole = with_defaults(filling, slots, &mut cx.call);
            &whole
        }
    };
    let mut args = Args { slots, memory, returned: 0, tag: entry.tag };
    let call = AssertUnwindSafe(|| {
        cx.call.instance.host_calls += 1;
        cx.call.instance.charge(entry.fuel)?;
        if !cx.call.instance.permitted[entry.permission] {
            return Err(not_permitted(&entry.descriptor, &cx.call));
        }
        (entry.thunk)(cx, &mut args)
    });
    match panic::catch_unwind(call) {
        Ok(Ok(())) if cx.call.side.calls.is_none() => args.returned,
        outcome => finish_slowly(&entry.descriptor, outcome, args.returned, &mut cx.call),
    }
}

/// The same for an interpreter, whose own import has the raw arguments in its memory at `at`.
#[cfg(feature = "luau")]
#[inline]
pub fn forward<G>(
    entry: &Entry<G>,
    at: usize,
    cx: &mut Crossing<'_, G>,
    args: &mut Args<'_>,
) -> Result<u64, Error> {
    let (mut few, mut many) = ([0; 8], None);
    let slots = match few.get_mut(..entry.slots) {
        Some(slots) => slots,
        None => &mut many.insert([0; MAX_IMPORT_SLOTS])[..entry.slots],
    };
    let bytes = args.range(at, 8 * entry.slots as u64, &mut cx.call)?;
    for (place, (slot, &raw)) in slots.iter_mut().zip(bytes.as_chunks().0).enumerate() {
        let mask = if entry.wide_params >> place & 1 == 1 { u64::MAX } else { u32::MAX.into() };
        *slot = u64::from_le_bytes(raw) & mask;
    }
    // A scoped callback may move the memory, so the caller must not have it afterwards.
    Ok(dispatch(entry, cx, slots, std::mem::replace(&mut args.memory, Memory::of(&mut []))))
}

/// What a mod that has faulted gets from a call, which does nothing.
pub fn stopped(function: &Descriptor) -> u64 {
    if function.infallible { 0 } else { ErrorKind::Stopped as u64 }
}

#[cold]
fn not_permitted(function: &Descriptor, call: &Call<'_>) -> Error {
    match function.side.filter(|&side| side != call.side()) {
        Some(side) => ErrorKind::WrongSide.because(format!("only the {side} has this function")),
        None => {
            let capability = function.capability.unwrap_or_default();
            ErrorKind::MissingCapability
                .because(format!("add \"{capability}\" to `capabilities` in mod.json"))
        }
    }
}

#[cold]
fn finish_slowly(
    function: &Descriptor,
    outcome: Result<Result<(), Error>, Box<dyn Any + Send>>,
    returned: u64,
    call: &mut Call<'_>,
) -> u64 {
    let Descriptor { api, name, .. } = *function;
    let refusal = outcome.map(Result::err).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let message = format!("the game's own code panicked: {}", text.unwrap_or("no message"));
        Some(call.game_failed(message))
    });
    if let Some(calls) = &mut call.side.calls {
        let refusal = refusal.as_ref().map(Error::kind);
        calls.push(CallRecord { caller: call.instance.index, api, function: name, refusal });
    }
    let Some(refusal) = refusal else { return returned };
    if function.infallible {
        call.instance.fail(FaultKind::Argument, format!("it passed a bad argument: {refusal}"));
    }
    if let Some(fault) = call.instance.fault.as_mut().filter(|fault| fault.kind != FaultKind::Fuel)
    {
        fault.message += &format!(", in a call to {name}");
    }
    call.instance.last_refusal = format!("{name}: {}", crate::log::shorten(refusal.message()));
    call.instance.was_refused = true;
    match call.instance.charge(REFUSAL_FUEL) {
        Ok(()) if call.instance.fault.is_none() => refusal.kind() as u64,
        _ => stopped(function),
    }
}

#[inline(never)]
fn with_defaults(
    filling: &'static Filling,
    slots: &[u64],
    call: &mut Call<'_>,
) -> [u64; MAX_IMPORT_SLOTS] {
    let (before, after) = slots.split_at(filling.at.min(slots.len()));
    let (mut whole, given) =
        ([0; MAX_IMPORT_SLOTS], before.iter().chain(&filling.raws).chain(after));
    whole.iter_mut().zip(given).for_each(|(slot, &raw)| *slot = raw);
    call.instance.defaults = &filling.bytes;
    whole
}
