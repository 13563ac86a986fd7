//! From syntax trees to the model. It goes on after an error, so that one run shows them all.

mod attributes;
mod channels;
mod defaults;
mod events;
mod functions;
mod genre;
mod lasting;
mod nesting;
mod scope;
mod services;
mod types;
mod values;

use std::collections::{BTreeSet, HashMap};

use crate::contents::Contents;
use crate::diagnostics::{Diagnostics, Span};
use crate::model::{Api, Model, Module, ModuleKind, Origin, Type, TypeDef, TypeId, TypeKind};
use crate::sources::Source;
use crate::syntax::tree::{self, ItemKind};
use attributes::{Place, marked};
use functions::Owner;
use scope::Scope;
pub use scope::collide;

struct Checker<'a> {
    sources: &'a [Source],
    errors: &'a mut Diagnostics,
    model: Model,
    /// The types of each API, by name.
    names: Vec<HashMap<&'a str, TypeId>>,
    /// The names of each API's declarations.
    scopes: Vec<Scope>,
    /// The declaration of each type that has one.
    items: Vec<&'a tree::Item>,
    /// The aliases that are being resolved.
    unresolved: Vec<TypeId>,
    refused_aliases: BTreeSet<TypeId>,
    /// Each array that has been written. Its size is known only once the records' are.
    arrays: Vec<(Span, Type)>,
    contents: Contents,
    /// The API being checked.
    api: usize,
}

/// The model is fit to lower only if nothing was reported.
pub fn check(sources: &[Source], errors: &mut Diagnostics) -> Model {
    let mut checker = Checker {
        sources,
        errors,
        model: Model::default(),
        names: Vec::new(),
        scopes: Vec::new(),
        items: Vec::new(),
        unresolved: Vec::new(),
        refused_aliases: BTreeSet::new(),
        arrays: Vec::new(),
        contents: Contents::default(),
        api: 0,
    };
    for source in sources {
        checker.declare(source);
    }
    checker.read_genre();
    for id in (0..checker.items.len()).map(TypeId) {
        checker.define_type(id);
    }
    let sizes = checker.check_nesting();
    checker.contents = Contents::new(&checker.model);
    for (api, source) in sources.iter().enumerate() {
        checker.api = api;
        checker.define_the_rest(source);
    }
    checker.check_arrays(&sizes);
    checker.fit_core_to_genre();
    if checker.errors.is_empty() {
        checker.tag_cases();
    }
    checker.model
}

impl<'a> Checker<'a> {
    /// Gives each type its id first, so that order of declaration does not matter.
    fn declare(&mut self, source: &'a Source) {
        let file = &source.tree;
        let version = file.version.as_ref().and_then(|it| self.integer(it, 1, u32::MAX.into()));
        let mut uses = source.uses.clone();
        uses.sort_unstable();
        uses.dedup();
        let mut api = Api {
            name: file.name.text.clone(),
            version: version.map_or(u32::MAX, |version| version as u32),
            docs: file.preamble.docs.clone(),
            built_in: source.built_in,
            has_whole_words: marked(&file.preamble, "whole_words").is_some(),
            origin: source.origin,
            uses,
            ..Api::default()
        };
        let (mut scope, mut names) = (Scope::default(), HashMap::new());
        for item in file
            .items
            .iter()
            .filter(|item| !matches!(item.kind, ItemKind::Hooks(_) | ItemKind::Event(_)))
        {
            scope.declare(&item.name, self.errors);
            let kind = match item.kind {
                ItemKind::Record(_) => TypeKind::Record(Vec::new()),
                ItemKind::Enum(_) => TypeKind::Enum(Vec::new()),
                ItemKind::Flags { .. } => TypeKind::Flags(Vec::new(), 32),
                ItemKind::Variant(_) => TypeKind::Variant(Vec::new()),
                ItemKind::Alias(_) => TypeKind::Alias(None),
                ItemKind::Class { .. } => TypeKind::Class { base: None },
                ItemKind::Resource { .. } => TypeKind::Resource { base: None },
                _ => continue,
            };
            let id = TypeId(self.items.len());
            let def = TypeDef::new(self.model.apis.len(), item.name.text.clone(), kind);
            let is_provided =
                self.model.apis.is_empty() && marked(&item.preamble, "provided").is_some();
            self.model.types.push(TypeDef { is_provided, ..def });
            self.items.push(item);
            names.entry(item.name.text.as_str()).or_insert(id);
            api.types.push(id);
        }
        for item in file.items.iter().filter(|item| matches!(item.kind, ItemKind::Const { .. })) {
            scope.check_constant(&item.name, |name| names.contains_key(name), self.errors);
        }
        self.names.push(names);
        self.scopes.push(scope);
        self.model.apis.push(api);
    }

    fn define_type(&mut self, id: TypeId) {
        let item = self.items[id.0];
        self.api = self.model.def(id).api;
        let kind = match &item.kind {
            ItemKind::Record(body) => TypeKind::Record(self.record(item, body)),
            ItemKind::Enum(body) => TypeKind::Enum(self.enum_members(item, body)),
            ItemKind::Flags { width, members } => self.flags(item, width.as_ref(), members),
            ItemKind::Variant(body) => TypeKind::Variant(self.variant(item, body)),
            ItemKind::Alias(_) => TypeKind::Alias(self.aliased(id)),
            ItemKind::Class { base: Some(base), .. } => TypeKind::Class { base: self.class(base) },
            ItemKind::Resource { base: Some(base), .. } => {
                TypeKind::Resource { base: self.resource(base) }
            }
            _ => return,
        };
        self.model.types[id.0].kind = kind;
    }

    fn define_the_rest(&mut self, source: &'a Source) {
        for id in self.model.apis[self.api].types.clone() {
            let item = self.items[id.0];
            let (place, body) = match &item.kind {
                ItemKind::Class { functions, .. } => (Place::Class, functions.entries.as_slice()),
                ItemKind::Resource { functions, .. } => {
                    (Place::Group, functions.entries.as_slice())
                }
                _ => (Place::Data, [].as_slice()),
            };
            let (about, rules) = self.attributes(&item.preamble, place);
            self.model.types[id.0].about = about;
            let mut scope = Scope::default();
            let mark = marked(&item.preamble, "lasting").filter(|_| place == Place::Class);
            let implied = mark.map(|mark| self.lasting_functions(id, mark, &rules, &mut scope));
            let mut functions =
                self.functions(body, (Owner::Type(id), &item.name), &rules, &mut scope);
            functions.extend(implied.into_iter().flatten());
            self.model.types[id.0].functions = functions;
        }
        let mut hook_names = Scope::default();
        for item in &source.tree.items {
            if source.origin != Origin::Game {
                self.check_is_for_mods(item);
            }
            match &item.kind {
                ItemKind::Module(body) => {
                    let (about, rules) = self.attributes(&item.preamble, Place::Group);
                    let functions = self.functions(
                        &body.entries,
                        (Owner::Module, &item.name),
                        &rules,
                        &mut Scope::default(),
                    );
                    let module = Module {
                        name: item.name.text.clone(),
                        about,
                        functions,
                        kind: ModuleKind::Plain,
                    };
                    self.model.apis[self.api].modules.push(module);
                }
                ItemKind::Hooks(body) => {
                    let (_, rules) = self.attributes(&item.preamble, Place::Hook);
                    let hooks = self.functions(
                        &body.entries,
                        (Owner::Hooks, &item.name),
                        &rules,
                        &mut hook_names,
                    );
                    self.model.apis[self.api].hooks.extend(hooks);
                }
                ItemKind::Event(signature) => self.event(item, signature, &mut hook_names),
                ItemKind::Service(body) => self.service(item, body, &mut hook_names),
                ItemKind::Channel(written) => {
                    let channel = self.channel(item, written);
                    self.model.apis[self.api].modules.extend(channel);
                }
                ItemKind::Const { ty, value } => {
                    let constant = self.constant(item, ty, value);
                    self.model.apis[self.api].constants.extend(constant);
                }
                _ => {}
            }
        }
    }

    fn span_of(&self, id: TypeId) -> Span {
        self.items[id.0].name.span
    }
}
