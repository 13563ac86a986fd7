//! Changes that hold the values of many objects. Each object comes as how much higher its key is
//! than the one before, and then its values.

use super::values::push_number;
use crate::Object;

/// Fills one batch after another.
pub struct Batches<F> {
    /// The most bytes of one, unless a single object needs more.
    room: usize,
    bytes: Vec<u8>,
    last: Object,
    send: F,
}

impl<F: FnMut(Vec<u8>)> Batches<F> {
    pub fn new(room: usize, send: F) -> Self {
        Self { room, bytes: Vec::new(), last: Object(0), send }
    }

    /// Objects must come oldest first.
    #[inline]
    pub fn add(&mut self, object: Object, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        push_number(object.0 - std::mem::replace(&mut self.last, object).0, &mut self.bytes);
        let values = self.bytes.len();
        write(&mut self.bytes);
        if self.bytes.len() > self.room && start > 0 {
            let mut next = Vec::with_capacity(self.bytes.len());
            push_number(object.0, &mut next);
            next.extend_from_slice(&self.bytes[values..]);
            self.bytes.truncate(start);
            (self.send)(std::mem::replace(&mut self.bytes, next));
        }
    }

    pub fn finish(mut self) {
        if !self.bytes.is_empty() {
            (self.send)(self.bytes);
        }
    }
}
