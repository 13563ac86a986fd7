//! Saves that know which game they are of, and what a player does with their history.

use std::ffi::c_char;

use serde_bytes::{ByteBuf, Bytes};
use towbar::catalog::{SaveLabel, Saves};

use crate::boundary::{self, given, text};
use crate::saves::{blob, refused, tb_blob};
use crate::value::{items, tb_status};

/// Which game is being played, and what the saves screen shows of it. Keep one for as long as
/// that game is played, so that its saves never push out those of another.
pub struct tb_save_label(SaveLabel);

/// The label of a game that has just begun.
#[unsafe(no_mangle)]
pub extern "C" fn tb_save_label_new() -> Option<Box<tb_save_label>> {
    Some(Box::new(tb_save_label(SaveLabel::new_game())))
}

/// Frees a label.
#[unsafe(no_mangle)]
pub extern "C" fn tb_save_label_free(label: Option<Box<tb_save_label>>) {
    drop(label);
}

/// Takes the ticks and the mods from what `tb_host_save` gave. Call it before each write.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_label_read_mods(
    label: Option<&mut tb_save_label>,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| given(label)?.0.read_mods(unsafe { items(data, size) }).map_err(refused))
}

/// Sets the level's name, and a small PNG of what the player sees. A size of 0 means no picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_label_describe(
    label: Option<&mut tb_save_label>,
    level: *const c_char,
    png: *const u8,
    size: usize,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let (level, png) = unsafe { (text(level)?, items(png, size)) };
        let label = &mut given(label)?.0;
        (label.level, label.picture) = (Some(level.into()), (size > 0).then(|| png.to_vec()));
        Ok(())
    })
}

/// As `tb_save_write`, for the game with this label. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_write_labelled(
    home: *const c_char,
    name: *const c_char,
    data: *const u8,
    size: usize,
    label: Option<&tb_save_label>,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        Saves::in_home(text(home)?)
            .write_labelled(text(name)?, &Bytes::new(items(data, size)), &given(label)?.0)
            .map_err(refused)
    })
}

/// As `tb_save_read`, in order to go on from the save. `label` becomes that game's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_load(
    home: *const c_char,
    name: *const c_char,
    label: Option<&mut tb_save_label>,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let (label, saves) = (given(label)?, Saves::in_home(text(home)?));
        let bytes: ByteBuf;
        (bytes, label.0) = saves.load(text(name)?).map_err(refused)?;
        Ok(blob(bytes.into_vec()))
    })
}

/// The name of every save that is not deleted, one to a line. The games come in order of their
/// last saves, the latest first, and each is followed by its history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_names(home: *const c_char) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        let games = Saves::in_home(unsafe { text(home) }?).games();
        let all = games.into_iter().flat_map(|game| [game.latest].into_iter().chain(game.history));
        let lines = all.filter(|save| !save.is_deleted).map(|save| save.name + "\n");
        Ok(blob(String::from_iter(lines).into_bytes()))
    })
}

/// Deletes a game or one earlier save. It returns the name by which `tb_save_restore` undoes that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_delete(
    home: *const c_char,
    name: *const c_char,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        Ok(blob(Saves::in_home(text(home)?).delete(text(name)?).map_err(refused)?.into_bytes()))
    })
}

/// Brings back a deleted save, or makes an earlier one, such as `trip:3`, the latest of its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_restore(home: *const c_char, name: *const c_char) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        Saves::in_home(text(home)?).restore(text(name)?).map(drop).map_err(refused)
    })
}
