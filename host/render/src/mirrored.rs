//! A device's copies of what the stage has decoded, each kept for as long as the stage has its own.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// The weak pointer keeps an address from being used again.
pub struct Mirrored<T, Mirror>(HashMap<usize, (Weak<T>, Mirror)>);

impl<T, Mirror> Default for Mirrored<T, Mirror> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T, Mirror: Clone> Mirrored<T, Mirror> {
    pub fn of(&mut self, original: &Arc<T>, copy: impl FnOnce(&T) -> Mirror) -> Mirror {
        let entry = self.0.entry(Arc::as_ptr(original).addr());
        entry.or_insert_with(|| (Arc::downgrade(original), copy(original))).1.clone()
    }

    pub fn forget_dropped(&mut self) {
        self.0.retain(|_, (original, _)| original.strong_count() > 0);
    }
}
