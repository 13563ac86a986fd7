//! Checks one mod's values before another gets them. An SDK trusts what its host gives it.

use towbar_abi::{Error, ErrorKind, Result};

const NAN_32: [u8; 4] = 0x7fc0_0000_u32.to_le_bytes();
const NAN_64: [u8; 8] = (0x7ff8_u64 << 48).to_le_bytes();

/// A part of an encoding. A record is its fields' parts, back to back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bool,
    /// Of this many bytes. Any bits will do.
    Integer(u8),
    F32,
    F64,
    /// It is checked when it is used, but is never 0.
    Handle,
    Padding,
    Text,
    List(Vec<Self>),
    Option(Vec<Self>),
}

/// None unless they are all flat.
pub fn flat_size(values: &[Value]) -> Option<u32> {
    let size = |value: &Value| match *value {
        Value::Bool | Value::Padding => Some(1),
        Value::Integer(size) => Some(u32::from(size)),
        Value::F32 => Some(4),
        Value::F64 | Value::Handle => Some(8),
        Value::Text | Value::List(_) | Value::Option(_) => None,
    };
    values.iter().map(size).sum()
}

/// Checks the values that `bytes` start with, and moves past them. It gives each `bool`, NaN and
/// byte of padding its one form.
pub fn tidy(values: &[Value], bytes: &mut &mut [u8]) -> Result {
    for value in values {
        match value {
            Value::Bool => next(bytes).map(|[byte]| *byte = (*byte != 0).into())?,
            Value::Integer(size) => _ = take(bytes, usize::from(*size))?,
            Value::F32 => tidy_single(next(bytes)?),
            Value::F64 => match next(bytes)? {
                float if f64::from_le_bytes(*float).is_nan() => *float = NAN_64,
                _ => {}
            },
            Value::Handle if *next(bytes)? == [0; 8] => return Err(malformed("a handle is 0")),
            Value::Handle => {}
            Value::Padding => *next(bytes)? = [0],
            Value::Text => {
                let size = u32::from_le_bytes(*next(bytes)?) as usize;
                str::from_utf8(take(bytes, size)?)
                    .map_err(|_| malformed("a string is not UTF-8"))?;
            }
            Value::List(item) => {
                tidy_list(item, u32::from_le_bytes(*next(bytes)?) as usize, bytes)?
            }
            Value::Option(inner) => match *next(bytes)? {
                [0] => {}
                [1] => tidy(inner, bytes)?,
                _ => return Err(malformed("an option is neither empty nor full")),
            },
        }
    }
    Ok(())
}

/// Each item takes a byte at least, so a false count ends with the bytes.
fn tidy_list(item: &[Value], count: usize, bytes: &mut &mut [u8]) -> Result {
    let whole = || count.saturating_mul(flat_size(item).unwrap_or(1) as usize);
    if count == 0 || item.iter().all(|value| matches!(value, Value::Integer(_))) {
        take(bytes, if count == 0 { 0 } else { whole() }).map(drop)
    } else if item.iter().all(|value| *value == Value::F32) {
        take(bytes, whole()).map(|all| all.as_chunks_mut().0.iter_mut().for_each(tidy_single))
    } else {
        (0..count).try_for_each(|_| tidy(item, bytes))
    }
}

#[inline]
fn tidy_single(float: &mut [u8; 4]) {
    *float = if f32::from_le_bytes(*float).is_nan() { NAN_32 } else { *float };
}

/// Copies a channel's items, and tidies them only if one may hold a NaN.
pub fn copy_plain(item: &[Value], given: &[u8], mut out: &mut [u8]) {
    if item.iter().all(|value| matches!(value, Value::Integer(_))) {
        return out.copy_from_slice(given);
    }
    // A NaN of either width has these bits set in one of its words, which carries into the top one.
    let (exponent, one, mut carries) = (0x7f80_0000, 0x0080_0000, 0);
    for (out, word) in out.as_chunks_mut().0.iter_mut().zip(given.as_chunks().0) {
        *out = *word;
        carries |= (u32::from_le_bytes(*word) & exponent) + one;
    }
    while carries >> 31 == 1 && tidy(item, &mut out).is_ok() {}
}

#[inline]
fn take<'a>(bytes: &mut &'a mut [u8], size: usize) -> Result<&'a mut [u8]> {
    bytes.split_off_mut(..size).ok_or_else(|| malformed("an encoded value ends early"))
}

#[inline]
fn next<'a, const N: usize>(bytes: &mut &'a mut [u8]) -> Result<&'a mut [u8; N]> {
    take(bytes, N).map(|taken| &mut taken.as_chunks_mut().0[0])
}

#[cold]
fn malformed(why: &str) -> Error {
    ErrorKind::InvalidArgument.because(why)
}
