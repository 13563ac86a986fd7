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
    /// One packet, in pieces that players share. It must arrive whole, and after the earlier ones.
    /// If it is empty, it is not sent.
    pub reliable: Vec<Arc<[u8]>>,
    /// Each may be lost or late, but must not arrive twice.
    pub unreliable: Vec<Arc<[u8]>>,
}

/// Fills an [`Outgoing`] with encoded items, after a header in each packet.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Packer {
    header: Vec<u8>,
    packed: Outgoing,
    open_piece: Vec<u8>,
    open_datagram: Vec<u8>,
}

impl Packer {
    pub fn new(header: &impl Serialize) -> Self {
        Self { header: encode(header), ..Self::default() }
    }

    /// An item that is too large for a datagram goes reliably.
    pub fn add(&mut self, item: &[u8], is_reliable: bool) {
        if is_reliable || self.header.len() + item.len() > DATAGRAM_BYTES {
            if self.open_piece.is_empty() && self.packed.reliable.is_empty() {
                self.open_piece.extend(&self.header);
            }
            return self.open_piece.extend(item);
        }
        if self.open_datagram.len() + item.len() > DATAGRAM_BYTES {
            close(&mut self.open_datagram, &mut self.packed.unreliable);
        }
        if self.open_datagram.is_empty() {
            self.open_datagram.extend(&self.header);
        }
        self.open_datagram.extend(item);
    }

    /// One that goes on from here, without a copy of what has been added.
    pub fn fork(&mut self) -> Self {
        close(&mut self.open_piece, &mut self.packed.reliable);
        self.clone()
    }

    /// Adds reliable items without a copy of them.
    pub fn add_shared(&mut self, items: Arc<[u8]>) {
        self.add(&[], true);
        close(&mut self.open_piece, &mut self.packed.reliable);
        self.packed.reliable.push(items);
    }

    pub fn finish(mut self) -> Outgoing {
        close(&mut self.open_piece, &mut self.packed.reliable);
        close(&mut self.open_datagram, &mut self.packed.unreliable);
        self.packed
    }
}

fn close(open: &mut Vec<u8>, closed: &mut Vec<Arc<[u8]>>) {
    closed.extend((!open.is_empty()).then(|| std::mem::take(open).into()));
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
