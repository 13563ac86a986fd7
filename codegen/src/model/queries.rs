//! What the layers ask of the model.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Field, Function, Model, Type, TypeDef, TypeId, TypeKind, Value, VariantCase};

impl Model {
    pub fn def(&self, id: TypeId) -> &TypeDef {
        &self.types[id.0]
    }

    /// A record's fields. Other types have none.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        if let TypeKind::Record(fields) = &self.def(id).kind { fields } else { &[] }
    }

    pub fn cases(&self, id: TypeId) -> &[VariantCase] {
        if let TypeKind::Variant(cases) = &self.def(id).kind { cases } else { &[] }
    }

    /// The types of a record's fields, of a variant's payloads, or that an alias stands for.
    pub fn held(&self, id: TypeId) -> impl Iterator<Item = &Type> {
        let payloads = self.cases(id).iter().filter_map(|case| case.payload.as_ref());
        let aliased = if let TypeKind::Alias(ty) = &self.def(id).kind { ty.as_ref() } else { None };
        self.fields(id).iter().map(|field| &field.ty).chain(payloads).chain(aliased)
    }

    pub fn base(&self, id: TypeId) -> Option<TypeId> {
        match self.def(id).kind {
            TypeKind::Class { base } | TypeKind::Resource { base } => base,
            _ => None,
        }
    }

    /// The base of a class or a resource, that one's base, and so on.
    pub fn ancestors(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(self.base(id), |&id| self.base(id))
    }

    /// The top of its line, which may be itself.
    pub fn root(&self, id: TypeId) -> TypeId {
        self.ancestors(id).last().unwrap_or(id)
    }

    pub fn is_handle(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Named(id) if self.is_class(id) || self.is_resource(id))
    }

    pub fn is_class(&self, id: TypeId) -> bool {
        matches!(self.def(id).kind, TypeKind::Class { .. })
    }

    pub fn is_resource(&self, id: TypeId) -> bool {
        matches!(self.def(id).kind, TypeKind::Resource { .. })
    }

    pub fn is_record(&self, id: TypeId) -> bool {
        matches!(self.def(id).kind, TypeKind::Record(_))
    }

    /// Whether it is a record or a variant.
    pub fn is_compound(&self, id: TypeId) -> bool {
        matches!(self.def(id).kind, TypeKind::Record(_) | TypeKind::Variant(_))
    }

    /// A mod computes with vectors and matrices, so its SDK has its own types for them.
    pub fn is_maths(&self, id: TypeId) -> bool {
        self.def(id).is_provided && self.is_record(id)
    }

    /// Whether it is what `any` stands for. That never gains a case.
    pub fn is_any(&self, id: TypeId) -> bool {
        self.def(id).is_provided && !self.cases(id).is_empty()
    }

    pub fn is_any_object(&self, id: TypeId) -> bool {
        self.def(id).is_provided && self.is_class(id)
    }

    pub fn any_object(&self) -> Option<TypeId> {
        self.apis[0].types.iter().copied().find(|&id| self.is_any_object(id))
    }

    /// The parts of a [`Value::Parts`], each with its type.
    pub fn parts_of<'a>(
        &'a self,
        ty: &'a Type,
        parts: &'a [Value],
    ) -> impl Iterator<Item = (&'a Type, &'a Value)> {
        let type_at = move |place: usize| match ty {
            Type::Named(id) => &self.fields(*id)[place].ty,
            _ => ty.inner().first().unwrap_or(&super::BYTE),
        };
        parts.iter().enumerate().map(move |(place, part)| (type_at(place), part))
    }

    /// Every function and hook of an API.
    pub fn functions(&self, api: usize) -> impl Iterator<Item = &Function> {
        let api = &self.apis[api];
        let methods = api.types.iter().flat_map(|&id| &self.def(id).functions);
        methods.chain(api.modules.iter().flat_map(|module| &module.functions)).chain(&api.hooks)
    }

    /// The types of other APIs that one's declarations name.
    pub fn foreign_types(&self, api: usize) -> BTreeSet<TypeId> {
        let mut used = BTreeSet::new();
        let mut note = |id: TypeId| used.extend((self.def(id).api != api).then_some(id));
        self.functions(api).for_each(|function| function.signature.each_named(&mut note));
        for &id in &self.apis[api].types {
            self.held(id).for_each(|ty| ty.each_named(&mut note));
            self.ancestors(id).for_each(&mut note);
            for field in self.fields(id) {
                field
                    .default
                    .iter()
                    .for_each(|value| self.each_named_in(&field.ty, value, &mut note));
            }
        }
        used
    }

    /// Those that a literal of a value names.
    fn each_named_in(&self, ty: &Type, value: &Value, visit: &mut dyn FnMut(TypeId)) {
        ty.each_named(visit);
        match (ty, value) {
            (_, Value::Option(Some(inner))) => self.each_named_in(&ty.inner()[0], inner, visit),
            (_, Value::Parts(parts)) => {
                self.parts_of(ty, parts).for_each(|(ty, part)| self.each_named_in(ty, part, visit))
            }
            (Type::Named(id), Value::Case(place, Some(inner))) => {
                self.cases(*id)[*place]
                    .payload
                    .iter()
                    .for_each(|ty| self.each_named_in(ty, inner, visit));
            }
            _ => {}
        }
    }

    /// These types, and all that they hold or inherit from.
    pub fn closure(&self, mut open: Vec<TypeId>) -> BTreeSet<TypeId> {
        let mut all = BTreeSet::new();
        while let Some(id) = open.pop() {
            if all.insert(id) {
                self.held(id).for_each(|ty| ty.each_named(&mut |id| open.push(id)));
                open.extend(self.base(id));
            }
        }
        all
    }

    /// The chosen types in groups that hold each other, each group after all that it holds. With each
    /// is whether it goes round in a circle.
    pub fn groups_of(&self, is_chosen: impl Fn(TypeId) -> bool) -> Vec<(Vec<TypeId>, bool)> {
        let mut graph = DiGraph::<(), ()>::new();
        self.types.iter().for_each(|_| _ = graph.add_node(()));
        for id in (0..self.types.len()).map(TypeId).filter(|&id| is_chosen(id)) {
            let mut link =
                |held: TypeId| _ = graph.add_edge(NodeIndex::new(id.0), NodeIndex::new(held.0), ());
            self.held(id).for_each(|ty| ty.each_named(&mut link));
        }
        let group = |nodes: Vec<NodeIndex>| {
            let is_circle = nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]);
            let mut ids = Vec::from_iter(nodes.iter().map(|node| TypeId(node.index())));
            ids.sort();
            is_chosen(ids[0]).then_some((ids, is_circle))
        };
        kosaraju_scc(&graph).into_iter().filter_map(group).collect()
    }
}
