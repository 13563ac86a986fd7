//! The one description of how a type is encoded, and the one walker over an encoding.
//!
//! The generator's model, a service's shapes, a C engine's tables and a component's fields each
//! keep types in their own way, and each is [`Described`]. A new way to encode is a new [`Form`].

mod json;
mod layout;
mod shape;
mod tidy;
mod walk;

pub use json::to_json;
pub use layout::{Layout, Placement, arrange, layout_of};
pub use shape::{Letters, Shape, ShapeType, spell};
pub use tidy::{copy_plain, tidy};
pub use walk::{Visitor, walk, walk_counted};

/// How the values of a type are encoded. `T` is the type of what they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<T> {
    Bool,
    /// Of this many bytes. Any bits will do, so enums and flags are such too.
    Integer(u8),
    F32,
    F64,
    /// 64 bits that are never 0.
    Handle,
    Text,
    /// A count, and the items.
    List(T),
    /// So many items.
    Array(T, u32),
    /// A flag and perhaps the value. A handle has no flag, and is 0 if it is absent.
    Option(T),
    /// A count, and each key with its value. No key comes twice.
    Map(T, T),
    /// Its [fields](Described::field).
    Record,
    /// The tag of one of its [cases](Described::case), the size of that one's payload, and the payload.
    Variant,
}

/// A field of a record.
#[derive(Clone, Copy, Debug)]
pub struct Field<T> {
    pub ty: T,
    /// The bytes after it that mean nothing.
    pub padding: u32,
}

/// A case of a variant.
#[derive(Clone, Copy, Debug)]
pub struct Case<T> {
    pub tag: u32,
    pub payload: Option<T>,
}

/// A type, by reference to wherever it is kept.
pub trait Described: Copy {
    fn form(self) -> Form<Self>;

    /// A record's, by its place. There is none past the last.
    fn field(self, place: usize) -> Option<Field<Self>>;

    /// A variant's, in the same way.
    fn case(self, place: usize) -> Option<Case<Self>>;

    fn fields(self) -> impl Iterator<Item = Field<Self>> {
        (0..).map_while(move |place| self.field(place))
    }

    fn cases(self) -> impl Iterator<Item = Case<Self>> {
        (0..).map_while(move |place| self.case(place))
    }

    fn is_handle(self) -> bool {
        matches!(self.form(), Form::Handle)
    }

    /// What tells it from other types, if it may hold itself.
    fn identity(self) -> Option<usize> {
        None
    }
}

/// A type that knows what the encoding leaves out.
pub trait Named: Described {
    /// That of a field or a case.
    fn name(&self, place: usize) -> &str;

    /// Whether an integer has a sign.
    fn is_signed(self) -> bool;
}
