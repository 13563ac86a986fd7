//! Whether a library that has stopped can be unloaded. It cannot while anything may still lead
//! into its code: a thread, a signal's handler, or a callback that another library holds.

use object::{Object, ObjectSymbol};

/// The libraries that keep no pointer into their callers, but through [`LASTING`].
const SYSTEM: [&str; 14] = [
    "libc.",
    "libm.",
    "libgcc_s.",
    "libpthread.",
    "libdl.",
    "ld-linux",
    "/usr/lib/libsystem.",
    "/usr/lib/libiconv.",
    "kernel32.",
    "ntdll.",
    "msvcrt.",
    "vcruntime",
    "bcryptprimitives.",
    "api-ms-win-",
];

/// Parts of the names of the functions that may leave such a pointer behind.
const LASTING: [&str; 20] = [
    "pthread_create",
    "thrd_create",
    "createthread",
    "beginthread",
    "queueuserworkitem",
    "flsalloc",
    "dispatch_",
    "clone",
    "signal",
    "sigaction",
    "timer",
    "aio_",
    "on_exit",
    "cookie",
    "setvbuf",
    "putenv",
    "dlopen",
    "loadlibrary",
    "exceptionhandler",
    "ctrlhandler",
];

/// As far as its imports tell.
pub fn leaves_nothing_behind(bytes: &[u8]) -> bool {
    let Ok(file) = super::image::parse(bytes) else { return false };
    let is_optional = |name: &[u8]| {
        file.dynamic_symbols().any(|it| it.is_weak() && it.name_bytes().is_ok_and(|it| it == name))
    };
    file.imports().is_ok_and(|imports| {
        imports.iter().all(|import| {
            let [library, name] = [import.library(), import.name()]
                .map(|text| String::from_utf8_lossy(text).to_lowercase());
            (SYSTEM.iter().any(|it| library.starts_with(it)) || is_optional(import.name()))
                && !LASTING.iter().any(|it| name.contains(it))
        })
    })
}

/// The number that the next thread-local key would get. Rust's library makes a key only when it
/// needs one, and that key's destructor then runs as the thread ends.
#[cfg(unix)]
pub fn next_thread_key() -> Option<libc::pthread_key_t> {
    let mut key = 0;
    // SAFETY: it is this function's own key.
    let is_known = unsafe {
        libc::pthread_key_create(&mut key, None) == 0 && libc::pthread_key_delete(key) == 0
    };
    is_known.then_some(key)
}

/// Windows runs a library's thread-local destructors as it unloads it.
#[cfg(not(unix))]
pub fn next_thread_key() -> Option<u32> {
    Some(0)
}
