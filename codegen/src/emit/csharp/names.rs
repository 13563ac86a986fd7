//! IDL names as C# identifiers, and literals.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use crate::case::{Case, Words};
use crate::lower::{Abi, Group, Import};
use crate::model::{Api, Field, Model, Type, TypeId};

static KEYWORDS: Words = Words::new(
    "abstract as base bool break byte case catch char checked class const continue decimal default
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if
    implicit in int interface internal is lock long namespace new null object operator out override
    params private protected public readonly ref return sbyte sealed short sizeof stackalloc static
    string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual
    void volatile while",
);

/// Gives out names, each once. One that is taken gains a `_`.
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn beside<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self(taken.into_iter().map(String::from).collect())
    }

    pub fn take(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// The names that more than one part of the file must agree on.
pub struct Names {
    /// The class that an engine makes, and the one that marshals for it.
    pub host: String,
    pub bindings: String,
    /// Those that are declared in each API's namespace.
    pub scopes: Vec<Scope>,
    /// Of each API's interface, and of the class of its constants.
    pub apis: Vec<[String; 2]>,
    types: HashMap<TypeId, String>,
    /// By the API and the function's name in it.
    members: HashMap<(usize, String), String>,
    callbacks: HashMap<(usize, String, String), String>,
    /// The method that finds an object of a lasting class.
    pub finders: HashMap<TypeId, String>,
}

pub fn namespace(api: &Api) -> String {
    format!("Towbar.Apis.{}", Case::Camel.apply(&api.name))
}

pub fn is_lasting(model: &Model, id: TypeId) -> bool {
    model.def(id).functions.iter().any(|function| function.lasting.is_some())
}

/// The property by which an object may say that it is not of a derived class just now.
pub fn test(model: &Model, id: TypeId) -> String {
    format!("Is{}", Case::Camel.apply(&model.def(id).name))
}

impl Names {
    pub fn new(abi: &Abi, root: usize) -> Self {
        let (model, game) = (&abi.model, Case::Camel.apply(&abi.model.apis[root].name));
        let (host, bindings) = (format!("{game}Host"), format!("{game}Bindings"));
        let (scopes, apis, types, members, callbacks, finders) = Default::default();
        let mut names = Self { host, bindings, scopes, apis, types, members, callbacks, finders };
        for (index, api) in model.apis[..=root].iter().enumerate() {
            let own = Case::Camel.apply(&api.name);
            let mut scope = Scope::beside([&*names.host, &names.bindings]);
            names
                .apis
                .push([format!("I{own}Api"), format!("{own}Constants")].map(|it| scope.take(it)));
            for &id in &api.types {
                let mark = if model.is_handle(&Type::Named(id)) { "I" } else { "" };
                names.types.insert(
                    id,
                    scope.take(format!("{mark}{}", Case::Camel.apply(&model.def(id).name))),
                );
            }
            let mut of_game = Scope::beside([]);
            for group in &abi.apis[index].groups {
                names.group(model, (index, group), [&mut scope, &mut of_game]);
            }
            names.scopes.push(scope);
        }
        names
    }

    fn group(
        &mut self,
        model: &Model,
        (api, group): (usize, &Group),
        [in_namespace, of_game]: [&mut Scope; 2],
    ) {
        let owner = Case::Camel.apply(&group.name);
        let implied = group.ty.map(|id| match model.base(id) {
            Some(_) => test(model, id),
            None if model.is_resource(id) => "Release".into(),
            None => "LastingKey".into(),
        });
        let mut of_object = Scope::beside(implied.as_deref());
        for import in group.declared() {
            let function = &import.function;
            let own = Case::Camel.apply(function.property.as_ref().unwrap_or(&function.name));
            let getter = function.property.as_ref().map(|it| (api, format!("{}.{it}", group.name)));
            let name = match getter.and_then(|getter| self.members.get(&getter)) {
                Some(property) => property.clone(),
                None if function.has_receiver => of_object.take(own.clone()),
                None => of_game.take(format!("{owner}{own}")),
            };
            self.members.insert((api, import.name.clone()), name);
            for (param, _) in import.callbacks().filter(|_| !import.is_of_host()) {
                let name =
                    in_namespace.take(format!("{owner}{own}{}", Case::Camel.apply(&param.name)));
                self.callbacks.insert((api, import.name.clone(), param.name.clone()), name);
            }
        }
        if let Some(id) = group.ty.filter(|&id| is_lasting(model, id)) {
            self.finders.insert(id, of_game.take(format!("Find{owner}")));
        }
    }

    pub fn ty(&self, id: TypeId) -> &str {
        &self.types[&id]
    }

    pub fn member(&self, api: usize, import: &Import) -> &str {
        &self.members[&(api, import.name.clone())]
    }

    pub fn callback(&self, api: usize, import: &Import, param: &str) -> &str {
        &self.callbacks[&(api, import.name.clone(), param.to_owned())]
    }

    /// A record's fields or a variant's cases. Neither may have the name of its type.
    pub fn parts(&self, model: &Model, id: TypeId) -> Vec<String> {
        let payload = (!model.cases(id).is_empty()).then_some("Value");
        let mut scope = Scope::beside(payload.into_iter().chain([self.ty(id)]));
        let fields = model.fields(id).iter().map(|it| &it.name);
        let parts = fields.chain(model.cases(id).iter().map(|it| &it.name));
        parts.map(|name| scope.take(Case::Camel.apply(name))).collect()
    }
}

/// None ends with a `_`, as the bindings' own do.
pub fn param(field: &Field) -> String {
    let mut name = Case::Camel.apply(&field.name);
    name[..1].make_ascii_lowercase();
    if KEYWORDS.contains(&name) { format!("@{name}") } else { name }
}

pub fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') if !b"\"\\".contains(&byte) => quoted.push(byte.into()),
            _ => _ = write!(quoted, "\\u{unit:04x}"),
        }
    }
    quoted + "\""
}
