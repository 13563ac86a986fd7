//! Hooks: their exported symbols, the mod's value that they share, and panics.

use std::cell::UnsafeCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use crate::Result;
use crate::idl::abi;

/// A mod's type. `#[export] impl Mod` implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a mod",
    note = "add `#[export] impl Mod for {Self} {{}}`"
)]
pub trait State: Default + 'static {
    fn cell() -> &'static StateCell<Self>;
}

pub struct StateCell<T>(UnsafeCell<Option<T>>);

// SAFETY: only hooks reach the value, and the host calls them one at a time, from one thread.
unsafe impl<T> Sync for StateCell<T> {}

impl<T> StateCell<T> {
    pub const fn empty() -> Self {
        Self(UnsafeCell::new(None))
    }
}

static DROP_STATE: Mutex<Option<unsafe fn()>> = Mutex::new(None);

/// Runs a hook on the mod's value, which is made on first use. No panic gets past it.
///
/// # Safety
/// Only the host may call this, and never while another hook is running. A `@scoped` callback does,
/// but as a hook of a type that holds nothing.
#[inline(always)]
pub unsafe fn run_hook<T: State>(hook: impl FnOnce(&mut T) -> Result<()>) {
    let run = AssertUnwindSafe(|| {
        // SAFETY: no other hook is running, so this is the only reference.
        let state = unsafe { &mut *T::cell().0.get() };
        if let Err(error) = hook(state.get_or_insert_with(first_use)) {
            abi::hook_failed(error.message());
        }
    });
    // The panic hook has told the host, unless the mod replaced it. A second report is ignored.
    if panic::catch_unwind(run).is_err() {
        abi::panic("the mod panicked", "", 0);
    }
}

#[cold]
#[inline(never)]
fn first_use<T: State>() -> T {
    panic::set_hook(Box::new(|panic| {
        let (file, line) = panic.location().map_or(("", 0), |at| (at.file(), at.line()));
        abi::panic(panic.payload_as_str().unwrap_or("a panic without a message"), file, line);
    }));
    if std::mem::needs_drop::<T>() {
        *DROP_STATE.lock().unwrap() = Some(drop_state::<T>);
    }
    T::default()
}

/// # Safety
/// None of `T`'s hooks may be running.
unsafe fn drop_state<T: State>() {
    // SAFETY: the caller's promise.
    unsafe { *T::cell().0.get() = None };
}

/// The hooks that the SDK exports for every mod.
#[derive(Default)]
struct Plumbing;

#[crate::export]
impl crate::Mod for Plumbing {
    fn abi_run_callback(&mut self, token: u64, size: u32) -> Result<()> {
        super::callbacks::run(token, size)
    }

    fn abi_release_callback(&mut self, token: u64) -> Result<()> {
        super::callbacks::release(token);
        Ok(())
    }

    fn abi_unload(&mut self) -> Result<()> {
        let drop_state = DROP_STATE.lock().unwrap().take();
        if let Some(drop_state) = drop_state {
            // SAFETY: this hook is the one that is running, and `Plumbing` has nothing to drop.
            unsafe { drop_state() };
        }
        Ok(())
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __state {
    ($type:ty) => {
        impl $crate::glue::State for $type {
            #[inline(always)]
            fn cell() -> &'static $crate::glue::StateCell<Self> {
                static CELL: $crate::glue::StateCell<$type> = $crate::glue::StateCell::empty();
                &CELL
            }
        }
    };
}

#[cfg(target_family = "wasm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($name:literal, $symbol:literal, $entry:expr, fn($($arg:ident: $raw:ty),* $(,)?)) => {
        const _: () = {
            #[unsafe(export_name = $name)]
            unsafe extern "C" fn hook($($arg: $raw),*) {
                let slots = [$($crate::glue::Raw::into_slot($arg)),*];
                // SAFETY: only the host can reach this function.
                unsafe { $crate::glue::run_hook(|state| $entry(state, slots)) }
            }
        };
    };
}

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($name:literal, $symbol:literal, $entry:expr, fn($($arg:ident: $raw:ty),* $(,)?)) => {
        const _: () = {
            #[unsafe(export_name = $symbol)]
            unsafe extern "C" fn hook(slots: *const u64) {
                // SAFETY: only the host can reach this function, and it passes a slot per argument.
                unsafe { $crate::glue::run_hook(|state| $entry(state, *slots.cast())) }
            }
        };
    };
}
