//! The traits through which a value crosses the boundary, as bytes or in one 64-bit slot.
//!
//! Each takes a context `Cx`, with which a host turns handles into its own keys and back.
//! A guest needs none, and passes `()`.

use crate::{ErrorKind, Result};

/// What decoding asks of its context.
pub trait Context {
    /// Called before memory is taken for a list or a string, which the context may refuse.
    fn allocate(&mut self, bytes: usize) -> Result;
}

impl Context for () {
    #[inline]
    fn allocate(&mut self, _bytes: usize) -> Result {
        Ok(())
    }
}

/// A value that can be written in the byte encoding.
pub trait Encode<Cx = ()> {
    /// A handle is never 0, so an optional one needs no tag.
    const IS_HANDLE: bool = false;

    /// Appends the value.
    fn encode(&self, out: &mut Vec<u8>, cx: &mut Cx);

    /// Appends values back to back.
    fn encode_all(items: &[Self], out: &mut Vec<u8>, cx: &mut Cx)
    where
        Self: Sized,
    {
        for item in items {
            item.encode(out, cx);
        }
    }
}

/// A value that can be read from the byte encoding.
pub trait Decode<Cx = ()>: Sized {
    /// A handle is never 0, so an optional one needs no tag.
    const IS_HANDLE: bool = false;

    /// The fewest bytes that a value takes. Never 0.
    const MIN_SIZE: usize;

    /// Reads one value.
    fn decode(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Self>;

    /// Reads values that lie back to back. The caller has checked `count` against the input.
    fn decode_all(count: usize, input: &mut Reader<'_>, cx: &mut Cx) -> Result<Vec<Self>> {
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(Self::decode(input, cx)?);
        }
        Ok(items)
    }
}

/// A value that is passed in one argument.
pub trait ToSlot<Cx = ()> {
    /// The value's bits, in the low end of a slot.
    fn to_slot(&self, cx: &mut Cx) -> u64;
}

/// A value that is received in one argument.
pub trait FromSlot<Cx = ()>: Sized {
    /// Reads the value from the low end of a slot.
    fn from_slot(slot: u64, cx: &mut Cx) -> Result<Self>;
}

/// Encoded bytes that are still to be read.
///
/// ```
/// use towbar_abi::Reader;
///
/// let mut input = Reader::new(&[2, 0, 0, 0, b'h', b'i']);
/// let length = u32::from_le_bytes(input.array()?);
/// assert_eq!(input.take(length as usize)?, b"hi");
/// input.finish()?;
/// assert!(input.take(1).is_err());
/// # Ok::<(), towbar_abi::Error>(())
/// ```
///
/// # Errors
/// A read fails if the bytes end too soon, or if values lie too deep within each other.
#[derive(Debug)]
pub struct Reader<'a>(&'a [u8], u32);

/// How far records and variants may lie within each other in one value.
pub const DEPTH: u32 = 64;

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes, 0)
    }

    /// The same for what a host has given its mod, which may nest as deep as it likes.
    #[inline]
    pub fn trusting(bytes: &'a [u8]) -> Self {
        Self(bytes, DEPTH + 1)
    }

    /// Reads what lies one level further in. It refuses a value that is too deep.
    #[inline]
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.1 == DEPTH {
            return Err(too_deep());
        }
        self.1 += 1;
        let value = read(self);
        self.1 -= 1;
        value
    }

    /// Reads a case of a variant. `read` gets its tag, and must read all of its payload.
    pub fn case<T>(&mut self, read: impl FnOnce(u32, &mut Self) -> Result<T>) -> Result<T> {
        let [tag, size] = [self.array()?, self.array()?].map(u32::from_le_bytes);
        let mut payload = Self(self.take(size as usize)?, self.1);
        let value = payload.deeper(|payload| read(tag, payload))?;
        payload.finish().map(|()| value)
    }

    /// Reads the number of a list's items or a map's entries, if the input can hold that many.
    #[inline]
    pub fn count(&mut self, min_size: usize) -> Result<usize> {
        let count = u32::from_le_bytes(self.array()?) as usize;
        if count > self.0.len() / min_size { Err(ends_early()) } else { Ok(count) }
    }

    /// What has not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// Reads the next `count` bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(ends_early)
    }

    /// Reads the next `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk().ok_or_else(ends_early)?;
        self.0 = rest;
        Ok(*head)
    }

    /// Reads `count` values, taking memory only for as many as the input can hold.
    pub fn list<T: Decode<Cx>, Cx: Context>(&mut self, count: u32, cx: &mut Cx) -> Result<Vec<T>> {
        let count = count as usize;
        if count > self.0.len() / T::MIN_SIZE {
            return Err(ends_early());
        }
        cx.allocate(count.saturating_mul(size_of::<T>()))?;
        T::decode_all(count, self, cx)
    }

    /// Checks that nothing is left.
    #[inline]
    pub fn finish(&self) -> Result {
        if self.0.is_empty() {
            Ok(())
        } else {
            Err(ErrorKind::InvalidArgument.because("an encoded value has bytes after its end"))
        }
    }
}

/// Decodes a value that fills `bytes`.
#[inline]
pub fn decode_exactly<T: Decode<Cx>, Cx>(bytes: &[u8], cx: &mut Cx) -> Result<T> {
    let mut input = Reader::new(bytes);
    let value = T::decode(&mut input, cx)?;
    input.finish()?;
    Ok(value)
}

#[cold]
pub(crate) fn too_deep() -> crate::Error {
    ErrorKind::InvalidArgument.because(format!("a value nests more than {DEPTH} deep"))
}

#[cold]
fn ends_early() -> crate::Error {
    ErrorKind::InvalidArgument.because("an encoded value ends early")
}
