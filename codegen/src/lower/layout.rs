//! The one layout of flat types: those made of scalars and handles alone.

use std::collections::HashMap;

use crate::model::{Model, Type, TypeId, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
}

/// Where a field lies in a flat record.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub offset: u32,
    pub padding_after: u32,
}

#[derive(Debug, Default)]
pub struct Layouts(HashMap<TypeId, (Layout, Vec<Placement>)>);

impl Layouts {
    pub fn new(model: &Model) -> Self {
        let mut layouts = Self::default();
        for &id in &model.record_order {
            let fields = model.fields(id).iter().map(|field| layouts.of(&field.ty, model));
            if let Some(fields) = fields.collect::<Option<Vec<Layout>>>() {
                layouts.0.insert(id, arrange(&fields));
            }
        }
        layouts
    }

    /// None unless the type is flat.
    pub fn of(&self, ty: &Type, model: &Model) -> Option<Layout> {
        let size = match ty {
            Type::Primitive(primitive) => primitive.size(),
            Type::Option(inner) if model.is_handle(inner) => 8,
            Type::Named(id) => match model.def(*id).kind {
                TypeKind::Record(_) => return self.record(*id).map(|(layout, _)| layout),
                TypeKind::Enum(_) | TypeKind::Flags(_) => 4,
                TypeKind::Class { .. } | TypeKind::Resource => 8,
            },
            _ => return None,
        };
        Some(Layout { size, align: size })
    }

    /// None unless the type is a flat record.
    pub fn record(&self, id: TypeId) -> Option<(Layout, &[Placement])> {
        self.0.get(&id).map(|(layout, fields)| (*layout, fields.as_slice()))
    }
}

/// As a C compiler does, with each scalar aligned to its own size.
fn arrange(fields: &[Layout]) -> (Layout, Vec<Placement>) {
    let align = fields.iter().map(|field| field.align).max().unwrap_or(1);
    let next_aligns = fields.iter().skip(1).map(|field| field.align).chain([align]);
    let mut size = 0;
    let mut place = |(field, next_align): (&Layout, u32)| {
        let (offset, end) = (size, size + field.size);
        size = u32::next_multiple_of(end, next_align);
        Placement { offset, padding_after: size - end }
    };
    let placements = fields.iter().zip(next_aligns).map(&mut place).collect();
    (Layout { size, align }, placements)
}
