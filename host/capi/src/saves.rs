//! Saves: the mods' part of one, and the files in a home.

use std::ffi::c_char;

use serde_bytes::{ByteBuf, Bytes};
use towbar::SavedMods;
use towbar::catalog::text::Inert;
use towbar::catalog::{Problem, Saves};

use crate::access::{Need, with_host_for};
use crate::boundary::{self, given, invalid, text};
use crate::host::{tb_host, with_host};
use crate::prepare::tb_plan;
use crate::value::{items, tb_status};

/// Bytes that are yours until you free them. A NUL follows them, so that text can be printed.
pub struct tb_blob(Vec<u8>);

pub(crate) fn blob(mut bytes: Vec<u8>) -> Option<Box<tb_blob>> {
    bytes.push(0);
    Some(Box::new(tb_blob(bytes)))
}

pub(crate) fn refused(problem: Problem) -> towbar::Error {
    invalid(problem.summary())
}

/// A blob's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn tb_blob_data(blob: Option<&tb_blob>) -> *const u8 {
    blob.map_or(std::ptr::null(), |blob| blob.0.as_ptr())
}

/// How many there are.
#[unsafe(no_mangle)]
pub extern "C" fn tb_blob_size(blob: Option<&tb_blob>) -> usize {
    blob.map_or(0, |blob| blob.0.len() - 1)
}

/// Frees a blob.
#[unsafe(no_mangle)]
pub extern "C" fn tb_blob_free(blob: Option<Box<tb_blob>>) {
    drop(blob);
}

/// This side's mods' part of a save, to keep inside your own. Call it between ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_save(host: *mut tb_host) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe { with_host(host, |mods, engine| mods.save(engine).map(blob)) })
}

/// Goes on from what `tb_host_save` gave, in a host whose mods have not started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_restore(
    host: *mut tb_host,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe { with_host(host, |mods, _| mods.restore(items(data, size))) })
}

/// As `tb_host_new_game`, but the mods go on from what `tb_host_save` gave. Load the rest of the
/// world, and then call `tb_host_start`. After a failure the game goes on untouched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_load_game(
    host: *mut tb_host,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        with_host(host, |mods, engine| mods.load_game(engine, items(data, size)))
    })
}

/// A line of text for each mod whose `save` hook or storage write has failed: its id, a colon and
/// the cause. A game that ends with any should tell the player, and exit with status 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_failed_writes(host: *mut tb_host) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        with_host_for(Need::Facts, host, |mods, _| {
            let lines = mods.failed_writes().map(|(id, why)| format!("{id}: {}\n", Inert(why)));
            Ok(blob(String::from_iter(lines).into_bytes()))
        })
    })
}

/// Forgets for good the saved data of a mod that is not running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_purge(host: *mut tb_host, id: *const c_char) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        with_host(host, |mods, _| {
            let index = mods.index_for(text(id)?);
            mods.purge(index)
        })
    })
}

/// A line of text for each way in which a plan differs from the mods of what `tb_host_save` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_plan_mismatches(
    plan: Option<&tb_plan>,
    data: *const u8,
    size: usize,
) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        let saved = SavedMods::read(unsafe { items(data, size) }).map_err(refused)?;
        let dormant = Vec::from_iter(saved.dormant().cloned());
        let lines = given(plan)?
            .0
            .mismatches(saved.mods(), &dormant)
            .into_iter()
            .map(|it| format!("{it}\n"));
        Ok(blob(String::from_iter(lines).into_bytes()))
    })
}

/// Writes any bytes as a save in a home: checksummed, whole or not at all, and with the last one
/// kept as `<name>.previous`. One that is damaged or newer is never replaced. All that is
/// written to one name this way counts as one game: see `tb_save_write_labelled`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_write(
    home: *const c_char,
    name: *const c_char,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        Saves::in_home(text(home)?)
            .write(text(name)?, &Bytes::new(items(data, size)))
            .map_err(refused)
    })
}

/// What `tb_save_write` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_read(
    home: *const c_char,
    name: *const c_char,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let bytes: ByteBuf = Saves::in_home(text(home)?).read(text(name)?).map_err(refused)?;
        Ok(blob(bytes.into_vec()))
    })
}
