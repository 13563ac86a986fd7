//! How each type lies in the memory that the C library reads and writes, with pointers of 64 bits.

use std::collections::HashMap;

use towbar_abi::form::{Layout, arrange};

use crate::emit::table::handles;
use crate::lower::Abi;
use crate::model::{BYTE, Primitive, Type, TypeId, TypeKind};

const POINTER: Layout = Layout { size: 8, align: 8 };
const TWO_WORDS: Layout = Layout { size: 16, align: 8 };

/// A `tb_type`.
#[derive(Clone)]
pub struct TableType {
    /// None for a map's entry, and for what a mod changes of an event.
    pub ty: Option<Type>,
    /// A member of the library's `Kind`.
    pub kind: &'static str,
    pub size: u32,
    pub members: Vec<Member>,
}

/// A `tb_member`.
#[derive(Clone, Copy)]
pub struct Member {
    /// The number of its type. A case with no payload has none.
    pub ty: Option<usize>,
    pub offset: u32,
    /// Or a case's tag, or an array's length.
    pub padding: u32,
}

pub struct TableTypes<'a> {
    abi: &'a Abi,
    pub all: Vec<TableType>,
    /// The place of each class and resource in the table.
    pub places: HashMap<TypeId, usize>,
    numbers: HashMap<String, usize>,
    compounds: HashMap<TypeId, Layout>,
    /// Those that have a number, and no members yet.
    waiting: Vec<(usize, Type)>,
}

impl<'a> TableTypes<'a> {
    pub fn new(abi: &'a Abi, root: usize) -> Self {
        let (all, numbers, compounds, waiting) = Default::default();
        let mut types = Self {
            abi,
            all,
            places: handles(abi, root).zip(0..).collect(),
            numbers,
            compounds,
            waiting,
        };
        for &id in &abi.model.record_order {
            let layout = types.arranged(&Type::Named(id)).0;
            types.compounds.insert(id, layout);
        }
        types
    }

    pub fn layout(&self, ty: &Type) -> Layout {
        let number = |size: u32| Layout { size, align: size };
        match ty {
            Type::Primitive(primitive) => number(primitive.size()),
            Type::Boxed(_) | Type::Callback(_) => POINTER,
            Type::Array(item, count) => {
                Layout { size: self.layout(item).size * count, ..self.layout(item) }
            }
            Type::Option(_) => self.arranged(ty).0,
            &Type::Named(id) => match self.abi.model.def(id).kind {
                TypeKind::Enum(_) => number(4),
                TypeKind::Flags(_, bits) => number(u32::from(bits / 8)),
                _ if self.abi.model.is_any_object(id) => TWO_WORDS,
                _ => self.compounds.get(&id).copied().unwrap_or(POINTER),
            },
            _ => TWO_WORDS,
        }
    }

    /// That of a record, a variant or an option, with the offset of each field. The latter two have a
    /// field that says what they hold, and one for that.
    fn arranged(&self, ty: &Type) -> (Layout, Vec<u32>) {
        let model = &self.abi.model;
        let fields = match *ty {
            Type::Named(id) if model.is_record(id) => {
                Vec::from_iter(model.held(id).map(|it| self.layout(it)))
            }
            Type::Named(id) => {
                let largest = model.held(id).map(|it| self.layout(it).size).max().unwrap_or(0);
                vec![Layout { size: 4, align: 4 }, Layout { size: largest, align: 8 }]
            }
            _ => vec![self.layout(&BYTE), self.layout(&ty.inner()[0])],
        };
        offsets(&fields)
    }

    /// Its number in the table, which has all that it holds too.
    pub fn number(&mut self, ty: &Type) -> usize {
        let number = self.reserve(ty);
        while let Some((number, ty)) = self.waiting.pop() {
            (self.all[number].kind, self.all[number].members) = self.describe(&ty);
        }
        number
    }

    /// That of a record with `cancelled` and the `mut` fields of an event, where those lie.
    pub fn changes_of(&mut self, event: TypeId) -> usize {
        let (whole, fields) = (self.number(&Type::Named(event)), self.abi.model.fields(event));
        let mut changes = TableType { ty: None, ..self.all[whole].clone() };
        let mut are_kept = fields.iter().enumerate().map(|(at, field)| at == 0 || field.is_mutable);
        changes.members.retain(|_| are_kept.next() == Some(true));
        self.all.push(changes);
        self.all.len() - 1
    }

    fn reserve(&mut self, ty: &Type) -> usize {
        let number = *self.numbers.entry(format!("{ty:?}")).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(TableType {
                ty: Some(ty.clone()),
                kind: "",
                size: self.layout(ty).size,
                members: Vec::new(),
            });
            self.waiting.push((number, ty.clone()));
        }
        number
    }

    fn member(&mut self, ty: &Type, offset: u32, padding: u32) -> Member {
        Member { ty: Some(self.reserve(ty)), offset, padding }
    }

    fn describe(&mut self, ty: &Type) -> (&'static str, Vec<Member>) {
        let (model, layouts) = (&self.abi.model, &self.abi.layouts);
        match ty {
            Type::Primitive(Primitive::Bool) => ("Bool", Vec::new()),
            Type::Primitive(Primitive::Float(_)) => ("Real", Vec::new()),
            Type::Primitive(_) => ("Whole", Vec::new()),
            Type::String => ("Text", vec![self.member(&BYTE, 0, 0)]),
            Type::Bytes | Type::Callback(_) => ("List", vec![self.member(&BYTE, 0, 0)]),
            Type::List(item) | Type::Slice(item) => ("List", vec![self.member(item, 0, 0)]),
            Type::Array(item, count) => ("Array", vec![self.member(item, 0, *count)]),
            Type::Boxed(inner) => ("Boxed", vec![self.member(inner, 0, 0)]),
            Type::Option(inner) => ("Option", vec![self.member(inner, self.arranged(ty).1[1], 0)]),
            Type::Map(both) => {
                let (layout, offsets) = offsets(&both.each_ref().map(|it| self.layout(it)));
                let members = both
                    .iter()
                    .zip(offsets)
                    .map(|(ty, offset)| self.member(ty, offset, 0))
                    .collect();
                self.all.push(TableType { ty: None, kind: "Record", size: layout.size, members });
                ("Map", vec![Member { ty: Some(self.all.len() - 1), offset: 0, padding: 0 }])
            }
            &Type::Named(id) => match &model.def(id).kind {
                TypeKind::Record(fields) => {
                    let placed = fields.iter().zip(self.arranged(ty).1).enumerate();
                    let member = |(at, (field, offset)): (usize, (&crate::model::Field, u32))| {
                        self.member(&field.ty, offset, layouts.padding_after(id, at))
                    };
                    ("Record", placed.map(member).collect())
                }
                TypeKind::Variant(cases) => {
                    let offset = self.arranged(ty).1[1];
                    let members = cases.iter().map(|case| Member {
                        ty: case.payload.as_ref().map(|it| self.reserve(it)),
                        offset,
                        padding: case.tag,
                    });
                    ("Variant", members.collect())
                }
                _ if model.is_any_object(id) => ("AnyObject", Vec::new()),
                TypeKind::Class { .. } => ("Class", Vec::new()),
                TypeKind::Resource { .. } => ("Resource", Vec::new()),
                _ => ("Whole", Vec::new()),
            },
        }
    }
}

fn offsets(fields: &[Layout]) -> (Layout, Vec<u32>) {
    let (layout, placements) = arrange(fields);
    (layout, placements.iter().map(|it| it.offset).collect())
}
