//! A device's copies of what the stage has decoded, each kept for as long as the stage has its own.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// The weak pointer keeps an address from being used again.
pub struct Mirrored<T, Copy>(HashMap<usize, (Weak<T>, Copy)>);

impl<T, Copy> Default for Mirrored<T, Copy> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T, Copy: Clone> Mirrored<T, Copy> {
    pub fn of(&mut self, original: &Arc<T>, copy: impl FnOnce(&T) -> Copy) -> Copy {
        let entry = self.0.entry(Arc::as_ptr(original).addr());
        entry.or_insert_with(|| (Arc::downgrade(original), copy(original))).1.clone()
    }

    pub fn forget_dropped(&mut self) {
        self.0.retain(|_, (original, _)| original.strong_count() > 0);
    }
}
