//! The nodes of types.

use super::{Builder, Kind, NONE, Node, Part};
use crate::model::{Member, Primitive, Type, TypeId, TypeKind};

impl Builder<'_> {
    pub(super) fn ty(&mut self, ty: &Type) -> u32 {
        let size = |ty: &Type| self.abi.layouts.of(ty, &self.abi.model).map_or(0, |it| it.size);
        let (kind, number) = match ty {
            Type::Named(id) => return self.declared_type(*id),
            Type::Callback(signature) => {
                let handler = self.handler("callback", signature);
                return self.add(handler);
            }
            Type::Primitive(Primitive::Bool) => (Kind::Bool, 1),
            Type::Primitive(Primitive::Unsigned(_)) => (Kind::Unsigned, size(ty)),
            Type::Primitive(Primitive::Signed(_)) => (Kind::Signed, size(ty)),
            Type::Primitive(Primitive::Float(32)) => (Kind::F32, 4),
            Type::Primitive(Primitive::Float(_)) => (Kind::F64, 8),
            Type::String => (Kind::Text, 0),
            Type::Bytes => (Kind::Bytes, 0),
            Type::List(_) => (Kind::List, 0),
            Type::Array(_, length) => (Kind::Array, *length),
            Type::Slice(item) => (Kind::Slice, size(item)),
            Type::Option(_) | Type::Boxed(_) => (Kind::Option, 0),
            Type::Map(_) => (Kind::Map, 0),
        };
        let parts = Vec::from_iter(ty.inner().iter().map(|inner| Part::new("", self.ty(inner))));
        let node = Node { number, ..Node::new(kind, "").with(parts) };
        self.unnamed.get(&node).copied().unwrap_or_else(|| {
            let added = self.add(node.clone());
            *self.unnamed.entry(node).or_insert(added)
        })
    }

    /// It has its number before its parts are looked at, since those may lead back to it.
    fn declared_type(&mut self, id: TypeId) -> u32 {
        if let Some(&known) = self.declared.get(&id) {
            return known;
        }
        let number = self.add(Node::new(Kind::Record, ""));
        self.declared.insert(id, number);
        self.graph.nodes[number as usize] = self.described(id, number);
        number
    }

    fn described(&mut self, id: TypeId, own: u32) -> Node {
        let (model, layouts, names) = (&self.abi.model, &self.abi.layouts, self.names);
        let (def, node) = (model.def(id), |kind: Kind| Node::new(kind, names.of_type(id)));
        let numbered =
            |name: &str, node: u32, number: u64| Part { number, ..Part::new(name, node) };
        match (&def.kind, def.is_provided.then_some(&*def.name)) {
            (_, Some("Vec2")) => node(Kind::Vec2),
            (_, Some("Vec3")) => node(Kind::Vec3),
            (_, Some("Quat")) => node(Kind::Quat),
            (_, Some("Mat4")) => node(Kind::Mat4),
            (_, Some("AnyObject")) => node(Kind::AnyObject),
            (_, Some("Any")) => {
                let object = model.any_object().map(|it| self.declared_type(it));
                node(Kind::Any).with(object.map(|it| Part::new("", it)))
            }
            (TypeKind::Record(fields), _) => {
                let parts = fields.iter().enumerate().map(|(place, field)| {
                    let padding = layouts.padding_after(id, place).into();
                    numbered(&names.member(&field.name), self.ty(&field.ty), padding)
                });
                let number = layouts.record(id).map_or(0, |it| it.0.size);
                Node { number, ..node(Kind::Record).with(parts) }
            }
            (TypeKind::Variant(cases), _) => node(Kind::Variant).with(cases.iter().map(|case| {
                let payload = case.payload.as_ref().map_or(NONE, |ty| self.ty(ty));
                numbered(&case.name, payload, case.tag.into())
            })),
            (TypeKind::Enum(members), _) => {
                let part = |it: &Member| numbered(&it.name, NONE, u64::from(it.value as u32));
                node(Kind::Enum).with(members.iter().map(part))
            }
            (TypeKind::Flags(members, bits), _) => {
                let part = |it: &Member| numbered(&names.member(&it.name), NONE, it.value as u64);
                let number = u32::from(bits / 8);
                Node { number, ..node(Kind::Flags).with(members.iter().map(part)) }
            }
            (TypeKind::Class { base } | TypeKind::Resource { base }, _) => {
                let bytes = format!("{}.{}", model.apis[def.api].name, def.name).into();
                let mut parts =
                    vec![Part { bytes, ..Part::new("top", self.declared_type(model.root(id))) }];
                if base.is_none() {
                    parts.push(Part::new("methods", self.add(node(Kind::Module))));
                    let class = model.is_class(id).then(|| (def.name.clone(), own));
                    self.graph.top_classes.extend(class);
                }
                node(if model.is_class(id) { Kind::Class } else { Kind::Resource }).with(parts)
            }
            (TypeKind::Alias(_), _) => unreachable!("each use of an alias has been replaced"),
        }
    }
}
