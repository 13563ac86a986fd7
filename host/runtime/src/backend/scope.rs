//! A call to a `@scoped` function, within which the game may enter the calling mod again.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use towbar_abi::{ErrorKind, Result};

use super::{Backend, EntryPoint, StandardFloats, compiled, native, wamr, wasm};
use crate::call::{Args, Crossing};

/// It is in the calling mod's state only while the game's function runs, and no callback does. So
/// whoever takes it from there knows that the mod waits in this very call.
pub struct Scope {
    backend: Backend,
    /// What that back end keeps for the hook that has made the call.
    frame: *mut c_void,
    pub tokens: Vec<u64>,
    /// What the mod has left, while the game has its host.
    pub fuel: i64,
}

impl Scope {
    /// Runs one of the mod's own hooks. `cx` must be that mod's.
    pub fn enter<G: 'static>(&mut self, own: usize, slots: &[u64], cx: Crossing<'_, G>) {
        let (entry, _floats) = (EntryPoint::Hook(own), StandardFloats::enter());
        // SAFETY: the frame is this back end's, and its call is waiting. `Args::scoped` borrows the
        // arguments meanwhile, so nothing points into the mod's memory.
        unsafe {
            match self.backend {
                Backend::Native => native::Instance::enter_again(self.frame, entry, slots, cx),
                Backend::Wamr => wamr::Instance::enter_again(self.frame, entry, slots, cx),
                _ => compiled::Instance::enter_again(self.frame, entry, slots, cx),
            }
        }
    }
}

impl Args<'_> {
    /// Runs the game's function, once its arguments have been read. Its callbacks end with it.
    pub fn scoped<'c, G: 'static, R>(
        &mut self,
        cx: &mut Crossing<'c, G>,
        work: impl FnOnce(&mut Crossing<'c, G>) -> Result<R>,
    ) -> Result<R> {
        let refusal = || ErrorKind::WrongTime.because("only a mod can give a `@scoped` callback");
        let backend = cx.call.host::<G>().ok_or_else(refusal)?.backend_of(cx.call.caller());
        cx.call.check_depth()?;
        let frame =
            if backend == Backend::Native { native::running() } else { wasm::RUNNING.get() };
        let tokens = cx.call.instance.callbacks.begin_scope();
        cx.call.instance.scope =
            Some(Box::new(Scope { backend, frame, tokens: tokens.clone(), fuel: 0 }));
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(cx)));
        cx.call.instance.scope = None;
        cx.call.instance.callbacks.end_scope(&tokens);
        // SAFETY: the frame's call is this one, which goes on. A callback may have grown the memory.
        unsafe {
            match backend {
                Backend::Native => {}
                Backend::Wamr => self.memory = wamr::Instance::<G>::memory_in(frame),
                _ => self.memory = compiled::Instance::<G>::memory_in(frame),
            }
        }
        let result = result.unwrap_or_else(|panic| panic::resume_unwind(panic));
        if cx.call.instance.fault.is_some() {
            Err(ErrorKind::Stopped.because("the mod has faulted"))
        } else {
            result
        }
    }
}
