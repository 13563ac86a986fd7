//! Rows in the byte encoding, as mods are lent them and clients are sent them.

use towbar::Call;
use towbar_abi::Encode;
use towbar_abi::form::{Case, Described, Field, Form};

use super::{Kind, Member, Type, Value, case_of};
use crate::World;
use crate::assets::{Assets, Place, View};
use crate::objects::Objects;

/// A type as it is encoded.
#[derive(Clone, Copy)]
pub struct Encoded<'t> {
    /// None for one of the floats of a vector or a rotation.
    pub ty: Option<&'t Type>,
    /// A client gets an asset as JSON, where a mod gets a handle.
    pub is_for_client: bool,
}

impl<'t> Encoded<'t> {
    pub fn kind(self) -> Option<&'t Kind> {
        self.ty.map(|ty| &ty.kind)
    }

    fn of(self, ty: &'t Type) -> Self {
        Self { ty: Some(ty), ..self }
    }
}

impl Described for Encoded<'_> {
    #[inline]
    fn form(self) -> Form<Self> {
        match self.kind() {
            None | Some(Kind::Float) => Form::F32,
            Some(Kind::Boolean) => Form::Bool,
            Some(Kind::Choice(_)) => Form::Integer(4),
            Some(Kind::Asset(_)) if self.is_for_client => Form::Text,
            Some(Kind::Integer | Kind::Object | Kind::Asset(_)) => Form::Integer(8),
            Some(Kind::Text) => Form::Text,
            Some(Kind::Vector | Kind::Angles) => Form::Array(Self { ty: None, ..self }, 3),
            Some(Kind::Rotation) => Form::Array(Self { ty: None, ..self }, 4),
            // A repeated key refuses only its own row, so a map is checked as a value.
            Some(Kind::List(item) | Kind::Map(item)) => Form::List(self.of(item)),
            Some(Kind::Optional(inner)) => Form::Option(self.of(inner)),
            Some(Kind::Record(..)) => Form::Record,
            Some(Kind::Variant(_)) => Form::Variant,
        }
    }

    fn field(self, place: usize) -> Option<Field<Self>> {
        let Kind::Record(members, _) = self.kind()? else { return None };
        members.get(place).map(|member| Field { ty: self.of(&member.ty), padding: 0 })
    }

    fn case(self, place: usize) -> Option<Case<Self>> {
        let Kind::Variant(cases) = self.kind()? else { return None };
        cases.get(place).map(|case| Case { tag: place as u32, payload: Some(self.of(&case.ty)) })
    }
}

/// Who gets an encoding, which decides how its objects and assets are written.
pub trait Receiver {
    fn link(&mut self, ty: &Type, value: &Value, is_in_list: bool, out: &mut Vec<u8>);

    /// The places that lead to the next value, if it needs them.
    fn path(&mut self) -> Option<&mut Vec<usize>>;
}

/// For types that have no objects and no assets.
impl Receiver for () {
    fn link(&mut self, _: &Type, _: &Value, _: bool, _: &mut Vec<u8>) {}

    fn path(&mut self) -> Option<&mut Vec<usize>> {
        None
    }
}

pub struct ForMod<'a, 'c> {
    pub objects: &'a Objects,
    pub assets: &'a mut Assets,
    pub call: &'a mut Call<'c>,
    /// Where the next value lies, since the handle of an own asset leads there.
    pub view: View,
}

impl Receiver for ForMod<'_, '_> {
    fn link(&mut self, _: &Type, value: &Value, is_in_list: bool, out: &mut Vec<u8>) {
        match value {
            Value::Object(object) if self.objects.is_awake(*object) => {
                object.encode(out, self.call)
            }
            Value::Object(object) if is_in_list => {
                self.objects.stand_in(*object).encode(out, &mut ())
            }
            Value::Shared(path) => {
                self.assets.viewing(Place::File(path.clone()).into()).encode(out, self.call)
            }
            Value::Own(_) => self.assets.viewing(self.view.clone()).encode(out, self.call),
            _ => 0u64.encode(out, &mut ()),
        }
    }

    #[inline]
    fn path(&mut self) -> Option<&mut Vec<usize>> {
        Some(&mut self.view.path)
    }
}

/// An object is one more than its key, so that 0 is none.
pub struct ForClient<'a>(pub &'a World);

impl Receiver for ForClient<'_> {
    fn link(&mut self, ty: &Type, value: &Value, _: bool, out: &mut Vec<u8>) {
        match (&ty.kind, value) {
            (Kind::Asset(_), _) => self.0.value_json(ty, value).to_string().encode(out, &mut ()),
            (_, Value::Object(object)) => object.0.wrapping_add(1).encode(out, &mut ()),
            _ => 0u64.encode(out, &mut ()),
        }
    }

    fn path(&mut self) -> Option<&mut Vec<usize>> {
        None
    }
}

pub struct Encoder<R> {
    pub receiver: R,
    pub out: Vec<u8>,
    is_in_list: bool,
}

impl<R: Receiver> Encoder<R> {
    pub fn new(receiver: R) -> Self {
        Self { receiver, out: Vec::new(), is_in_list: false }
    }

    pub fn row(&mut self, members: &[Member], row: &[Value]) {
        self.all(members.iter().map(|member| &member.ty), row);
    }

    fn all<'t>(&mut self, types: impl Iterator<Item = &'t Type>, row: &[Value]) {
        types.zip(row).enumerate().for_each(|(place, (ty, value))| self.at(place, ty, value));
    }

    #[inline]
    pub fn at(&mut self, place: usize, ty: &Type, value: &Value) {
        self.receiver.path().into_iter().for_each(|path| path.push(place));
        self.value(ty, value);
        self.receiver.path().and_then(Vec::pop);
    }

    fn value(&mut self, ty: &Type, value: &Value) {
        let out = &mut self.out;
        match (&ty.kind, value) {
            (Kind::Optional(_), Value::Nothing) => out.push(0),
            (Kind::Optional(inner), _) => {
                out.push(1);
                self.value(inner, value);
            }
            (Kind::Choice(names), Value::Text(name)) => {
                let place = names.iter().position(|known| **known == **name).unwrap_or(0);
                (place as i32).encode(out, &mut ());
            }
            (Kind::Variant(cases), _) => {
                let Some((place, case, payload)) = case_of(cases, value) else { return };
                (place as u32, 0_u32).encode(out, &mut ());
                // Like an item, a payload has no place that stays its own.
                let (start, outer) = (out.len(), std::mem::replace(&mut self.is_in_list, true));
                self.at(1, &case.ty, payload);
                self.is_in_list = outer;
                let size = (self.out.len() - start) as u32;
                self.out[start - 4..start].copy_from_slice(&size.to_le_bytes());
            }
            (Kind::List(item) | Kind::Map(item), _) => {
                (value.inner().len() as u32).encode(out, &mut ());
                let outer = std::mem::replace(&mut self.is_in_list, true);
                self.all(std::iter::repeat(&**item), value.inner());
                self.is_in_list = outer;
            }
            (Kind::Record(members, _), _) => self.row(members, value.inner()),
            (_, Value::Boolean(value)) => value.encode(out, &mut ()),
            (_, Value::Integer(value)) => value.encode(out, &mut ()),
            (_, Value::Text(text)) => text.encode(out, &mut ()),
            (Kind::Object | Kind::Asset(_), _) => {
                self.receiver.link(ty, value, self.is_in_list, out)
            }
            _ => f32::encode_all(value.floats(), out, &mut ()),
        }
    }
}
