//! The channels of a game's own IDL, as its engine uses them.

use std::marker::PhantomData;

use bytemuck::Pod;
use towbar_abi::Result;

use super::array::Array;
use crate::call::{Call, Class, Handles, Kind, SideState};
use crate::{Host, Level, Slot};

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ChannelInfo {
    /// With its API's.
    pub name: &'static str,
    pub shape: &'static str,
}

/// An array of `T` with a slot for each of some objects of class `C`. The generated module
/// `channels` has one for each in the IDL. Give it to [`Host::slots`] or [`Call::slots`].
pub struct Channel<T, C>(#[doc(hidden)] pub ChannelInfo, PhantomData<fn(T, C)>);

/// A ring of events of type `T`. Give it to [`Host::events`] or [`Call::events`].
pub struct Ring<T>(#[doc(hidden)] pub ChannelInfo, PhantomData<fn(T)>);

impl<T, C> Channel<T, C> {
    #[doc(hidden)]
    pub const fn new(name: &'static str, shape: &'static str) -> Self {
        Self(ChannelInfo { name, shape }, PhantomData)
    }
}

impl<T> Ring<T> {
    #[doc(hidden)]
    pub const fn new(name: &'static str, shape: &'static str) -> Self {
        Self(ChannelInfo { name, shape }, PhantomData)
    }
}

/// [`Slots`] in bytes and keys, for an engine in C.
#[doc(hidden)]
pub struct RawSlots<'a> {
    array: &'a mut Array,
    handles: &'a mut Handles,
}

impl RawSlots<'_> {
    pub fn add(&mut self, kind: &'static Kind, key: u64) -> Result<Slot> {
        self.array.add(self.handles.for_object(kind, key))
    }

    pub fn remove(&mut self, kind: &'static Kind, key: u64) -> bool {
        self.handles.of_object(kind, key).is_some_and(|handle| self.array.remove(handle))
    }

    pub fn slot_of(&self, kind: &'static Kind, key: u64) -> Option<Slot> {
        self.array.slot_of(self.handles.of_object(kind, key)?)
    }

    pub fn key_in(&self, slot: Slot) -> Option<u64> {
        self.handles.object(self.array.handle_in(slot)?).ok()
    }

    pub fn generations(&self) -> &[u32] {
        &self.array.generations
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        self.array.items.bytes_mut()
    }
}

/// One side's [`Channel`]. The engine says which objects have a slot; one that is retired loses it.
pub struct Slots<'a, T, C>(RawSlots<'a>, PhantomData<fn(T, C)>);

impl<T: Pod, C: Class> Slots<'_, T, C> {
    /// Gives an object a slot, unless it has one. A new one starts as zeros.
    pub fn add(&mut self, object: C) -> Result<Slot> {
        self.0.add(C::kind(), object.key())
    }

    /// Frees an object's slot. Returns whether it had one.
    pub fn remove(&mut self, object: C) -> bool {
        self.0.remove(C::kind(), object.key())
    }

    /// An object's slot.
    pub fn slot_of(&self, object: C) -> Option<Slot> {
        self.0.slot_of(C::kind(), object.key())
    }

    /// The object in a slot, if that is still of this generation.
    pub fn object_in(&self, slot: Slot) -> Option<C> {
        self.0.key_in(slot).map(C::from_key)
    }

    /// Each slot's generation, or 0 if it is free.
    pub fn generations(&self) -> &[u32] {
        self.0.generations()
    }

    /// The item in each slot. A mod may have stored any numbers there, infinite or NaN too.
    pub fn items(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.0.bytes())
    }
}

/// [`Events`] in bytes, for an engine in C.
#[doc(hidden)]
pub struct RawEvents<'a>(&'a mut SideState, ChannelInfo);

impl<'a> RawEvents<'a> {
    pub fn item_size(&mut self) -> usize {
        self.0.channels.ring(None, self.1).layout.item_size
    }

    /// Returns how many did not fit.
    pub fn send(self, events: &[u8]) -> usize {
        let Self(side, info) = self;
        let ring = side.channels.ring(None, info);
        let (earlier, dropped) = (ring.dropped, ring.send(events));
        // The first time, and at each power of ten.
        if earlier.checked_ilog10() != ring.dropped.checked_ilog10() {
            let text = format!("{} ({} so far)", ring.overflow_text(info.name), ring.dropped);
            side.log.push(side.tick, None, Level::Warn, text);
        }
        dropped
    }

    pub fn receive(self) -> &'a [u8] {
        self.0.channels.ring(None, self.1).receive(None, |_| true)
    }

    pub fn dropped(self) -> u64 {
        self.0.channels.ring(None, self.1).dropped
    }
}

/// One side's [`Ring`].
pub struct Events<'a, T>(RawEvents<'a>, PhantomData<fn(T)>);

impl<'a, T: Pod> Events<'a, T> {
    /// Returns how many of them fitted in this tick. The rest are counted, and the log says so.
    pub fn send(self, events: &[T]) -> usize {
        events.len() - self.0.send(bytemuck::cast_slice(events))
    }

    /// The events of this tick and the last that the engine has not received yet.
    pub fn receive(self) -> &'a [T] {
        bytemuck::cast_slice(self.0.receive())
    }

    /// How many events have ever not fitted, from the engine and from mods.
    pub fn dropped(self) -> u64 {
        self.0.dropped()
    }
}

macro_rules! channel_access {
    ($($owner:tt)*) => {
        impl $($owner)* {
            /// A channel's slots.
            pub fn slots<T, C>(&mut self, channel: &Channel<T, C>) -> Slots<'_, T, C> {
                Slots(self.raw_slots(channel.0), PhantomData)
            }

            /// A ring's events.
            pub fn events<T>(&mut self, ring: &Ring<T>) -> Events<'_, T> {
                Events(self.raw_events(ring.0), PhantomData)
            }

            #[doc(hidden)]
            pub fn raw_slots(&mut self, info: ChannelInfo) -> RawSlots<'_> {
                let side: &mut SideState = &mut self.side;
                RawSlots { array: side.channels.array(None, info), handles: &mut side.handles }
            }

            #[doc(hidden)]
            pub fn raw_events(&mut self, info: ChannelInfo) -> RawEvents<'_> {
                RawEvents(&mut self.side, info)
            }
        }
    };
}

channel_access!(Call<'_>);
channel_access!(<G> Host<G>);

/// Lets a record be a channel's item. The generator writes it only for one that is numbers alone.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain {
    ($name:ident) => {
        // SAFETY: it is `repr(C)`, has no padding, and any bits are a value of each of its fields.
        unsafe impl $crate::glue::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl $crate::glue::bytemuck::Pod for $name {}
    };
}
