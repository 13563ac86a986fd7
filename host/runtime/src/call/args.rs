//! A call's raw arguments, read and written as a thunk asks. Every range is checked and charged.

use std::borrow::Cow;

use towbar_abi::{Decode, Encode, ErrorKind, FromSlot, Reader, Result, ToSlot, decode_exactly};

use super::{Call, Callback, Crossing, Handled, require_fitting};
use crate::backend::Memory;

/// A buffer larger than this is freed after use, rather than kept for the next call.
const KEPT_CAPACITY: usize = 1 << 20;

/// Text that cannot be refused is cut here, since each byte that is not UTF-8 becomes three.
const LOSSY_BYTES: usize = 16 << 20;

#[doc(hidden)]
pub struct Args<'a> {
    pub(crate) slots: &'a [u64],
    pub(crate) memory: Memory<'a>,
    pub(crate) returned: u64,
    /// Tells a thunk that serves many functions which one this is.
    pub tag: usize,
}

impl Args<'_> {
    #[inline(always)]
    pub fn range(&self, at: usize, length: u64, call: &mut Call<'_>) -> Result<&[u8]> {
        let address = self.slots[at];
        let bytes = match self.memory.get(address, length) {
            Some(bytes) => bytes,
            // Cut again, so that the compiler knows the length on both paths.
            None => &call.instance.default_at(address, length)?[..length as usize],
        };
        call.charge(length / 8)?;
        Ok(bytes)
    }

    #[inline]
    pub fn write(&mut self, at: usize, bytes: &[u8], call: &mut Call<'_>) -> Result {
        let (address, length) = (self.slots[at], bytes.len() as u64);
        let place = self
            .memory
            .get_mut(address, length)
            .ok_or_else(|| call.instance.bad_pointer(address, length))?;
        place.copy_from_slice(bytes);
        call.charge(length / 8)
    }

    /// The same for a script, whose memory counts only where it has been written.
    pub fn write_for_script(&mut self, at: usize, bytes: &[u8], call: &mut Call<'_>) -> Result {
        call.instance.written_for_script.mark(self.slots[at], bytes.len());
        self.write(at, bytes, call)
    }

    #[inline]
    pub fn count(&self, at: usize) -> u32 {
        self.slots[at] as u32
    }

    #[inline]
    pub fn slot<'c, T: FromSlot<Crossing<'c, G>>, G>(
        &self,
        at: usize,
        cx: &mut Crossing<'c, G>,
    ) -> Result<T> {
        T::from_slot(self.slots[at], cx)
    }

    #[inline]
    pub fn flat<'c, T: Decode<Crossing<'c, G>>, G>(
        &self,
        at: usize,
        size: u32,
        cx: &mut Crossing<'c, G>,
    ) -> Result<T> {
        T::decode(&mut Reader::new(self.range(at, size.into(), &mut cx.call)?), cx)
    }

    #[inline]
    pub fn bytes<G>(&self, at: usize, cx: &mut Crossing<'_, G>) -> Result<&[u8]> {
        let bytes = self.range(at, self.count(at + 1).into(), &mut cx.call)?;
        require_fitting(bytes.len()).map(|()| bytes)
    }

    #[inline]
    pub fn text<G>(&self, at: usize, cx: &mut Crossing<'_, G>) -> Result<&str> {
        let bytes = self.bytes(at, cx)?;
        cx.call.charge(bytes.len() as u64)?;
        str::from_utf8(bytes)
            .map_err(|_| ErrorKind::InvalidArgument.because("a string is not UTF-8"))
    }

    /// For a function that has no way to refuse.
    pub fn lossy_text<G>(&self, at: usize, cx: &mut Crossing<'_, G>) -> Result<Cow<'_, str>> {
        let bytes = self.range(at, self.count(at + 1).into(), &mut cx.call)?;
        let bytes = &bytes[..bytes.len().min(LOSSY_BYTES)];
        cx.call.charge(bytes.len() as u64)?;
        Ok(String::from_utf8_lossy(bytes))
    }

    pub fn array<'c, T: Decode<Crossing<'c, G>>, G>(
        &self,
        at: usize,
        item_size: u32,
        cx: &mut Crossing<'c, G>,
    ) -> Result<Vec<T>> {
        let count = self.count(at + 1);
        Reader::new(self.range(at, u64::from(count) * u64::from(item_size), &mut cx.call)?)
            .list(count, cx)
    }

    pub fn encoded<'c, T: Decode<Crossing<'c, G>>, G>(
        &self,
        at: usize,
        cx: &mut Crossing<'c, G>,
    ) -> Result<T> {
        decode_exactly(self.bytes(at, cx)?, cx)
    }

    pub fn callback<A, R, G>(&self, at: usize, cx: &mut Crossing<'_, G>) -> Result<Callback<A, R>> {
        cx.call.accept_callback(self.slots[at])
    }

    pub fn optional_callback<A, R, G>(
        &self,
        at: usize,
        cx: &mut Crossing<'_, G>,
    ) -> Result<Option<Callback<A, R>>> {
        (self.slots[at] != 0).then(|| self.callback(at, cx)).transpose()
    }

    pub fn retain<R: Handled, G>(&self, cx: &mut Crossing<'_, G>) -> Result {
        cx.call.retain(R::kind(), self.slots[0])
    }

    pub fn release<R: Handled, G>(
        &self,
        cx: &mut Crossing<'_, G>,
        release: fn(&mut G, R),
    ) -> Result {
        if let Some(key) = cx.call.release(R::kind(), self.slots[0])? {
            release(cx.game, R::from_key(key));
        }
        Ok(())
    }

    #[inline]
    pub fn return_slot<'c, G>(
        &mut self,
        value: &impl ToSlot<Call<'c>>,
        cx: &mut Crossing<'c, G>,
    ) -> Result {
        self.returned = value.to_slot(&mut cx.call);
        Ok(())
    }

    #[inline]
    pub fn return_flat<'c, G>(
        &mut self,
        at: usize,
        value: &impl Encode<Call<'c>>,
        cx: &mut Crossing<'c, G>,
    ) -> Result {
        let mut bytes = scratch(&mut cx.call);
        value.encode(&mut bytes, &mut cx.call);
        let written = self.write(at, &bytes, &mut cx.call);
        cx.call.side.scratch = bytes;
        written
    }

    pub fn return_array<'c, T: Encode<Call<'c>>, G>(
        &mut self,
        at: usize,
        items: &[T],
        cx: &mut Crossing<'c, G>,
    ) -> Result {
        let mut bytes = scratch(&mut cx.call);
        T::encode_all(items, &mut bytes, &mut cx.call);
        self.return_bytes(at, bytes, cx)
    }

    pub fn return_encoded<'c, G>(
        &mut self,
        at: usize,
        value: &impl Encode<Call<'c>>,
        cx: &mut Crossing<'c, G>,
    ) -> Result {
        let mut bytes = scratch(&mut cx.call);
        value.encode(&mut bytes, &mut cx.call);
        self.return_bytes(at, bytes, cx)
    }

    /// Writes the size, and the bytes if they fit. If not, the host holds them for `abi.take`.
    pub fn return_bytes<G>(
        &mut self,
        at: usize,
        bytes: Vec<u8>,
        cx: &mut Crossing<'_, G>,
    ) -> Result {
        let call = &mut cx.call;
        let size = u32::try_from(bytes.len())
            .map_err(|_| ErrorKind::Quota.because("the result is over 4 GiB"))?;
        self.write(at + 2, &size.to_le_bytes(), call)?;
        if size > self.count(at + 1) {
            call.side.held = bytes;
            // Making them was work, whether or not they are fetched.
            return call.charge(u64::from(size) / 8);
        }
        self.write(at, &bytes, call)?;
        let spare = if call.side.scratch.capacity() == 0 {
            &mut call.side.scratch
        } else {
            &mut call.side.held
        };
        if spare.capacity() == 0 && bytes.capacity() <= KEPT_CAPACITY {
            *spare = bytes;
            spare.clear();
        }
        Ok(())
    }
}

#[inline]
fn scratch(call: &mut Call<'_>) -> Vec<u8> {
    let mut bytes = std::mem::take(&mut call.side.scratch);
    bytes.clear();
    bytes
}
