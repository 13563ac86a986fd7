//! How a native library and its host find each other.

use std::ffi::c_void;

/// The version of [`HostTable`] and of the conventions around it.
pub const VERSION: u32 = 1;

/// The symbol of a library's [`Entry`].
pub const ENTRY_SYMBOL: &str = "towbar_mod_entry";

/// What the symbol of every hook starts with.
pub const HOOK_PREFIX: &str = "towbar_hook_";

/// Builds the text by which a library names a function that it calls.
///
/// The linker keeps only the texts of functions that are used, so a host can list a library's
/// imports by searching the file, without running any of it.
#[macro_export]
macro_rules! import_text {
    ($api:literal, $field:literal) => {
        ::core::concat!("towbar-import:", $api, "/", $field, "\0")
    };
}

/// What every [`import_text`] starts with.
pub const IMPORT_PREFIX: &str = "towbar-import:";

/// The first thing that a host calls. It returns the [`VERSION`] that the library was built for.
pub type Entry = unsafe extern "C" fn(host: *const HostTable) -> u32;

/// A hook. It finds its arguments in `slots`.
pub type Hook = unsafe extern "C" fn(slots: *const u64);

/// What a host offers a library. It outlives every call to the library.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HostTable {
    /// The host's [`VERSION`].
    pub version: u32,
    /// Finds a function by its NUL-terminated import text. Null if there is none.
    pub find: unsafe extern "C" fn(import: *const u8) -> *const c_void,
    /// Calls a function with one slot per argument, and returns its status or its result.
    pub call: unsafe extern "C" fn(function: *const c_void, slots: *const u64, count: u32) -> u64,
}

/// The symbol of a hook. The length keeps `a_b` + `c` apart from `a` + `b_c`.
pub fn hook_symbol(api: &str, name: &str, fingerprint: u32) -> String {
    format!("{HOOK_PREFIX}{}_{api}_{name}_{fingerprint:08x}", api.len())
}

/// The API, name and fingerprint in a [`hook_symbol`].
pub fn parse_hook_symbol(symbol: &str) -> Option<(&str, &str, &str)> {
    let (length, rest) = symbol.strip_prefix(HOOK_PREFIX)?.split_once('_')?;
    let (api, rest) = rest.split_at_checked(length.parse().ok()?)?;
    let (name, fingerprint) = rest.strip_prefix('_')?.rsplit_once('_')?;
    Some((api, name, fingerprint))
}
