//! The one layout of flat types: those made of scalars and handles alone.

use super::{Described, Form};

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

/// None unless the type is flat. `of_record` gives a record's, which its keeper may have at hand.
pub fn layout_of<T: Described>(ty: T, of_record: &impl Fn(T) -> Option<Layout>) -> Option<Layout> {
    let size = match ty.form() {
        Form::Bool => 1,
        Form::Integer(size) => size.into(),
        Form::F32 => 4,
        Form::F64 | Form::Handle => 8,
        Form::Option(inner) if inner.is_handle() => 8,
        Form::Array(item, count) => {
            let Layout { size, align } = layout_of(item, of_record)?;
            return Some(Layout { size: size.checked_mul(count)?, align });
        }
        Form::Record => return of_record(ty),
        _ => return None,
    };
    Some(Layout { size, align: size })
}

/// Places fields as a C compiler does, with each scalar aligned to its own size.
pub fn arrange(fields: &[Layout]) -> (Layout, Vec<Placement>) {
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
