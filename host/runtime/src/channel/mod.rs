//! Channels: arrays with a slot per object, and rings of events. The host holds them, and a mod
//! copies one in or out whole.

mod array;
mod buffer;
mod engine;
mod guards;
mod operations;
mod ring;

use std::collections::BTreeMap;

pub use engine::{Channel, ChannelInfo, Events, RawEvents, RawSlots, Ring, Slots};
pub(crate) use guards::GuardedBuffer;
pub use operations::Operation;

use crate::ModIndex;
use crate::shape::{Kind, Layout, Shape};

/// Who uses or has declared a channel. None is the engine.
type Party = Option<ModIndex>;

/// A channel's declarer, and its full name.
type Key = (Party, &'static str);

/// One side's channels. Each is made when it is first used.
#[derive(Default)]
pub(crate) struct Channels {
    arrays: BTreeMap<Key, array::Array>,
    rings: BTreeMap<Key, ring::Ring>,
}

fn layout(info: ChannelInfo) -> Layout {
    match Shape::parse(info.shape) {
        Some(Shape { kind: Kind::Channel(layout), .. }) => layout,
        _ => panic!("the bindings of the channel `{}` are damaged", info.name),
    }
}

impl Channels {
    fn array(&mut self, declarer: Party, info: ChannelInfo) -> &mut array::Array {
        self.arrays.entry((declarer, info.name)).or_insert_with(|| array::Array::new(layout(info)))
    }

    fn ring(&mut self, declarer: Party, info: ChannelInfo) -> &mut ring::Ring {
        self.rings.entry((declarer, info.name)).or_insert_with(|| ring::Ring::new(layout(info)))
    }

    #[inline]
    pub fn end_tick(&mut self) {
        self.rings.values_mut().for_each(ring::Ring::end_tick);
    }

    /// Frees the slots of an object that is gone.
    pub fn forget_object(&mut self, handle: u64) {
        self.arrays.values_mut().for_each(|array| _ = array.remove(handle));
    }

    /// Swaps a mod's own channels for those in `aside`.
    pub fn exchange(&mut self, owner: ModIndex, aside: &mut Self) {
        let arrays = self.arrays.extract_if(.., |key, _| key.0 == Some(owner)).collect();
        let rings = self.rings.extract_if(.., |key, _| key.0 == Some(owner)).collect();
        let mut back = std::mem::replace(aside, Self { arrays, rings });
        self.arrays.append(&mut back.arrays);
        self.rings.append(&mut back.rings);
    }

    /// Drops a mod's own channels, and what the others know of it.
    pub fn forget_mod(&mut self, gone: ModIndex) {
        self.arrays.retain(|key, _| key.0 != Some(gone));
        self.rings.retain(|key, _| key.0 != Some(gone));
        self.arrays.values_mut().for_each(|array| _ = array.fetched.remove(&gone));
        self.rings.values_mut().for_each(|ring| _ = ring.received.remove(&Some(gone)));
    }
}
