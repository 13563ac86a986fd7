//! Arguments on their way to the host, and results on their way back.

use std::mem::MaybeUninit;

use towbar_abi::{Context, Decode, Encode, FromSlot, Reader, ToSlot};

use crate::idl::abi;
use crate::{ErrorKind, Result};

/// Results up to this size take one call.
const FIRST_BUFFER: usize = 256;

/// The context of a mod's encoding, which needs nothing.
pub struct Guest;

impl Context for Guest {
    #[inline]
    fn allocate(&mut self, _bytes: usize) -> Result {
        Ok(())
    }
}

#[inline(always)]
pub fn slot(value: &impl ToSlot<Guest>) -> u64 {
    value.to_slot(&mut Guest)
}

#[inline(always)]
pub fn from_slot<T: FromSlot<Guest>>(slot: u64) -> Result<T> {
    T::from_slot(slot, &mut Guest)
}

#[inline(always)]
pub fn address<T: ?Sized>(value: &T) -> u64 {
    std::ptr::from_ref(value).cast::<u8>().expose_provenance() as u64
}

#[inline(always)]
pub(super) fn address_mut<T>(value: *mut T) -> u64 {
    value.expose_provenance() as u64
}

pub fn encode(value: &impl Encode<Guest>) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes, &mut Guest);
    bytes
}

pub fn read<T: Decode<Guest>>(input: &mut Reader<'_>) -> Result<T> {
    T::decode(input, &mut Guest)
}

pub fn decode<T: Decode<Guest>>(mut bytes: Vec<u8>) -> Result<T> {
    // A native mod that is unwinding from a panic gets empty results, and must not panic again.
    bytes.resize(bytes.len().max(T::MIN_SIZE), 0);
    read(&mut Reader::trusting(&bytes))
}

pub fn array<T: Decode<Guest>>(bytes: Vec<u8>) -> Result<Vec<T>> {
    T::decode_all(bytes.len() / T::MIN_SIZE, &mut Reader::new(&bytes), &mut Guest)
}

pub fn text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| "the host's text is not UTF-8".into())
}

#[inline(always)]
pub fn status(status: u64) -> Result<()> {
    if status as i32 == 0 { Ok(()) } else { Err(refusal(status as i32)) }
}

#[cold]
#[inline(never)]
fn refusal(status: i32) -> crate::Error {
    ErrorKind::from_status(status).because(abi::error_message())
}

/// Unwraps the result of a function that has no status.
#[inline(always)]
pub fn sure<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}

/// Makes a call whose result has a fixed size.
///
/// # Safety
/// When `call` returns 0, the address that it is given must hold a valid `T`, or else zeros
/// must be one.
#[inline(always)]
pub unsafe fn flat<T>(call: impl FnOnce(u64) -> u64) -> Result<T> {
    let mut out = MaybeUninit::<T>::zeroed();
    status(call(address_mut(out.as_mut_ptr())))?;
    // SAFETY: the caller's promise.
    Ok(unsafe { out.assume_init() })
}

/// Makes a call whose result has no fixed size, and fetches it if it did not fit.
///
/// # Safety
/// `call` gets a buffer, its capacity and a place for a `u32`. If the size that it puts there
/// fits, it must have written that many bytes.
#[inline]
pub unsafe fn variable(call: impl FnOnce(u64, u64, u64) -> u64) -> Result<Vec<u8>> {
    let mut buffer = [MaybeUninit::<u8>::uninit(); FIRST_BUFFER];
    let mut size = 0u32;
    status(call(
        address_mut(buffer.as_mut_ptr()),
        FIRST_BUFFER as u64,
        address_mut(&raw mut size),
    ))?;
    Ok(match buffer.get(..size as usize) {
        // SAFETY: the caller's promise.
        Some(written) => unsafe { written.assume_init_ref() }.to_vec(),
        None => take(size),
    })
}

/// Makes a call whose result is known to have `expected` bytes.
///
/// # Safety
/// As for [`variable`].
pub unsafe fn sized(expected: u32, call: impl FnOnce(u64, u64, u64) -> u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize);
    let mut size = 0u32;
    status(call(address_mut(bytes.as_mut_ptr()), expected.into(), address_mut(&raw mut size)))?;
    if size <= expected {
        // SAFETY: the caller's promise.
        unsafe { bytes.set_len(size as usize) };
    }
    Ok(bytes)
}

/// The bytes that the host holds.
pub fn take(size: u32) -> Vec<u8> {
    if size == 0 { Vec::new() } else { abi::take(size) }
}

/// Answers an event whose `mut` values are scalars or handles of these sizes, if it has changed.
#[inline(always)]
pub fn answer_changes<const N: usize>(before: [u64; N], after: [u64; N], sizes: [usize; N]) {
    if before.into_iter().ne(after) {
        let (mut room, mut end) = ([[0; 8]; N], 0);
        let bytes = room.as_flattened_mut();
        for (slot, size) in after.into_iter().zip(sizes) {
            bytes[end..end + 8].copy_from_slice(&slot.to_le_bytes());
            end += size;
        }
        abi::answer(&bytes[..end]);
    }
}

/// Gives the host the result of a hook or callback.
pub fn answer<T: Encode<Guest>>(value: T) {
    if size_of::<T>() > 0 {
        abi::answer(&encode(&value));
    }
}
