//! How far a long change has come.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Shared between the thread that makes a change and one that watches it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    done: AtomicU64,
    total: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1, once the size of the work is known.
    pub fn fraction(&self) -> Option<f32> {
        let total = self.0.total.load(Relaxed);
        (total > 0).then(|| self.0.done.load(Relaxed) as f32 / total as f32)
    }

    /// Asks for the change to be given up. One that is all but made is finished.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    /// Whether that has been asked for.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }

    /// Begins a stage of the work, which has this size.
    #[doc(hidden)]
    pub fn expect(&self, bytes: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(bytes, Relaxed);
    }

    /// How much of this stage is done, and its size, in bytes.
    pub fn bytes(&self) -> (u64, u64) {
        (self.0.done.load(Relaxed), self.0.total.load(Relaxed))
    }

    #[doc(hidden)]
    pub fn reach(&self, bytes: u64) {
        self.0.done.store(bytes, Relaxed);
    }
}

/// Counts what is written, and fails once the work is cancelled.
pub struct Counting<'a, W>(pub W, pub &'a Progress);

impl<W: Write> Write for Counting<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_cancelled() {
            return Err(io::Error::other("it was cancelled"));
        }
        self.0.write(bytes).inspect(|&count| _ = self.1.0.done.fetch_add(count as u64, Relaxed))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
