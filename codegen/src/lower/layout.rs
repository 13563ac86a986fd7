//! The layout of each flat record, worked out once.

use std::collections::HashMap;

use towbar_abi::form::{Layout, Placement, arrange, layout_of};

use super::Typed;
use crate::model::{Model, Purpose, Type, TypeId};

#[derive(Debug, Default)]
pub struct Layouts(HashMap<TypeId, (Layout, Vec<Placement>)>);

impl Layouts {
    pub fn new(model: &Model) -> Self {
        let mut layouts = Self::default();
        // Any other may gain fields, and must then cross as it did.
        let is_frozen =
            |id: &&TypeId| model.is_record(**id) && model.def(**id).purpose == Purpose::Declared;
        for &id in model.record_order.iter().filter(is_frozen) {
            let fields = model.fields(id).iter().map(|field| layouts.of(&field.ty, model));
            if let Some(fields) = fields.collect::<Option<Vec<Layout>>>() {
                layouts.0.insert(id, arrange(&fields));
            }
        }
        layouts
    }

    pub fn typed<'a>(&'a self, ty: &'a Type, model: &'a Model) -> Typed<'a> {
        Typed { ty, model, layouts: self }
    }

    /// None unless the type is flat.
    pub fn of(&self, ty: &Type, model: &Model) -> Option<Layout> {
        layout_of(self.typed(ty, model), &|record: Typed<'_>| Some(self.record(record.id()?)?.0))
    }

    /// None unless the type is a flat record.
    pub fn record(&self, id: TypeId) -> Option<(Layout, &[Placement])> {
        self.0.get(&id).map(|(layout, fields)| (*layout, fields.as_slice()))
    }

    pub fn padding_after(&self, record: TypeId, field: usize) -> u32 {
        self.record(record).map_or(0, |(_, placements)| placements[field].padding_after)
    }
}
