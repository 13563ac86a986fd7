//! Which objects have changed since a reader last looked, so that it can pass over all the others.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use crate::Object;

/// A reader that has stayed away for so many objects starts over, and the log takes no more memory.
const MOST_OBJECTS: usize = 1 << 20;

/// Nothing is noted until somebody has read it. It is behind a lock because reading the world's
/// hash takes `&self`. Writers have `&mut self`, and never wait.
#[derive(Default)]
pub struct ChangeLog(Mutex<Option<FxHashSet<Object>>>);

impl ChangeLog {
    #[inline]
    pub fn note(&mut self, object: Object) {
        let log = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if log.as_mut().is_some_and(|all| all.insert(object) && all.len() > MOST_OBJECTS) {
            *log = None;
        }
    }

    pub fn note_all(&mut self) {
        *self = Self::default();
    }

    /// None if any object may have changed.
    pub fn take(&self) -> Option<FxHashSet<Object>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(FxHashSet::default())
    }
}

/// A copy that is put back undoes changes which no log has, so it says that all have changed.
impl Clone for ChangeLog {
    fn clone(&self) -> Self {
        Self::default()
    }
}
