//! Who has the host just now. A script may call it at any time, also from within a mod's call.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr;

use towbar::{Call, ErrorKind, Host, Result};

use crate::game::{Engine, Game};

#[derive(Clone, Copy)]
pub enum Access {
    /// No mod is running.
    Free,
    /// The same, but a tool has lent the host to a script.
    Lent(*mut Host<Engine>),
    /// A script is serving this call of a mod's, to the function at this place.
    Serving(*mut Call<'static>, usize),
    /// Towbar's code is running, or a mod's.
    Busy,
}

/// What some work needs of the host.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// It ticks, saves, starts, stops or changes the mods.
    All,
    /// It calls hooks or callbacks.
    Hooks,
    /// It runs no mod.
    Facts,
}

/// Puts back the earlier access, however the work ends.
struct Turn<'a>(&'a Cell<Access>, Access);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl Game {
    #[inline]
    fn turn(&self, next: Access) -> Turn<'_> {
        Turn(&self.access, self.access.replace(next))
    }

    /// Runs a script for a mod.
    #[inline]
    pub fn serving<T>(&self, call: &mut Call<'_>, function: usize, work: impl FnOnce() -> T) -> T {
        let _turn = self.turn(Access::Serving(ptr::from_mut(call).cast(), function));
        work()
    }

    /// Runs a script for a tool.
    pub fn lending<T>(&self, mods: &mut Host<Engine>, work: impl FnOnce() -> T) -> T {
        let _turn = self.turn(Access::Lent(mods));
        work()
    }

    /// None unless a script is serving a mod.
    pub fn with_call<T>(&self, work: impl FnOnce(&mut Call<'_>) -> T) -> Option<T> {
        let turn = self.turn(Access::Busy);
        let Access::Serving(call, _) = turn.1 else { return None };
        // SAFETY: `serving` has borrowed it until its script returns, and nothing else gets it while the host is busy.
        Some(work(unsafe { &mut *call }))
    }
}

impl Engine {
    pub fn with<T>(
        &self,
        need: Need,
        work: impl FnOnce(&mut Host<Self>, &mut Self) -> T,
    ) -> Result<T> {
        let work = |mods: &mut Host<Self>| {
            let retired = self.objects.borrow_mut().take_retired();
            retired.into_iter().for_each(|(top, key)| mods.retire_key(self.schema.kind(top), key));
            work(mods, &mut self.clone())
        };
        let turn = self.turn(Access::Busy);
        match turn.1 {
            Access::Free => {
                let mut mods = self.mods.borrow_mut();
                let result = work(&mut mods);
                // A value that is on its way to a mod has not been counted yet, so only hooks end with this.
                let is_held = |top, key| mods.holds_resource(self.schema.kind(top), key);
                let unheld =
                    (need != Need::Facts).then(|| self.objects.borrow_mut().take_unheld(is_held));
                drop((mods, turn, unheld));
                Ok(result)
            }
            // SAFETY: whoever has set either leaves it alone until its script has returned, and nothing
            // else gets it while the host is busy.
            Access::Lent(mods) => Ok(work(unsafe { &mut *mods })),
            Access::Serving(call, function) if need != Need::All => {
                let method = self.methods[function].as_ref().filter(|_| need == Need::Hooks);
                method.inspect(|method| method.calls_mods.set(true));
                // SAFETY: as above.
                unsafe { &mut *call }.with_host_unchecked(work)
            }
            _ => Err(ErrorKind::WrongTime
                .because("a mod is running, so this must wait until it returns")),
        }
    }
}
