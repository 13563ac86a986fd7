//! The hash of a function's types. Changing anything here breaks every built mod.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use crate::model::{Channel, Field, Model, Type, TypeId, TypeKind};

pub struct Fingerprints<'a> {
    model: &'a Model,
    /// A record stands for the hash of its fields, so that nesting cannot make a text explode.
    records: HashMap<TypeId, String>,
}

fn hash(text: &str) -> u32 {
    let hash = Sha256::digest(text);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

impl<'a> Fingerprints<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut prints = Self { model, records: HashMap::new() };
        for &id in &model.record_order {
            let field = |field: &Field| format!("{}:{}", field.name, prints.text(&field.ty));
            let fields: Vec<String> = model.fields(id).iter().map(field).collect();
            prints.records.insert(id, hex::encode(Sha256::digest(fields.join(","))));
        }
        prints
    }

    pub fn of<'f>(
        &self,
        params: impl IntoIterator<Item = &'f Field>,
        result: Option<&Type>,
        infallible: bool,
    ) -> u32 {
        let prefix = if infallible { "infallible " } else { "" };
        hash(&format!("{prefix}{}", self.function(params, result)))
    }

    pub fn of_channel(&self, channel: &Channel) -> u32 {
        let class = channel.class.map(|id| format!(" per {}", self.text(&Type::Named(id))));
        hash(&format!(
            "channel {}{}",
            self.text(&Type::Named(channel.item)),
            class.unwrap_or_default()
        ))
    }

    fn function<'f>(
        &self,
        params: impl IntoIterator<Item = &'f Field>,
        result: Option<&Type>,
    ) -> String {
        let params: Vec<String> = params.into_iter().map(|param| self.text(&param.ty)).collect();
        let result = result.map(|ty| format!("->{}", self.text(ty))).unwrap_or_default();
        format!("fn({}){result}", params.join(","))
    }

    fn text(&self, ty: &Type) -> String {
        match ty {
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String => "string".into(),
            Type::Bytes => "bytes".into(),
            Type::List(item) => format!("list<{}>", self.text(item)),
            Type::Slice(item) => format!("slice<{}>", self.text(item)),
            Type::Option(inner) => format!("option<{}>", self.text(inner)),
            Type::Callback(inner) => self.function(&inner.params, inner.result.as_ref()),
            Type::Named(id) => {
                let def = self.model.def(*id);
                let kind = match def.kind {
                    TypeKind::Record(_) => return format!("record {}", self.records[id]),
                    TypeKind::Enum(_) => "enum",
                    TypeKind::Flags(_) => "flags",
                    TypeKind::Class { .. } => "class",
                    TypeKind::Resource => "resource",
                };
                format!("{kind} {}.{}", self.model.apis[def.api].name, def.name)
            }
        }
    }
}
