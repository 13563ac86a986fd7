//! The replicated fields of one table that have changed since the clients were last told.

use crate::Object;

/// Each object with a bit for each field. Noting one only appends, and repeats are merged later.
#[derive(Clone, Default)]
pub struct ChangedFields {
    all: Vec<(Object, u64)>,
    /// How many there were after the last merge.
    merged: usize,
}

impl ChangedFields {
    #[inline]
    pub fn note(&mut self, object: Object, mask: u64) {
        if mask != 0 {
            self.all.push((object, mask));
        }
    }

    /// Call it after noting some. It keeps a mod that sets one field over and over from filling memory.
    pub fn limit_to(&mut self, rows: usize) {
        if self.all.len() > 2 * rows.max(self.merged) {
            self.merge();
        }
    }

    /// Oldest first, and each object once. Some may no longer have the component.
    pub fn take(&mut self) -> Vec<(Object, u64)> {
        self.merge();
        std::mem::take(self).all
    }

    fn merge(&mut self) {
        self.all.sort_by_key(|&(object, _)| object);
        self.all.dedup_by(|later, earlier| {
            earlier.1 |= if later.0 == earlier.0 { later.1 } else { 0 };
            later.0 == earlier.0
        });
        self.merged = self.all.len();
    }
}
