//! One API's Rust module while it is being written: its text, and how it names types.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use towbar_abi::CORE_API;

use super::names;
use crate::case::Case;
use crate::emit::code::Code;
use crate::emit::{Reader, documentation, notice};
use crate::lower::{Abi, LoweredApi};
use crate::model::{About, Api, Model, Rules, Signature, Type, TypeId};

pub struct Unit<'a> {
    pub code: Code,
    pub abi: &'a Abi,
    pub model: &'a Model,
    pub index: usize,
    pub api: &'a Api,
    pub lowered: &'a LoweredApi,
    pub reader: Reader,
    type_names: HashMap<TypeId, String>,
}

impl<'a> Unit<'a> {
    /// Starts the module with its notice and its imports.
    pub fn new(abi: &'a Abi, index: usize, reader: Reader, glue: &str) -> Self {
        let (model, api) = (&abi.model, &abi.model.apis[index]);
        let type_names = api.types.iter().map(|&id| (id, names::ty(&model.def(id).name, api)));
        let mut unit = Self {
            code: Code::default(),
            type_names: type_names.collect(),
            lowered: &abi.apis[index],
            abi,
            model,
            index,
            api,
            reader,
        };
        unit.code.line(format!("// {}", notice(api)));
        unit.code.gap();
        unit.code.line(glue);
        unit.import_foreign_types(index);
        unit
    }

    fn import_foreign_types(&mut self, index: usize) {
        let model = self.model;
        let mut taken: BTreeSet<String> = self.type_names.values().cloned().collect();
        taken.extend([names::host_trait(self.api), names::hooks_trait(self.api)]);
        taken.extend(self.api.constants.iter().map(|constant| names::constant(&constant.name)));
        let mut by_api: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for id in model.foreign_types(index) {
            let (def, home) = (model.def(id), &model.apis[model.def(id).api]);
            let name = names::ty(&def.name, home);
            let (import, local) = if taken.insert(name.clone()) {
                (name.clone(), name)
            } else {
                let alias = format!("{}_{name}_", Case::Camel.apply(&home.name));
                (format!("{name} as {alias}"), alias)
            };
            by_api.entry(def.api).or_default().push(import);
            self.type_names.insert(id, local);
        }
        for (api, imports) in by_api {
            self.code.list(&format!("use {}::{{", self.path_of(api)), &imports, "};");
        }
    }

    /// The module that holds another API's bindings.
    pub fn path_of(&self, api: usize) -> String {
        let api = &self.model.apis[api];
        match (api.built_in, self.reader) {
            (true, Reader::Host) => format!("::{}::idl", names::host_crate(api)),
            (true, Reader::Guest) => format!("::{}::idl", names::guest_crate(api)),
            (false, _) => format!("super::{}", names::module(&api.name)),
        }
    }

    pub fn is_core(&self) -> bool {
        self.api.name == CORE_API
    }

    pub fn type_name(&self, id: TypeId) -> &str {
        &self.type_names[&id]
    }

    /// The type of a value that its holder owns.
    pub fn owned(&self, ty: &Type) -> String {
        self.owned_from("", ty)
    }

    /// The same, with `path` before each declared type.
    pub fn owned_from(&self, path: &str, ty: &Type) -> String {
        match ty {
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String => "String".into(),
            Type::Bytes => "Vec<u8>".into(),
            Type::List(item) => format!("Vec<{}>", self.owned_from(path, item)),
            Type::Slice(item) => format!("::towbar_sdk::Items<{}>", self.owned_from(path, item)),
            Type::Option(inner) => format!("Option<{}>", self.owned_from(path, inner)),
            Type::Boxed(inner) => {
                format!("Option<::std::boxed::Box<{}>>", self.owned_from(path, inner))
            }
            Type::Array(item, count) => format!("[{}; {count}]", self.owned_from(path, item)),
            Type::Map(both) => {
                let [key, value] = both.each_ref().map(|it| self.owned_from(path, it));
                format!("glue::Map<{key}, {value}>")
            }
            Type::Named(id) => format!("{path}{}", self.type_name(*id)),
            Type::Callback(signature) => {
                let params = Vec::from_iter(signature.params.iter().map(|it| self.owned(&it.ty)));
                format!("Callback<{}, {}>", tuple(&params), self.result(signature.result.as_ref()))
            }
        }
    }

    /// The trait of a mod's callback.
    pub fn closure(&self, signature: &Signature) -> String {
        let params = match signature.event {
            Some(id) => format!("&mut {}", self.type_name(id)),
            None => Vec::from_iter(signature.params.iter().map(|it| self.owned(&it.ty))).join(", "),
        };
        format!("FnMut({params}) -> Result<{}>", self.result(signature.result.as_ref()))
    }

    pub fn result(&self, ty: Option<&Type>) -> String {
        ty.map_or("()".into(), |ty| self.owned(ty))
    }

    /// A mod's resource is counted, so it is cloned. An engine's is only a key.
    pub fn is_copy(&self, ty: &Type) -> bool {
        let counted = self.reader == Reader::Guest && self.abi.contents.of(ty).resources;
        self.abi.layouts.of(ty, self.model).is_some() && !counted
    }

    pub fn about(&mut self, about: &About, rules: Option<&Rules>) {
        docs(&mut self.code, &documentation(about, rules, self.reader == Reader::Host));
        if let (Some(note), Reader::Guest) = (&about.deprecated, self.reader) {
            self.code.line(format!("#[deprecated = {note:?}]"));
        }
    }
}

pub fn tuple(items: &[String]) -> String {
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

/// Writes a doc comment. Examples in it are not Rust, so `cargo test` must not run them.
pub fn docs(code: &mut Code, lines: &[String]) {
    let mut fenced = false;
    for line in lines {
        let bare = line.trim_start();
        if bare.starts_with("```") || bare.starts_with("~~~") {
            code.line(if fenced { "/// ```" } else { "/// ```text" });
            fenced = !fenced;
        } else {
            let indented_like_code = !fenced && line.len() - bare.len() >= 4;
            code.line(format!("/// {}", if indented_like_code { bare } else { line }));
        }
    }
    if fenced {
        code.line("/// ```");
    }
}

/// Declares an API's module, free of the lints that an engine's own names would trip.
pub fn declare_module(code: &mut Code, api: &Api) {
    code.gap();
    docs(code, &api.docs);
    code.line("#[rustfmt::skip]");
    code.line("#[allow(dead_code, deprecated, missing_docs, nonstandard_style, unused_imports)]");
    code.line("#[allow(clippy::all, clippy::pedantic, clippy::restriction, rustdoc::all)]");
    code.line(format!("pub mod {};", names::module(&api.name)));
}
