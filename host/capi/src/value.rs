//! What `value.h` declares, for mods and engines alike.

use std::ffi::c_char;
use std::slice;

use towbar_abi::form::{Case, Described, Field, Form};

pub type tb_status = i32;

pub(crate) const OK: tb_status = 0;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct tb_str {
    pub data: *const c_char,
    pub size: usize,
}

#[repr(C)]
pub struct tb_member {
    /// Null for a case with no payload.
    pub ty: Option<&'static tb_type>,
    pub offset: u32,
    /// Or a case's tag, or an array's length.
    pub padding: u32,
}

#[repr(C)]
pub struct tb_type {
    kind: u32,
    pub size: u32,
    /// For a class or a resource, its place in the table.
    member_count: u32,
    members: *const tb_member,
}

/// Which handle a [`tb_type`] describes. A class and a resource have their places in the table.
#[derive(Clone, Copy)]
pub(crate) enum Handle {
    Class(usize),
    Resource(usize),
    AnyObject,
}

/// An object in an `any`: its key, and the place of the class at the top of its line.
pub(crate) type RawAnyObject = [u64; 2];

const POINTER: u32 = 13;

impl tb_type {
    pub(crate) fn handle(&self) -> Option<Handle> {
        match self.kind {
            7 => Some(Handle::Class(self.member_count as usize)),
            8 => Some(Handle::Resource(self.member_count as usize)),
            9 => Some(Handle::AnyObject),
            _ => None,
        }
    }

    pub(crate) fn members(&self) -> &'static [tb_member] {
        // SAFETY: generated code gives every kind that has members a static array of them.
        unsafe { items(self.members, self.member_count as usize) }
    }

    /// That of a list's item, an option's value or a map's entry.
    pub(crate) fn inner(&'static self) -> &'static Self {
        self.members()[0].ty.unwrap_or(self)
    }

    /// Whether an option is a pointer, and not a flag and a value.
    pub(crate) fn is_pointer(&self) -> bool {
        self.kind == POINTER
    }

    /// Where a part lies, from where its holder's parts do. It is numbered as the walker does.
    pub(crate) fn offset_of(&'static self, part: usize) -> usize {
        match self.form() {
            Form::List(item) | Form::Array(item, _) => part * item.size as usize,
            Form::Map(..) => {
                part / 2 * self.inner().size as usize + self.inner().offset_of(part % 2)
            }
            Form::Option(_) => self.members()[0].offset as usize,
            _ => self.members()[part].offset as usize,
        }
    }

    /// Whether its values lie in C's memory as they do in the encoding, unless they are NaNs.
    pub(crate) fn is_number(&'static self) -> bool {
        matches!(self.form(), Form::Integer(_) | Form::F32 | Form::F64)
    }
}

impl Described for &'static tb_type {
    #[inline]
    fn form(self) -> Form<Self> {
        match self.kind {
            0 => Form::Bool,
            1 => Form::Integer(self.size as u8),
            2 if self.size == 4 => Form::F32,
            2 => Form::F64,
            3 => Form::Text,
            4 => Form::List(self.inner()),
            5 | POINTER => Form::Option(self.inner()),
            6 => Form::Record,
            10 => Form::Map(self.inner().inner(), self.inner().members()[1].ty.unwrap_or(self)),
            11 => Form::Array(self.inner(), self.members()[0].padding),
            12 => Form::Variant,
            _ => Form::Handle,
        }
    }

    #[inline]
    fn field(self, place: usize) -> Option<Field<Self>> {
        self.members().get(place).and_then(|it| Some(Field { ty: it.ty?, padding: it.padding }))
    }

    fn case(self, place: usize) -> Option<Case<Self>> {
        self.members().get(place).map(|it| Case { tag: it.padding, payload: it.ty })
    }
}

/// Every list, map and string has this layout.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Sequence {
    pub data: *const u8,
    pub size: usize,
}

/// C's pointer and count, where the pointer of an empty array may be null.
///
/// # Safety
/// Unless it is null, `first` must point to `count` values that stay as they are for `'a`.
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

impl tb_str {
    /// # Safety
    /// It must point to `size` bytes.
    pub(crate) unsafe fn to_text(self) -> String {
        // SAFETY: the caller's promise.
        String::from_utf8_lossy(unsafe { items(self.data.cast(), self.size) }).into_owned()
    }
}
