//! Finds the types that hold themselves through a list, a map or an option. Refuses those that do so
//! in another way, nest too deep or grow too large.

use super::Checker;
use crate::limits;
use crate::model::{Type, TypeId, TypeKind};

#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    Open,
    Done { depth: usize, size: u64 },
}

pub struct Walk {
    marks: Vec<Mark>,
    path: Vec<TypeId>,
}

impl Checker<'_> {
    /// Also puts the records in order, each after those that it holds.
    pub(super) fn check_nesting(&mut self) -> Walk {
        let groups = self.model.groups_of(|id| self.model.is_compound(id));
        let mut ranks = vec![0; self.items.len()];
        for (rank, (ids, is_circle)) in groups.into_iter().enumerate() {
            ids.iter().for_each(|id| ranks[id.0] = rank);
            if is_circle {
                self.add_circle(ids);
            }
        }
        let mut walk = Walk { marks: vec![Mark::Unseen; self.items.len()], path: Vec::new() };
        for id in (0..self.items.len()).map(TypeId) {
            self.visit(id, &mut walk);
        }
        self.model.record_order.sort_by_key(|id| ranks[id.0]);
        walk
    }

    fn add_circle(&mut self, ids: Vec<TypeId>) {
        fn box_option(ty: &mut Type, circle: &[TypeId]) {
            match ty {
                Type::Option(inner)
                    if inner.embedded().is_some_and(|id| circle.binary_search(&id).is_ok()) =>
                {
                    *ty = Type::Boxed(inner.clone());
                }
                Type::Array(item, _) => box_option(item, circle),
                _ => {}
            }
        }
        if ids.len() > limits::CIRCLE_TYPES {
            self.errors.error(
                self.span_of(ids[0]),
                format!("at most {} types hold each other", limits::CIRCLE_TYPES),
            );
        }
        for id in &ids {
            let def = &mut self.model.types[id.0];
            def.circle = Some(self.model.circles.len());
            match &mut def.kind {
                TypeKind::Record(fields) => {
                    fields.iter_mut().for_each(|it| box_option(&mut it.ty, &ids))
                }
                TypeKind::Variant(cases) => cases
                    .iter_mut()
                    .flat_map(|it| &mut it.payload)
                    .for_each(|it| box_option(it, &ids)),
                _ => {}
            }
        }
        self.model.circles.push(ids);
    }

    pub(super) fn check_arrays(&mut self, walk: &Walk) {
        for (span, array) in std::mem::take(&mut self.arrays) {
            if self.size(&array, walk) > limits::RECORD_BYTES {
                self.errors
                    .error(span, format!("this is larger than {} KiB", limits::RECORD_BYTES >> 10));
            }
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
        let (model, circle) = (&self.model, self.model.def(id).circle);
        for ty in model.held(id).filter(|_| model.is_compound(id)) {
            let comes_first = |held| {
                circle.is_none() || model.def(held).circle != circle || ty.embedded() == Some(held)
            };
            ty.each_named(&mut |held| {
                inner.extend((model.is_compound(held) && comes_first(held)).then_some(held))
            });
        }
        inner.sort_unstable();
        inner.dedup();
        walk.path.push(id);
        let mut depth = inner.into_iter().map(|it| self.visit(it, walk) + 1).max().unwrap_or(0);
        walk.path.pop();
        if depth > limits::NESTING {
            depth = self.too_deep(id);
        }
        let sizes = Vec::from_iter(self.model.held(id).map(|ty| self.size(ty, walk))).into_iter();
        let mut size = match self.model.def(id).kind {
            TypeKind::Record(_) => sizes.fold(0, u64::saturating_add),
            TypeKind::Variant(_) => sizes.max().unwrap_or(0).saturating_add(8),
            _ => 0,
        };
        let (limit, why) = circle
            .map_or((limits::RECORD_BYTES, ""), |_| (limits::CIRCLE_BYTES, ", and holds itself"));
        if size > limit {
            let (name, limit) = (&self.model.def(id).name, limit >> 10);
            self.errors
                .error(self.span_of(id), format!("`{name}` is larger than {limit} KiB{why}"));
            size = 0;
        }
        walk.marks[id.0] = Mark::Done { depth, size };
        if self.model.is_compound(id) {
            self.model.record_order.push(id);
        }
        depth
    }

    /// About what a value takes in a record, in any language.
    fn size(&self, ty: &Type, walk: &Walk) -> u64 {
        match ty {
            Type::Primitive(primitive) => primitive.size().into(),
            Type::Option(inner) => self.size(inner, walk).saturating_add(1),
            Type::Array(item, count) => self.size(item, walk).saturating_mul((*count).into()),
            Type::Named(id) if self.model.is_compound(*id) => match walk.marks[id.0] {
                Mark::Done { size, .. } => size,
                _ => 0,
            },
            _ => 8,
        }
    }

    fn report_cycle(&mut self, id: TypeId, path: &[TypeId]) -> usize {
        let cycle = path.iter().skip_while(|&&step| step != id).chain([&id]);
        let names: Vec<&str> = cycle.map(|&step| self.model.def(step).name.as_str()).collect();
        let verb = if self.model.is_compound(id) { "contains" } else { "inherits from" };
        let message = format!("`{}` {verb} itself: {}", names[0], names.join(" -> "));
        let error = self.errors.error(self.items[id.0].name.span, message);
        if self.model.is_compound(id) {
            error.help("it may hold itself through a `list`, a `map` or an `option`");
        }
        0
    }

    fn too_deep(&mut self, id: TypeId) -> usize {
        let name = &self.model.def(id).name;
        let message = format!("`{name}` nests more than {} deep", limits::NESTING);
        self.errors.error(self.span_of(id), message);
        0
    }
}
