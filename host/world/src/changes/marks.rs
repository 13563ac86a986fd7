//! A set of objects, each with some bits. Adding one only appends, and repeats are merged later.

use crate::Object;

/// So few are never merged before they are taken.
const FEW: usize = 1024;

#[derive(Clone, Default)]
pub struct Marks {
    all: Vec<(Object, u64)>,
    /// How many there were after the last merge.
    merged: usize,
}

impl Marks {
    #[inline]
    pub fn note(&mut self, object: Object, bits: u64) {
        if bits != 0 {
            self.all.push((object, bits));
            // A mod that sets one field over and over must not fill memory.
            if self.all.len() > 2 * self.merged + FEW {
                self.merge();
            }
        }
    }

    /// About how many objects it holds, or held when it was last taken.
    pub fn count(&self) -> usize {
        self.merged
    }

    /// Oldest first, and each object once. Some may be gone.
    pub fn take(&mut self) -> Vec<(Object, u64)> {
        self.merge();
        std::mem::take(&mut self.all)
    }

    /// Takes them all, and makes room for as many again.
    pub fn split_off(&mut self) -> Self {
        self.merge();
        Self { all: std::mem::replace(&mut self.all, Vec::with_capacity(self.merged)), ..*self }
    }

    #[cold]
    fn merge(&mut self) {
        if !self.all.is_sorted_by(|earlier, later| earlier.0 < later.0) {
            self.all.sort_by_key(|&(object, _)| object);
            self.all.dedup_by(|later, earlier| {
                earlier.1 |= if later.0 == earlier.0 { later.1 } else { 0 };
                later.0 == earlier.0
            });
        }
        self.merged = self.all.len();
    }
}
