//! Changes to a catalog. Each is whole or absent, and on the disk when it returns.

use std::ffi::c_char;

use towbar::Result;
use towbar::catalog::{Edit, Place, Source};

use super::{refusal, tb_catalog};
use crate::boundary::{self, given, invalid, text};
use crate::value::tb_status;

impl tb_catalog {
    pub(super) fn apply(&mut self, edit: Edit) -> Result {
        self.catalog.apply(edit).map(|done| self.last_change = done).map_err(refusal)
    }
}

/// # Safety
/// As for [`text`], for each of `texts`.
unsafe fn change<const N: usize>(
    catalog: Option<&mut tb_catalog>,
    texts: [*const c_char; N],
    edit: impl FnOnce([String; N]) -> Edit,
) -> tb_status {
    boundary::status(|| {
        let mut owned = [const { String::new() }; N];
        for (owned, raw) in owned.iter_mut().zip(texts) {
            // SAFETY: the caller's promise.
            owned.push_str(unsafe { text(raw) }?);
        }
        given(catalog)?.apply(edit(owned))
    })
}

/// Turns a mod on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_enable(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::Enable(vec![id])) }
}

/// Turns a mod off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_disable(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::Disable(vec![id])) }
}

/// Moves a mod to a place, which counts from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_move(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
    place: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        change(catalog, [id], |[id]| Edit::Move(vec![id], Place::At(place.saturating_add(1))))
    }
}

/// Puts each enabled mod after what it needs, moving as few as it can.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_sort(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| given(catalog)?.apply(Edit::Sort))
}

/// Chooses what runs wasm in the active profile: `wamr`, `auto` or `wasmtime`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_set_runtime(
    catalog: Option<&mut tb_catalog>,
    runtime: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let runtime = unsafe { text(runtime) }?.parse().map_err(boundary::invalid)?;
        given(catalog)?.apply(Edit::SetRuntime(runtime))
    })
}

/// Chooses the player's language for all profiles, by a tag such as `pt-BR`. An empty one is the game's or the system's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_set_language(
    catalog: Option<&mut tb_catalog>,
    tag: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        change(catalog, [tag], |[tag]| Edit::SetLanguage(Some(tag).filter(|it| !it.is_empty())))
    }
}

/// Sets one of a mod's settings, from text as a player would type it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_set(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
    name: *const c_char,
    value: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        change(catalog, [id, name, value], |[id, name, value]| Edit::Set {
            id,
            name,
            value: Some(value.into()),
        })
    }
}

/// Puts one of a mod's settings back to its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_reset(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
    name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id, name], |[id, name]| Edit::Set { id, name, value: None }) }
}

/// Lets a mod's library run, if it has this hash. Show `tb_native_warning` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_allow(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
    sha256: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id, sha256], |[id, sha256]| Edit::Allow { id, sha256 }) }
}

/// Takes back the trust in each library of a mod.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_disallow(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::Disallow(id)) }
}

/// Stops blaming a mod for the last crash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_forget_crash(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::ForgetCrash(id)) }
}

/// Installs or updates every mod in a folder or zip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_install(
    catalog: Option<&mut tb_catalog>,
    path: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [path], |[path]| Edit::Install(vec![path.into()])) }
}

/// The same, once the player has agreed that a bundle may replace mods with older versions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_install_with_older(
    catalog: Option<&mut tb_catalog>,
    path: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [path], |[path]| Edit::InstallWithOlder(vec![path.into()])) }
}

/// Moves a mod to the store. It keeps its place and settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_remove(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::Remove(vec![id])) }
}

/// Brings a removed mod back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_restore(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::Restore(vec![id])) }
}

/// Goes back to the version before a mod's last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_rollback(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [id], |[id]| Edit::Rollback { id, version: None }) }
}

/// Brings back any version that is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_rollback_to(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
    version: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        change(catalog, [id, version], |[id, version]| Edit::Rollback {
            id,
            version: Some(version),
        })
    }
}

/// Makes a profile in which every mod is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_create_profile(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [name], |[name]| Edit::CreateProfile(name)) }
}

/// Copies a profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_copy_profile(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
    new_name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        change(catalog, [name, new_name], |[name, new_name]| Edit::CopyProfile(name, new_name))
    }
}

/// Renames a profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_rename_profile(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
    new_name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        change(catalog, [name, new_name], |[name, new_name]| Edit::RenameProfile(name, new_name))
    }
}

/// Makes a profile the active one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_switch_profile(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [name], |[name]| Edit::SwitchProfile(name)) }
}

/// Moves a profile that is not the active one to the store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_delete_profile(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [name], |[name]| Edit::DeleteProfile(name)) }
}

/// Makes a profile from an export. `tb_catalog_message` lists what is missing or differs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_import_profile(
    catalog: Option<&mut tb_catalog>,
    path: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [path], |[path]| Edit::ImportProfile(path.into(), None)) }
}

/// Takes back the last change that this catalog made.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_undo(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| given(catalog)?.apply(Edit::Undo))
}

/// Makes the change again that was last taken back.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_redo(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| given(catalog)?.apply(Edit::Redo))
}

/// Makes the change that a mod's problem names as its `fix`. It allows no native code.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_fix(
    catalog: Option<&mut tb_catalog>,
    place: usize,
    index: usize,
) -> tb_status {
    boundary::status(|| {
        let own = given(catalog)?;
        let fix = own
            .catalog
            .listing()
            .rows()
            .get(place)
            .and_then(|row| row.problems().nth(index)?.fix());
        let fix = fix.filter(|fix| !matches!(fix, Edit::Allow { .. })).cloned();
        own.apply(fix.ok_or_else(|| invalid("that problem has no fix"))?)
    })
}

/// Lists the mods of another folder too, such as Steam Workshop's. It is only ever read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_add_folder(
    catalog: Option<&mut tb_catalog>,
    path: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [path], |[path]| Edit::AddFolder(path.into())) }
}

/// Stops listing those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_remove_folder(
    catalog: Option<&mut tb_catalog>,
    path: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [path], |[path]| Edit::RemoveFolder(path.into())) }
}

/// Adds a place to get mods from. `key` is the last line of its public key file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_add_source(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
    url: *const c_char,
    key: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let source = unsafe { Source::new(text(name)?, text(url)?, text(key)?, "".as_ref()) };
        given(catalog)?.apply(Edit::AddSource(source.map_err(refusal)?))
    })
}

/// Removes a source of the player's. Its mods stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_remove_source(
    catalog: Option<&mut tb_catalog>,
    name: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { change(catalog, [name], |[name]| Edit::RemoveSource(name)) }
}

/// Writes a profile and its mods as one zip outside the home, which `tb_catalog_import_profile` takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_export_profile_with_mods(
    catalog: Option<&tb_catalog>,
    name: *const c_char,
    path: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let (name, path) = unsafe { (text(name)?, text(path)?) };
        given(catalog)?.catalog.export_profile_with_mods(name, path.as_ref()).map_err(refusal)
    })
}

/// Writes a profile to a file outside the home, with each mod's version and hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_export_profile(
    catalog: Option<&tb_catalog>,
    name: *const c_char,
    path: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let (name, path) = unsafe { (text(name)?, text(path)?) };
        given(catalog)?.catalog.export_profile_to(name, path.as_ref()).map_err(refusal)
    })
}
