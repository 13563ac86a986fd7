//! The one thunk behind all of an engine's functions.

use std::ffi::c_void;
use std::ptr;

use bumpalo::Bump;
use towbar::Result;
use towbar::glue::{Args, Crossing, Operation, Reader};
use towbar_abi::form::{Described, Form};

use crate::boundary::{invalid, text};
use crate::call::tb_call;
use crate::decode::{Decoder, allocate};
use crate::encode::Value;
use crate::engine::Engine;
use crate::hooks::tb_callback;
use crate::table::{self, tb_function, tb_param};
use crate::value::{Handle, tb_type};

/// The most that the IDL allows, and a receiver.
const PARAMETERS: usize = 25;

/// More memory than this is freed after a call, rather than kept for the next.
const KEPT_BYTES: usize = 1 << 20;

type Cx<'a> = Crossing<'a, Engine>;

pub(crate) fn thunk(cx: &mut Cx<'_>, args: &mut Args<'_>) -> Result {
    // What the engine retired as it released a stopped mod's resources.
    cx.game.retire_waiting(&mut cx.call);
    let function = cx.game.tables.api.functions()[args.tag];
    let mut room = std::mem::take(&mut cx.game.call_room);
    let result = match function.role {
        table::TB_ROLE_DECLARED | table::TB_ROLE_SCOPED => {
            cx.taking_callbacks(|cx| declared(function, cx, args, &room))
        }
        table::TB_ROLE_CHANNEL => of_channel(function, cx, args),
        table::TB_ROLE_LASTING => of_lasting_class(function, cx, args),
        _ => implied(function, cx, args, &room),
    };
    if room.allocated_bytes() <= KEPT_BYTES {
        room.reset();
        cx.game.call_room = room;
    }
    result
}

fn of_channel(function: &tb_function, cx: &mut Cx<'_>, args: &mut Args<'_>) -> Result {
    // SAFETY: a table's strings are literals.
    let verb = unsafe { text(function.signature.name) }?.rsplit('.').next();
    let (operation, _) = verb.and_then(Operation::named).ok_or_else(damaged)?;
    args.channel(function.channel.ok_or_else(damaged)?.info()?, operation, cx)
}

fn of_lasting_class(function: &tb_function, cx: &mut Cx<'_>, args: &mut Args<'_>) -> Result {
    // SAFETY: a table's strings are literals.
    let (class, verb) =
        unsafe { text(function.signature.name) }?.split_once('.').ok_or_else(damaged)?;
    let kind = cx.game.tables.kind_of(class).ok_or_else(damaged)?;
    args.lasting((kind, verb), function.signature.shape.result.slot as usize, cx)
}

fn implied(function: &tb_function, cx: &mut Cx<'_>, args: &Args<'_>, room: &Bump) -> Result {
    let receiver = function.signature.shape.params()[0].described.and_then(tb_type::handle);
    let Some(Handle::Class(place) | Handle::Resource(place)) = receiver else {
        return Err(damaged());
    };
    let (handle, tables): (u64, _) = (args.slot(0, cx)?, cx.game.tables);
    match function.role {
        table::TB_ROLE_CAST => Decoder { cx, room }.key(place, handle).map(drop),
        table::TB_ROLE_SUBSCRIBE => {
            // SAFETY: a table's strings are literals.
            let (key, name) = (Decoder { cx, room }.key(place, handle)?, unsafe {
                text(function.signature.name)
            }?);
            args.subscribe_to(tables.kinds[place], key, name, cx)
        }
        table::TB_ROLE_RETAIN => cx.call.retain(tables.kinds[place], handle),
        table::TB_ROLE_RELEASE => {
            let last = cx.call.release(tables.kinds[place], handle)?;
            if let (Some(key), Some(release)) =
                (last, tables.api.classes()[tables.place_of(tables.kinds[place])].release)
            {
                // SAFETY: it takes the engine's own game and key.
                unsafe { release(cx.game.game, key) };
                cx.game.retire_waiting(&mut cx.call);
            }
            Ok(())
        }
        _ => Err(damaged()),
    }
}

fn declared(function: &tb_function, cx: &mut Cx<'_>, args: &mut Args<'_>, room: &Bump) -> Result {
    let (shape, mut arguments) = (&function.signature.shape, [ptr::null::<c_void>(); PARAMETERS]);
    // Each is dropped after the call, unless the engine has cloned it.
    let mut lent: Vec<bumpalo::boxed::Box<'_, tb_callback>> = Vec::new();
    for (param, argument) in shape.params().iter().zip(&mut arguments) {
        *argument = match param.described {
            Some(ty) => {
                read(param, ty, function.signature.infallible, args, Decoder { cx, room })?.cast()
            }
            None if param.passing == table::TB_PASS_OPTIONAL_CALLBACK
                && args.slot::<u64, _>(param.slot as usize, cx)? == 0 =>
            {
                allocate(room, size_of::<*const tb_callback>())?.cast()
            }
            None if param.passing < table::TB_PASS_CALLBACK => return Err(damaged()),
            None => {
                let callback = tb_callback(args.callback(param.slot as usize, cx)?);
                let callback = lent.push_mut(bumpalo::boxed::Box::new_in(callback, room));
                ptr::from_ref(room.alloc(ptr::from_ref::<tb_callback>(callback))).cast()
            }
        };
    }
    if function.gives_resources {
        cx.call.room_for_resources()?;
    }
    // The engine cannot be expected to undo its work, so this is the last moment to refuse.
    if cx.game.calls_hooks.contains(&args.tag) && !function.signature.infallible {
        cx.call.check_may_nest::<Engine>()?;
    }
    let out = allocate(room, shape.result.described.map_or(0, |ty| ty.size as usize))?.cast();
    let thunk = function.thunk.ok_or_else(damaged)?;
    let place = args.tag;
    let serve = |cx: &mut Cx<'_>| {
        // SAFETY: the generated thunk takes these arguments, and this result, as its shape says.
        tb_call::lend(cx, (room, place), |call| unsafe { thunk(call, arguments.as_ptr(), out) })
    };
    if function.role == table::TB_ROLE_SCOPED { args.scoped(cx, serve) } else { serve(cx) }?;
    // SAFETY: the engine has written its result there, or left it zeros, which every type can be.
    let Some(result) = (unsafe { Value::new(&shape.result, out, cx.game.tables) }) else {
        return Ok(());
    };
    match (shape.result.passing, shape.result.slot as usize) {
        (table::TB_PASS_SLOT | table::TB_PASS_SIGNED_SLOT, _) => args.return_slot(&result, cx),
        (table::TB_PASS_FLAT, slot) => args.return_flat(slot, &result, cx),
        (_, slot) => args.return_encoded(slot, &result, cx),
    }
}

fn read(
    param: &tb_param,
    ty: &'static tb_type,
    infallible: bool,
    args: &Args<'_>,
    mut decoder: Decoder<'_, '_>,
) -> Result<*mut u8> {
    let (at, cx) = (param.slot as usize, &mut *decoder.cx);
    match (param.passing, ty.form()) {
        (table::TB_PASS_SLOT, Form::Bool) => {
            Ok(ptr::from_mut::<bool>(decoder.room.alloc(args.slot(at, cx)?)).cast())
        }
        (table::TB_PASS_SLOT | table::TB_PASS_SIGNED_SLOT, _) => {
            let slot: u64 = args.slot(at, cx)?;
            decoder.value(ty, &mut Reader::new(&slot.to_le_bytes()))
        }
        (table::TB_PASS_FLAT, _) => {
            let bytes = args.range(at, param.size.into(), &mut cx.call)?;
            decoder.value(ty, &mut Reader::new(bytes))
        }
        (table::TB_PASS_ITEMS, Form::Text) if infallible => {
            let text = args.lossy_text(at, cx)?;
            decoder.counted(ty, text.len() as u32, &mut Reader::new(text.as_bytes()))
        }
        (table::TB_PASS_ITEMS, _) => {
            let count = args.count(at + 1);
            let bytes = args.range(at, u64::from(count) * u64::from(param.size), &mut cx.call)?;
            decoder.counted(ty, count, &mut Reader::new(bytes))
        }
        (table::TB_PASS_ENCODED, _) => {
            let mut input = Reader::new(args.bytes(at, cx)?);
            let value = decoder.value(ty, &mut input)?;
            input.finish().map(|()| value)
        }
        _ => Err(damaged()),
    }
}

#[cold]
pub(crate) fn damaged() -> towbar::Error {
    invalid("the game's function table is damaged")
}
