//! The closures that the host may call, by token.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use towbar_abi::{Decode, Encode, Reader};

use super::{Guest, answer, read, take};
use crate::Result;
use crate::idl::abi;

type Run<'a> = dyn FnMut(&[u8]) -> Result<()> + 'a;

struct Closure(Box<Run<'static>>);

// SAFETY: the host accepts a callback only from the thread on which it runs the mod. On any
// other, the `Offered` takes the closure out again before that thread goes on.
unsafe impl Send for Closure {}

static CLOSURES: Mutex<BTreeMap<u64, Closure>> = Mutex::new(BTreeMap::new());
static NEXT_TOKEN: AtomicU64 = AtomicU64::new(1);

/// A callback that the host has not accepted yet. If it never does, this frees the closure.
/// One that is absent has the token 0.
pub struct Offered(u64);

impl Offered {
    pub fn new<A: Decode<Guest>, R: Encode<Guest>>(
        run: Option<impl FnMut(A) -> Result<R> + 'static>,
    ) -> Self {
        // SAFETY: it borrows nothing.
        unsafe { Self::scoped(run) }
    }

    /// # Safety
    /// The result must be dropped before anything that `run` borrows.
    pub unsafe fn scoped<A: Decode<Guest>, R: Encode<Guest>>(
        run: Option<impl FnMut(A) -> Result<R>>,
    ) -> Self {
        let Some(mut run) = run else { return Self(0) };
        let token = NEXT_TOKEN.fetch_add(1, Ordering::Relaxed);
        let closure =
            move |arguments: &[u8]| run(read(&mut Reader::trusting(arguments))?).map(answer);
        // SAFETY: dropping the result takes it out of the table, where it is whenever it does not run.
        let closure =
            unsafe { std::mem::transmute::<Box<Run<'_>>, Box<Run<'static>>>(Box::new(closure)) };
        CLOSURES.lock().unwrap().insert(token, Closure(closure));
        Self(token)
    }

    pub fn token(&self) -> u64 {
        self.0
    }
}

impl Drop for Offered {
    fn drop(&mut self) {
        release(self.0);
    }
}

/// The callbacks that one call gave to the host. Dropping this leaves them running.
#[derive(Debug)]
pub struct Subscription(Vec<u64>);

impl Subscription {
    /// Makes sure that they are not run again. They are dropped at the end of the tick.
    pub fn cancel(self) {
        self.0.into_iter().filter(|&token| token != 0).for_each(abi::cancel_callback);
    }
}

pub fn accepted<const N: usize>(offered: [Offered; N]) -> Subscription {
    Subscription(offered.map(|offered| std::mem::ManuallyDrop::new(offered).0).into())
}

pub(super) fn run(token: u64, size: u32) -> Result<()> {
    // Out of the table while it runs, since it may offer callbacks of its own.
    let Some(mut closure) = CLOSURES.lock().unwrap().remove(&token) else { return Ok(()) };
    let result = (closure.0)(&take(size));
    CLOSURES.lock().unwrap().insert(token, closure);
    result
}

pub(super) fn release(token: u64) {
    // Dropped outside the lock, since what it owns may call the host.
    let closure = CLOSURES.lock().unwrap().remove(&token);
    drop(closure);
}
