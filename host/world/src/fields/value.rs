//! The value of a field.

use std::convert::Infallible;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{SavedData, Schema};
use crate::Object;
use crate::scenes::Link;

/// The most that one component or asset may weigh.
pub const ROW_BYTES: usize = 256 << 10;

/// What each value counts as, beside its text.
pub const VALUE_BYTES: usize = 16;

/// What an own asset counts as, beside its values. It has a handle once a mod has seen it.
const OWN_ASSET_BYTES: usize = 256;

/// How far lists, groups and own assets may lie within each other.
pub const DEPTH: usize = 32;

/// The values of a component, a group or a list. Objects made from one file share theirs until
/// one changes.
pub type Row = Arc<[Value]>;

#[doc(hidden)]
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Value {
    /// An empty option, or no object or asset.
    Nothing,
    Boolean(bool),
    Integer(i64),
    Float(f32),
    /// A choice too, by its name, so that it survives a change in their order.
    Text(Arc<str>),
    Vector([f32; 3]),
    Rotation([f32; 4]),
    Object(Object),
    /// Stands for an object in a scene that has not been placed.
    #[serde(skip)]
    Link(Arc<Link>),
    /// The folded path of an asset.
    Shared(Arc<str>),
    #[serde(skip)]
    Own(Arc<Data>),
    /// Stands for an own asset in a save.
    Saved(SavedData),
    List(Row),
    Record(Row),
}

/// The contents of an asset, with the layout that they were read by.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Data {
    pub(crate) schema: Arc<Schema>,
    pub(crate) row: Row,
}

/// The rest of a sentence.
pub fn holds_more_than(bytes: usize) -> String {
    format!("holds more than {} KiB", bytes >> 10)
}

impl Value {
    /// The values directly within it.
    #[doc(hidden)]
    pub fn inner(&self) -> &[Self] {
        match self {
            Self::List(row) | Self::Record(row) => row,
            Self::Own(data) => &data.row,
            _ => &[],
        }
    }

    /// One of the same sort, with other values within it.
    pub(crate) fn with_inner(&self, row: Row) -> Self {
        match self {
            Self::List(_) => Self::List(row),
            Self::Own(data) => Self::Own(Arc::new(Data { schema: data.schema.clone(), row })),
            _ => Self::Record(row),
        }
    }

    pub(crate) fn floats(&self) -> &[f32] {
        match self {
            Self::Float(value) => std::slice::from_ref(value),
            Self::Vector(parts) => parts,
            Self::Rotation(parts) => parts,
            _ => &[],
        }
    }

    /// About how many bytes a row takes, for quotas.
    pub(crate) fn weigh(row: &[Self]) -> usize {
        row.iter().map(|value| value.own_weight() + Self::weigh(value.inner())).sum()
    }

    pub(crate) fn own_weight(&self) -> usize {
        match self {
            Self::Text(text) | Self::Shared(text) => VALUE_BYTES + text.len(),
            Self::Own(_) => OWN_ASSET_BYTES,
            _ => VALUE_BYTES,
        }
    }

    /// The rest of a sentence about a row that is too large to keep.
    pub(crate) fn check_size(row: &[Self]) -> Result<(), String> {
        fn depth(row: &[Value]) -> usize {
            row.iter().map(|value| 1 + depth(value.inner())).max().unwrap_or(0)
        }
        // It stops early, since each item of a list may share one large default.
        fn room_after(row: &[Value], room: usize) -> Option<usize> {
            row.iter().try_fold(room, |room, value| {
                room_after(value.inner(), room.checked_sub(value.own_weight())?)
            })
        }
        if room_after(row, ROW_BYTES).is_none() {
            return Err(holds_more_than(ROW_BYTES));
        }
        if depth(row) > DEPTH {
            return Err(format!("nests more than {DEPTH} deep"));
        }
        Ok(())
    }

    /// Visits each value of a row, however deep.
    pub(crate) fn walk(row: &[Self], visit: &mut impl FnMut(&Self)) {
        for value in row {
            visit(value);
            Self::walk(value.inner(), visit);
        }
    }

    /// Whether a row has such a value, however deep.
    pub(crate) fn any(row: &[Self], is_such: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        Self::walk(row, &mut |value| is_found |= is_such(value));
        is_found
    }

    /// The row with those own assets replaced that `replace` has another for. It does not look into any.
    pub(crate) fn map_assets(row: &Row, replace: &mut impl FnMut(&Data) -> Option<Self>) -> Row {
        let Ok(row) = Self::map::<Infallible>(row, &mut |value| match value {
            Self::Own(data) => replace(data).map(Ok),
            _ => None,
        });
        row
    }

    /// The row with `new`'s value in each field that is still as `old` had it.
    pub(crate) fn follow(own: &[Self], old: &[Self], new: &[Self]) -> Row {
        let fields = own.iter().zip(old).zip(new);
        fields.map(|((own, old), new)| if own == old { new } else { own }.clone()).collect()
    }

    /// The row with each link replaced.
    pub(crate) fn map_links<E>(
        row: &Row,
        replace: &mut impl FnMut(&Arc<Link>) -> Result<Self, E>,
    ) -> Result<Row, E> {
        Self::map(row, &mut |value| match value {
            Self::Link(link) => Some(replace(link)),
            _ => None,
        })
    }

    /// Looks into lists and groups. Those in which nothing is replaced stay shared, as does the row.
    pub(super) fn map<E>(
        row: &Row,
        replace: &mut impl FnMut(&Self) -> Option<Result<Self, E>>,
    ) -> Result<Row, E> {
        let mut mapped = row.clone();
        for (place, value) in row.iter().enumerate() {
            let new = match value {
                Self::List(inner) | Self::Record(inner) => Some(Self::map(inner, replace)?)
                    .filter(|new| !Arc::ptr_eq(new, inner))
                    .map(|new| value.with_inner(new)),
                _ => replace(value).transpose()?,
            };
            if let Some(new) = new {
                Arc::make_mut(&mut mapped)[place] = new;
            }
        }
        Ok(mapped)
    }

    /// Appends bytes that differ for any two rows that differ.
    pub(crate) fn fingerprint(row: &[Self], out: &mut Vec<u8>) {
        out.extend((row.len() as u32).to_le_bytes());
        for value in row {
            out.push(u8::from(matches!(value, Self::Nothing)));
            match value {
                Self::Boolean(value) => out.push((*value).into()),
                Self::Integer(value) => out.extend(value.to_le_bytes()),
                Self::Object(object) => out.extend(object.0.to_le_bytes()),
                Self::Text(text) | Self::Shared(text) => out.extend(text.bytes().chain([0xff])),
                Self::Own(_) | Self::List(_) | Self::Record(_) => {
                    Self::fingerprint(value.inner(), out)
                }
                _ => out.extend(value.floats().iter().flat_map(|part| part.to_le_bytes())),
            }
        }
    }
}

/// Bit for bit, so that a change from 0 to -0 reaches the clients too.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(one), Self::Boolean(other)) => one == other,
            (Self::Integer(one), Self::Integer(other)) => one == other,
            (Self::Object(one), Self::Object(other)) => one == other,
            (Self::Link(one), Self::Link(other)) => Arc::ptr_eq(one, other),
            (Self::Text(one), Self::Text(other)) | (Self::Shared(one), Self::Shared(other)) => {
                one == other
            }
            _ => {
                let bits = |part: &f32| part.to_bits();
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.floats().iter().map(bits).eq(other.floats().iter().map(bits))
                    && self.inner() == other.inner()
            }
        }
    }
}
