//! The types that fields and parameters have, and values of them.

use super::{Signature, TypeId};

#[derive(Clone, Debug)]
pub enum Type {
    Primitive(Primitive),
    String,
    Bytes,
    List(Box<Type>),
    Array(Box<Type>, u32),
    Map(Box<[Type; 2]>),
    Option(Box<Type>),
    /// An option through which a type holds itself, so that a language keeps the value behind a pointer.
    Boxed(Box<Type>),
    /// A channel's items, as they lie in memory. No IDL file can name it.
    Slice(Box<Type>),
    Named(TypeId),
    Callback(Box<Signature>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Bool,
    Unsigned(u8),
    Signed(u8),
    Float(u8),
}

/// That of a constant, or a parameter's default.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    /// Also a member of an enum, or flags.
    Integer(i128),
    Float(f64),
    Text(String),
    Option(Option<Box<Value>>),
    /// The items of a list or an array, or a record's fields. A map is always empty.
    Parts(Vec<Value>),
    /// By its place.
    Case(usize, Option<Box<Value>>),
}

pub static BYTE: Type = Type::Primitive(Primitive::Unsigned(8));

impl Primitive {
    pub const ALL: [(&str, Self); 11] = [
        ("bool", Self::Bool),
        ("u8", Self::Unsigned(8)),
        ("u16", Self::Unsigned(16)),
        ("u32", Self::Unsigned(32)),
        ("u64", Self::Unsigned(64)),
        ("i8", Self::Signed(8)),
        ("i16", Self::Signed(16)),
        ("i32", Self::Signed(32)),
        ("i64", Self::Signed(64)),
        ("f32", Self::Float(32)),
        ("f64", Self::Float(64)),
    ];

    /// Its name in the IDL.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, primitive)| *primitive == self).map_or("", |(name, _)| name)
    }

    pub fn size(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) => u32::from(bits / 8),
        }
    }
}

impl Type {
    /// The types that it is written with, other than a callback's.
    pub fn inner(&self) -> &[Self] {
        match self {
            Self::List(inner)
            | Self::Array(inner, _)
            | Self::Option(inner)
            | Self::Boxed(inner)
            | Self::Slice(inner) => std::slice::from_ref(inner),
            Self::Map(both) => &**both,
            Self::Primitive(_)
            | Self::String
            | Self::Bytes
            | Self::Named(_)
            | Self::Callback(_) => &[],
        }
    }

    /// Calls `visit` with each declared type that this one names. It does not enter records.
    pub fn each_named(&self, visit: &mut dyn FnMut(TypeId)) {
        match self {
            Self::Named(id) => visit(*id),
            Self::Callback(signature) => signature.each_named(visit),
            _ => self.inner().iter().for_each(|inner| inner.each_named(visit)),
        }
    }

    /// The declared type that lies within a value of this one, and not behind a pointer.
    pub fn embedded(&self) -> Option<TypeId> {
        match self {
            Self::Named(id) => Some(*id),
            Self::Option(inner) | Self::Array(inner, _) => inner.embedded(),
            _ => None,
        }
    }

    /// The signature of a callback, also of an optional one.
    pub fn callback(&self) -> Option<&Signature> {
        match self {
            Self::Callback(signature) => Some(signature),
            Self::Option(inner) => inner.callback(),
            _ => None,
        }
    }

    pub fn is_option(&self) -> bool {
        matches!(self, Self::Option(_) | Self::Boxed(_))
    }
}
