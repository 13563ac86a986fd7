//! Rows in the byte encoding, as mods are lent them and give them back.

use towbar::glue::Handled;
use towbar::{Call, Error, ErrorKind, Result};
use towbar_abi::{Decode, Encode, Reader};

use super::value::{ROW_BYTES, VALUE_BYTES, holds_more_than};
use super::{Kind, Member, Row, Type, Value, case_of};
use crate::assets::{Assets, Place, View};
use crate::idl::Asset;
use crate::objects::Objects;
use crate::{Object, World};

/// More would not fit in a row.
pub const ITEMS: u32 = 16_384;

pub struct Encoder<'a, 'c> {
    pub objects: &'a Objects,
    pub assets: &'a mut Assets,
    pub call: &'a mut Call<'c>,
    /// Where the next value lies, since the handle of an own asset leads there.
    pub view: View,
    pub out: Vec<u8>,
    is_in_list: bool,
}

impl<'a, 'c> Encoder<'a, 'c> {
    pub fn new(
        objects: &'a Objects,
        assets: &'a mut Assets,
        call: &'a mut Call<'c>,
        view: View,
    ) -> Self {
        Self { objects, assets, call, view, out: Vec::new(), is_in_list: false }
    }

    pub fn row(&mut self, members: &[Member], row: &[Value]) {
        self.all(members.iter().map(|member| &member.ty), row);
    }

    fn all<'t>(&mut self, types: impl Iterator<Item = &'t Type>, row: &[Value]) {
        types.zip(row).enumerate().for_each(|(place, (ty, value))| self.at(place, ty, value));
    }

    #[inline]
    pub fn at(&mut self, place: usize, ty: &Type, value: &Value) {
        self.view.path.push(place);
        self.value(ty, value);
        self.view.path.pop();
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
            (_, Value::Object(object)) if self.objects.is_awake(*object) => {
                object.encode(out, self.call)
            }
            (_, Value::Object(object)) if self.is_in_list => {
                self.objects.stand_in(*object).encode(out, &mut ())
            }
            (_, Value::Shared(path)) => {
                self.assets.viewing(Place::File(path.clone()).into()).encode(out, self.call)
            }
            (_, Value::Own(_)) => self.assets.viewing(self.view.clone()).encode(out, self.call),
            (Kind::Object | Kind::Asset(_), _) => 0u64.encode(out, &mut ()),
            _ => f32::encode_all(value.floats(), out, &mut ()),
        }
    }
}

/// Reads values, and goes on past a refused one, so that the rows after it can still be found.
pub struct Decoder<'a, 'c> {
    pub input: Reader<'a>,
    /// Without one, there can be no objects or assets.
    handles: Option<(&'a World, &'a mut Call<'c>)>,
    refusal: Option<Error>,
    /// Of all that it has read, and the most. One byte can stand for a value.
    weight: usize,
    most: usize,
}

impl<'a, 'c> Decoder<'a, 'c> {
    pub fn new(bytes: &'a [u8], world: &'a World, call: &'a mut Call<'c>) -> Self {
        Self { handles: Some((world, call)), ..Self::without_handles(bytes) }
    }

    fn without_handles(bytes: &'a [u8]) -> Self {
        Self { input: Reader::new(bytes), handles: None, refusal: None, weight: 0, most: ROW_BYTES }
    }

    /// For more than one row.
    pub fn up_to(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// The first reason, since the last time, not to use what was read.
    pub fn verdict(&mut self) -> Result {
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Passes over a value if its bytes are these. No value's bytes begin with another's.
    #[inline]
    pub fn skip(&mut self, bytes: &[u8]) -> bool {
        self.input.rest().starts_with(bytes) && self.input.take(bytes.len()).is_ok()
    }

    /// A row that is all of the input.
    pub fn whole_row(mut self, members: &[Member]) -> Result<Row> {
        let row = self.row(members)?;
        self.input.finish()?;
        self.verdict()?;
        Value::check_size(&row)
            .map_err(|why| ErrorKind::InvalidArgument.because(format!("the row {why}")))?;
        Ok(row)
    }

    fn row(&mut self, members: &[Member]) -> Result<Row> {
        members.iter().map(|member| self.value(&member.name, &member.ty)).collect()
    }

    pub fn value(&mut self, name: &str, ty: &Type) -> Result<Value> {
        let (input, cx) = (&mut self.input, &mut ());
        let value = match &ty.kind {
            Kind::Boolean => Ok(Value::Boolean(Decode::decode(input, cx)?)),
            Kind::Integer => Ok(Value::Integer(Decode::decode(input, cx)?)),
            Kind::Float => Ok(Value::Float(Decode::decode(input, cx)?)),
            Kind::Text => Ok(Value::Text(String::decode(input, cx)?.into())),
            Kind::Vector | Kind::Angles => {
                Ok(Value::Vector(<(f32, f32, f32)>::decode(input, cx)?.into()))
            }
            Kind::Rotation => match <(f32, f32, f32, f32)>::decode(input, cx)? {
                // What C gives a field that its initializer leaves out.
                (0.0, 0.0, 0.0, 0.0) => Ok(ty.zero()),
                parts => Ok(Value::Rotation(parts.into())),
            },
            Kind::Choice(names) => {
                let place = i32::decode(input, cx)?;
                let name = names.get(place as usize).map(|name| Value::Text(name.as_str().into()));
                name.ok_or_else(|| format!("has no choice number {place}"))
            }
            Kind::Object | Kind::Asset(_) => {
                let handle = u64::decode(input, cx)?;
                self.handled(&ty.kind, handle)
            }
            Kind::Optional(inner) if bool::decode(input, cx)? => return self.value(name, inner),
            Kind::Optional(_) => Ok(Value::Nothing),
            Kind::Record(members, _) => Ok(Value::Record(self.row(members)?)),
            Kind::Variant(cases) => match <(u32, u32)>::decode(input, cx)? {
                (place, _) if let Some(case) = cases.get(place as usize) => {
                    self.weight += VALUE_BYTES + case.name.len();
                    Ok(case.case(self.value(name, &case.ty)?))
                }
                (place, size) => {
                    input.take(size as usize).map(|_| Err(format!("has no case number {place}")))?
                }
            },
            Kind::List(item) | Kind::Map(item) => {
                let count = u32::decode(input, cx)?;
                if count > ITEMS {
                    let message = format!("`{name}` has more than {ITEMS} items");
                    return Err(ErrorKind::InvalidArgument.because(message));
                }
                Ok(Value::List((0..count).map(|_| self.value(name, item)).collect::<Result<_>>()?))
            }
        };
        self.weight += value.as_ref().map_or(VALUE_BYTES, Value::own_weight);
        if self.weight > self.most {
            let why = holds_more_than(self.most);
            return Err(ErrorKind::InvalidArgument.because(format!("with `{name}`, it {why}")));
        }
        Ok(value.and_then(|value| ty.check(&value).map(|()| value)).unwrap_or_else(|why| {
            let refusal = || ErrorKind::InvalidArgument.because(format!("`{name}` {why}"));
            self.refusal.get_or_insert_with(refusal);
            ty.zero()
        }))
    }

    fn handled(&mut self, kind: &Kind, handle: u64) -> Result<Value, String> {
        if handle == 0 {
            return Ok(Value::Nothing);
        }
        let (world, call) = self.handles.as_mut().ok_or("must be empty by default")?;
        let unusable = |error: Error| format!("cannot be set, since {error}");
        match kind {
            Kind::Asset(type_name) => {
                let asset = call.resolve(Asset::kind(), handle).map(Asset);
                asset.and_then(|asset| world.asset_as_value(asset, type_name)).map_err(unusable)
            }
            _ if let Some(link) = world.objects.link_for_stand_in(handle) => Ok(link),
            _ => Ok(Value::Object(Object(call.resolve(Object::kind(), handle).map_err(unusable)?))),
        }
    }
}

/// Without bytes, each is zero.
pub fn decode_defaults(members: &[Member], bytes: &[u8]) -> Result<Row> {
    if bytes.is_empty() {
        return Ok(members.iter().map(|member| member.ty.zero()).collect());
    }
    Decoder::without_handles(bytes).whole_row(members)
}
