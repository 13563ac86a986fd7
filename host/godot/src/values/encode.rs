//! From variants to the bytes and slots that a mod gets. A script may give anything, so a value is checked
//! and encoded first. Its handles are filled in for each mod that gets it.

use godot::prelude::*;
use smallvec::SmallVec;
use towbar::Call;
use towbar::catalog::text::suggestion;
use towbar::glue::{Encode, Kind, ToSlot};
use towbar_abi::form::{Described, Form, Named};
use towbar_codegen::model::{Model, Primitive, Type, TypeId, Value};

use super::{items_of, may_be_null, numbers_of, script_type, text_of};
use crate::game::Game;
use crate::raw;

/// As deep as a mod's value may nest. A dictionary may hold itself.
const DEPTH: u32 = 64;

/// What a script has given, as the end of "it has returned …".
type Misfit = String;

#[derive(Default)]
pub struct Encoded {
    bytes: SmallVec<[u8; 32]>,
    handles: SmallVec<[Handle; 1]>,
    /// Where the part that a mod gets begins.
    start: usize,
    is_signed: bool,
}

struct Handle {
    offset: usize,
    kind: &'static Kind,
    key: u64,
    is_resource: bool,
}

impl Encoded {
    #[inline]
    pub fn of(game: &Game, ty: &Type, value: &Variant) -> Result<Self, Misfit> {
        let mut encoded = Self::blank(ty);
        Encoder { game, model: game.schema.model, out: &mut encoded, depth: 0 }.write(ty, value)?;
        Ok(encoded)
    }

    pub fn of_default(game: &Game, ty: &Type, default: &Value) -> Self {
        Self { bytes: game.schema.typed(ty).encoding(default).into(), ..Self::blank(ty) }
    }

    fn blank(ty: &Type) -> Self {
        Self { is_signed: matches!(ty, Type::Primitive(Primitive::Signed(_))), ..Self::default() }
    }

    /// Only the items of a string or a list.
    pub fn without_count(self) -> Self {
        Self { start: size_of::<u32>(), ..self }
    }

    /// Those of a value that has no handles.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// That of a value which is one handle.
    pub fn key(&self) -> u64 {
        self.handles[0].key
    }
}

impl Handle {
    fn make(&self, call: &mut Call<'_>) -> u64 {
        if self.is_resource {
            call.resource_handle(self.kind, self.key)
        } else {
            call.object_handle(self.kind, self.key)
        }
    }
}

impl Encode<Call<'_>> for Encoded {
    fn encode(&self, out: &mut Vec<u8>, call: &mut Call<'_>) {
        let at = out.len();
        out.extend_from_slice(&self.bytes[self.start..]);
        for handle in &self.handles {
            out[at + handle.offset - self.start..][..8]
                .copy_from_slice(&handle.make(call).to_le_bytes());
        }
    }
}

impl ToSlot<Call<'_>> for Encoded {
    fn to_slot(&self, call: &mut Call<'_>) -> u64 {
        let (mut wide, unused) = ([0; 8], 64 - 8 * self.bytes.len());
        wide[..self.bytes.len()].copy_from_slice(&self.bytes);
        match (self.handles.first(), u64::from_le_bytes(wide)) {
            (Some(handle), _) => handle.make(call),
            (None, bits) if self.is_signed => ((bits << unused) as i64 >> unused) as u64,
            (None, bits) => bits,
        }
    }
}

struct Encoder<'a> {
    game: &'a Game,
    model: &'a Model,
    out: &'a mut Encoded,
    depth: u32,
}

fn shown(value: &Variant) -> String {
    match value.get_type() {
        VariantType::NIL => "null".into(),
        VariantType::BOOL | VariantType::INT | VariantType::FLOAT => value.to_string(),
        VariantType::OBJECT if raw::id_of(value).is_none() => "a freed object".into(),
        ty => format!("a value of type {}", godot::global::type_string(ty.ord.into())),
    }
}

fn number_of(value: &Variant) -> Option<f64> {
    match value.get_type() {
        VariantType::INT => value.try_to::<i64>().ok().map(|it| it as f64),
        _ => value.try_to().ok(),
    }
}

/// JSON has only floats, so a whole one will do.
fn integer_of(value: &Variant) -> Option<i64> {
    match value.get_type() {
        VariantType::FLOAT => {
            number_of(value).filter(|it| *it as i64 as f64 == *it).map(|it| it as i64)
        }
        _ => value.try_to().ok(),
    }
}

impl Encoder<'_> {
    fn put(&mut self, bytes: &[u8]) -> Result<(), Misfit> {
        self.out.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn count(&mut self, count: usize) -> Result<(), Misfit> {
        self.put(&u32::try_from(count).map_err(|_| "too many items")?.to_le_bytes())
    }

    fn write(&mut self, ty: &Type, value: &Variant) -> Result<(), Misfit> {
        let (model, typed) = (self.model, self.game.schema.typed(ty));
        let misfit = || {
            let (wanted, written) = (script_type(model, ty), model.written(ty, usize::MAX));
            format!("{}, where the IDL has {written}, which is {wanted} here", shown(value))
        };
        match (typed.form(), ty) {
            (Form::Bool, _) => self.put(&[value.try_to::<bool>().map_err(|_| misfit())?.into()]),
            (Form::F32, _) => {
                self.put(&(number_of(value).ok_or_else(misfit)? as f32).to_le_bytes())
            }
            (Form::F64, _) => self.put(&number_of(value).ok_or_else(misfit)?.to_le_bytes()),
            (Form::Integer(size), _) => {
                let unused = 64 - 8 * u32::from(size);
                let fits = |&it: &i64| {
                    it == if typed.is_signed() {
                        it << unused >> unused
                    } else {
                        ((it as u64) << unused >> unused) as i64
                    }
                };
                self.put(
                    &integer_of(value).filter(fits).ok_or_else(misfit)?.to_le_bytes()
                        [..size.into()],
                )
            }
            (Form::Text, _) => self.counted(text_of(value).ok_or_else(misfit)?.as_bytes()),
            (_, Type::Bytes) if let Ok(bytes) = value.try_to::<PackedByteArray>() => {
                self.counted(bytes.as_slice())
            }
            (Form::Handle, &Type::Named(class)) => {
                self.handle(class, raw::id_of(value).ok_or_else(misfit)?, value)
            }
            (Form::List(item), _) => {
                let items = items_of(value).ok_or_else(misfit)?;
                self.count(items.len())?;
                items.iter_shared().try_for_each(|it| self.write(item.ty, &it))
            }
            (Form::Array(item, count), _) => {
                let items =
                    items_of(value).filter(|it| it.len() == count as usize).ok_or_else(misfit)?;
                items.iter_shared().try_for_each(|it| self.write(item.ty, &it))
            }
            (Form::Map(key, held), _) => {
                let entries = value.try_to::<AnyDictionary>().map_err(|_| misfit())?;
                self.count(entries.len())?;
                entries.iter_shared().try_for_each(|it| {
                    self.write(key.ty, &it.0).and_then(|()| self.write(held.ty, &it.1))
                })
            }
            (Form::Option(inner), _) if inner.is_handle() => match value.get_type() {
                // One that has been freed is absent too.
                VariantType::NIL | VariantType::OBJECT if raw::id_of(value).is_none() => {
                    self.put(&[0; 8])
                }
                _ => self.write(inner.ty, value),
            },
            (Form::Option(_), _) if value.is_nil() => self.put(&[0]),
            (Form::Option(inner), _) if may_be_null(model, inner.ty) => {
                let only = items_of(value).filter(|it| it.len() == 1).ok_or_else(misfit)?.at(0);
                self.put(&[1]).and_then(|()| self.write(inner.ty, &only))
            }
            (Form::Option(inner), _) => self.put(&[1]).and_then(|()| self.write(inner.ty, value)),
            (_, &Type::Named(_)) if self.depth == DEPTH => {
                Err(format!("a value that nests more than {DEPTH} deep"))
            }
            (form, &Type::Named(id)) => {
                self.depth += 1;
                let written = match form {
                    Form::Variant => self.variant(id, value),
                    _ if self.game.shapes.of(id).is_maths => self.maths(id, value),
                    _ => self.record(id, value),
                };
                self.depth -= 1;
                written.ok_or_else(misfit)?
            }
            _ => Err(misfit()),
        }
    }

    fn counted(&mut self, bytes: &[u8]) -> Result<(), Misfit> {
        self.count(bytes.len()).and_then(|()| self.put(bytes))
    }

    fn handle(&mut self, class: TypeId, id: u64, object: &Variant) -> Result<(), Misfit> {
        let (game, schema) = (self.game, self.game.schema);
        let top = match self.model.is_any_object(class) {
            true => {
                let known = game.objects.borrow().names_of(id).first().map(|name| name.0);
                let is_its = |&top: &TypeId| self.model.is_class(top) && game.is_of(top, object);
                known
                    .or_else(|| schema.tops().find(is_its))
                    .ok_or("an object of no class of the IDL, which a mod may not have")?
            }
            false => schema.top(class),
        };
        let (kind, is_resource, mut objects) =
            (schema.kind(top), self.model.is_resource(top), game.objects.borrow_mut());
        let key = if is_resource {
            Some(objects.give_out_resource(top, id, object))
        } else {
            objects.give_out(top, id)
        };
        let key = key.ok_or_else(|| {
            format!(
                "a {} that has no key: its class is `@lasting`, so call `set_key` for each",
                kind.0
            )
        })?;
        self.out.handles.push(Handle { offset: self.out.bytes.len(), kind, key, is_resource });
        self.put(&[0; 8])
    }

    /// This and the next two give none for a value of another type.
    fn maths(&mut self, id: TypeId, value: &Variant) -> Option<Result<(), Misfit>> {
        let wanted = self.game.shapes.of(id).plain?;
        let value = match value.get_type() {
            ty if ty == wanted => value,
            VariantType::COLOR => &raw::construct(wanted, &numbers_of(value)?)?,
            _ => &raw::construct(wanted, std::slice::from_ref(value))?,
        };
        let mut put =
            |parts: &[f32]| Some(parts.iter().try_for_each(|part| self.put(&part.to_le_bytes())));
        match wanted {
            VariantType::VECTOR2 => put(&value.try_to::<Vector2>().ok()?.to_array()),
            VariantType::VECTOR3 => put(&value.try_to::<Vector3>().ok()?.to_array()),
            VariantType::VECTOR4 => put(&value.try_to::<Vector4>().ok()?.to_array()),
            VariantType::QUATERNION => {
                value.try_to().ok().and_then(|Quaternion { x, y, z, w }| put(&[x, y, z, w]))
            }
            _ => put(value
                .try_to::<Projection>()
                .ok()?
                .cols
                .map(|column| column.to_array())
                .as_flattened()),
        }
    }

    /// From a dictionary, or from anything else that has members of those names.
    fn record(&mut self, id: TypeId, value: &Variant) -> Option<Result<(), Misfit>> {
        let (fields, keys) =
            (self.model.fields(id).iter().enumerate(), &self.game.shapes.of(id).keys);
        let is_gone = matches!(value.get_type(), VariantType::NIL | VariantType::OBJECT)
            && raw::id_of(value).is_none();
        let write = |((at, field), key): ((usize, &towbar_codegen::model::Field), _)| {
            let part = raw::get(value, key).or_else(|| field.ty.is_option().then(Variant::nil));
            let part = part.ok_or_else(|| {
                format!(
                    "{} with no `{}`, which a {} has",
                    shown(value),
                    field.name,
                    self.model.def(id).name
                )
            })?;
            self.write(&field.ty, &part)?;
            self.put(&[0; 8][..self.game.schema.abi.layouts.padding_after(id, at) as usize])
        };
        (!is_gone).then(|| fields.zip(keys).try_for_each(write))
    }

    fn variant(&mut self, id: TypeId, value: &Variant) -> Option<Result<(), Misfit>> {
        let (name, payload) = match value.try_to::<AnyDictionary>() {
            _ if self.model.is_any(id) => {
                case_of_any(value).map(|(name, payload)| (name.into(), payload))?
            }
            Ok(only) if only.len() == 1 => only
                .iter_shared()
                .next()
                .and_then(|(key, payload)| Some((text_of(&key)?, payload)))?,
            _ => (text_of(value)?, Variant::nil()),
        };
        let Some(case) = self.model.cases(id).iter().find(|case| case.name == name) else {
            let hint =
                suggestion(&name, self.model.cases(id).iter().map(|case| case.name.as_str()));
            return Some(Err(format!(
                "`{name}`, which is no case of {}{hint}",
                self.model.def(id).name
            )));
        };
        self.out.bytes.extend_from_slice(&u64::from(case.tag).to_le_bytes());
        let start = self.out.bytes.len();
        let written = case.payload.iter().try_for_each(|ty| self.write(ty, &payload));
        let size = (self.out.bytes.len() - start) as u32;
        self.out.bytes[start - 4..start].copy_from_slice(&size.to_le_bytes());
        Some(written)
    }
}

/// None for what `any` cannot hold, such as a callable.
fn case_of_any(value: &Variant) -> Option<(&'static str, Variant)> {
    let name = match value.get_type() {
        VariantType::NIL | VariantType::OBJECT if raw::id_of(value).is_none() => "nothing",
        VariantType::BOOL => "boolean",
        VariantType::INT => "integer",
        VariantType::FLOAT => "float",
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => "text",
        VariantType::PACKED_BYTE_ARRAY => "bytes",
        VariantType::OBJECT => "object",
        VariantType::DICTIONARY => "map",
        ty if ty.ord >= VariantType::ARRAY.ord => "list",
        _ => return Some(("list", VarArray::from(&numbers_of(value)?[..]).to_variant())),
    };
    Some((name, value.clone()))
}
