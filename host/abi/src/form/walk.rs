//! Goes through an encoding, refuses one that is malformed, and shows the rest to a visitor.

use super::{Described, Form};
use crate::encoding::{DEPTH, too_deep};
use crate::maps::repeated_key;
use crate::{Decode, Error, ErrorKind, Reader, Result, unknown_case};

/// A shape from a mod may nest lists as deep as it likes between two records.
const LEVELS: u32 = 8 * DEPTH;

/// What is done with each part of a value. `Place` is where a visitor puts a part.
pub trait Visitor<T: Described> {
    type Place: Copy;

    /// A `bool` or a number. A `bool` is 0 or 1, and a NaN the one quiet NaN.
    fn scalar(&mut self, ty: T, place: Self::Place, bytes: &[u8]) -> Result;

    fn handle(&mut self, ty: T, place: Self::Place, handle: u64) -> Result;

    fn text(&mut self, ty: T, place: Self::Place, text: &str) -> Result;

    /// Comes before the parts of any other value, and returns where those go. `number` is how many
    /// items, entries or values it has, or the place of its case. The input can hold that many.
    fn open(&mut self, ty: T, place: Self::Place, number: usize) -> Result<Self::Place>;

    /// Where one of them goes. A map's keys and values are counted alike.
    fn part(&mut self, ty: T, within: Self::Place, number: usize) -> Self::Place;

    /// Comes after them, with what `open` returned.
    fn close(&mut self, _ty: T, _within: Self::Place) -> Result {
        Ok(())
    }

    /// After a field.
    fn padding(&mut self, _size: usize) {}

    /// May take all the items of a list or an array at once, if each is only integers or only `f32`s,
    /// with no padding. Returns whether it has.
    fn plain(&mut self, _item: T, _within: Self::Place, _bytes: &[u8], _are_floats: bool) -> bool {
        false
    }

    fn unknown_case(&mut self, _ty: T, _place: Self::Place, tag: u32, _payload: &[u8]) -> Result {
        Err(unknown_case(tag))
    }
}

/// Reads one value of a type.
pub fn walk<T: Described, V: Visitor<T>>(
    ty: T,
    input: &mut Reader<'_>,
    visitor: &mut V,
    place: V::Place,
) -> Result {
    Walker { visitor, levels: 0, is_in_key: false }.value(ty, input, place)
}

/// The same for a string or a list whose count does not come before its items.
pub fn walk_counted<T: Described, V: Visitor<T>>(
    ty: T,
    count: u32,
    input: &mut Reader<'_>,
    visitor: &mut V,
    place: V::Place,
) -> Result {
    let bytes = Reader::new(input.rest()).take(count as usize)?;
    match ty.form() {
        Form::List(item) => Walker { visitor, levels: 0, is_in_key: false }.items(
            (ty, item),
            bytes.len(),
            input,
            place,
        ),
        _ => visitor.text(ty, place, text(input.take(bytes.len())?)?),
    }
}

fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| malformed("a string is not UTF-8"))
}

struct Walker<'v, V> {
    visitor: &'v mut V,
    levels: u32,
    /// Keys are compared by their bytes, so each has only one way to be written.
    is_in_key: bool,
}

#[cold]
fn malformed(why: &str) -> Error {
    ErrorKind::InvalidArgument.because(why)
}

/// Its size and whether they are floats, if a type is only integers or only `f32`s.
fn plain<T: Described>(ty: T, levels: u32) -> Option<(usize, bool)> {
    match ty.form() {
        Form::Integer(size) => Some((size.into(), false)),
        Form::F32 => Some((4, true)),
        Form::Array(item, count) if levels > 0 => plain(item, levels - 1)
            .and_then(|(size, are_floats)| Some((size.checked_mul(count as usize)?, are_floats))),
        Form::Record if levels > 0 => {
            let mut parts =
                ty.fields().map(|it| plain(it.ty, levels - 1).filter(|_| it.padding == 0));
            let first = parts.next()??;
            parts.try_fold(first, |sum, part| {
                Some((sum.0.checked_add(part.filter(|it| it.1 == sum.1)?.0)?, sum.1))
            })
        }
        _ => None,
    }
}

impl<V> Walker<'_, V> {
    fn value<T: Described>(&mut self, ty: T, input: &mut Reader<'_>, place: V::Place) -> Result
    where
        V: Visitor<T>,
    {
        let (before, cx) = (input.rest(), &mut ());
        let mut scalar = |bytes: &[u8]| match self.is_in_key && !before.starts_with(bytes) {
            true => Err(malformed("a key has a `bool` or a NaN that is not in its usual form")),
            false => self.visitor.scalar(ty, place, bytes),
        };
        match ty.form() {
            Form::Bool => scalar(&[bool::decode(input, cx)?.into()]),
            Form::Integer(size) => scalar(input.take(size.into())?),
            Form::F32 => scalar(&f32::decode(input, cx)?.to_le_bytes()),
            Form::F64 => scalar(&f64::decode(input, cx)?.to_le_bytes()),
            Form::Handle => self.visitor.handle(ty, place, u64::decode(input, cx)?),
            Form::Text => {
                let size = input.count(1)?;
                self.visitor.text(ty, place, text(input.take(size)?)?)
            }
            _ if self.levels == LEVELS => Err(too_deep()),
            form => {
                self.levels += 1;
                self.holder(ty, form, input, place).map(|()| self.levels -= 1)
            }
        }
    }

    fn holder<T: Described>(
        &mut self,
        ty: T,
        form: Form<T>,
        input: &mut Reader<'_>,
        place: V::Place,
    ) -> Result
    where
        V: Visitor<T>,
    {
        match form {
            // No value takes less than a byte, so a false count fails before memory is taken for it.
            Form::List(item) => self.items((ty, item), input.count(1)?, input, place),
            Form::Array(item, count) => self.items((ty, item), count as usize, input, place),
            Form::Option(inner) => {
                let is_present = match inner.is_handle() {
                    true if input.rest().starts_with(&[0; 8]) => input.take(8).map(|_| false)?,
                    true => true,
                    false => bool::decode(input, &mut ())?,
                };
                self.one(ty, (is_present.into(), is_present.then_some(inner)), input, place)
            }
            Form::Map(key, value) => self.entries(ty, [key, value], input, place),
            Form::Variant => {
                input.case(|tag, payload| match ty.cases().enumerate().find(|it| it.1.tag == tag) {
                    Some((number, case)) => self.one(ty, (number, case.payload), payload, place),
                    None => self.visitor.unknown_case(
                        ty,
                        place,
                        tag,
                        payload.take(payload.rest().len())?,
                    ),
                })
            }
            _ => input.deeper(|input| {
                let within = self.visitor.open(ty, place, 0)?;
                for (number, field) in ty.fields().enumerate() {
                    let place = self.visitor.part(ty, within, number);
                    self.value(field.ty, input, place)?;
                    self.visitor.padding(input.take(field.padding as usize)?.len());
                }
                self.visitor.close(ty, within)
            }),
        }
    }

    /// An option, or a case of a variant.
    fn one<T: Described>(
        &mut self,
        ty: T,
        (number, inner): (usize, Option<T>),
        input: &mut Reader<'_>,
        place: V::Place,
    ) -> Result
    where
        V: Visitor<T>,
    {
        let within = self.visitor.open(ty, place, number)?;
        if let Some(inner) = inner {
            let place = self.visitor.part(ty, within, number);
            self.value(inner, input, place)?;
        }
        self.visitor.close(ty, within)
    }

    fn items<T: Described>(
        &mut self,
        (ty, item): (T, T),
        count: usize,
        input: &mut Reader<'_>,
        place: V::Place,
    ) -> Result
    where
        V: Visitor<T>,
    {
        let within = self.visitor.open(ty, place, count)?;
        // Looking into a type is work too, which only a list with items has paid for.
        if let Some((size, are_floats)) = (count > 0).then(|| plain(item, 4)).flatten()
            && let Some(bytes) = input.rest().get(..size.saturating_mul(count))
            && self.visitor.plain(item, within, bytes, are_floats)
        {
            input.take(bytes.len())?;
        } else {
            for number in 0..count {
                let place = self.visitor.part(ty, within, number);
                self.value(item, input, place)?;
            }
        }
        self.visitor.close(ty, within)
    }

    fn entries<T: Described>(
        &mut self,
        ty: T,
        [key, value]: [T; 2],
        input: &mut Reader<'_>,
        place: V::Place,
    ) -> Result
    where
        V: Visitor<T>,
    {
        let count = input.count(2)?;
        let (within, mut keys) =
            (self.visitor.open(ty, place, count)?, std::collections::BTreeSet::new());
        for number in 0..count {
            let (before, place) = (input.rest(), self.visitor.part(ty, within, 2 * number));
            let outer = std::mem::replace(&mut self.is_in_key, true);
            self.value(key, input, place)?;
            self.is_in_key = outer;
            if !keys.insert(&before[..before.len() - input.rest().len()]) {
                return Err(repeated_key());
            }
            let place = self.visitor.part(ty, within, 2 * number + 1);
            self.value(value, input, place)?;
        }
        self.visitor.close(ty, within)
    }
}
