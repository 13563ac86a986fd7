//! What a mod can do with a channel, whoever has declared it.

use towbar_abi::{ErrorKind, Result};

use super::{ChannelInfo, Party};
use crate::call::{Args, Call, Crossing};
use crate::shape::Layout;
use crate::{Level, Slot};

/// A slot's entry in a map, and its bytes.
const ADD_FUEL: u64 = 200;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Fetch,
    Store,
    Generations,
    SlotOf,
    ObjectIn,
    Add,
    Remove,
    Receive,
    Send,
}

const LENDS: &str = "(i32, i32, i32) -> i32";

/// Each with its name in the bindings, and its wasm type.
const OPERATIONS: [(Operation, &str, &str); 9] = [
    (Operation::Fetch, "fetch", LENDS),
    (Operation::Store, "store", "(i32, i32) -> i32"),
    (Operation::Generations, "generations", LENDS),
    (Operation::SlotOf, "slot_of", "(i64, i32, i32, i32) -> i32"),
    (Operation::ObjectIn, "object_in", "(i32, i32) -> i32"),
    (Operation::Add, "add", "(i64, i32) -> i32"),
    (Operation::Remove, "remove", "(i64, i32) -> i32"),
    (Operation::Receive, "receive", LENDS),
    (Operation::Send, "send", "(i32, i32, i32) -> i32"),
];

impl Operation {
    /// With its wasm type.
    pub fn named(name: &str) -> Option<(Self, &'static str)> {
        OPERATIONS.iter().find(|it| it.1 == name).map(|it| (it.0, it.2))
    }

    pub(crate) fn is_offered(self, layout: &Layout, to_declarer: bool) -> bool {
        let is_open = match self {
            Self::Fetch | Self::Generations | Self::SlotOf | Self::ObjectIn => true,
            Self::Store | Self::Send => layout.is_writable,
            Self::Receive => layout.is_readable,
            Self::Add | Self::Remove => false,
        };
        (is_open || to_declarer)
            && matches!(self, Self::Receive | Self::Send) == layout.capacity.is_some()
    }
}

impl Args<'_> {
    /// For a channel of the engine's.
    pub fn channel<G>(
        &mut self,
        info: ChannelInfo,
        operation: Operation,
        cx: &mut Crossing<'_, G>,
    ) -> Result {
        self.channel_of(None, info, operation, cx)
    }

    pub(crate) fn channel_of<G>(
        &mut self,
        declarer: Party,
        info: ChannelInfo,
        operation: Operation,
        cx: &mut Crossing<'_, G>,
    ) -> Result {
        use Operation::*;
        if matches!(operation, SlotOf | Add | Remove) {
            cx.call.side.handles.object(self.slots[0])?;
        }
        match operation {
            Fetch | Generations => self.fetch(declarer, info, operation, &mut cx.call),
            Store => self.store(declarer, info, &mut cx.call),
            Receive => self.receive(declarer, info, &mut cx.call),
            Send => {
                let taken = self.send(declarer, info, &mut cx.call)?;
                self.return_flat(2, &taken, cx)
            }
            SlotOf => {
                let slot = cx.call.side.channels.array(declarer, info).slot_of(self.slots[0]);
                self.return_encoded(1, &slot, cx)
            }
            ObjectIn => {
                let slot: Slot = self.flat(0, size_of::<Slot>() as u32, cx)?;
                let handle = cx.call.side.channels.array(declarer, info).handle_in(slot);
                self.return_flat(1, &handle.unwrap_or(0), cx)
            }
            Add => {
                cx.call.charge(ADD_FUEL)?;
                let slot = cx.call.side.channels.array(declarer, info).add(self.slots[0])?;
                self.return_flat(1, &slot, cx)
            }
            Remove => {
                let had_one = cx.call.side.channels.array(declarer, info).remove(self.slots[0]);
                self.return_flat(1, &had_one, cx)
            }
        }
    }

    fn fetch(
        &mut self,
        declarer: Party,
        info: ChannelInfo,
        operation: Operation,
        call: &mut Call<'_>,
    ) -> Result {
        let (array, caller) = (call.side.channels.array(declarer, info), call.instance.index);
        let bytes = match operation {
            Operation::Fetch => array.items.bytes(),
            _ => bytemuck::cast_slice(&array.generations),
        };
        let is_hidden =
            operation == Operation::Fetch && !array.layout.is_readable && declarer != Some(caller);
        match self.guarded_buffer((info.name, operation), bytes.len(), &mut call.instance)? {
            Some(place) if is_hidden => place.fill(0),
            Some(place) => place.copy_from_slice(bytes),
            None if bytes.is_empty() => {}
            None => return Ok(()),
        }
        array.fetched.extend((operation == Operation::Fetch).then_some((caller, array.revision)));
        Ok(())
    }

    fn store(&self, declarer: Party, info: ChannelInfo, call: &mut Call<'_>) -> Result {
        let given = self.items(call.side.channels.array(declarer, info).layout.item_size, call)?;
        let array = call.side.channels.array(declarer, info);
        // What was meant for a slot's last object must not reach its next.
        if array.fetched.get(&call.instance.index) != Some(&array.revision) {
            let why = "objects have come or gone since the mod last fetched the channel";
            return Err(ErrorKind::WrongTime.because(why));
        }
        if given.len() != array.items.bytes().len() {
            let (slots, count) = (array.generations.len(), self.count(1));
            let why = format!("the channel has {slots} slots, not {count}");
            return Err(ErrorKind::InvalidArgument.because(why));
        }
        towbar_abi::form::copy_plain(array.layout.item.ty(), given, array.items.bytes_mut());
        Ok(())
    }

    fn receive(&mut self, declarer: Party, info: ChannelInfo, call: &mut Call<'_>) -> Result {
        let (ring, capacity) = (call.side.channels.ring(declarer, info), self.count(1) as usize);
        let unread = ring.receive(Some(call.instance.index), |size| size <= capacity);
        let place =
            self.guarded_buffer((info.name, Operation::Receive), unread.len(), &mut call.instance)?;
        place.into_iter().for_each(|place| place.copy_from_slice(unread));
        Ok(())
    }

    fn send(&self, declarer: Party, info: ChannelInfo, call: &mut Call<'_>) -> Result<u32> {
        let given = self.items(call.side.channels.ring(declarer, info).layout.item_size, call)?;
        let ring = call.side.channels.ring(declarer, info);
        let dropped = ring.send(given);
        if dropped > 0 {
            let text = ring.overflow_text(info.name);
            call.instance.dropped_events += dropped as u64;
            call.log_folded(Level::Warn, &text);
        }
        Ok(self.count(1) - dropped as u32)
    }
}
