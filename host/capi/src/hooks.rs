//! Calling a mod's hooks and callbacks. Generated code has a typed function for each use of these.

use std::ffi::c_void;
use std::marker::PhantomData;

use towbar::glue::{Crossing, Decode, Encode, HookArgs, Reader};
use towbar::{Call, Callback, Descriptor, Hook, Result};

use crate::access::{Need, with_host_for};
use crate::boundary::{self, given};
use crate::call::tb_call;
use crate::decode::Decoder;
use crate::encode::Value;
use crate::engine::{Engine, Tables};
use crate::host::tb_host;
use crate::table::{TB_PASS_ENCODED, tb_shape, tb_signature};
use crate::value::{items, tb_status};

/// A mod's closure.
pub struct tb_callback(pub(crate) Callback<Arguments, Answer>);

pub(crate) struct Arguments {
    shape: &'static tb_shape,
    addresses: *const *const c_void,
    tables: &'static Tables,
}

impl Arguments {
    fn values(&self) -> impl Iterator<Item = Value> {
        let params = self.shape.params();
        // SAFETY: generated code passes the address of each argument, of the type that its shape says.
        unsafe {
            let addresses = items(self.addresses, params.len());
            params
                .iter()
                .zip(addresses)
                .filter_map(|(param, &address)| Value::new(param, address, self.tables))
        }
    }
}

impl Encode<Call<'_>> for Arguments {
    fn encode(&self, out: &mut Vec<u8>, call: &mut Call<'_>) {
        self.values().for_each(|value| value.encode(out, call));
    }
}

/// Where an answer has been decoded to.
pub(crate) struct Answer(*const u8);

impl Decode<Crossing<'_, Engine>> for Answer {
    const MIN_SIZE: usize = 1;

    fn decode(input: &mut Reader<'_>, cx: &mut Crossing<'_, Engine>) -> Result<Self> {
        cx.game.retire_waiting(&mut cx.call);
        let ty = cx.game.expected.ok_or("it has no result")?;
        let mut room = std::mem::take(&mut cx.game.answer_room);
        room.reset();
        let value = Decoder { cx, room: &room }.value(ty, input);
        cx.game.answer_room = room;
        value.map(|address| Self(address))
    }
}

/// Runs `ask`, and copies its answer to `out`. Returns whether there was one.
///
/// # Safety
/// `out` must be null, or a place for the shape's result.
unsafe fn answered(
    engine: &mut Engine,
    shape: &tb_shape,
    out: *mut c_void,
    ask: impl FnOnce(&mut Engine) -> Option<Answer>,
) -> bool {
    // The mod that is asked may have the engine ask another.
    let outer = std::mem::replace(&mut engine.expected, shape.result.described);
    let answer = ask(engine);
    let (Some(Answer(answer)), Some(ty)) = (answer, std::mem::replace(&mut engine.expected, outer))
    else {
        return false;
    };
    if !out.is_null() {
        // SAFETY: both hold a value of this type.
        unsafe { out.cast::<u8>().copy_from_nonoverlapping(answer, ty.size as usize) };
    }
    true
}

/// Any of a game's hooks, with the answer `A`.
struct AnyHook<A> {
    descriptor: &'static Descriptor,
    arguments: Arguments,
    answer: PhantomData<A>,
}

impl<A> AnyHook<A> {
    fn new(
        hook: Option<&'static tb_signature>,
        addresses: *const *const c_void,
        tables: &'static Tables,
    ) -> Result<Self> {
        let hook = given(hook)?;
        let arguments = Arguments { shape: &hook.shape, addresses, tables };
        Ok(Self { descriptor: tables.hook(hook)?, arguments, answer: PhantomData })
    }
}

impl<A> Hook for AnyHook<A> {
    type Answer = A;

    fn described(&self) -> &'static Descriptor {
        self.descriptor
    }

    fn lower(&self, args: &mut HookArgs, call: &mut Call<'_>) {
        let mut holds_any = false;
        for value in self.arguments.values() {
            if value.passing() == TB_PASS_ENCODED {
                args.hold(&value, call);
                holds_any = true;
            } else {
                args.slot(&value, call);
            }
        }
        if holds_any {
            args.held_size(call);
        }
    }
}

/// For generated code: calls a hook of every running mod that has it. Returns how many that was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_emit(
    host: *mut tb_host,
    hook: Option<&'static tb_signature>,
    arguments: *const *const c_void,
) -> usize {
    // SAFETY: the engine's promise, as with every host.
    boundary::value(|| unsafe {
        with_host_for(Need::Hooks, host, |mods, engine| {
            Ok(mods.emit(engine, &AnyHook::new(hook, arguments, engine.tables)?))
        })
    })
}

/// For generated code: calls one mod's hook, and returns whether it answered. The strings and
/// lists of an answer last until the host next gets one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_ask(
    host: *mut tb_host,
    number: usize,
    hook: Option<&'static tb_signature>,
    arguments: *const *const c_void,
    out: *mut c_void,
) -> bool {
    // SAFETY: the engine's promise, and generated code passes a place for the result.
    boundary::value(|| unsafe {
        with_host_for(Need::Hooks, host, |mods, engine| {
            let (target, hook) = (
                crate::reports::numbered(mods, number)?,
                AnyHook::new(hook, arguments, engine.tables)?,
            );
            Ok(answered(engine, hook.arguments.shape, out, |engine| {
                mods.call(engine, target, &hook)
            }))
        })
    })
}

/// For generated code: runs a callback. Returns whether it answered or, with no result, was alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_invoke(
    host: *mut tb_host,
    callback: *const tb_callback,
    shape: Option<&'static tb_shape>,
    arguments: *const *const c_void,
    out: *mut c_void,
) -> bool {
    // SAFETY: as above.
    boundary::value(|| unsafe {
        // The engine may free its own while the mod runs, so no reference to that is kept.
        let (callback, shape) = (given(callback.as_ref())?.0.clone(), given(shape)?);
        with_host_for(Need::Hooks, host, |mods, engine| {
            let (was_alive, arguments) = (
                callback.is_alive(),
                Arguments { shape, addresses: arguments, tables: engine.tables },
            );
            if shape.result.described.is_none()
                && !callback.is_scoped()
                && mods.is_in_a_call(callback.owner())
            {
                mods.invoke_later(&callback, arguments);
                return Ok(was_alive);
            }
            let answered =
                answered(engine, shape, out, |engine| mods.invoke(engine, &callback, arguments));
            Ok(if shape.result.described.is_some() { answered } else { was_alive })
        })
    })
}

/// For generated code: queues a hook, to run once the calling mod has returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_call_raise(
    call: Option<&mut tb_call>,
    hook: Option<&'static tb_signature>,
    arguments: *const *const c_void,
) -> tb_status {
    tb_call::attempt(call, |call| {
        let (call, engine, _) = call.parts();
        call.raise(&AnyHook::new(hook, arguments, engine.tables)?).map(drop)
    })
}

/// For generated code: queues a run of a callback, in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_call_raise_callback(
    call: Option<&mut tb_call>,
    callback: Option<&tb_callback>,
    shape: Option<&'static tb_shape>,
    arguments: *const *const c_void,
) -> tb_status {
    tb_call::attempt(call, |call| {
        let (call, engine, _) = call.parts();
        let arguments =
            Arguments { shape: given(shape)?, addresses: arguments, tables: engine.tables };
        call.raise_callback(&given(callback)?.0, arguments).map(drop)
    })
}

/// Keeps a callback past the call that lent it. The mod frees its closure with the last copy.
#[unsafe(no_mangle)]
pub extern "C" fn tb_callback_clone(callback: Option<&tb_callback>) -> Option<Box<tb_callback>> {
    boundary::value(|| Ok(Some(Box::new(tb_callback(given(callback)?.0.clone())))))
}

/// Frees a copy that `tb_callback_clone` made.
#[unsafe(no_mangle)]
pub extern "C" fn tb_callback_free(callback: Option<Box<tb_callback>>) {
    drop(callback);
}

/// False once the mod has cancelled it, or has stopped.
#[unsafe(no_mangle)]
pub extern "C" fn tb_callback_is_alive(callback: Option<&tb_callback>) -> bool {
    callback.is_some_and(|callback| callback.0.is_alive())
}

/// The number of the mod that gave it.
#[unsafe(no_mangle)]
pub extern "C" fn tb_callback_mod(callback: Option<&tb_callback>) -> usize {
    boundary::value(|| Ok(given(callback)?.0.owner().number()))
}
