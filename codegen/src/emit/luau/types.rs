//! How each type is spelt and declared.

use std::collections::HashSet;

use super::Unit;
use crate::model::{Field, Primitive, Purpose, Signature, Type, TypeId, TypeKind};

impl Unit<'_> {
    pub(super) fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Primitive(Primitive::Bool) => "boolean".into(),
            Type::Primitive(_) => "number".into(),
            Type::String | Type::Bytes => "string".into(),
            Type::Slice(_) => "buffer".into(),
            Type::List(item) | Type::Array(item, _) => format!("{{ {} }}", self.spell(item)),
            Type::Map(both) => {
                format!("{{ [{}]: {} }}", self.spell(&both[0]), self.spell(&both[1]))
            }
            Type::Option(inner) | Type::Boxed(inner) => match **inner {
                // An option of an option has its value in a list, so that two kinds of none differ.
                Type::Option(_) | Type::Boxed(_) => format!("{{ {} }}?", self.spell(inner)),
                Type::Callback(_) => format!("({})?", self.spell(inner)),
                _ => format!("{}?", self.spell(inner)),
            },
            Type::Callback(signature) => self.spell_handler(signature, ""),
            Type::Named(id) => match self.model.def(*id) {
                def if !def.is_provided || def.name == "Vec4" => self.names.of_type(*id).into(),
                def if def.name.starts_with("Vec") => "vector".into(),
                def if def.name.starts_with("Any") => "any".into(),
                def => format!("Towbar{}_", def.name),
            },
        }
    }

    /// `silence` follows the result's type.
    pub(super) fn spell_handler(&self, signature: &Signature, silence: &str) -> String {
        if let Some(event) = signature.event {
            return format!("(event: {}) -> ()", self.names.of_type(event));
        }
        let param = |it: &Field| format!("{}: {}", self.names.member(&it.name), self.spell(&it.ty));
        let result = signature.result.as_ref().map(|ty| match ty.is_option() {
            true => self.spell(ty),
            false => self.spell(ty) + silence,
        });
        let params = Vec::from_iter(signature.params.iter().map(param)).join(", ");
        format!("({params}) -> {}", result.unwrap_or("()".into()))
    }

    pub(super) fn types(&mut self, api: usize) {
        let mut declared = HashSet::new();
        for &id in &self.model.apis[api].types {
            // A base must come first.
            let line = Vec::from_iter([id].into_iter().chain(self.model.ancestors(id)));
            for id in line.into_iter().rev().filter(|&it| self.model.def(it).api == api) {
                if declared.insert(id) {
                    self.declare(id);
                }
            }
        }
    }

    fn declare(&mut self, id: TypeId) {
        let (def, names) = (self.model.def(id), self.names);
        if def.purpose == Purpose::Options {
            return;
        }
        let (head, spelt) =
            (format!("export type {} =", names.of_type(id)), self.spell(&Type::Named(id)));
        self.code.gap();
        self.about(&def.about, None);
        match &def.kind {
            _ if spelt != names.of_type(id) => self.code.line(format!("{head} {spelt}")),
            TypeKind::Record(fields) => {
                self.code.open(format!("{head} {{"));
                for Field { name, about, ty, .. } in fields {
                    self.about(about, None);
                    self.code.line(format!("{}: {},", names.member(name), self.spell(ty)));
                }
                self.code.close("}");
            }
            TypeKind::Flags(members, _) => {
                self.code.open(format!("{head} {{"));
                for member in members {
                    self.about(&member.about, None);
                    self.code.line(format!("{}: boolean?,", names.member(&member.name)));
                }
                self.code.close("}");
            }
            TypeKind::Variant(cases) => self.union(
                &head,
                Vec::from_iter(cases.iter().map(|case| {
                    let value =
                        case.payload.as_ref().map(|it| format!(", value: {}", self.spell(it)));
                    format!("{{ kind: {:?}{} }}", case.name, value.unwrap_or_default())
                })),
            ),
            TypeKind::Enum(members) => {
                self.union(&head, members.iter().map(|it| format!("{:?}", it.name)).collect())
            }
            TypeKind::Alias(ty) => {
                let spelt = ty.as_ref().map_or("never".into(), |ty| self.spell(ty));
                self.code.line(format!("{head} {spelt}"));
            }
            TypeKind::Class { .. } | TypeKind::Resource { .. } => self.methods(id),
        }
    }

    fn union(&mut self, head: &str, cases: Vec<String>) {
        if cases.len() < 2 {
            return self.code.line(format!("{head} {}", cases.first().map_or("never", |it| it)));
        }
        self.code.open(head);
        cases.iter().for_each(|case| self.code.line(format!("| {case}")));
        self.code.dedent();
    }
}
