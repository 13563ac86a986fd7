//! Rust types that stand for described fields, for the components of a game.

use towbar::Quat;

use super::{Kind, Row, Type, Value};
use crate::Object;

/// A type that a field of a game's component can have: `bool`, `i64`, `f32`, `String`,
/// `[f32; 3]`, [`Quat`], [`Angles`], [`Reference`], a `Vec` or an `Option` of one, or what
/// [`described!`](crate::described) declares.
pub trait Described: Sized {
    /// Its doc comment.
    #[doc(hidden)]
    const ABOUT: &'static str = "";

    #[doc(hidden)]
    fn describe() -> Type;

    #[doc(hidden)]
    fn to_value(&self) -> Value;

    #[doc(hidden)]
    fn from_value(value: &Value) -> Self;

    #[doc(hidden)]
    fn to_row(&self) -> Row {
        if let Value::Record(row) = self.to_value() { row } else { [].into() }
    }

    #[doc(hidden)]
    fn from_row(row: &Row) -> Self {
        Self::from_value(&Value::Record(row.clone()))
    }
}

/// A rotation as its turns about x, then y, then z, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angles(pub [f32; 3]);

/// A field that names an object, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reference(pub Option<Object>);

macro_rules! scalars {
    ($($type:ty: $kind:ident, |$own:ident| $to:expr, $pattern:pat => $from:expr;)*) => {$(
        impl Described for $type {
            fn describe() -> Type {
                Type::of(Kind::$kind)
            }

            fn to_value(&self) -> Value {
                let $own = self;
                $to
            }

            fn from_value(value: &Value) -> Self {
                if let $pattern = value { $from } else { Self::default() }
            }
        }
    )*};
}

scalars! {
    bool: Boolean, |it| Value::Boolean(*it), Value::Boolean(it) => *it;
    i64: Integer, |it| Value::Integer(*it), Value::Integer(it) => *it;
    f32: Float, |it| Value::Float(*it), Value::Float(it) => *it;
    String: Text, |it| Value::Text(it.as_str().into()), Value::Text(it) => it.to_string();
    [f32; 3]: Vector, |it| Value::Vector(*it), Value::Vector(it) => *it;
    Angles: Angles, |it| Value::Vector(it.0), Value::Vector(it) => Self(*it);
    Quat: Rotation, |it| Value::Rotation([it.x, it.y, it.z, it.w]),
        Value::Rotation(it) => Quat::from(*it);
    Reference: Object, |it| it.0.map_or(Value::Nothing, Value::Object),
        Value::Object(it) => Self(Some(*it));
}

impl<T: Described> Described for Vec<T> {
    fn describe() -> Type {
        Type::of(Kind::List(T::describe().into()))
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Self {
        value.inner().iter().map(T::from_value).collect()
    }
}

impl<T: Described> Described for Option<T> {
    fn describe() -> Type {
        Type::of(Kind::Optional(T::describe().into()))
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Nothing, T::to_value)
    }

    fn from_value(value: &Value) -> Self {
        (*value != Value::Nothing).then(|| T::from_value(value))
    }
}

/// Declares a struct or a choice whose fields files, mods and editors know.
///
/// After its default, a field may have `unit("kg")`, `range(min, max)`, `at_most(items)`, `live()`
/// if [`refresh`](crate::EngineComponent::refresh) gives its value, and `read_only()` if nothing
/// else may. A `computed()` one is set by the game alone, and sent to clients. They may miss all
/// but the last change of an `unreliable()` one. Doc comments become the help that editors show.
/// Fields and choices come and go, so to other crates the type is `#[non_exhaustive]`.
///
/// ```
/// towbar_world::described! {
///     /// How a lamp shines.
///     pub enum Beam { Spot = "spot", Flood = "flood" }
/// }
/// towbar_world::described! {
///     /// A source of light.
///     pub struct Lamp {
///         /// How it shines.
///         beam: Beam = Beam::Spot,
///         /// How much it draws.
///         power: f32 = 40.0 => unit("W") range(0.0, 2000.0),
///     }
/// }
/// assert_eq!(Lamp::default().power, 40.0);
/// ```
#[macro_export]
macro_rules! described {
    ($(#[doc = $about:literal])* $visibility:vis struct $name:ident {$(
        $(#[doc = $help:literal])*
        $field:ident: $type:ty = $default:expr $(=> $($option:ident($($argument:expr),*))+)?,
    )*}) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $visibility struct $name {
            $($(#[doc = $help])* pub $field: $type,)*
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Described for $name {
            const ABOUT: &'static str = concat!($($about),*);

            fn describe() -> $crate::glue::Type {
                let members = ::std::vec![$(
                    $crate::glue::Member::new(
                        stringify!($field),
                        <$type as $crate::Described>::describe(),
                        concat!($($help),*),
                    )$($(.$option($($argument),*))+)?,
                )*];
                let defaults = $crate::Described::to_value(&Self::default());
                $crate::glue::Type::of($crate::glue::Kind::Record(members, defaults.inner().into()))
            }

            fn to_value(&self) -> $crate::glue::Value {
                $crate::glue::Value::Record([$($crate::Described::to_value(&self.$field)),*].into())
            }

            fn from_value(value: &$crate::glue::Value) -> Self {
                let [$($field),*] = value.inner() else { return Self::default() };
                Self { $($field: $crate::Described::from_value($field),)* }
            }
        }
    };
    ($(#[doc = $about:literal])* $visibility:vis enum $name:ident {
        $first:ident = $first_text:literal $(, $variant:ident = $text:literal)* $(,)?
    }) => {
        $(#[doc = $about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        $visibility enum $name {
            #[doc = $first_text]
            $first,
            $(#[doc = $text] $variant,)*
        }

        impl $crate::Described for $name {
            fn describe() -> $crate::glue::Type {
                let names = ::std::vec![$first_text.into(), $($text.into()),*];
                $crate::glue::Type::of($crate::glue::Kind::Choice(names))
            }

            fn to_value(&self) -> $crate::glue::Value {
                let text = match self {
                    Self::$first => $first_text,
                    $(Self::$variant => $text,)*
                };
                $crate::glue::Value::Text(text.into())
            }

            fn from_value(value: &$crate::glue::Value) -> Self {
                match value {
                    $($crate::glue::Value::Text(text) if **text == *$text => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}
