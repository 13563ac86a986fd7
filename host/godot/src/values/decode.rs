//! From a mod's bytes to variants. Every handle is checked, and all memory charged. Nothing here makes an
//! object: a handle only leads to one that the game has given out.

use godot::prelude::*;
use smallvec::SmallVec;
use towbar::glue::{Crossing, FromSlot, Reader};
use towbar::{AnyObject, Result};
use towbar_abi::form::{Described, Form, Named, Visitor, walk, walk_counted};
use towbar_abi::{Context, Decode};
use towbar_codegen::lower::Typed;
use towbar_codegen::model::{Type, TypeId};

use super::{Shape, may_be_null, packed};
use crate::game::{Engine, Game};
use crate::raw;

/// About what Godot takes for a value in an array, for one in a dictionary, and for an empty one of either.
const ITEM_BYTES: usize = 48;
const ENTRY_BYTES: usize = 128;
const CONTAINER_BYTES: usize = 256;

pub struct Decoder<'a, 'c> {
    game: &'a Game,
    /// None for the game's own bytes.
    cx: Option<&'a mut Crossing<'c, Engine>>,
    /// The values that are finished, and wait for what holds them.
    stack: SmallVec<[Variant; 4]>,
}

/// Where the parts of a value begin on the stack, and how many it has or which case it is.
#[derive(Clone, Copy, Default)]
pub struct Place(usize, usize);

impl<'a, 'c> Decoder<'a, 'c> {
    #[inline]
    pub fn new(game: &'a Game, cx: Option<&'a mut Crossing<'c, Engine>>) -> Self {
        Self { game, cx, stack: SmallVec::new() }
    }

    #[inline]
    pub fn value(mut self, ty: &Type, input: &mut Reader<'_>) -> Result<Variant> {
        if let &Type::Named(id) = ty
            && let Shape { plain: Some(vector), is_maths: true, .. } = self.game.shapes.of(id)
            && let Some(vector) = self::vector(*vector, input)
        {
            return vector;
        }
        walk(self.game.schema.typed(ty), input, &mut self, Place::default())?;
        Ok(self.stack.pop().unwrap_or_default())
    }

    /// The same, for a list whose count does not come before its items.
    pub fn counted(mut self, ty: &Type, count: u32, input: &mut Reader<'_>) -> Result<Variant> {
        walk_counted(self.game.schema.typed(ty), count, input, &mut self, Place::default())?;
        Ok(self.stack.pop().unwrap_or_default())
    }

    fn allocate(&mut self, bytes: usize) -> Result {
        self.cx.as_mut().map_or(Ok(()), |cx| cx.allocate(bytes))
    }

    fn record(&self, id: TypeId, parts: &[Variant]) -> Option<Variant> {
        match self.game.shapes.of(id) {
            Shape { plain: Some(ty), is_maths: true, .. } => raw::construct(*ty, parts),
            Shape { plain, keys, .. } => {
                let mut record = raw::construct(plain.unwrap_or(VariantType::DICTIONARY), &[])?;
                keys.iter()
                    .zip(parts)
                    .all(|(key, part)| raw::set(&mut record, key, part))
                    .then_some(record)
            }
        }
    }
}

/// The commonest records need no walk.
#[inline]
fn vector(ty: VariantType, input: &mut Reader<'_>) -> Option<Result<Variant>> {
    let mut next = || f32::decode(input, &mut ());
    match ty {
        VariantType::VECTOR2 => Some((|| Ok(Vector2::new(next()?, next()?).to_variant()))()),
        VariantType::VECTOR3 => {
            Some((|| Ok(Vector3::new(next()?, next()?, next()?).to_variant()))())
        }
        _ => None,
    }
}

fn dictionary<'a>(entries: impl Iterator<Item = (&'a Variant, &'a Variant)>) -> Variant {
    let mut all = VarDictionary::new();
    entries.for_each(|(key, value)| all.set(key, value));
    all.to_variant()
}

impl<'t> Visitor<Typed<'t>> for Decoder<'_, '_> {
    type Place = Place;

    fn scalar(&mut self, ty: Typed<'t>, _: Place, bytes: &[u8]) -> Result {
        let (mut wide, unused) = ([0; 8], 64 - 8 * bytes.len());
        wide[..bytes.len()].copy_from_slice(bytes);
        let bits = u64::from_le_bytes(wide);
        self.stack.push(match ty.form() {
            Form::Bool => (bits != 0).to_variant(),
            Form::F32 => f32::from_bits(bits as u32).to_variant(),
            Form::F64 => f64::from_bits(bits).to_variant(),
            _ if ty.is_signed() => ((bits << unused) as i64 >> unused).to_variant(),
            _ => (bits as i64).to_variant(),
        });
        Ok(())
    }

    fn handle(&mut self, ty: Typed<'t>, _: Place, handle: u64) -> Result {
        let (game, (cx, class)) =
            (self.game, self.cx.as_deref_mut().zip(ty.id()).ok_or("it holds a handle")?);
        self.stack.push(match game.schema.model.is_any_object(class) {
            true => {
                let AnyObject { kind, key } = FromSlot::from_slot(handle, cx)?;
                let top = game.schema.tops().find(|&top| std::ptr::eq(game.schema.kind(top), kind));
                game.object_with(top.ok_or("it is of no class")?, key, &mut cx.call)?
            }
            false => game.resolve(class, handle, &mut cx.call)?.0,
        });
        Ok(())
    }

    fn text(&mut self, _: Typed<'t>, _: Place, text: &str) -> Result {
        self.allocate(text.len() * size_of::<char>())?;
        self.stack.push(super::text(text).to_variant());
        Ok(())
    }

    fn open(&mut self, ty: Typed<'t>, _: Place, number: usize) -> Result<Place> {
        let bytes = match (ty.ty, ty.form()) {
            (Type::Bytes, _) => number,
            (_, Form::List(_) | Form::Array(..)) => number.saturating_mul(ITEM_BYTES),
            (_, Form::Map(..)) => number.saturating_mul(ENTRY_BYTES),
            (&Type::Named(id), Form::Record) if self.game.shapes.of(id).plain.is_none() => {
                self.game.shapes.of(id).keys.len() * ENTRY_BYTES
            }
            (&Type::Named(id), Form::Variant) if !ty.model.is_any(id) => ENTRY_BYTES,
            _ => return Ok(Place(self.stack.len(), number)),
        };
        self.allocate(bytes.saturating_add(CONTAINER_BYTES))?;
        Ok(Place(self.stack.len(), number))
    }

    fn part(&mut self, _: Typed<'t>, within: Place, _: usize) -> Place {
        within
    }

    fn close(&mut self, ty: Typed<'t>, Place(start, number): Place) -> Result {
        let (model, parts) = (ty.model, &self.stack[start..]);
        let (only, array) =
            (|| parts.first().cloned().unwrap_or_default(), || VarArray::from(parts).to_variant());
        let value = match ty.ty {
            Type::Bytes if parts.is_empty() => Some(PackedByteArray::new().to_variant()),
            Type::List(item) | Type::Slice(item) | Type::Array(item, _) => {
                match packed(model, item) {
                    Some((_, packed)) => raw::construct(packed, &[array()]),
                    None => Some(array()),
                }
            }
            Type::Map(_) => Some(dictionary(parts.chunks(2).map(|entry| (&entry[0], &entry[1])))),
            Type::Option(inner) | Type::Boxed(inner)
                if number == 1 && may_be_null(model, inner) =>
            {
                Some(array())
            }
            &Type::Named(id) if model.is_record(id) => self.record(id, parts),
            &Type::Named(id) if !model.is_any(id) => {
                Some(dictionary([(&self.game.shapes.of(id).keys[number], &only())].into_iter()))
            }
            _ => Some(only()),
        };
        self.stack.truncate(start);
        self.stack.push(
            value.ok_or("a record's fields do not fit the type of Godot's that has its name")?,
        );
        Ok(())
    }

    fn plain(&mut self, item: Typed<'t>, _: Place, bytes: &[u8], _: bool) -> bool {
        // Only the items of `bytes` are this very type, and not one of the IDL's own.
        let are_bytes = std::ptr::eq(item.ty, &towbar_codegen::model::BYTE);
        are_bytes.then(|| self.stack.push(PackedByteArray::from(bytes).to_variant())).is_some()
    }
}
