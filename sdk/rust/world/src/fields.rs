//! The types that a described field can have, and their encoding.

use towbar_sdk::glue::{Encode, Guest, Reader, read};
use towbar_sdk::idl::instance;
use towbar_sdk::math::{Quat, Vec3};
use towbar_sdk::{Map, Result};

use crate::{Field, FieldType, Layout, Migration, Object};

/// A type that a field of a component or an asset can have.
#[diagnostic::on_unimplemented(
    note = "a field is `bool`, `i64`, `f32`, `String`, `Vec3`, `Quat`, `Option<Object>`, \
            `Option<Data<T>>`, a struct or an enum that derives `Fields`, or a `Vec`, an `Option` or a `Map` of one"
)]
pub trait FieldValue: Sized {
    /// The size of its encoding, if every value has the same.
    #[doc(hidden)]
    const SIZE: Option<usize> = None;

    /// Adds `field` with its type filled in, and then those within it.
    #[doc(hidden)]
    fn describe(field: Field, out: &mut Vec<Field>);

    #[doc(hidden)]
    fn write(&self, row: &mut Vec<u8>);

    /// Writes it over the first `SIZE` bytes. It is called only for a type that has a size.
    #[doc(hidden)]
    fn overwrite(&self, _row: &mut [u8]) {}

    #[doc(hidden)]
    fn read(row: &mut Reader<'_>) -> Result<Self>;
}

/// A struct whose fields are described to the host. Derive it; `Default` gives their defaults.
pub trait Fields: FieldValue + Default + 'static {
    /// The struct's name in snake case. Files know it as `<mod id>.<name>`.
    const NAME: &'static str;

    #[doc(hidden)]
    const ABOUT: &'static str;

    #[doc(hidden)]
    const MIGRATIONS: &'static [(&'static str, &'static str)];
}

macro_rules! field_values {
    ($($type:ty => $kind:ident $(in $size:literal as |$own:ident| $bytes:expr)?;)*) => {$(
        impl FieldValue for $type {
            $(
                const SIZE: Option<usize> = Some($size);

                #[inline]
                fn overwrite(&self, row: &mut [u8]) {
                    let $own = *self;
                    row[..$size].copy_from_slice($bytes.as_flattened());
                }
            )?

            fn describe(field: Field, out: &mut Vec<Field>) {
                out.push(Field { kind: FieldType::$kind, ..field });
            }

            #[inline]
            fn write(&self, row: &mut Vec<u8>) {
                self.encode(row, &mut Guest);
            }

            #[inline]
            fn read(row: &mut Reader<'_>) -> Result<Self> {
                read(row)
            }
        }
    )*};
}

field_values!(
    bool => Boolean in 1 as |it| [[u8::from(it)]];
    i64 => Integer in 8 as |it| [it.to_le_bytes()];
    f32 => Float in 4 as |it| [it.to_le_bytes()];
    Vec3 => Vector in 12 as |it| it.to_array().map(f32::to_le_bytes);
    Quat => Rotation in 16 as |it| it.to_array().map(f32::to_le_bytes);
    Option<Object> => Object in 8 as |it| [it.map_or(0, |it| it.0.get()).to_le_bytes()];
    String => Text;
);

/// The size of a group, if each of its members has one.
#[doc(hidden)]
pub const fn size_of_group(members: &[Option<usize>]) -> Option<usize> {
    match members {
        [] => Some(0),
        [Some(first), rest @ ..] => match size_of_group(rest) {
            Some(rest) => Some(*first + rest),
            None => None,
        },
        [None, ..] => None,
    }
}

impl<T: FieldValue> FieldValue for Vec<T> {
    fn describe(field: Field, out: &mut Vec<Field>) {
        let item = Field { name: field.name.clone(), ..Field::default() };
        out.push(Field { kind: FieldType::Sequence, ..field });
        T::describe(item, out);
    }

    fn write(&self, row: &mut Vec<u8>) {
        (self.len() as u32).encode(row, &mut Guest);
        self.iter().for_each(|item| item.write(row));
    }

    fn read(row: &mut Reader<'_>) -> Result<Self> {
        (0..read::<u32>(row)?).map(|_| T::read(row)).collect()
    }
}

/// A key is a `String`, an `i64`, or an enum that holds nothing.
impl<K: FieldValue + Eq + std::hash::Hash, V: FieldValue> FieldValue for Map<K, V> {
    fn describe(field: Field, out: &mut Vec<Field>) {
        let named = |name: &str| Field { name: name.into(), ..Field::default() };
        let entry = Field { kind: FieldType::Group, members: 2, ..named(&field.name) };
        out.extend([Field { kind: FieldType::Map, ..field }, entry]);
        K::describe(named("key"), out);
        V::describe(named("value"), out);
    }

    fn write(&self, row: &mut Vec<u8>) {
        (self.len() as u32).encode(row, &mut Guest);
        for (key, value) in self {
            key.write(row);
            value.write(row);
        }
    }

    fn read(row: &mut Reader<'_>) -> Result<Self> {
        (0..read::<u32>(row)?).map(|_| Ok((K::read(row)?, V::read(row)?))).collect()
    }
}

impl<T: FieldValue> FieldValue for Option<T> {
    fn describe(field: Field, out: &mut Vec<Field>) {
        let value = Field { name: field.name.clone(), ..Field::default() };
        out.push(Field { kind: FieldType::Optional, ..field });
        T::describe(value, out);
    }

    fn write(&self, row: &mut Vec<u8>) {
        self.is_some().write(row);
        self.iter().for_each(|value| value.write(row));
    }

    fn read(row: &mut Reader<'_>) -> Result<Self> {
        bool::read(row)?.then(|| T::read(row)).transpose()
    }
}

pub fn layout<T: Fields>() -> Layout {
    let mut fields = Vec::new();
    T::describe(Field::default(), &mut fields);
    let defaults = fields.remove(0).defaults;
    let migrations =
        T::MIGRATIONS.iter().map(|&(from, to)| Migration { from: from.into(), to: to.into() });
    Layout {
        name: T::NAME.into(),
        about: T::ABOUT.into(),
        fields,
        defaults,
        migrations: migrations.collect(),
    }
}

pub fn full_name<T: Fields>() -> String {
    [&instance::mod_id(), ".", T::NAME].concat()
}

pub fn row_of(value: &impl Fields) -> Vec<u8> {
    let mut row = Vec::new();
    value.write(&mut row);
    row
}
