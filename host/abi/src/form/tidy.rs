//! Checks one mod's values before another gets them. An SDK trusts what its host gives it.

use super::{Described, Form, Visitor, walk, walk_counted};
use crate::{ErrorKind, Reader, Result};

/// Copies a value to `out`, with each `bool`, NaN and byte of padding in its one form. `ty` is the
/// receiver's, which passes over a case that it lacks. `count` is that of a string or a list, if it
/// is not in the input.
pub fn tidy<T: Described>(
    ty: T,
    count: Option<u32>,
    input: &mut Reader<'_>,
    out: &mut Vec<u8>,
) -> Result {
    match count {
        Some(count) => walk_counted(ty, count, input, &mut Tidy { out }, 0),
        None => walk(ty, input, &mut Tidy { out }, 0),
    }
}

struct Tidy<'a> {
    out: &'a mut Vec<u8>,
}

impl Tidy<'_> {
    fn put(&mut self, bytes: &[u8]) -> Result {
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    fn count(&mut self, count: usize) -> Result {
        self.put(&(count as u32).to_le_bytes())
    }
}

impl<T: Described> Visitor<T> for Tidy<'_> {
    /// Where the parts of a value begin.
    type Place = usize;

    fn scalar(&mut self, _: T, _: usize, bytes: &[u8]) -> Result {
        self.put(bytes)
    }

    /// It is checked when it is used.
    fn handle(&mut self, _: T, _: usize, handle: u64) -> Result {
        if handle == 0 {
            Err(ErrorKind::InvalidArgument.because("a handle is 0"))
        } else {
            self.put(&handle.to_le_bytes())
        }
    }

    fn text(&mut self, _: T, _: usize, text: &str) -> Result {
        self.count(text.len()).and_then(|()| self.put(text.as_bytes()))
    }

    fn open(&mut self, ty: T, _: usize, number: usize) -> Result<usize> {
        match ty.form() {
            Form::List(_) | Form::Map(..) => self.count(number)?,
            Form::Option(inner) if !inner.is_handle() => self.put(&[number as u8])?,
            Form::Option(_) if number == 0 => self.put(&[0; 8])?,
            Form::Variant => {
                self.put(&u64::from(ty.case(number).map_or(0, |it| it.tag)).to_le_bytes())?
            }
            _ => {}
        }
        Ok(self.out.len())
    }

    fn part(&mut self, _: T, within: usize, _: usize) -> usize {
        within
    }

    fn close(&mut self, ty: T, start: usize) -> Result {
        if let Form::Variant = ty.form() {
            let size = (self.out.len() - start) as u32;
            self.out[start - 4..start].copy_from_slice(&size.to_le_bytes());
        }
        Ok(())
    }

    fn padding(&mut self, size: usize) {
        self.out.resize(self.out.len() + size, 0);
    }

    fn plain(&mut self, _: T, start: usize, bytes: &[u8], are_floats: bool) -> bool {
        self.out.extend_from_slice(bytes);
        for float in self.out[start..].as_chunks_mut().0.iter_mut().take_while(|_| are_floats) {
            *float = if f32::from_le_bytes(*float).is_nan() {
                0x7fc0_0000_u32.to_le_bytes()
            } else {
                *float
            };
        }
        true
    }

    fn unknown_case(&mut self, _: T, _: usize, tag: u32, payload: &[u8]) -> Result {
        self.put(&tag.to_le_bytes()).and(self.count(payload.len())).and(self.put(payload))
    }
}

/// Copies a channel's items, which are only numbers, and tidies them only if one may hold a NaN.
pub fn copy_plain<T: Described>(item: T, given: &[u8], out: &mut [u8]) {
    if item.fields().all(|field| matches!(field.ty.form(), Form::Integer(_))) {
        return out.copy_from_slice(given);
    }
    // A NaN of either width has these bits set in one of its words, which carries into the top one.
    let (exponent, one, mut carries) = (0x7f80_0000, 0x0080_0000, 0);
    for (out, word) in out.as_chunks_mut().0.iter_mut().zip(given.as_chunks().0) {
        *out = *word;
        carries |= (u32::from_le_bytes(*word) & exponent) + one;
    }
    if carries >> 31 == 1 {
        let (mut input, mut tidied) = (Reader::new(given), Vec::with_capacity(given.len()));
        while !input.rest().is_empty() && tidy(item, None, &mut input, &mut tidied).is_ok() {}
        out[..tidied.len()].copy_from_slice(&tidied);
    }
}
