//! From a mod's bytes to values in C's layout. Every handle is checked, and all memory charged.

use std::alloc::Layout;

use bumpalo::Bump;
use towbar::glue::{Crossing, Decode, Reader};
use towbar::{Call, Result};
use towbar_abi::Context;

use crate::boundary::{invalid, text};
use crate::engine::Engine;
use crate::value::{Sequence, Shape, tb_type};

/// Zeroed memory that suits any C value.
pub(crate) fn allocate(room: &Bump, size: usize) -> Result<*mut u8> {
    let layout = Layout::from_size_align(size, 16).ok();
    let memory = layout.and_then(|layout| room.try_alloc_layout(layout).ok());
    let memory = memory.ok_or("the host is out of memory")?.as_ptr();
    // SAFETY: that many bytes have just been allocated.
    unsafe { memory.write_bytes(0, size) };
    Ok(memory)
}

pub(crate) struct Decoder<'a, 'c> {
    pub cx: &'a mut Crossing<'c, Engine>,
    pub room: &'a Bump,
}

impl Decoder<'_, '_> {
    /// Reads a value into new memory.
    pub fn value(&mut self, ty: &tb_type, input: &mut Reader<'_>) -> Result<*mut u8> {
        let out = allocate(self.room, ty.size as usize)?;
        // SAFETY: it has the type's size.
        unsafe { self.read(ty, input, out) }.map(|()| out)
    }

    /// The same, for a string or a list whose count does not come before its items.
    pub fn counted(&mut self, ty: &tb_type, count: u32, input: &mut Reader<'_>) -> Result<*mut u8> {
        let sequence = self.sequence(ty, count, input)?;
        Ok(std::ptr::from_mut(self.room.alloc(sequence)).cast())
    }

    /// # Safety
    /// `out` must be zeroed memory for a value of this type.
    unsafe fn read(&mut self, ty: &tb_type, input: &mut Reader<'_>, out: *mut u8) -> Result {
        let (size, cx) = (ty.size as usize, &mut *self.cx);
        // SAFETY: each write is of the C type that the shape stands for, at an offset that C gave.
        unsafe {
            match ty.shape() {
                Shape::Bool => out.cast::<bool>().write(bool::decode(input, cx)?),
                Shape::Integer => out.copy_from_nonoverlapping(input.take(size)?.as_ptr(), size),
                Shape::Float if size == 4 => out.cast::<f32>().write(f32::decode(input, cx)?),
                Shape::Float => out.cast::<f64>().write(f64::decode(input, cx)?),
                Shape::Text | Shape::List(_) => {
                    let count = u32::decode(input, cx)?;
                    out.cast::<Sequence>().write(self.sequence(ty, count, input)?);
                }
                Shape::Option(value) => {
                    if is_present(value.ty, input)? {
                        out.cast::<bool>().write(true);
                        self.read(value.ty, input, out.add(value.offset as usize))?;
                    }
                }
                Shape::Record(fields) => {
                    for field in fields {
                        self.read(field.ty, input, out.add(field.offset as usize))?;
                        input.take(field.padding as usize)?;
                    }
                }
                Shape::Class(place) | Shape::Resource(place) => {
                    let handle = u64::decode(input, cx)?;
                    out.cast::<u64>().write(self.key(place, handle)?);
                }
            }
        }
        Ok(())
    }

    fn sequence(&mut self, ty: &tb_type, count: u32, input: &mut Reader<'_>) -> Result<Sequence> {
        let size = count as usize;
        // No item takes less than a byte, so a count that is too large fails before it allocates.
        Reader::new(input.rest()).take(size)?;
        let item = if let Shape::List(item) = ty.shape() { Some(item) } else { None };
        let item_size = item.map_or(1, |item| item.size as usize);
        let bytes = size.saturating_mul(item_size);
        self.cx.allocate(bytes)?;
        // One more, for the NUL after a string.
        let data = allocate(self.room, bytes + 1)?;
        match item.filter(|item| !matches!(item.shape(), Shape::Integer)) {
            Some(item) => {
                // SAFETY: there is room for `size` items.
                (0..size).try_for_each(|at| unsafe {
                    self.read(item, input, data.add(at * item_size))
                })?;
            }
            None => {
                let given = input.take(bytes)?;
                if item.is_none() && str::from_utf8(given).is_err() {
                    return Err(invalid("a string is not UTF-8"));
                }
                // SAFETY: there is room for that many bytes.
                unsafe { data.copy_from_nonoverlapping(given.as_ptr(), bytes) };
            }
        }
        Ok(Sequence { data, size })
    }

    /// The engine's key, if the handle is alive and of this class.
    pub fn key(&mut self, place: usize, handle: u64) -> Result<u64> {
        let Engine { tables, game, .. } = *self.cx.game;
        let class = &tables.api.classes()[place];
        let Some(test) = class.test else {
            return self.cx.call.resolve(tables.kinds[place], handle);
        };
        let key = self.key(class.base, handle)?;
        // SAFETY: the test takes the engine's own game and key, and a table's strings are literals.
        unsafe { if test(game, key) { Ok(key) } else { Err(Call::wrong_class(text(class.name)?)) } }
    }
}

/// An absent handle is 0. Any other option has a tag.
fn is_present(inner: &tb_type, input: &mut Reader<'_>) -> Result<bool> {
    if !inner.is_handle() {
        return bool::decode(input, &mut ());
    }
    if input.rest().starts_with(&[0; 8]) { input.take(8).map(|_| false) } else { Ok(true) }
}
