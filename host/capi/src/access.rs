//! Who has a host just now. C has no borrow checker, so each use checks that, and its thread.

use std::cell::Cell;

use towbar::{ErrorKind, Host, Result};

use crate::call::tb_call;
use crate::engine::Engine;
use crate::host::tb_host;

#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// The engine's own code is running, and no mod's.
    Free(*mut Host<Engine>, *mut Engine),
    /// The engine is serving this call of a mod's.
    Serving(*mut tb_call),
    /// Towbar's code is running, or a mod's.
    Busy,
}

/// What a function needs of the host.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// It ticks, saves, starts, stops or changes the mods.
    All,
    /// It calls hooks or callbacks.
    Hooks,
    /// It runs no mod.
    Facts,
}

/// Puts back the earlier access, however the work ends.
pub(crate) struct Turn<'a>(&'a Cell<Access>, Access);

impl<'a> Turn<'a> {
    pub fn new(access: &'a Cell<Access>, next: Access) -> Self {
        Self(access, access.replace(next))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl tb_host {
    pub(crate) fn with<T>(
        &self,
        need: Need,
        work: impl FnOnce(&mut Host<Engine>, &mut Engine) -> Result<T>,
    ) -> Result<T> {
        let work = |mods: &mut Host<Engine>, engine: &mut Engine| {
            self.retired.borrow_mut().drain(..).for_each(|(kind, key)| mods.retire_key(kind, key));
            work(mods, engine)
        };
        let turn = Turn::new(&self.access, Access::Busy);
        match turn.1 {
            // SAFETY: whoever has set either leaves it alone until the engine has returned, and
            // nothing else gets it while the host is busy.
            Access::Free(mods, engine) => unsafe { work(&mut *mods, &mut *engine) },
            Access::Serving(call) if need != Need::All => {
                // SAFETY: as above.
                unsafe { &mut *call }.with_host(need, work)
            }
            _ => Err(ErrorKind::WrongTime
                .because("a mod is running, so this must wait until it returns")),
        }
    }
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
pub(crate) unsafe fn with_host_for<T>(
    need: Need,
    host: *const tb_host,
    work: impl FnOnce(&mut Host<Engine>, &mut Engine) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { tb_host::on_this_thread(host) }?.with(need, work)
}

impl Engine {
    /// Runs code of the engine's that may use the host in any way but to free it.
    pub fn lending<T>(&mut self, mods: &mut Host<Self>, work: impl FnOnce() -> T) -> T {
        // SAFETY: an engine is a part of its host, which is in use.
        let host = unsafe { &*self.host };
        let _turn = Turn::new(&host.access, Access::Free(mods, self));
        host.loans.set(host.loans.get() + 1);
        let result = work();
        host.loans.set(host.loans.get() - 1);
        result
    }
}
