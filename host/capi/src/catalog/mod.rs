//! The player's mods and profiles.

mod browsing;
mod edits;
mod reading;

use std::any::Any;
use std::ffi::{CString, c_char};
use std::path::Path;
use std::sync::LazyLock;

use towbar::Result;
use towbar::catalog::{Catalog, Done, JsonFile, NATIVE_WARNING, Problem};

use crate::boundary::{self, c_text, given, text};
use crate::prepare::{tb_plan, tb_prepared};
use crate::value::tb_status;

/// A game's home folder. One thread uses it at a time. What a function returns from it lasts until
/// the next call with it.
pub struct tb_catalog {
    catalog: Catalog,
    browsing: browsing::Browsing,
    last_change: Done,
    returned: Box<dyn Any>,
}

fn refusal(problem: Problem) -> towbar::Error {
    problem.summary().into()
}

fn open(home: impl AsRef<std::path::Path>) -> Result<Option<Box<tb_catalog>>> {
    towbar::stay_loaded();
    let catalog = Catalog::open(home).map_err(refusal)?;
    Ok(Some(Box::new(tb_catalog {
        catalog,
        browsing: Default::default(),
        last_change: Done::default(),
        returned: Box::new(()),
    })))
}

/// Opens a home, and makes it if it is not there. A broken mod or profile is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_open(home: *const c_char) -> Option<Box<tb_catalog>> {
    // SAFETY: the engine's promise.
    boundary::value(|| open(unsafe { text(home) }?))
}

/// Opens the home that the `towbar` command uses for this game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_open_default(
    game_id: *const c_char,
) -> Option<Box<tb_catalog>> {
    // SAFETY: the engine's promise.
    boundary::value(|| open(Catalog::default_home(unsafe { text(game_id) }?).map_err(refusal)?))
}

/// Frees a catalog. Its plans live on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_free(catalog: Option<Box<tb_catalog>>) {
    drop(catalog);
}

/// Adds to the mods' problems what only the game can tell. `prepared` may be freed.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_check_with(
    catalog: Option<&mut tb_catalog>,
    prepared: Option<&tb_prepared>,
) -> tb_status {
    boundary::status(|| {
        given(catalog)?.catalog.check_with(given(prepared)?.mods.clone());
        Ok(())
    })
}

/// Names the language that the game itself is in, such as `pt-BR`. It takes the place of the
/// system's, which holds unless the player has chosen one. It is not stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_game_language(
    catalog: Option<&mut tb_catalog>,
    tag: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        given(catalog)?.catalog.set_game_language(unsafe { text(tag) }?);
        Ok(())
    })
}

/// Takes in the `sources` and `folders` of the game's `game.json`. They are not stored, so call it
/// at each start, and before `tb_catalog_plan`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_read_game_file(
    catalog: Option<&mut tb_catalog>,
    path: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let path = Path::new(unsafe { text(path) }?);
        let bytes = std::fs::read(path).map_err(Problem::cannot("read", path));
        let file = bytes.and_then(|it| JsonFile::parse(path.display(), &it)).map_err(refusal)?;
        given(catalog)?
            .catalog
            .read_game_file(&file, path.parent().unwrap_or(path))
            .map_err(refusal)
    })
}

/// Sets the other folders of mods that the game knows, such as those that Steam names, one on
/// each line. They are only ever read, and are not stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_game_folders(
    catalog: Option<&mut tb_catalog>,
    paths: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        given(catalog)?
            .catalog
            .set_game_folders(unsafe { text(paths) }?.lines().map(Into::into).collect());
        Ok(())
    })
}

/// Reads what has changed on the disk. Returns whether anything may have.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_refresh(catalog: Option<&mut tb_catalog>) -> bool {
    boundary::value(|| Ok(given(catalog)?.catalog.refresh()))
}

/// The enabled mods of the active profile, with their settings. Free it with `tb_plan_free`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_plan(catalog: Option<&tb_catalog>) -> Option<Box<tb_plan>> {
    boundary::value(|| Ok(Some(Box::new(tb_plan(given(catalog)?.catalog.plan())))))
}

/// What to tell a player before `tb_catalog_allow`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_native_warning() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| c_text(NATIVE_WARNING));
    TEXT.as_ptr()
}
