//! The compiled tier in a build without it: nothing compiles, so there is never an instance.

use std::convert::Infallible;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Instant;

use super::wasm::Parts;
use super::{EntryPoint, Memory};
use crate::call::Crossing;
use crate::gate::WrittenPages;
use crate::prepare::Source;

pub struct Compilation;

#[derive(Clone)]
pub struct Module(Infallible);

pub struct Instance<G>(Infallible, PhantomData<fn(G)>);

pub fn on_own_stack<R>(work: impl FnOnce() -> R) -> std::io::Result<R> {
    Ok(work())
}

/// It does nothing in a build without the compiled tier, whose mods never leave the thread's stack.
pub fn stay_on_thread_stack() {}

pub fn is_crowded() -> bool {
    false
}

impl Compilation {
    pub fn new(_: Source) -> Self {
        Self
    }

    pub fn poll(self: &Arc<Self>) -> Option<Result<Module, String>> {
        Some(Err("this build has no compiled tier".into()))
    }

    pub fn wait(self: &Arc<Self>, _: Instant) -> Option<Result<Module, String>> {
        self.poll()
    }

    pub fn kept(&self) -> Option<Module> {
        None
    }

    pub fn hurry(self: &Arc<Self>) {}
}

impl<G> Instance<G> {
    pub fn new(module: &Module, _: &Arc<Parts<G>>) -> Result<Self, String> {
        match module.0 {}
    }

    pub fn make_room(&mut self, _: u64) -> Result<(), String> {
        match self.0 {}
    }

    pub fn marks_of_writes(&mut self) -> u64 {
        match self.0 {}
    }

    pub fn take_over(&mut self, _: &[u8], _: WrittenPages, _: &[u64]) -> Result<(), String> {
        match self.0 {}
    }

    pub fn globals(&mut self) -> Vec<u64> {
        match self.0 {}
    }

    pub fn memory_bytes(&self) -> u64 {
        match self.0 {}
    }

    pub fn memory(&mut self) -> &mut [u8] {
        match self.0 {}
    }

    /// # Safety
    /// There is no frame to give it.
    pub unsafe fn enter_again(_: *mut c_void, _: EntryPoint, _: &[u64], _: Crossing<'_, G>) {
        unreachable!("no compiled mod is running")
    }

    /// # Safety
    /// The same.
    pub unsafe fn memory_in<'a>(_: *mut c_void) -> Memory<'a> {
        unreachable!("no compiled mod is running")
    }

    pub fn run<const IS_ON_STACK: bool>(&mut self, _: EntryPoint, _: &[u64], _: Crossing<'_, G>) {
        match self.0 {}
    }
}
