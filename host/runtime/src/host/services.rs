//! One mod's call to another's service or channel.

use towbar_abi::shared::SERVICE_BYTES;
use towbar_abi::{Error, ErrorKind, Result};

use super::Host;
use crate::ModIndex;
use crate::backend::Instance;
use crate::call::{Args, Call, Crossing, HookArgs};
use crate::prepare::{Bound, OwnHook, Target};
use crate::shape::{Kind, Passed, Passing, Signature, Value, tidy};

/// How many mods may be waiting for others when one calls a service. Each has a stack of its own.
const NESTING: usize = 8;

/// Entering the provider.
const CALL_FUEL: u64 = 100;

/// The thunk of every import of something that a mod declares.
pub fn call_linked<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let Bound { place, side, target } = cx.call.instance.bindings[args.tag].clone()?;
    let (host, here) = (cx.call.host::<G>().ok_or("only a mod can use another")?, cx.call.side());
    let seat = host.seats.get(place).unwrap_or(&host.seats[cx.call.caller()]);
    let (index, id) = (seat.state.index, &seat.state.id);
    if !seat.linker.table.is_on(here, side) || !seat.is_here {
        return Err(ErrorKind::WrongSide.because(format!("{id} has none on the {here}")));
    }
    if matches!(seat.instance, Instance::None) || seat.state.fault.is_some() {
        return Err(ErrorKind::NotFound.because(format!("{id} is not running")));
    }
    match target {
        Target::Service(_) if matches!(seat.instance, Instance::OnStack) => {
            Err(ErrorKind::WrongTime.because(format!("{id} is in the call that led to this one")))
        }
        Target::Channel(info, operation) => args.channel_of(Some(index), info, operation, cx),
        Target::Service(own) => {
            let linked = seat.linked.clone();
            let OwnHook::Service(link) = &linked.hooks[own] else { unreachable!("it was bound") };
            let Kind::Function(signature) = &link.shape.kind else { unreachable!("it was linked") };
            call_service(cx, args, signature, index, own)
        }
    }
}

fn call_service<G: 'static>(
    cx: &mut Crossing<'_, G>,
    args: &mut Args<'_>,
    signature: &Signature,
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
    for param in &signature.params {
        at += pass_on(param, at, args, (&mut slots, &mut held), &mut cx.call)?;
    }
    if signature.holds() {
        slots.slot(&(held.len() as u32), &mut cx.call);
    }
    let mut answer = serve(cx, (provider, own), &slots, held)?;
    let Some(result) = &signature.result else { return Ok(()) };
    check(&result.values, &mut answer, &mut cx.call).map_err(|error| {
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

/// Turns an argument of the caller's import into one of the provider's hook. Returns how many raw
/// arguments it took.
fn pass_on(
    param: &Passed,
    at: usize,
    args: &Args<'_>,
    (slots, held): (&mut HookArgs, &mut Vec<u8>),
    call: &mut Call<'_>,
) -> Result<usize> {
    let start = held.len();
    let (size, taken) = match param.passing {
        Passing::Slot => {
            let is_bool = param.values == [Value::Bool];
            let slot = if is_bool { (args.count(at) != 0).into() } else { args.slots[at] };
            let mut bytes = slot.to_le_bytes();
            tidy(&param.values, &mut bytes.as_mut_slice())?;
            slots.slot(&u64::from_le_bytes(bytes), call);
            return Ok(1);
        }
        Passing::Flat { size } => (size.into(), 1),
        Passing::Items { size } => {
            held.extend(args.count(at + 1).to_le_bytes());
            (u64::from(size) * u64::from(args.count(at + 1)), 2)
        }
        Passing::Encoded => (args.count(at + 1).into(), 2),
    };
    check_size(held.len() as u64 + size)?;
    held.extend_from_slice(args.range(at, size, call)?);
    check(&param.values, &mut held[start..], call).map(|()| taken)
}

/// So that no caller can make a provider run out of memory, nor a provider its caller.
fn check_size(size: u64) -> Result {
    let refusal = || format!("a service takes and gives at most {} MiB", SERVICE_BYTES >> 20);
    (size <= SERVICE_BYTES).then_some(()).ok_or_else(|| ErrorKind::Quota.because(refusal()))
}

fn check(values: &[Value], mut bytes: &mut [u8], call: &mut Call<'_>) -> Result {
    check_size(bytes.len() as u64)?;
    call.charge(bytes.len() as u64)?;
    tidy(values, &mut bytes)?;
    towbar_abi::Reader::new(bytes).finish()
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
        if host.seats[provider].state.fault.is_some() {
            return Err(Error::from(format!("{} has faulted", host.id(provider))));
        }
        Ok((spent, std::mem::take(&mut host.side.answer), host.side.failure.take().flatten()))
    })??;
    cx.call.instance.fuel_bought += if cx.call.instance.is_metered { spent as u64 } else { 0 };
    cx.call.charge(spent as u64)?;
    failure.map_or(Ok(answer), |message| Err(message.into()))
}
