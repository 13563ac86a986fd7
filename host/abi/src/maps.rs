//! The encoding of maps: a count, and then each key and its value.

use std::hash::Hash;

use crate::{Context, Decode, Encode, Error, ErrorKind, Reader, Result};

/// A map that keeps the order in which its keys were put in.
pub type Map<K, V> = indexmap::IndexMap<K, V>;

/// What a map takes for each entry, beside the entry.
const ENTRY_BYTES: usize = 32;

impl<Cx, K: Encode<Cx>, V: Encode<Cx>> Encode<Cx> for Map<K, V> {
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx) {
        (self.len() as u32).encode(out, cx);
        self.iter().for_each(|entry| entry.encode(out, cx));
    }
}

impl<Cx: Context, K: Decode<Cx> + Eq + Hash, V: Decode<Cx>> Decode<Cx> for Map<K, V> {
    const MIN_SIZE: usize = 4;

    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self> {
        let count = input.count(K::MIN_SIZE + V::MIN_SIZE)?;
        cx.allocate(count.saturating_mul(size_of::<(K, V)>() + ENTRY_BYTES))?;
        let mut map = Self::with_capacity(count);
        for _ in 0..count {
            match map.entry(K::decode(input, cx)?) {
                indexmap::map::Entry::Vacant(entry) => entry.insert(V::decode(input, cx)?),
                indexmap::map::Entry::Occupied(_) => return Err(repeated_key()),
            };
        }
        Ok(map)
    }
}

#[cold]
pub(crate) fn repeated_key() -> Error {
    ErrorKind::InvalidArgument.because("a map has the same key twice")
}
