//! The APIs as JSON, with their lowering, for generators that are not ours. `docs/idl-json.md` has the format.

use serde_json::{Value as Json, json};
use towbar_abi::form::to_json;

use crate::diagnostics::is_active;
use crate::files::Files;
use crate::lower::{Abi, Group, Hook, Import, Param, Passing, Role};
use crate::model::{
    About, Api, Field, Function, Origin, Purpose, Signature, Type, TypeId, TypeKind, Value,
};

/// It rises only when a key goes or changes its meaning.
const FORMAT: u32 = 1;

pub fn description(abi: &Abi, root: usize) -> Files {
    let (genre, apis) =
        (abi.model.genre, Vec::from_iter((0..=root).map(|index| Writer(abi).api(index))));
    let all = json!({ "format": FORMAT, "one_side": genre.has_one_side, "no_ticks": genre.has_no_ticks, "apis": apis });
    let mut files = Files::default();
    // Such a character can only be within a string.
    let escaped =
        |c| if c != '\n' && is_active(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    files.add("api.json", String::from_iter(format!("{all:#}\n").chars().map(escaped)));
    files
}

/// Both objects' keys, without those that are null.
fn merged(one: Json, other: Json) -> Json {
    let entries = [one, other]
        .into_iter()
        .filter_map(|it| if let Json::Object(entries) = it { Some(entries) } else { None });
    entries.flatten().filter(|entry| !entry.1.is_null()).collect()
}

fn named(name: &str, About { docs, since, deprecated }: &About, more: Json) -> Json {
    let docs = (!docs.is_empty()).then(|| docs.join("\n"));
    merged(json!({ "name": name, "docs": docs, "since": since, "deprecated": deprecated }), more)
}

fn passed(Param { passing, slot, .. }: &Param) -> Json {
    let way = match passing {
        Passing::Slot(_) => "slot",
        Passing::Flat { .. } => "flat",
        Passing::Text | Passing::Bytes | Passing::Array { .. } => "items",
        Passing::Lent { .. } => "lent",
        Passing::Encoded => "encoded",
        Passing::Callback => "callback",
    };
    json!({ "passing": way, "slot": slot })
}

struct Writer<'a>(&'a Abi);

impl Writer<'_> {
    fn api(&self, index: usize) -> Json {
        let (model, lowered) = (&self.0.model, &self.0.apis[index]);
        let api = &model.apis[index];
        let constants = api.constants.iter().map(|it| {
            named(
                &it.name,
                &it.about,
                json!({ "type": self.ty(&it.ty), "value": self.value(&it.ty, &it.value) }),
            )
        });
        let types = api.types.iter().filter(|&&id| model.def(id).purpose != Purpose::Options);
        let own = json!({
            "version": api.version,
            "of_mod": api.origin != Origin::Game,
            "uses": Vec::from_iter(api.uses.iter().map(|&used| &model.apis[used].name)),
            "constants": Vec::from_iter(constants),
            "types": Vec::from_iter(types.map(|&id| self.declared(id))),
            "groups": Vec::from_iter(lowered.groups.iter().map(|it| self.group(api, it))),
            "hooks": Vec::from_iter(lowered.hooks.iter().map(|it| self.hook(api, it))),
        });
        named(&api.name, &About { docs: api.docs.clone(), ..About::default() }, own)
    }

    fn path(&self, id: TypeId) -> String {
        let def = self.0.model.def(id);
        format!("{}.{}", self.0.model.apis[def.api].name, def.name)
    }

    fn ty(&self, ty: &Type) -> Json {
        match ty {
            Type::Primitive(_) | Type::String | Type::Bytes => self.0.model.written(ty, 0).into(),
            Type::Named(id) => self.path(*id).into(),
            Type::List(item) => json!({ "list": self.ty(item) }),
            Type::Slice(item) => json!({ "slice": self.ty(item) }),
            Type::Array(item, count) => json!({ "array": self.ty(item), "count": count }),
            Type::Map(both) => json!({ "map": both.each_ref().map(|it| self.ty(it)) }),
            Type::Option(inner) => json!({ "option": self.ty(inner) }),
            Type::Boxed(inner) => json!({ "option": self.ty(inner), "recursive": true }),
            Type::Callback(signature) => {
                json!({ "callback": self.signature(signature, &[], None) })
            }
        }
    }

    fn value(&self, ty: &Type, value: &Value) -> Json {
        let typed = self.0.layouts.typed(ty, &self.0.model);
        to_json(typed, &typed.encoding(value))
            .ok()
            .and_then(|text| text.parse().ok())
            .unwrap_or_default()
    }

    fn field(&self, field: &Field, more: Json) -> Json {
        let own = json!({ "type": self.ty(&field.ty), "mut": field.is_mutable.then_some(true) });
        let mut all = named(&field.name, &field.about, merged(own, more));
        field.default.iter().for_each(|value| all["default"] = self.value(&field.ty, value));
        all
    }

    fn declared(&self, id: TypeId) -> Json {
        let (def, layout) = (self.0.model.def(id), self.0.layouts.record(id));
        let own = match &def.kind {
            TypeKind::Record(fields) => {
                let offset =
                    |place: usize| json!({ "offset": layout.map(|it| it.1[place].offset) });
                let fields = Vec::from_iter(
                    fields.iter().enumerate().map(|(place, it)| self.field(it, offset(place))),
                );
                json!({ "fields": fields, "size": layout.map(|it| it.0.size), "align": layout.map(|it| it.0.align) })
            }
            TypeKind::Variant(cases) => {
                let own = cases.iter().map(|it| {
                    named(
                        &it.name,
                        &it.about,
                        json!({ "tag": it.tag, "type": it.payload.as_ref().map(|ty| self.ty(ty)) }),
                    )
                });
                json!({ "cases": Vec::from_iter(own) })
            }
            TypeKind::Enum(members) | TypeKind::Flags(members, _) => {
                let members = Vec::from_iter(
                    members
                        .iter()
                        .map(|it| named(&it.name, &it.about, json!({ "value": it.value }))),
                );
                json!({ "members": members, "size": self.0.layouts.of(&Type::Named(id), &self.0.model).map(|it| it.size) })
            }
            TypeKind::Alias(ty) => json!({ "type": ty.as_ref().map(|ty| self.ty(ty)) }),
            TypeKind::Class { base } | TypeKind::Resource { base } => {
                json!({ "base": base.map(|base| self.path(base)) })
            }
        };
        named(&def.name, &def.about, merged(json!({ "kind": def.kind.keyword() }), own))
    }

    fn signature(&self, signature: &Signature, params: &[Param], result: Option<&Param>) -> Json {
        let params = signature
            .params
            .iter()
            .enumerate()
            .map(|(place, it)| self.field(it, params.get(place).map(passed).into()));
        let result = signature
            .result
            .as_ref()
            .map(|ty| merged(json!({ "type": self.ty(ty) }), result.map(passed).into()));
        merged(
            json!({ "params": Vec::from_iter(params) }),
            json!({ "result": result, "event": signature.event.map(|id| self.path(id)) }),
        )
    }

    fn function(
        &self,
        Function { name, about, rules, .. }: &Function,
        signature: Json,
        more: Json,
    ) -> Json {
        let own = json!({ "side": rules.side.map(|it| it.to_string()), "needs": rules.capability, "fuel": rules.cost });
        named(name, about, merged(merged(own, signature), more))
    }

    fn import(&self, import: &Import) -> Json {
        let function = &import.function;
        let own = json!({
            "import": import.field(),
            "wasm_type": import.signature(),
            "receiver": function.has_receiver,
            "implied": import.role != Role::Declared,
            "infallible": function.rules.infallible,
            "scoped": function.rules.scoped,
        });
        self.function(
            function,
            self.signature(&function.signature, import.declared_params(), import.result.as_ref()),
            own,
        )
    }

    fn group(&self, api: &Api, group: &Group) -> Json {
        let module =
            || api.modules.iter().find(|it| it.name == group.name).map(|it| it.kind.keyword());
        let kind = group.ty.map(|id| self.0.model.def(id).kind.keyword()).or_else(module);
        let functions = Vec::from_iter(group.imports.iter().map(|it| self.import(it)));
        named(&group.name, &group.about, json!({ "kind": kind, "functions": functions }))
    }

    fn hook(&self, api: &Api, hook: &Hook) -> Json {
        let own = json!({ "export": hook.export(), "symbol": hook.symbol(api), "wasm_type": hook.signature(), "size_slot": hook.size_slot });
        self.function(
            &hook.function,
            self.signature(&hook.function.signature, &hook.params, None),
            own,
        )
    }
}
