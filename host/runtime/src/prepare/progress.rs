//! How far starting has come, for a loading screen.

use std::fmt;
use std::sync::Arc;

use towbar_abi::Side;

/// One more mod has been dealt with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The side that has started it. None if it has been read and checked, which comes first.
    pub side: Option<Side>,
    /// The mod.
    pub id: &'a str,
    /// How many that makes.
    pub done: usize,
    /// How many there are.
    pub total: usize,
}

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

#[derive(Clone, Default)]
pub struct ProgressListener(pub Option<Arc<Listener>>);

impl ProgressListener {
    pub fn tell(&self, side: Option<Side>, id: &str, done: usize, total: usize) {
        self.0.iter().for_each(|listener| listener(Progress { side, id, done, total }));
    }
}

impl fmt::Debug for ProgressListener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ProgressListener").finish_non_exhaustive()
    }
}
