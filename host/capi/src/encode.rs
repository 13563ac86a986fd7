//! From an engine's values, in C's layout, to the bytes and slots that a mod gets.

use std::ffi::c_void;

use towbar::Call;
use towbar::glue::{Encode, ToSlot};
use towbar_abi::form::{Described, Form};

use crate::engine::Tables;
use crate::table::{TB_PASS_ITEMS, TB_PASS_SIGNED_SLOT, tb_param};
use crate::value::{Handle, RawAnyObject, Sequence, items, tb_type};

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

    /// None for a slot, which holds no variant.
    fn bytes(&mut self) -> Option<&mut Vec<u8>> {
        None
    }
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

    fn bytes(&mut self) -> Option<&mut Vec<u8>> {
        Some(self)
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
    unsafe fn write(&mut self, ty: &'static tb_type, value: *const u8) {
        // SAFETY: each read is of the C type that the form stands for, at an offset that C gave.
        unsafe {
            match ty.form() {
                Form::Bool => self.out.put(&[(value.read() != 0).into()]),
                Form::Integer(_) | Form::F32 | Form::F64 => {
                    self.out.put(items(value, ty.size as usize))
                }
                Form::Text => {
                    let text = String::from_utf8_lossy(bytes_of(value));
                    self.out.put(&(text.len() as u32).to_le_bytes());
                    self.out.put(text.as_bytes());
                }
                Form::List(_) | Form::Map(..) => {
                    self.out.put(&(sequence(value).size as u32).to_le_bytes());
                    self.items(ty, value);
                }
                Form::Array(item, count) => {
                    self.each(item, Sequence { data: value, size: count as usize })
                }
                Form::Option(inner) => {
                    let present = match ty.is_pointer() {
                        true => Some(value.cast::<*const u8>().read()).filter(|it| !it.is_null()),
                        false => (value.read() != 0).then(|| value.add(ty.offset_of(0))),
                    };
                    if !inner.is_handle() {
                        self.out.put(&[present.is_some().into()]);
                    }
                    match present {
                        Some(value) => self.write(inner, value),
                        None if inner.is_handle() => self.out.put(&[0; 8]),
                        None => {}
                    }
                }
                Form::Record => ty.fields().enumerate().for_each(|(place, field)| {
                    self.write(field.ty, value.add(ty.offset_of(place)));
                    self.out.put(&[0; 8][..field.padding as usize]);
                }),
                Form::Variant => self.variant(ty, value),
                Form::Handle => {
                    let (key, kinds) = (value.cast::<u64>().read(), &self.tables.kinds);
                    let handle = match ty.handle() {
                        Some(Handle::Class(place)) => self.call.object_handle(kinds[place], key),
                        Some(Handle::Resource(place)) => {
                            self.call.resource_handle(kinds[place], key)
                        }
                        _ => {
                            let [_, place] = value.cast::<RawAnyObject>().read();
                            self.call
                                .object_handle(kinds.get(place as usize).unwrap_or(&kinds[0]), key)
                        }
                    };
                    self.out.put(&handle.to_le_bytes());
                }
            }
        }
    }

    /// One whose `which` is no case of its type reaches the mod as a case that it does not know.
    ///
    /// # Safety
    /// `value` must point to a value of this type.
    unsafe fn variant(&mut self, ty: &'static tb_type, value: *const u8) {
        // SAFETY: the caller's promise. A variant starts with the place of its case.
        let case = ty.case(unsafe { value.cast::<u32>().read() } as usize);
        self.out.put(&u64::from(case.map_or(u32::MAX, |it| it.tag)).to_le_bytes());
        let start = self.out.bytes().map_or(0, |out| out.len());
        if let Some(payload) = case.and_then(|it| it.payload) {
            // SAFETY: the caller's promise.
            unsafe { self.write(payload, value.add(ty.offset_of(0))) };
        }
        if let Some(out) = self.out.bytes() {
            let size = (out.len() - start) as u32;
            out[start - 4..start].copy_from_slice(&size.to_le_bytes());
        }
    }

    /// The items of a string, a list or a map, without their count.
    ///
    /// # Safety
    /// `value` must point to a value of this type.
    unsafe fn items(&mut self, ty: &'static tb_type, value: *const u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match ty.form() {
                Form::Text => self.out.put(String::from_utf8_lossy(bytes_of(value)).as_bytes()),
                _ => self.each(ty.inner(), sequence(value)),
            }
        }
    }

    /// # Safety
    /// It must point to so many items of this type.
    unsafe fn each(&mut self, item: &'static tb_type, Sequence { data, size }: Sequence) {
        // SAFETY: the caller's promise.
        unsafe {
            match item.is_number() {
                true => self.out.put(items(data, size * item.size as usize)),
                false => {
                    (0..size).for_each(|at| self.write(item, data.add(at * item.size as usize)))
                }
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
/// `value` must point to a string.
unsafe fn bytes_of<'a>(value: *const u8) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe {
        let Sequence { data, size } = sequence(value);
        items(data, size)
    }
}
