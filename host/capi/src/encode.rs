//! From an engine's values, in C's layout, to the bytes and slots that a mod gets.

use std::ffi::c_void;

use towbar::Call;
use towbar::glue::{Encode, ToSlot};

use crate::engine::Tables;
use crate::table::{TB_PASS_ITEMS, TB_PASS_SIGNED_SLOT, tb_param};
use crate::value::{Sequence, Shape, items, tb_type};

/// An argument or a result, in the engine's memory.
pub(crate) struct Value {
    ty: &'static tb_type,
    passing: u32,
    address: *const u8,
    tables: &'static Tables,
}

impl Value {
    /// None if the parameter has no type.
    ///
    /// # Safety
    /// `address` must hold a value of that type for as long as this lives.
    pub unsafe fn new(
        param: &tb_param,
        address: *const c_void,
        tables: &'static Tables,
    ) -> Option<Self> {
        Some(Self { ty: param.described?, passing: param.passing, address: address.cast(), tables })
    }

    pub fn passing(&self) -> u32 {
        self.passing
    }
}

impl Encode<Call<'_>> for Value {
    fn encode(&self, out: &mut Vec<u8>, call: &mut Call<'_>) {
        let mut encoder = Encoder { out, call, tables: self.tables };
        // SAFETY: the promise that made this value.
        unsafe {
            match self.passing {
                TB_PASS_ITEMS => encoder.items(self.ty, self.address),
                _ => encoder.write(self.ty, self.address),
            }
        }
    }
}

impl ToSlot<Call<'_>> for Value {
    fn to_slot(&self, call: &mut Call<'_>) -> u64 {
        let mut bytes = Slot([0; 8], 0);
        // SAFETY: the promise that made this value.
        unsafe {
            Encoder { out: &mut bytes, call, tables: self.tables }.write(self.ty, self.address)
        };
        let (slot, unused) = (u64::from_le_bytes(bytes.0), 64 - bytes.1 * 8);
        if self.passing == TB_PASS_SIGNED_SLOT {
            ((slot << unused) as i64 >> unused) as u64
        } else {
            slot
        }
    }
}

/// Where bytes go. A slot is its low end, which needs no allocation.
trait Sink {
    fn put(&mut self, bytes: &[u8]);
}

struct Slot([u8; 8], usize);

impl Sink for Slot {
    fn put(&mut self, bytes: &[u8]) {
        self.0[..bytes.len()].copy_from_slice(bytes);
        self.1 = bytes.len();
    }
}

impl Sink for Vec<u8> {
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

struct Encoder<'a, 'c, S> {
    out: &'a mut S,
    call: &'a mut Call<'c>,
    tables: &'static Tables,
}

impl<S: Sink> Encoder<'_, '_, S> {
    /// # Safety
    /// `value` must point to a value of this type.
    unsafe fn write(&mut self, ty: &tb_type, value: *const u8) {
        // SAFETY: each read is of the C type that the shape stands for, at an offset that C gave.
        unsafe {
            match ty.shape() {
                Shape::Bool => self.out.put(&[(value.read() != 0).into()]),
                Shape::Integer | Shape::Float => self.out.put(items(value, ty.size as usize)),
                Shape::Text => {
                    let text = String::from_utf8_lossy(bytes_of(value, 1));
                    self.out.put(&(text.len() as u32).to_le_bytes());
                    self.out.put(text.as_bytes());
                }
                Shape::List(_) => {
                    self.out.put(&(sequence(value).size as u32).to_le_bytes());
                    self.items(ty, value);
                }
                Shape::Option(inner) => {
                    let is_present = value.read() != 0;
                    if !inner.ty.is_handle() {
                        self.out.put(&[is_present.into()]);
                    }
                    if is_present {
                        self.write(inner.ty, value.add(inner.offset as usize));
                    } else if inner.ty.is_handle() {
                        self.out.put(&[0; 8]);
                    }
                }
                Shape::Record(fields) => fields.iter().for_each(|field| {
                    self.write(field.ty, value.add(field.offset as usize));
                    self.out.put(&[0; 8][..field.padding as usize]);
                }),
                Shape::Class(place) => {
                    let handle = self
                        .call
                        .object_handle(self.tables.kinds[place], value.cast::<u64>().read());
                    self.out.put(&handle.to_le_bytes());
                }
                Shape::Resource(place) => {
                    let handle = self
                        .call
                        .resource_handle(self.tables.kinds[place], value.cast::<u64>().read());
                    self.out.put(&handle.to_le_bytes());
                }
            }
        }
    }

    /// The items of a string or a list, without their count.
    ///
    /// # Safety
    /// `value` must point to a value of this type.
    unsafe fn items(&mut self, ty: &tb_type, value: *const u8) {
        // SAFETY: a sequence points to as many items as it says.
        unsafe {
            let Shape::List(item) = ty.shape() else {
                return self.out.put(String::from_utf8_lossy(bytes_of(value, 1)).as_bytes());
            };
            let (Sequence { data, size }, item_size) = (sequence(value), item.size as usize);
            match item.shape() {
                Shape::Integer | Shape::Float => self.out.put(bytes_of(value, item_size)),
                _ => (0..size).for_each(|at| self.write(item, data.add(at * item_size))),
            }
        }
    }
}

/// One with a null pointer is empty, whatever its size says.
///
/// # Safety
/// `value` must point to a string or a list.
unsafe fn sequence(value: *const u8) -> Sequence {
    // SAFETY: the caller's promise.
    let Sequence { data, size } = unsafe { value.cast::<Sequence>().read() };
    Sequence { data, size: if data.is_null() { 0 } else { size } }
}

/// # Safety
/// `value` must point to a string or a list, whose items have this size and no padding.
unsafe fn bytes_of<'a>(value: *const u8, item_size: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe {
        let Sequence { data, size } = sequence(value);
        items(data, size * item_size)
    }
}
