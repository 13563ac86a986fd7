//! What an engine's function can do with the call that it serves.

use std::ffi::c_void;
use std::ptr;

use bumpalo::Bump;
use towbar::glue::Crossing;
use towbar::{Call, Error, ErrorKind, Host, Result};

use crate::access::{Access, Need, Turn};
use crate::boundary::{self, given};
use crate::decode::allocate;
use crate::engine::Engine;
use crate::host::{side_number, tb_host, tb_side};
use crate::reports::{level, tb_level};
use crate::value::{OK, tb_status, tb_str};

/// A mod's call to the engine. It lasts until the engine's function returns.
pub struct tb_call {
    // Neither really lives that long. `lend` keeps this within their lives.
    cx: *mut Crossing<'static, Engine>,
    room: *const Bump,
    /// The place of the function that is being served.
    function: usize,
    refusal: Option<Error>,
    has_aborted: bool,
}

impl tb_call {
    pub(crate) fn lend(
        cx: &mut Crossing<'_, Engine>,
        (room, function): (&Bump, usize),
        serve: impl FnOnce(*mut Self) -> tb_status,
    ) -> Result {
        let host = cx.game.host;
        let mut call = Self {
            cx: ptr::from_mut(cx).cast(),
            room,
            function,
            refusal: None,
            has_aborted: false,
        };
        // SAFETY: an engine is a part of its host, which cannot be freed while a mod runs.
        let (access, raw) = (&unsafe { &*host }.access, &raw mut call);
        let turn = Turn::new(access, Access::Serving(raw));
        let status = serve(raw);
        drop(turn);
        cx.game.retire_waiting(&mut cx.call);
        match call.refusal {
            Some(refusal) if call.has_aborted || refusal.kind() as tb_status == status => {
                Err(refusal)
            }
            _ if status == OK => Ok(()),
            _ => Err(ErrorKind::from_status(status).because("the game refused it")),
        }
    }

    pub(crate) fn parts(&mut self) -> (&mut Call<'static>, &Engine, &Bump) {
        // SAFETY: `lend` holds both, and uses neither, until the engine's function has returned.
        let (cx, room) = unsafe { (&mut *self.cx, &*self.room) };
        (&mut cx.call, cx.game, room)
    }

    pub(crate) fn with_host<T>(
        &mut self,
        need: Need,
        work: impl FnOnce(&mut Host<Engine>, &mut Engine) -> Result<T>,
    ) -> Result<T> {
        // SAFETY: as in `parts`.
        let cx = unsafe { &mut *self.cx };
        if need == Need::Hooks {
            cx.game.calls_hooks.insert(self.function);
        }
        cx.call.with_host_unchecked(|mods| work(mods, cx.game))?
    }

    /// A refusal is kept, so that the engine need only return its status.
    pub(crate) fn attempt(
        call: Option<&mut Self>,
        work: impl FnOnce(&mut Self) -> Result,
    ) -> tb_status {
        boundary::status(|| {
            let call = given(call)?;
            work(call).inspect_err(|refusal| call.refusal = Some(refusal.clone()))
        })
    }
}

/// The pointer that `tb_host_new` was given.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_game(call: Option<&mut tb_call>) -> *mut c_void {
    boundary::value(|| Ok(given(call)?.parts().1.game))
}

/// For generated code that has one thunk for all functions: the same, and the place of the one that is called.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_target(
    call: Option<&mut tb_call>,
    function: Option<&mut usize>,
) -> *mut c_void {
    boundary::value(|| {
        let call = given(call)?;
        *given(function)? = call.function;
        Ok(call.parts().1.game)
    })
}

/// The host. Until the call returns, it cannot tick, save, start, stop or change the mods.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_owner(call: Option<&mut tb_call>) -> *mut tb_host {
    boundary::value(|| Ok(given(call)?.parts().1.host.cast_mut()))
}

/// The calling mod's number.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_mod(call: Option<&mut tb_call>) -> usize {
    boundary::value(|| Ok(given(call)?.parts().0.caller().number()))
}

/// The side that the calling mod runs on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_side(call: Option<&mut tb_call>) -> tb_side {
    boundary::value(|| Ok(side_number(given(call)?.parts().0.side())))
}

/// The number of the current tick.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_tick(call: Option<&mut tb_call>) -> u64 {
    boundary::value(|| Ok(given(call)?.parts().0.tick()))
}

/// Whether the mod is in its `start` hook, where it registers things and must change nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_is_starting(call: Option<&mut tb_call>) -> bool {
    boundary::value(|| Ok(given(call)?.parts().0.is_starting()))
}

/// Zeroed memory for a result's strings and lists. It is freed once the mod has its result.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_allocate(call: Option<&mut tb_call>, size: usize) -> *mut c_void {
    boundary::value(|| Ok(allocate(given(call)?.parts().2, size)?.cast()))
}

/// Charges fuel for work that grows with the arguments. Charge first, and return any failure.
#[unsafe(no_mangle)]
pub extern "C" fn tb_call_charge(call: Option<&mut tb_call>, fuel: u64) -> tb_status {
    tb_call::attempt(call, |call| call.parts().0.charge(fuel))
}

/// Gives a refusal its message: `return tb_call_refuse(call, TB_NOT_FOUND, tb_text("no such car"));`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_call_refuse(
    call: Option<&mut tb_call>,
    status: tb_status,
    message: tb_str,
) -> tb_status {
    // SAFETY: the engine's promise, as with every string.
    let message = unsafe { message.to_text() };
    tb_call::attempt(call, |_| Err(ErrorKind::from_status(status).because(message)))
}

/// Stops the calling mod, since the engine's own code has failed and can give it no answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_call_abort(call: Option<&mut tb_call>, message: tb_str) -> tb_status {
    tb_call::attempt(call, |call| {
        call.has_aborted = true;
        // SAFETY: the engine's promise.
        let message = unsafe { message.to_text() };
        Err(call.parts().0.game_failed(format!("the game's own code failed: {message}")))
    })
}

/// Writes a line in the mod's name, under its quota.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_call_log(
    call: Option<&mut tb_call>,
    importance: tb_level,
    text: tb_str,
) -> tb_status {
    // SAFETY: the engine's promise.
    let text = unsafe { text.to_text() };
    tb_call::attempt(call, |call| level(importance).map(|level| call.parts().0.log(level, &text)))
}

/// Reads a resource from the packs, and charges for its size. The bytes last as long as the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_call_read_resource(
    call: Option<&mut tb_call>,
    path: tb_str,
    data: Option<&mut *const u8>,
    size: Option<&mut usize>,
) -> tb_status {
    tb_call::attempt(call, |call| {
        let (call, _, room) = call.parts();
        // SAFETY: the engine's promise.
        let path = unsafe { path.to_text() };
        let bytes = room.alloc_slice_copy(&call.read_resource(&path)?);
        (*given(data)?, *given(size)?) = (bytes.as_ptr(), bytes.len());
        Ok(())
    })
}
