//! The rows of one table, side by side in memory.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::packing::{Location, Packing};
use crate::Object;
use crate::fields::{Row, Schema, Value};
use crate::slot_index::SlotIndex;

/// A row's *slot* is its index in each of the vectors. Slots are in order of creation, except between
/// a removal and the next [`put_in_order`](Self::put_in_order).
#[derive(Clone, Default)]
pub struct Rows {
    /// Without one, each row is whole in `values`, and is shared with the file that gave it.
    packing: Option<Arc<Packing>>,
    objects: Vec<Object>,
    bytes: Vec<u8>,
    /// Empty if every field is among the bytes.
    values: Vec<Row>,
    slots: SlotIndex,
    is_out_of_order: bool,
    /// What all count toward a quota.
    weight: usize,
}

/// One field of one row.
pub enum Cell<'a> {
    Bytes(&'a [u8]),
    Value(&'a Value),
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn contains(&self, object: Object) -> bool {
        self.slot(object).is_some()
    }

    fn slot(&self, object: Object) -> Option<usize> {
        self.slots.get(object)
    }

    /// For a pass over objects in order. `next` is where the last search ended, and is tried first.
    #[inline]
    pub fn seek(&self, object: Object, next: &mut usize) -> Option<usize> {
        let slot =
            if self.objects.get(*next) == Some(&object) { *next } else { self.slot(object)? };
        *next = slot + 1;
        Some(slot)
    }

    pub fn get(&self, object: Object) -> Option<Row> {
        self.slot(object).map(|slot| self.at(slot))
    }

    pub fn at(&self, slot: usize) -> Row {
        let Some(packing) = &self.packing else { return self.values[slot].clone() };
        packing.unpack(&self.bytes[self.span(slot)], self.values.get(slot).map_or(&[], |it| it))
    }

    /// Oldest first.
    pub fn objects(&self) -> Cow<'_, [Object]> {
        let mut objects = Cow::from(&self.objects);
        if self.is_out_of_order {
            objects.to_mut().sort();
        }
        objects
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Object, Row)> {
        let (objects, mut next) = (self.objects(), 0);
        (0..objects.len())
            .filter_map(move |at| Some((objects[at], self.at(self.seek(objects[at], &mut next)?))))
    }

    /// The encoding of these objects' rows, if that is just what the table holds.
    pub fn as_encoded(&self, objects: &[Object]) -> Option<&[u8]> {
        (self.packing.is_some() && !self.has_values() && self.objects == objects)
            .then_some(&self.bytes)
    }

    /// Every row's encoding, oldest first, if those are all that it holds.
    pub fn all_encoded(&self) -> Option<Vec<u8>> {
        let (mut bytes, mut next) = (Vec::with_capacity(self.bytes.len()), 0);
        for &object in self.objects().iter().take_while(|_| !self.has_values()) {
            bytes.extend_from_slice(self.bytes(self.seek(object, &mut next)?));
        }
        (!self.has_values()).then_some(bytes)
    }

    /// Gives the place of each field in which a row differs from another, and unpacks neither.
    pub fn for_each_difference(
        &self,
        object: Object,
        other: &[Value],
        mut differs: impl FnMut(usize),
    ) {
        let Some(slot) = self.slot(object) else { return };
        for (place, other) in other.iter().enumerate() {
            let is_same = match (self.cell(slot, place), &self.packing) {
                (Cell::Bytes(mut bytes), Some(packing)) => {
                    packing.schema.members[place].ty.read_fixed(&mut bytes) == *other
                }
                (Cell::Value(own), _) => own == other,
                (Cell::Bytes(_), None) => false,
            };
            if !is_same {
                differs(place);
            }
        }
    }

    #[inline]
    pub fn cell(&self, slot: usize, field: usize) -> Cell<'_> {
        match self.packing.as_ref().map(|packing| &packing.locations[field]) {
            Some(Location::Bytes(range)) => {
                Cell::Bytes(&self.bytes[self.span(slot)][range.clone()])
            }
            Some(Location::Value(place)) => Cell::Value(&self.values[slot][*place]),
            None => Cell::Value(&self.values[slot][field]),
        }
    }

    /// Where a field lies in a row's bytes, if it does.
    #[inline]
    pub fn range_of(&self, field: usize) -> Option<Range<usize>> {
        match &self.packing.as_ref()?.locations[field] {
            Location::Bytes(range) => Some(range.clone()),
            Location::Value(_) => None,
        }
    }

    #[inline]
    pub fn bytes(&self, slot: usize) -> &[u8] {
        &self.bytes[self.span(slot)]
    }

    /// Whatever is written must have passed its field's checks.
    #[inline]
    pub fn bytes_mut(&mut self, slot: usize) -> &mut [u8] {
        let span = self.span(slot);
        &mut self.bytes[span]
    }

    #[inline]
    fn span(&self, slot: usize) -> Range<usize> {
        let stride = self.packing.as_ref().map_or(0, |packing| packing.stride);
        slot * stride..(slot + 1) * stride
    }

    fn has_values(&self) -> bool {
        self.packing.as_ref().is_none_or(|packing| packing.has_values)
    }

    fn weight_of(&self, slot: usize) -> usize {
        self.packing.as_ref().map_or(0, |packing| packing.weight)
            + self.values.get(slot).map_or(0, |values| Value::weigh(values))
    }

    /// Adds a row, or replaces one.
    pub fn insert(&mut self, object: Object, row: Row) {
        let last = self.objects.len();
        let values = match &self.packing {
            Some(packing) => packing.pack(&row, &mut self.bytes),
            None => Some(row),
        };
        self.values.extend(values);
        self.weight += self.weight_of(last);
        match self.slot(object) {
            None => {
                self.slots.insert(object, last);
                self.is_out_of_order |= self.objects.last().is_some_and(|newest| *newest > object);
                self.objects.push(object);
            }
            Some(slot) => self.replace_with_last(slot, last),
        }
    }

    pub fn remove(&mut self, object: Object) {
        let Some(slot) = self.slots.remove(object) else { return };
        self.replace_with_last(slot, self.objects.len() - 1);
        self.objects.swap_remove(slot);
        if let Some(&moved) = self.objects.get(slot) {
            self.slots.insert(moved, slot);
            self.is_out_of_order = true;
        }
    }

    fn replace_with_last(&mut self, slot: usize, last: usize) {
        self.weight -= self.weight_of(slot);
        let (from, to) = (self.span(last), self.span(slot));
        self.bytes.copy_within(from.clone(), to.start);
        self.bytes.truncate(from.start);
        if self.has_values() {
            self.values.swap_remove(slot);
        }
    }

    /// Sorts the slots, so that a pass over them reads memory from one end to the other.
    pub fn put_in_order(&mut self) {
        if !std::mem::take(&mut self.is_out_of_order) {
            return;
        }
        let mut order = Vec::from_iter(0..self.objects.len());
        order.sort_by_key(|&slot| self.objects[slot]);
        let mut bytes = Vec::with_capacity(self.bytes.len());
        order.iter().for_each(|&slot| bytes.extend_from_slice(self.bytes(slot)));
        self.bytes = bytes;
        self.values = order.iter().filter_map(|&slot| self.values.get(slot).cloned()).collect();
        self.objects = order.iter().map(|&slot| self.objects[slot]).collect();
        let moved = order.iter().enumerate().filter(|&(now, &before)| now != before);
        moved.for_each(|(now, _)| self.slots.insert(self.objects[now], now));
    }

    pub fn is_packed(&self) -> bool {
        self.packing.is_some()
    }

    /// Stores the rows as bytes where a schema that they fit allows it. With none, they are stored whole.
    pub fn repack(&mut self, schema: Option<&Arc<Schema>>) {
        let packing = schema.and_then(Packing::of).map(Arc::new);
        if packing.is_some() || self.is_packed() {
            let earlier = std::mem::replace(self, Self { packing, ..Self::default() });
            earlier.iter().for_each(|(object, row)| self.insert(object, row));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::fields::{Kind, Member, Type};

    fn schema(kinds: Vec<Kind>) -> Arc<Schema> {
        let members =
            Vec::from_iter(kinds.into_iter().map(|it| Member::new("f", Type::of(it), "")));
        let defaults = members.iter().map(|member| member.ty.zero()).collect();
        Schema { members, defaults, ..Schema::default() }.into()
    }

    fn random_row(schema: &Schema, random: &mut fastrand::Rng) -> Row {
        let value = |member: &Member| match &member.ty.kind {
            Kind::Boolean => Value::Boolean(random.bool()),
            Kind::Integer => Value::Integer(random.i64(..)),
            Kind::Vector => Value::Vector([random.f32(), -0.0, random.f32()]),
            Kind::Choice(names) => Value::Text(names[random.usize(..2)].as_str().into()),
            _ => Value::Text("x".repeat(random.usize(..9)).into()),
        };
        schema.members.iter().map(value).collect()
    }

    #[test]
    fn any_sequence_of_changes_leaves_what_a_sorted_map_would_hold() {
        let choice = || Kind::Choice(vec!["on".into(), "up".into()]);
        let layouts = [
            vec![Kind::Boolean, Kind::Integer, choice(), Kind::Vector],
            vec![Kind::Text, Kind::Integer, choice(), Kind::Boolean],
            vec![Kind::Text],
            vec![],
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for schema in layouts.map(schema) {
            let (mut rows, mut model) = (Rows::default(), BTreeMap::new());
            for _ in 0..2000 {
                let object = Object(random.u64(1..20));
                match random.u8(..10) {
                    0 => rows.put_in_order(),
                    1 => rows.repack(random.bool().then_some(&schema)),
                    2..5 => _ = (rows.remove(object), model.remove(&object)),
                    _ => {
                        let row = random_row(&schema, &mut random);
                        rows.insert(object, row.clone());
                        model.insert(object, row);
                    }
                }
                assert_eq!(Vec::from_iter(rows.iter()), Vec::from_iter(model.clone()));
                assert_eq!(
                    rows.weight(),
                    model.values().map(|row| Value::weigh(row)).sum::<usize>()
                );
            }
        }
    }
}
