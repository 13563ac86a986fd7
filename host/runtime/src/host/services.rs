//! One mod's call to another's service or channel.

use towbar_abi::form::{Described, Form};
use towbar_abi::shared::SERVICE_BYTES;
use towbar_abi::{Error, ErrorKind, Result};

use super::Host;
use crate::ModIndex;
use crate::backend::Instance;
use crate::call::{Args, Call, Crossing, HookArgs};
use crate::prepare::{Bound, Target};
use crate::shape::{Passed, Passing, Signature};

/// How many mods may be waiting for others when one calls a service. Each has a stack of its own.
const NESTING: usize = 8;

/// Entering the provider.
pub const CALL_FUEL: u64 = 100;

/// The thunk of every import of something that a mod declares.
pub fn call_linked<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let Bound { place, side, target } = cx.call.instance.bindings[args.tag].clone()?;
    let (host, here) = (cx.call.host::<G>().ok_or("only a mod can use another")?, cx.call.side());
    let loaded = host.mods.get(place).unwrap_or(&host.mods[cx.call.caller()]);
    let (index, id) = (loaded.state.index, &loaded.state.id);
    if !loaded.linker.table.is_on(here, side) || !loaded.has_instance() {
        return Err(ErrorKind::WrongSide.because(format!("{id} has none on the {here}")));
    }
    if matches!(loaded.instance, Instance::None) || loaded.state.fault.is_some() {
        return Err(ErrorKind::NotFound.because(format!("{id} is not running")));
    }
    match target {
        Target::Service(_) if matches!(loaded.instance, Instance::OnStack) => {
            Err(ErrorKind::WrongTime.because(format!("{id} is in the call that led to this one")))
        }
        Target::Channel(info, operation) => args.channel_of(Some(index), info, operation, cx),
        Target::Event => {
            let linked = loaded.linked.clone();
            super::raising::raise(cx, args, &linked.links[args.tag])
        }
        Target::Service(own) => {
            let (callers, providers) =
                (host.mods[cx.call.caller()].linked.clone(), loaded.linked.clone());
            let both = callers.links[args.tag]
                .signature()
                .zip(providers.hooks[own].link().and_then(|it| it.signature()));
            call_service(cx, args, both.expect("they were bound"), index, own)
        }
    }
}

fn call_service<G: 'static>(
    cx: &mut Crossing<'_, G>,
    args: &mut Args<'_>,
    (called, signature): (&Signature, &Signature),
    provider: ModIndex,
    own: usize,
) -> Result {
    if cx.call.side.on_stack.len() >= NESTING {
        return Err(ErrorKind::Quota.because(format!("services call each other {NESTING} deep")));
    }
    cx.call.charge(CALL_FUEL)?;
    let (mut slots, mut held) = (HookArgs::default(), std::mem::take(&mut cx.call.side.scratch));
    held.clear();
    let mut at = 0;
    for (place, param) in signature.params.iter().enumerate() {
        let start = held.len();
        match &param.older {
            Some((_, default)) if place >= called.params.len() => held.extend_from_slice(default),
            _ => at += take_argument(param, at, args, &mut held, &mut cx.call)?,
        }
        hand_over(param, start, &mut slots, &mut held);
    }
    if signature.holds() {
        slots.slot(&(held.len() as u32), &mut cx.call);
    }
    let given = serve(cx, (provider, own), &slots, held)?;
    let Some(result) = &called.result else { return Ok(()) };
    let mut answer = Vec::with_capacity(given.len().min(SERVICE_BYTES as usize));
    check(result, None, &given, &mut answer, &mut cx.call).map_err(|error| {
        let id = cx.call.host::<G>().map_or("", |host| host.id(provider));
        Error::from(format!("the answer of {id} was refused: {error}"))
    })?;
    match result.passing {
        Passing::Flat { .. } => return args.write(at, &answer, &mut cx.call),
        Passing::Items { .. } => _ = answer.drain(..size_of::<u32>()),
        _ => {}
    }
    args.return_bytes(at, answer, cx)
}

/// Appends the encoding of an argument of the caller's import. Returns how many raw arguments it took.
pub fn take_argument(
    param: &Passed,
    at: usize,
    args: &Args<'_>,
    out: &mut Vec<u8>,
    call: &mut Call<'_>,
) -> Result<usize> {
    let (size, count, taken) = match (param.passing, param.ty.ty().form()) {
        (Passing::Slot, form) => {
            let (slot, size) = match form {
                Form::Bool => ((args.count(at) != 0).into(), 1),
                Form::Integer(size) => (args.slots[at], size.into()),
                other => (args.slots[at], if matches!(other, Form::F32) { 4 } else { 8 }),
            };
            return param.tidy(None, &slot.to_le_bytes()[..size], out).map(|()| 1);
        }
        (Passing::Flat { size }, _) => (size.into(), None, 1),
        (Passing::Items { size }, _) => {
            (u64::from(size) * u64::from(args.count(at + 1)), Some(args.count(at + 1)), 2)
        }
        (Passing::Encoded, _) => (args.count(at + 1).into(), None, 2),
    };
    let of_count = count.map_or(0, |_| size_of::<u32>() as u64);
    check_size(out.len() as u64 + of_count + size)?;
    call.charge(of_count)?;
    check(param, count, args.range(at, size, call)?, out, call).map(|()| taken)
}

/// Makes a slot of the argument that `held` has from `start` on, if a hook takes it as one.
pub fn hand_over(param: &Passed, start: usize, slots: &mut HookArgs, held: &mut Vec<u8>) {
    if param.passing == Passing::Slot {
        slots.set(
            slots.slots().len(),
            held.drain(start..).rev().fold(0, |slot, byte| slot << 8 | u64::from(byte)),
        );
    }
}

/// So that no caller can make a provider run out of memory, nor a provider its caller.
pub fn check_size(size: u64) -> Result {
    let refusal = || format!("a service takes and gives at most {} MiB", SERVICE_BYTES >> 20);
    (size <= SERVICE_BYTES).then_some(()).ok_or_else(|| ErrorKind::Quota.because(refusal()))
}

fn check(
    value: &Passed,
    count: Option<u32>,
    bytes: &[u8],
    out: &mut Vec<u8>,
    call: &mut Call<'_>,
) -> Result {
    check_size(bytes.len() as u64)?;
    call.charge(bytes.len() as u64 * value.fuel_per_byte())?;
    value.tidy(count, bytes, out)
}

/// Runs the provider on a fresh allowance, and returns its answer.
fn serve<G: 'static>(
    cx: &mut Crossing<'_, G>,
    (provider, own): (ModIndex, usize),
    slots: &HookArgs,
    held: Vec<u8>,
) -> Result<Vec<u8>> {
    let (spent, answer, failure) = cx.call.with_host_unchecked(|host: &mut Host<G>| {
        let side = &mut host.side;
        (side.held, side.handles.recipient, side.failure) = (held, provider, Some(None));
        let spent = host.run_within(cx.game, provider, own, slots, 0);
        host.side.scratch = std::mem::take(&mut host.side.held);
        // The caller does not pay for a provider that has run away, or that would stop it too.
        if host.mods[provider].state.fault.is_some() {
            return Err(Error::from(format!("{} has faulted", host.id(provider))));
        }
        Ok((spent, std::mem::take(&mut host.side.answer), host.side.failure.take().flatten()))
    })??;
    cx.call.instance.fuel_bought += if cx.call.instance.is_metered { spent as u64 } else { 0 };
    cx.call.charge(spent as u64)?;
    failure.map_or(Ok(answer), |message| Err(message.into()))
}
