//! A ring of events. It takes a fixed number each tick, and keeps them for one more, so that each
//! reader gets each event once, whether it runs before the sender or after.

use rustc_hash::FxHashMap;

use super::Party;
use super::buffer::Buffer;
use crate::shape::Layout;

pub struct Ring {
    pub layout: Layout,
    /// Those of the last tick, and then those of this one.
    events: Buffer,
    /// The size of those of the last tick.
    older: usize,
    /// The size of all that came before them.
    gone: u64,
    /// The size of all that each reader has had.
    pub received: FxHashMap<Party, u64>,
    /// How many have ever not fitted.
    pub dropped: u64,
}

impl Ring {
    pub fn new(layout: Layout) -> Self {
        let (events, received) = Default::default();
        Self { layout, events, older: 0, gone: 0, received, dropped: 0 }
    }

    /// Returns how many of the events did not fit.
    pub fn send(&mut self, given: &[u8]) -> usize {
        let size = self.layout.item_size;
        let used = self.events.bytes().len() - self.older;
        let taken = given.len().min(self.layout.capacity.unwrap_or(0) * size - used);
        towbar_abi::form::copy_plain(
            self.layout.item.ty(),
            &given[..taken],
            self.events.grow(taken),
        );
        let dropped = (given.len() - taken) / size;
        self.dropped += dropped as u64;
        dropped
    }

    /// The events that a reader has not had. They count as received if `fits` accepts their size.
    pub fn receive(&mut self, reader: Party, fits: impl FnOnce(usize) -> bool) -> &[u8] {
        let received = self.received.entry(reader).or_default();
        let unread = &self.events.bytes()[received.saturating_sub(self.gone) as usize..];
        if fits(unread.len()) {
            *received = self.gone + self.events.bytes().len() as u64;
        }
        unread
    }

    pub fn end_tick(&mut self) {
        self.events.remove_front(self.older);
        self.gone += self.older as u64;
        self.older = self.events.bytes().len();
    }

    pub fn overflow_text(&self, name: &str) -> String {
        let capacity = self.layout.capacity.unwrap_or(0);
        format!("events were dropped, since the channel `{name}` takes {capacity} a tick")
    }
}
