//! The fields of an engine's own objects, which a server sets and its clients follow.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar_abi::{ErrorKind, Result};

use super::{Outgoing, Packer, Unsettled, damaged, encode, take};

const VALUE_BYTES: usize = 256 << 10;
const BYTES_IN_ALL: usize = 256 << 20;

/// What a value counts as, beside its bytes.
const KEY_BYTES: usize = 64;

/// An object, and one of its fields.
type Key = (u64, u32);

/// Values by object and field, whose meaning is the engine's. The server and each client have one.
///
/// ```
/// use towbar::replication::Replica;
///
/// let (mut server, mut client) = (Replica::new(), Replica::new());
/// server.set(7, 0, b"open", true)?;
/// // A client that joins takes the whole state, and after that each tick's `take_outgoing`.
/// client.receive(&server.whole_state())?;
/// assert_eq!(client.get(7, 0), Some(&b"open"[..]));
/// # Ok::<(), towbar::Error>(())
/// ```
///
/// # Errors
/// `set` refuses a value that is past a limit, and `receive` bytes that no replica has sent.
#[derive(Default)]
pub struct Replica {
    /// Each with the stamp of the packet that brought it.
    values: BTreeMap<Key, (Vec<u8>, u64)>,
    bytes: usize,
    /// Each with whether it must arrive.
    changed: BTreeMap<Key, bool>,
    removed: Vec<u64>,
    unsettled: Unsettled<Key>,
    stamp: u64,
}

/// What a packet has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// The object.
    pub object: u64,
    /// The field that has a new value, or none if the object is gone.
    pub field: Option<u32>,
}

#[derive(Deserialize, Serialize)]
enum Item {
    Removed(u64),
    Set(Key, ByteBuf),
    /// It is ignored unless the field is there, so that it brings no object back.
    Changed(Key, ByteBuf),
}

impl Replica {
    /// One with no objects.
    pub fn new() -> Self {
        Self::default()
    }

    /// A field's value.
    pub fn get(&self, object: u64, field: u32) -> Option<&[u8]> {
        self.values.get(&(object, field)).map(|(value, _)| &**value)
    }

    /// Sets a field, on the server. The value that it has already costs nothing. One that is not
    /// reliable may be missed while it keeps changing, but its first and its last value arrive.
    pub fn set(&mut self, object: u64, field: u32, value: &[u8], is_reliable: bool) -> Result {
        let earlier = self.get(object, field);
        if earlier != Some(value) {
            let must_arrive = is_reliable || earlier.is_none();
            self.store((object, field), value.to_vec(), 0)?;
            *self.changed.entry((object, field)).or_default() |= must_arrive;
        }
        Ok(())
    }

    /// Removes an object with all its fields, on the server.
    pub fn remove(&mut self, object: u64) {
        if self.forget(object) {
            self.removed.push(object);
        }
    }

    /// What every client must be sent. Call it on the server, once a tick.
    pub fn take_outgoing(&mut self) -> Outgoing {
        self.stamp += 1;
        let (mut packer, mut changed) =
            (Packer::new(&self.stamp), std::mem::take(&mut self.changed));
        for object in self.removed.drain(..) {
            packer.add(&encode(&Item::Removed(object)), true);
        }
        changed
            .iter()
            .filter(|it| !it.1)
            .for_each(|(&key, _)| self.unsettled.note(key, self.stamp));
        changed.extend(self.unsettled.take_resting(self.stamp).into_iter().map(|key| (key, true)));
        for (key, is_reliable) in changed {
            let Some((value, _)) = self.values.get(&key) else { continue };
            let item = if is_reliable { Item::Set } else { Item::Changed };
            packer.add(&encode(&item(key, value.clone().into())), is_reliable);
        }
        packer.finish()
    }

    /// What a client that has just joined is sent reliably, in place of the last
    /// [`take_outgoing`](Self::take_outgoing).
    pub fn whole_state(&self) -> Vec<u8> {
        let items =
            self.values.iter().map(|(&key, (value, _))| Item::Set(key, value.clone().into()));
        encode(&self.stamp).into_iter().chain(items.flat_map(|item| encode(&item))).collect()
    }

    /// Takes in a packet of either kind, on a client. After an error, leave the server.
    pub fn receive(&mut self, mut bytes: &[u8]) -> Result<Vec<Update>> {
        let (stamp, mut updates) = (take::<u64>(&mut bytes)?, Vec::new());
        while !bytes.is_empty() {
            match take(&mut bytes)? {
                Item::Removed(object) => {
                    updates.extend(self.forget(object).then_some(Update { object, field: None }))
                }
                Item::Changed(key, _) if !self.values.contains_key(&key) => {}
                Item::Set(key, value) | Item::Changed(key, value) => {
                    let earlier = self.values.get(&key);
                    if earlier.is_none_or(|(_, known)| *known <= stamp) {
                        let is_news = earlier.is_none_or(|(old, _)| *old != *value);
                        self.store(key, value.into_vec(), stamp).map_err(damaged)?;
                        updates.extend(
                            is_news.then_some(Update { object: key.0, field: Some(key.1) }),
                        );
                    }
                }
            }
        }
        Ok(updates)
    }

    fn store(&mut self, key: Key, value: Vec<u8>, stamp: u64) -> Result {
        let earlier = self.values.get(&key).map_or(0, |(old, _)| KEY_BYTES + old.len());
        let bytes = self.bytes - earlier + KEY_BYTES + value.len();
        if value.len() > VALUE_BYTES || bytes > BYTES_IN_ALL {
            let (each, all) = (VALUE_BYTES >> 10, BYTES_IN_ALL >> 20);
            let message = format!("a replica holds at most {all} MiB, and {each} KiB in a field");
            return Err(ErrorKind::Quota.because(message));
        }
        self.bytes = bytes;
        self.values.insert(key, (value, stamp));
        Ok(())
    }

    fn forget(&mut self, object: u64) -> bool {
        let gone = self.values.extract_if((object, 0)..=(object, u32::MAX), |_, _| true);
        let freed: usize = gone.map(|(_, (value, _))| KEY_BYTES + value.len()).sum();
        self.bytes -= freed;
        freed > 0
    }
}
