//! What `value.h` declares, for mods and engines alike.

use std::ffi::c_char;
use std::slice;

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
    pub ty: &'static tb_type,
    pub offset: u32,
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

/// What a [`tb_type`] describes.
pub(crate) enum Shape {
    Bool,
    Integer,
    Float,
    Text,
    List(&'static tb_type),
    /// A `bool`, and then this.
    Option(&'static tb_member),
    Record(&'static [tb_member]),
    Class(usize),
    Resource(usize),
}

impl tb_type {
    pub(crate) fn shape(&self) -> Shape {
        let count = self.member_count as usize;
        // SAFETY: generated code gives every kind that has members a static array of them.
        let members = || unsafe { items(self.members, count) };
        match self.kind {
            0 => Shape::Bool,
            1 => Shape::Integer,
            2 => Shape::Float,
            3 => Shape::Text,
            4 => Shape::List(members()[0].ty),
            5 => Shape::Option(&members()[0]),
            6 => Shape::Record(members()),
            7 => Shape::Class(count),
            _ => Shape::Resource(count),
        }
    }

    pub(crate) fn is_handle(&self) -> bool {
        matches!(self.shape(), Shape::Class(_) | Shape::Resource(_))
    }
}

/// Every list and string has this layout.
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
