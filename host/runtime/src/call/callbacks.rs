//! Callbacks: closures that a mod has given to the engine, each known by a token.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use towbar_abi::{ErrorKind, Result};

use super::{Call, Crossing};
use crate::ModIndex;

struct Shared {
    owner: ModIndex,
    token: u64,
    is_alive: AtomicBool,
    is_scoped: AtomicBool,
    changed: Arc<Changed>,
}

/// Tells an instance that it may have callbacks to release, and its side that one instance may.
struct Changed {
    own: AtomicBool,
    side: Arc<AtomicBool>,
}

impl Changed {
    fn raise(&self) {
        self.own.store(true, Relaxed);
        self.side.store(true, Relaxed);
    }
}

/// A claim on a callback, which is released once there is none.
#[derive(Clone)]
pub struct Ticket(Arc<Shared>);

impl Ticket {
    pub fn token(&self) -> u64 {
        self.0.token
    }

    pub fn is_alive(&self) -> bool {
        self.0.is_alive.load(Relaxed)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.changed.raise();
    }
}

/// A mod's closure that takes the tuple `A` and returns `R`. Run it with
/// [`Host::invoke`](crate::Host::invoke). When the last copy is dropped, the mod frees it.
pub struct Callback<A, R>(Ticket, PhantomData<fn(A) -> R>);

impl<A, R> Callback<A, R> {
    /// The mod that gave it.
    pub fn owner(&self) -> ModIndex {
        self.0.0.owner
    }

    /// False once the mod has cancelled it, or has stopped.
    pub fn is_alive(&self) -> bool {
        self.0.is_alive()
    }

    /// Whether it came with a call to a `@scoped` function, and so can run only within that.
    pub fn is_scoped(&self) -> bool {
        self.0.0.is_scoped.load(Relaxed)
    }

    pub(crate) fn ticket(&self) -> &Ticket {
        &self.0
    }
}

impl<A, R> Clone for Callback<A, R> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<A, R> fmt::Debug for Callback<A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Callback").field(&self.owner()).field(&self.0.token()).finish()
    }
}

/// One instance's callbacks that have not been released.
pub struct Callbacks {
    by_token: BTreeMap<u64, Arc<Shared>>,
    /// Those that the current call brought.
    offered: Vec<u64>,
    changed: Arc<Changed>,
}

impl Callbacks {
    pub fn new(side: Arc<AtomicBool>) -> Self {
        let changed = Arc::new(Changed { own: AtomicBool::new(false), side });
        Self { by_token: BTreeMap::new(), offered: Vec::new(), changed }
    }

    pub fn len(&self) -> usize {
        self.by_token.len()
    }

    /// Whether a callback is alive, and is not that of a suspended load of the same mod.
    pub fn can_run(&self, ticket: &Ticket) -> bool {
        ticket.is_alive() && Arc::ptr_eq(&ticket.0.changed, &self.changed)
    }

    pub fn cancel(&mut self, token: u64) {
        if let Some(callback) = self.by_token.get(&token) {
            callback.is_alive.store(false, Relaxed);
            self.changed.raise();
        }
    }

    /// Marks those that the current call brought, and returns their tokens.
    pub fn begin_scope(&mut self) -> Vec<u64> {
        self.offered.iter().for_each(|token| self.by_token[token].is_scoped.store(true, Relaxed));
        std::mem::take(&mut self.offered)
    }

    /// Kills them. The mod frees them itself.
    pub fn end_scope(&mut self, tokens: &[u64]) {
        let ended = tokens.iter().filter_map(|token| self.by_token.remove(token));
        ended.for_each(|callback| callback.is_alive.store(false, Relaxed));
    }

    /// Forgets those that were cancelled or dropped, and returns their tokens.
    pub fn take_finished(&mut self) -> Vec<u64> {
        if !self.changed.own.load(Relaxed) {
            return Vec::new();
        }
        self.changed.own.store(false, Relaxed);
        let finished = |_: &u64, it: &mut Arc<Shared>| {
            !it.is_alive.load(Relaxed) || Arc::strong_count(it) == 1
        };
        self.by_token.extract_if(.., finished).map(|(token, _)| token).collect()
    }

    /// Kills them all, and returns their tokens.
    pub fn take_all(&mut self) -> Vec<u64> {
        self.by_token.values().for_each(|callback| callback.is_alive.store(false, Relaxed));
        std::mem::take(&mut self.by_token).into_keys().collect()
    }
}

impl Call<'_> {
    pub(super) fn accept_callback<A, R>(&mut self, token: u64) -> Result<Callback<A, R>> {
        let (owner, limit) = (self.instance.index, self.side.limits.callbacks);
        let callbacks = &mut self.instance.callbacks;
        if callbacks.len() >= limit as usize {
            return Err(self.side.ledger.refusal(&crate::quotas::CALLBACKS));
        }
        if callbacks.by_token.contains_key(&token) {
            return Err(ErrorKind::InvalidArgument.because("another callback has this token"));
        }
        let changed = callbacks.changed.clone();
        let (is_alive, is_scoped) = (true.into(), false.into());
        let shared = Arc::new(Shared { owner, token, is_alive, is_scoped, changed });
        callbacks.by_token.insert(token, shared.clone());
        callbacks.offered.push(token);
        self.charge(200)?;
        Ok(Callback(Ticket(shared), PhantomData))
    }
}

impl<G> Crossing<'_, G> {
    /// A refused call leaves its callbacks with the mod, so the host must never release them.
    pub fn taking_callbacks(&mut self, call: impl FnOnce(&mut Self) -> Result) -> Result {
        let result = call(self);
        let callbacks = &mut self.call.instance.callbacks;
        let mut offered = std::mem::take(&mut callbacks.offered);
        if result.is_err() {
            callbacks.end_scope(&offered);
        }
        offered.clear();
        callbacks.offered = offered;
        result
    }
}
