//! The files of the game and its mods, as the engine reads them.

use std::ffi::c_char;
use std::sync::Arc;

use towbar::catalog::{Resource, Resources};
use towbar::{ErrorKind, Result};

use crate::access::{Need, with_host_for};
use crate::boundary::{self, given, text};
use crate::host::tb_host;
use crate::prepare::tb_prepared;
use crate::saves::{blob, tb_blob};
use crate::value::tb_status;

/// The resources of one plan, which never change. Any number of threads may use it at once.
/// Paths use `/` and ignore letter case.
pub struct tb_resources(Arc<Resources>);

/// # Safety
/// As for [`text`].
unsafe fn find(resources: Option<&tb_resources>, path: *const c_char) -> Result<&Resource> {
    // SAFETY: the caller's promise.
    let path = unsafe { text(path) }?;
    let missing = || ErrorKind::NotFound.because(format!("there is no resource `{path}`"));
    given(resources)?.0.get(path).ok_or_else(missing)
}

/// No path holds a line break that a pack could be made with, but a hand-made zip's may.
fn lines<'a>(paths: impl Iterator<Item = &'a str>) -> Option<Box<tb_blob>> {
    let whole = paths.filter(|path| !path.contains(['\n', '\0'])).flat_map(|path| [path, "\n"]);
    blob(String::from_iter(whole).into_bytes())
}

/// Those of the mods that were prepared. Free it with `tb_resources_free`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_prepared_resources(
    prepared: Option<&tb_prepared>,
) -> Option<Box<tb_resources>> {
    boundary::value(|| Ok(Some(Box::new(tb_resources(given(prepared)?.mods.resources().clone())))))
}

/// Those of the mods that the host has now. Free it with `tb_resources_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_resources(host: *mut tb_host) -> Option<Box<tb_resources>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        with_host_for(Need::Facts, host, |mods, _| {
            Ok(Some(Box::new(tb_resources(mods.resources().clone()))))
        })
    })
}

/// The paths that changes of mods have added, taken away or altered since the last call, one to a
/// line. A game reads those again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_take_changed_resources(
    host: *mut tb_host,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        with_host_for(Need::Facts, host, |mods, _| {
            Ok(lines(mods.take_changed_resources().iter().map(|it| &**it)))
        })
    })
}

/// Frees it. The host and its other resources live on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_resources_free(resources: Option<Box<tb_resources>>) {
    drop(resources);
}

/// Whether a path leads to a resource. If so, and `size` is not null, its size is put there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_resources_find(
    resources: Option<&tb_resources>,
    path: *const c_char,
    size: Option<&mut u64>,
) -> bool {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        let found = unsafe { find(resources, path) }?;
        size.into_iter().for_each(|size| *size = found.size());
        Ok(true)
    })
}

/// The id of the mod that supplies a path. It is empty if a pack of the game's does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_resources_owner(
    resources: Option<&tb_resources>,
    path: *const c_char,
) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        Ok(blob(unsafe { find(resources, path) }?.owner().unwrap_or_default().into()))
    })
}

/// The whole of a resource, checked against its hash. It is null if there is none, or it is damaged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_resources_read(
    resources: Option<&tb_resources>,
    path: *const c_char,
) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        Ok(blob(unsafe { find(resources, path) }?.read().map_err(|it| it.summary())?))
    })
}

/// The same from the mods that a host has now, on its own thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_read_resource(
    host: *mut tb_host,
    path: *const c_char,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    unsafe { tb_resources_read(Some(&*tb_host_resources(host)?), path) }
}

/// Copies up to `size` bytes of a resource, from `offset` on. `copied` is less only at its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_resources_read_range(
    resources: Option<&tb_resources>,
    path: *const c_char,
    offset: u64,
    buffer: *mut std::ffi::c_void,
    size: usize,
    copied: Option<&mut usize>,
) -> tb_status {
    // SAFETY: the engine's promise, and no more than `size` bytes are read.
    boundary::status(|| unsafe {
        let (copied, found) = (given(copied)?, find(resources, path));
        *copied = 0;
        given((size == 0 || !buffer.is_null()).then_some(()))?;
        let bytes = given(resources)?
            .0
            .read_range(found?.path(), offset, size)
            .map_err(|it| it.summary())?;
        if !bytes.is_empty() {
            buffer.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        *copied = bytes.len();
        Ok(())
    })
}

/// The path of each resource that begins with `prefix`, one to a line, in alphabetical order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_resources_list(
    resources: Option<&tb_resources>,
    prefix: *const c_char,
) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        Ok(lines(
            // SAFETY: the engine's promise.
            given(resources)?.0.list(unsafe { text(prefix) }?).into_iter().map(Resource::path),
        ))
    })
}
