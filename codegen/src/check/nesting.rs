//! Refuses records and classes that contain themselves, nest too deep or grow too large.

use super::Checker;
use crate::limits;
use crate::model::{Type, TypeId, TypeKind};

#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    Open,
    Done { depth: usize, size: u64 },
}

struct Walk {
    marks: Vec<Mark>,
    path: Vec<TypeId>,
}

impl Checker<'_> {
    /// Also puts the records in order, each after those that it holds.
    pub(super) fn check_nesting(&mut self) {
        let mut walk = Walk { marks: vec![Mark::Unseen; self.items.len()], path: Vec::new() };
        for id in (0..self.items.len()).map(TypeId) {
            self.visit(id, &mut walk);
        }
    }

    /// The depth of a type. After an error it is 0, so that one cause gives one message.
    fn visit(&mut self, id: TypeId, walk: &mut Walk) -> usize {
        match walk.marks[id.0] {
            Mark::Done { depth, .. } => return depth,
            Mark::Open => return self.report_cycle(id, &walk.path),
            Mark::Unseen if walk.path.len() > limits::NESTING => {
                return self.too_deep(walk.path[0]);
            }
            Mark::Unseen => walk.marks[id.0] = Mark::Open,
        }
        let mut inner: Vec<TypeId> = self.model.base(id).into_iter().collect();
        for field in self.model.fields(id) {
            field.ty.each_named(&mut |held| inner.extend(self.is_record(held).then_some(held)));
        }
        inner.sort_unstable();
        inner.dedup();
        walk.path.push(id);
        let mut depth = inner.into_iter().map(|it| self.visit(it, walk) + 1).max().unwrap_or(0);
        walk.path.pop();
        if depth > limits::NESTING {
            depth = self.too_deep(id);
        }
        let mut size = self.model.fields(id).iter().map(|it| self.size(&it.ty, walk)).sum();
        if size > limits::RECORD_BYTES {
            let (name, limit) = (&self.model.def(id).name, limits::RECORD_BYTES >> 10);
            self.errors.error(self.span_of(id), format!("`{name}` is larger than {limit} KiB"));
            size = 0;
        }
        walk.marks[id.0] = Mark::Done { depth, size };
        if self.is_record(id) {
            self.model.record_order.push(id);
        }
        depth
    }

    /// About what a value takes in a record, in any language.
    fn size(&self, ty: &Type, walk: &Walk) -> u64 {
        match ty {
            Type::Primitive(primitive) => primitive.size().into(),
            Type::Option(inner) => 1 + self.size(inner, walk),
            Type::Named(id) if self.is_record(*id) => match walk.marks[id.0] {
                Mark::Done { size, .. } => size,
                _ => 0,
            },
            _ => 8,
        }
    }

    fn is_record(&self, id: TypeId) -> bool {
        matches!(self.model.def(id).kind, TypeKind::Record(_))
    }

    fn report_cycle(&mut self, id: TypeId, path: &[TypeId]) -> usize {
        let cycle = path.iter().skip_while(|&&step| step != id).chain([&id]);
        let names: Vec<&str> = cycle.map(|&step| self.model.def(step).name.as_str()).collect();
        let verb = if self.is_record(id) { "contains" } else { "inherits from" };
        let message = format!("`{}` {verb} itself: {}", names[0], names.join(" -> "));
        self.errors.error(self.span_of(id), message);
        0
    }

    fn too_deep(&mut self, id: TypeId) -> usize {
        let name = &self.model.def(id).name;
        let message = format!("`{name}` nests more than {} deep", limits::NESTING);
        self.errors.error(self.span_of(id), message);
        0
    }
}
