//! From a mod's bytes to values in C's layout. Every handle is checked, and all memory charged.

use std::alloc::Layout;

use bumpalo::Bump;
use towbar::glue::{Crossing, FromSlot, Reader};
use towbar::{AnyObject, Call, Result};
use towbar_abi::Context;
use towbar_abi::form::{Described, Form, Visitor, walk, walk_counted};

use crate::boundary::text;
use crate::engine::Engine;
use crate::value::{Handle, RawAnyObject, Sequence, tb_type};

/// What the walker takes to tell each of a map's keys from the others.
const KEY_BYTES: usize = 32;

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
    pub fn value(&mut self, ty: &'static tb_type, input: &mut Reader<'_>) -> Result<*mut u8> {
        let out = allocate(self.room, ty.size as usize)?;
        walk(ty, input, self, Place(out)).map(|()| out)
    }

    /// The same, for a string or a list whose count does not come before its items.
    pub fn counted(
        &mut self,
        ty: &'static tb_type,
        count: u32,
        input: &mut Reader<'_>,
    ) -> Result<*mut u8> {
        let out = allocate(self.room, ty.size as usize)?;
        walk_counted(ty, count, input, self, Place(out)).map(|()| out)
    }

    /// Charged memory for so many values, with a NUL after them.
    fn room_for(&mut self, count: usize, size: u32) -> Result<Place> {
        let bytes = count.saturating_mul(size as usize);
        self.cx.allocate(bytes)?;
        allocate(self.room, bytes + 1).map(Place)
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

/// Zeroed memory for the value that the walker is at. It comes only from [`allocate`], with that
/// value's size, or from an offset that C gave within such memory.
#[derive(Clone, Copy)]
pub(crate) struct Place(*mut u8);

impl Place {
    fn put<T>(self, value: T) {
        // SAFETY: each caller writes the C type that its form stands for.
        unsafe { self.0.cast::<T>().write(value) }
    }

    fn copy(self, bytes: &[u8]) {
        // SAFETY: each caller has as many bytes as its value takes.
        unsafe { self.0.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

impl Visitor<&'static tb_type> for Decoder<'_, '_> {
    type Place = Place;

    fn scalar(&mut self, _: &'static tb_type, place: Place, bytes: &[u8]) -> Result {
        place.copy(bytes);
        Ok(())
    }

    fn handle(&mut self, ty: &'static tb_type, place: Place, handle: u64) -> Result {
        match ty.handle() {
            Some(Handle::Class(class) | Handle::Resource(class)) => {
                place.put(self.key(class, handle)?)
            }
            _ => {
                let AnyObject { kind, key } = FromSlot::from_slot(handle, self.cx)?;
                place.put::<RawAnyObject>([key, self.cx.game.tables.place_of(kind) as u64]);
            }
        }
        Ok(())
    }

    fn text(&mut self, _: &'static tb_type, place: Place, text: &str) -> Result {
        let data = self.room_for(text.len(), 1)?;
        data.copy(text.as_bytes());
        place.put(Sequence { data: data.0, size: text.len() });
        Ok(())
    }

    fn open(&mut self, ty: &'static tb_type, place: Place, number: usize) -> Result<Place> {
        match ty.form() {
            form @ (Form::List(_) | Form::Map(..)) => {
                if matches!(form, Form::Map(..)) {
                    self.cx.allocate(number.saturating_mul(KEY_BYTES))?;
                }
                let data = self.room_for(number, ty.inner().size)?;
                place.put(Sequence { data: data.0, size: number });
                return Ok(data);
            }
            Form::Option(inner) if ty.is_pointer() && number == 1 => {
                return self.room_for(1, inner.size).inspect(|value| place.put(value.0));
            }
            Form::Option(_) => place.put(number == 1),
            Form::Variant => place.put(number as u32),
            _ => {}
        }
        Ok(place)
    }

    fn part(&mut self, ty: &'static tb_type, within: Place, number: usize) -> Place {
        Place(within.0.wrapping_add(ty.offset_of(number)))
    }

    fn plain(
        &mut self,
        item: &'static tb_type,
        within: Place,
        bytes: &[u8],
        are_floats: bool,
    ) -> bool {
        (item.is_number() && !are_floats).then(|| within.copy(bytes)).is_some()
    }
}
