//! Sending a server's state over a network that loses, delays and reorders.
//!
//! A value that is not reliable goes out in a datagram each time that it changes, and once more,
//! reliably, when it has come to rest. Each packet has a stamp, so that an old value never replaces
//! a newer one. A [`Replica`] does all that for an engine with objects of its own.

mod replica;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use towbar_abi::{Error, ErrorKind, Result};

pub use replica::{Replica, Update};

/// The most that one datagram holds. With a transport's headers, it fits any path's packets.
pub const DATAGRAM_BYTES: usize = 1100;

/// A value that has not changed for so many ticks is at rest.
const TICKS_TO_REST: u64 = 6;

/// One client of a server, by a number that the game chooses and does not use again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Player(pub u32);

impl Player {
    /// The one whose client runs in the server's own process.
    pub const LOCAL: Self = Self(0);
}

/// What one side has for another at the end of a tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outgoing {
    /// It must arrive whole, and after the earlier ones. If it is empty, it is not sent.
    pub reliable: Vec<u8>,
    /// Each may be lost or late, but must not arrive twice.
    pub unreliable: Vec<Arc<[u8]>>,
}

/// Fills an [`Outgoing`] with encoded items, after a header in each packet.
#[doc(hidden)]
#[derive(Clone)]
pub struct Packer {
    header: Vec<u8>,
    packed: Outgoing,
    open: Vec<u8>,
}

impl Packer {
    pub fn new(header: &impl Serialize) -> Self {
        Self { header: encode(header), packed: Outgoing::default(), open: Vec::new() }
    }

    /// An item that is too large for a datagram goes reliably.
    pub fn add(&mut self, item: &[u8], is_reliable: bool) {
        let packet = if is_reliable || self.header.len() + item.len() > DATAGRAM_BYTES {
            &mut self.packed.reliable
        } else {
            if self.open.len() + item.len() > DATAGRAM_BYTES {
                self.packed.unreliable.push(std::mem::take(&mut self.open).into());
            }
            &mut self.open
        };
        if packet.is_empty() {
            packet.extend(&self.header);
        }
        packet.extend(item);
    }

    pub fn finish(mut self) -> Outgoing {
        self.packed.unreliable.extend((!self.open.is_empty()).then(|| self.open.into()));
        self.packed
    }
}

/// The values that have been sent only in datagrams, with the tick of the last.
#[doc(hidden)]
pub struct Unsettled<K>(BTreeMap<K, u64>);

impl<K> Default for Unsettled<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> Unsettled<K> {
    pub fn note(&mut self, key: K, tick: u64) {
        self.0.insert(key, tick);
    }

    pub fn take_resting(&mut self, tick: u64) -> Vec<K> {
        self.0.extract_if(.., |_, last| *last + TICKS_TO_REST <= tick).map(|it| it.0).collect()
    }
}

#[doc(hidden)]
pub fn encode(item: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(item).unwrap_or_default()
}

/// Items are read one at a time, so that a few bytes cannot take much memory.
#[doc(hidden)]
pub fn take<T: DeserializeOwned>(rest: &mut &[u8]) -> Result<T> {
    let item;
    (item, *rest) = postcard::take_from_bytes(rest).map_err(damaged)?;
    Ok(item)
}

#[doc(hidden)]
pub fn damaged(cause: impl std::fmt::Display) -> Error {
    ErrorKind::InvalidArgument.because(format!("the other side's bytes are damaged: {cause}"))
}
