//! A short way for what scripts do most: reading and setting a float, a vector or one part of a
//! vector. The names are resolved once, and no JSON tree is made. Anything else, and anything that is
//! refused, takes the general way, which has the messages.

use std::io::Write;
use std::sync::Arc;

use towbar::{Call, Result};

use crate::api::{JSON_FUEL, charge_for_copy};
use crate::changes::{Mover, TRANSFORM};
use crate::fields::{Kind, Row, Value, find_member, float_json};
use crate::objects::Frame;
use crate::transform::POSITION;
use crate::{Object, World};

/// Each is found by comparing its names, so there are few.
const KNOWN: usize = 32;

/// Room for the longest vector. A float has at most 9 digits, and is padded to at most 21 with zeros.
pub const TEXT_BYTES: usize = 96;

/// Each with its component and its pointer. They hold until the mods change.
#[derive(Default)]
pub struct NumberFields(Vec<(Box<str>, Box<str>, NumberField)>);

#[derive(Clone, Copy)]
pub struct NumberField {
    table: usize,
    place: usize,
    /// Of a vector.
    part: Option<usize>,
}

/// What a field is read from, and written to.
pub enum Holder {
    Row(Row),
    /// An object's position needs no row, and none of the angles in one.
    Place(Frame),
}

impl NumberField {
    fn value_in(self, holder: &Holder) -> Value {
        match holder {
            Holder::Row(row) => row[self.place].clone(),
            Holder::Place(local) => Value::Vector(local.position.to_array()),
        }
    }
}

impl World {
    /// None unless the object is awake, and has the component.
    pub(super) fn number_field(
        &mut self,
        object: Object,
        component: &str,
        pointer: &str,
    ) -> Option<(NumberField, Holder)> {
        let known = &self.scripts.numbers.0;
        let found = known.iter().find(|it| *it.1 == *pointer && *it.0 == *component);
        let field = match found {
            Some(known) => known.2,
            None => {
                let field = self.resolve(component, pointer)?;
                let known = &mut self.scripts.numbers.0;
                known.extend(
                    (known.len() < KNOWN).then(|| (component.into(), pointer.into(), field)),
                );
                field
            }
        };
        let is_there = !self.objects.is_dormant(object) && !self.components[field.table].is_retired;
        let holder = match (field.table, field.place) {
            (TRANSFORM, POSITION) => Holder::Place(self.objects.placement(object)?.local),
            _ => Holder::Row(self.row(field.table, object)?),
        };
        is_there.then_some((field, holder))
    }

    fn charge_for_holder(
        &self,
        call: &mut Call<'_>,
        object: Object,
        table: usize,
        holder: &Holder,
    ) -> Result {
        // Every row of `transform` weighs the same.
        let row = if let Holder::Row(row) = holder {
            row
        } else {
            &self.components[table].schema.defaults
        };
        charge_for_copy(self, call, object, table, row)
    }

    fn resolve(&self, component: &str, pointer: &str) -> Option<NumberField> {
        let table = self.components.get(component)?;
        let (schema, keys) = (&self.components[table].schema, pointer.strip_prefix('/')?);
        let (key, part) = match keys.split_once('/') {
            Some((key, part)) => (key, Some(["0", "1", "2"].iter().position(|it| *it == part)?)),
            None => (keys, None),
        };
        let place = find_member(&schema.members, &schema.migrations, key).ok()??;
        match (&schema.members[place].ty.kind, part) {
            (Kind::Float, None) | (Kind::Vector | Kind::Angles, _) => {
                Some(NumberField { table, place, part })
            }
            _ => None,
        }
    }

    /// The same text and the same fuel as the general way.
    pub(super) fn get_number<'a>(
        &self,
        call: &mut Call<'_>,
        object: Object,
        (field, holder): (NumberField, Holder),
        room: &'a mut [u8; TEXT_BYTES],
    ) -> Result<&'a [u8]> {
        self.charge_for_holder(call, object, field.table, &holder)?;
        let (value, mut text) = (field.value_in(&holder), &mut room[..]);
        let floats = value.floats();
        match field.part.map_or(floats, |part| &floats[part..=part]) {
            [only] => write_float(*only, &mut text),
            parts => {
                for (before, &part) in b"[,,".iter().zip(parts) {
                    _ = text.write(&[*before]);
                    write_float(part, &mut text);
                }
                _ = text.write(b"]");
            }
        }
        let length = TEXT_BYTES - text.len();
        Ok(&room[..length])
    }

    /// None if it must take the general way.
    pub(super) fn set_number(
        &mut self,
        call: &mut Call<'_>,
        object: Object,
        (field, holder): (NumberField, Holder),
        json: &str,
    ) -> Option<Result> {
        let member = &self.components[field.table].schema.members[field.place];
        let float = || serde_json::from_str(json).ok().map(|number: f64| number as f32);
        let value = match (field.value_in(&holder), field.part) {
            (Value::Float(_), _) => Value::Float(float()?),
            (Value::Vector(mut parts), Some(part)) => {
                parts[part] = float()?;
                Value::Vector(parts)
            }
            _ => Value::Vector(serde_json::from_str::<[f64; 3]>(json).ok()?.map(|it| it as f32)),
        };
        member.ty.check(&value).ok().filter(|()| !member.is_read_only)?;
        let paid = (self.charge_for_holder(call, object, field.table, &holder))
            .and_then(|()| call.charge(json.len() as u64 * JSON_FUEL));
        Some(paid.and_then(|()| match holder {
            Holder::Row(earlier) => {
                let mut row = earlier.clone();
                Arc::make_mut(&mut row)[field.place] = value;
                self.paid_for(call, |world| {
                    world.write_row_over(field.table, object, row, &earlier)
                })
            }
            Holder::Place(local) => {
                let position = rapier3d::math::Vector::from_slice(value.floats());
                self.objects.move_locally(object, Frame { position, ..local }, Mover::Hand);
                self.simulation().follow_changes();
                Ok(())
            }
        }))
    }
}

fn write_float(value: f32, text: &mut impl Write) {
    // Outside this range, the two ways differ in when and how they write an exponent.
    _ = match value == 0.0 || (1e-4..1e9).contains(&value.abs()) {
        true => write!(text, "{value:?}"),
        false => write!(text, "{}", float_json(value)),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_written_as_the_general_way_writes_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let any = std::iter::repeat_with(|| f32::from_bits(random.u32(..))).take(50_000);
        for value in any.chain([0.0, -0.0, 0.03, 1.0, 1e-4, 1e9, 16_777_216.0]) {
            let mut text = Vec::new();
            write_float(value, &mut text);
            assert_eq!(String::from_utf8(text).unwrap(), float_json(value).to_string());
        }
    }
}
