//! Where each field of a mod's component lies: among the row's bytes, or among the values beside them.

use std::ops::Range;
use std::sync::Arc;

use crate::fields::{Kind, Row, Schema, Value};

#[derive(Clone)]
pub enum Location {
    Bytes(Range<usize>),
    Value(usize),
}

pub struct Packing {
    pub schema: Arc<Schema>,
    /// By field.
    pub locations: Vec<Location>,
    /// The bytes of one row.
    pub stride: usize,
    /// Whether any field is among the values.
    pub has_values: bool,
    /// What the bytes of one row count toward a quota.
    pub weight: usize,
}

impl Packing {
    /// None if no field has a fixed size.
    pub fn of(schema: &Arc<Schema>) -> Option<Self> {
        let has_values = schema.members.iter().any(|member| member.ty.fixed_size().is_none());
        let (mut stride, mut values, mut weight, mut locations) = (0, 0, 0, Vec::new());
        for (member, default) in schema.members.iter().zip(&*schema.defaults) {
            // A choice weighs as much as its name, so next to a list it could take a row past its limit.
            let may_outgrow = has_values && member.ty.has(&|kind| matches!(kind, Kind::Choice(_)));
            locations.push(match member.ty.fixed_size().filter(|_| !may_outgrow) {
                Some(size) => {
                    weight += Value::weigh(std::slice::from_ref(default));
                    stride += size;
                    Location::Bytes(stride - size..stride)
                }
                None => {
                    values += 1;
                    Location::Value(values - 1)
                }
            });
        }
        (stride > 0).then(|| Self { schema: schema.clone(), locations, stride, has_values, weight })
    }

    /// Appends a row's bytes, and returns its other values.
    pub fn pack(&self, row: &[Value], out: &mut Vec<u8>) -> Option<Row> {
        let (end, mut values) = (out.len() + self.stride, Vec::new());
        for ((member, location), value) in self.schema.members.iter().zip(&self.locations).zip(row)
        {
            match location {
                Location::Bytes(_) => member.ty.write_fixed(value, out),
                Location::Value(_) => values.push(value.clone()),
            }
        }
        debug_assert_eq!(out.len(), end, "a row of `{}` does not fit", self.schema.name);
        out.resize(end, 0);
        self.has_values.then(|| values.into())
    }

    pub fn unpack(&self, mut bytes: &[u8], values: &[Value]) -> Row {
        let fields = self.schema.members.iter().zip(&self.locations);
        fields
            .map(|(member, location)| match location {
                Location::Bytes(_) => member.ty.read_fixed(&mut bytes),
                Location::Value(place) => values[*place].clone(),
            })
            .collect()
    }
}
