//! Mods' text in the player's language, and their commands.

use std::ffi::c_char;

use towbar::Sender;
use towbar::catalog::text::Inert;

use crate::access::{Need, with_host_for};
use crate::boundary::{self, text};
use crate::host::{tb_host, with_host};
use crate::saves::{blob, tb_blob};

/// A mod's text in the plan's language. Call it on each text as you show it, also within a mod's
/// call, and never hand the result to a mod. Text with no phrase in it comes back as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_translate(
    host: *mut tb_host,
    of_mod: *const c_char,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let of_mod = text(of_mod)?;
        with_host_for(Need::Facts, host, |mods, _| {
            Ok(blob(mods.translations().translate(of_mod).into_owned().into()))
        })
    })
}

/// Carries out a line such as `/give 100`, between ticks. `player` is the game's lasting id for
/// whoever has typed it, or null. Only an owner may use every command. It returns the lines to
/// translate and show them. If it was refused, the last says why, and `is_refused` is set unless null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_command(
    host: *mut tb_host,
    line: *const c_char,
    player: *const c_char,
    is_owner: bool,
    is_refused: Option<&mut bool>,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let player = (!player.is_null()).then(|| text(player).map(String::from)).transpose()?;
        let (line, sender) = (text(line)?, Sender { player, is_owner });
        let reply = with_host(host, |mods, engine| Ok(mods.command(engine, line, &sender)))?;
        is_refused.into_iter().for_each(|it| *it = reply.refusal.is_some());
        let lines = reply.lines.iter().chain(&reply.refusal).flat_map(|line| [line, "\n"]);
        Ok(blob(String::from_iter(lines).into()))
    })
}

/// Whether a line is for a mod that has only a client. A client gives it to its own
/// `tb_host_command`, and sends any other to the server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_is_command_for_client(
    host: *mut tb_host,
    line: *const c_char,
) -> bool {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let line = text(line)?;
        with_host_for(Need::Facts, host, |mods, _| Ok(mods.is_command_for_client(line)))
    })
}

/// The ways in which the last word of a line may go on, one to a line: the whole line then, a tab,
/// and a translated hint to show in a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_complete_command(
    host: *mut tb_host,
    line: *const c_char,
    is_owner: bool,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let line = text(line)?;
        with_host_for(Need::Facts, host, |mods, _| {
            let all = mods.complete_command(line, is_owner).into_iter();
            let words = |hint: &str| Inert(mods.translations().translate(hint)).to_string();
            let all = all.map(|it| format!("{}\t{}\n", Inert(it.line), words(&it.hint)));
            Ok(blob(String::from_iter(all).into()))
        })
    })
}
