//! The hash of a function's types. Changing anything here breaks every built mod.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use crate::model::{Channel, Model, Rules, Signature, Type, TypeId, TypeKind, VariantCase};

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
        for (group, _) in model.groups_of(|id| model.is_record(id)) {
            let hashes = Vec::from_iter(group.iter().map(|&id| (id, prints.record(id))));
            prints.records.extend(hashes);
        }
        prints
    }

    /// Records that hold each other are written one after another, as they are met from this one.
    fn record(&self, id: TypeId) -> String {
        let (mut met, mut texts) = (vec![id], Vec::new());
        while let Some(&next) = met.get(texts.len()) {
            let fields = self
                .model
                .fields(next)
                .iter()
                .map(|it| format!("{}:{}", it.name, self.text_among(&it.ty, &mut met)));
            texts.push(Vec::from_iter(fields).join(","));
        }
        hex::encode(Sha256::digest(texts.join(";")))
    }

    pub fn of(&self, receiver: Option<TypeId>, signature: &Signature, rules: &Rules) -> u32 {
        let prefix = match rules {
            Rules { infallible: true, .. } => "infallible ",
            Rules { scoped: true, .. } => "scoped ",
            _ => "",
        };
        hash(&format!("{prefix}{}", self.function(receiver, signature)))
    }

    pub fn of_case(&self, case: &VariantCase) -> u32 {
        hash(&format!(
            "{}:{}",
            case.name,
            case.payload.as_ref().map(|ty| self.text(ty)).unwrap_or_default()
        ))
    }

    pub fn of_channel(&self, channel: &Channel) -> u32 {
        let class = channel.class.map(|id| format!(" per {}", self.text(&Type::Named(id))));
        hash(&format!(
            "channel {}{}",
            self.text(&Type::Named(channel.item)),
            class.unwrap_or_default()
        ))
    }

    fn function(&self, receiver: Option<TypeId>, signature: &Signature) -> String {
        let own = signature
            .params
            .iter()
            .map(|it| format!("{}{}", if it.is_mutable { "mut " } else { "" }, self.text(&it.ty)));
        let params =
            Vec::from_iter(receiver.map(|id| self.text(&Type::Named(id))).into_iter().chain(own))
                .join(",");
        match &signature.result {
            _ if signature.event.is_some() => format!("event({params})"),
            Some(result) => format!("fn({params})->{}", self.text(result)),
            None => format!("fn({params})"),
        }
    }

    fn text(&self, ty: &Type) -> String {
        self.text_among(ty, &mut Vec::new())
    }

    /// A record that has no hash yet goes by its place among those that have been `met`.
    fn text_among(&self, ty: &Type, met: &mut Vec<TypeId>) -> String {
        let inner = Vec::from_iter(ty.inner().iter().map(|it| self.text_among(it, met))).join(",");
        match ty {
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String => "string".into(),
            Type::Bytes => "bytes".into(),
            Type::List(_) => format!("list<{inner}>"),
            Type::Array(_, count) => format!("array<{inner},{count}>"),
            Type::Map(_) => format!("map<{inner}>"),
            Type::Slice(_) => format!("slice<{inner}>"),
            Type::Option(_) | Type::Boxed(_) => format!("option<{inner}>"),
            Type::Callback(inner) => self.function(None, inner),
            Type::Named(id) => {
                let def = self.model.def(*id);
                let kind = match &def.kind {
                    TypeKind::Record(_) if let Some(hash) = self.records.get(id) => {
                        return format!("record {hash}");
                    }
                    TypeKind::Record(_) => {
                        met.extend((!met.contains(id)).then_some(*id));
                        return format!(
                            "record #{}",
                            met.iter().take_while(|it| *it != id).count()
                        );
                    }
                    TypeKind::Flags(_, 64) => "flags64",
                    other => other.keyword(),
                };
                format!("{kind} {}.{}", self.model.apis[def.api].name, def.name)
            }
        }
    }
}
