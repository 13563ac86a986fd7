//! Resolves the types that are written in fields, parameters and results.

use super::attributes::Place;
use super::functions::Extras;
use super::{Checker, Scope};
use crate::limits;
use crate::lower::Fingerprints;
use crate::model::{Field, Primitive, Type, TypeId, TypeKind, VariantCase};
use crate::syntax::tree::{self, Body, Item, ItemKind, Path};

const GENERICS: [&str; 5] = ["list", "option", "result", "map", "array"];

fn count_parts(ty: &Type) -> usize {
    1 + ty.inner().iter().map(count_parts).sum::<usize>()
}

impl Checker<'_> {
    pub(super) fn record(&mut self, item: &Item, body: &Body<tree::Field>) -> Vec<Field> {
        self.require_entries(item, body, "field");
        self.fields(&body.entries, Extras::OfRecord, &mut Scope::default(), Self::value_type)
    }

    /// The fields or parameters whose types resolve.
    pub(super) fn fields(
        &mut self,
        written: &[tree::Field],
        extras: Extras,
        scope: &mut Scope,
        mut resolve: impl FnMut(&mut Self, &tree::Type) -> Option<Type>,
    ) -> Vec<Field> {
        let mut follows_a_default = false;
        let mut field = |field: &tree::Field| {
            let (name, span) = (field.name.text.clone(), field.name.span);
            scope.declare(&field.name, self.errors);
            let place = if extras == Extras::OfRecord { Place::Data } else { Place::Parameter };
            let (about, _) = self.attributes(&field.preamble, place);
            if field.is_mutable && extras != Extras::Event {
                self.errors.error(span, "only a parameter of an event can be `mut`");
            }
            let ty = resolve(self, &field.ty)?;
            let default = match &field.default {
                Some(value) if matches!(extras, Extras::OfRecord | Extras::OfCallback) => {
                    self.errors.error(
                        value.span,
                        "only a parameter of a function, a hook or an event has a default",
                    );
                    None
                }
                Some(value) => {
                    follows_a_default = true;
                    Some(self.value(&ty, value)?)
                }
                None if follows_a_default => {
                    self.errors.error(
                        span,
                        format!("`{name}` needs a default, since a parameter before it has one"),
                    );
                    return None;
                }
                None => None,
            };
            Some(Field { name, about, ty, is_mutable: field.is_mutable, default })
        };
        written.iter().filter_map(&mut field).collect()
    }

    pub(super) fn variant(&mut self, item: &Item, body: &Body<tree::Case>) -> Vec<VariantCase> {
        self.require_entries(item, body, "case");
        let mut scope = Scope::default();
        let case = |case: &tree::Case| {
            scope.declare(&case.name, self.errors);
            let (about, _) = self.attributes(&case.preamble, Place::Data);
            let payload = case.payload.as_ref().and_then(|ty| self.value_type(ty));
            VariantCase { name: case.name.text.clone(), about, payload, tag: 0 }
        };
        body.entries.iter().map(case).collect()
    }

    /// A tag stands for a case's name and type, so that cases may come, go and move.
    pub(super) fn tag_cases(&mut self) {
        let (model, prints) = (&self.model, Fingerprints::new(&self.model));
        let tags_of = |id: TypeId| {
            let tag = |(place, case)| if model.is_any(id) { place } else { prints.of_case(case) };
            (id, Vec::from_iter((0..).zip(model.cases(id)).map(tag)))
        };
        for (id, tags) in Vec::from_iter(model.record_order.iter().copied().map(tags_of)) {
            let TypeKind::Variant(cases) = &mut self.model.types[id.0].kind else { continue };
            let mut seen = std::collections::HashMap::new();
            for (case, tag) in cases.iter_mut().zip(tags) {
                case.tag = tag;
                if let Some(other) = seen.insert(tag, &case.name) {
                    let message = format!(
                        "the cases `{other}` and `{}` have the same tag by chance",
                        case.name
                    );
                    self.errors
                        .error(self.items[id.0].name.span, message)
                        .help("rename the newer one");
                }
            }
        }
    }

    /// The type that an alias stands for. Its errors are reported once.
    pub(super) fn aliased(&mut self, id: TypeId) -> Option<Type> {
        let (item, def) = (self.items[id.0], self.model.def(id));
        let (ItemKind::Alias(written), TypeKind::Alias(known)) = (&item.kind, &def.kind) else {
            return None;
        };
        if known.is_some() || self.refused_aliases.contains(&id) {
            return known.clone();
        }
        if self.unresolved.contains(&id) || self.unresolved.len() > limits::NESTING {
            let message = format!(
                "`{}` stands for itself, or leads through over {} aliases",
                def.name,
                limits::NESTING
            );
            self.errors
                .error(item.name.span, message)
                .help("a record or a variant may hold itself");
            self.refused_aliases.insert(id);
            return None;
        }
        self.unresolved.push(id);
        let outer = std::mem::replace(&mut self.api, def.api);
        let ty = self.value_type(written);
        self.api = outer;
        self.unresolved.pop();
        let is_too_long = ty.as_ref().is_some_and(|ty| count_parts(ty) > limits::ALIAS_PARTS);
        if is_too_long {
            let message = format!(
                "an alias is at most {} types, when it is written out",
                limits::ALIAS_PARTS
            );
            self.errors.error(item.name.span, message);
        }
        let ty = ty.filter(|_| !is_too_long);
        self.refused_aliases.extend(ty.is_none().then_some(id));
        self.model.types[id.0].kind = TypeKind::Alias(ty.clone());
        ty
    }

    /// Each language can tell two of these apart in the same way.
    fn is_key(&self, ty: &Type) -> bool {
        match *ty {
            Type::Primitive(Primitive::Signed(_) | Primitive::Unsigned(_))
            | Type::String
            | Type::Bytes => true,
            Type::Named(id) => match self.model.def(id).kind {
                TypeKind::Variant(_) => self.model.def(id).is_provided,
                TypeKind::Record(_) | TypeKind::Resource { .. } => false,
                _ => true,
            },
            _ => false,
        }
    }

    /// Any type but a callback or a `result`, which have their own places.
    pub(super) fn value_type(&mut self, ty: &tree::Type) -> Option<Type> {
        match &ty.kind {
            tree::TypeKind::Named(path) => self.named_type(path),
            tree::TypeKind::Generic(name, inner) => {
                let inner = self.value_type(inner).map(Box::new);
                match name.text.as_str() {
                    "list" => return inner.map(Type::List),
                    "option" => return inner.map(Type::Option),
                    "result" => {
                        self.errors.error(ty.span, "only a function of the host returns a `result`")
                    }
                    other => self.errors.unknown(name.span, "type", other, GENERICS),
                };
                None
            }
            tree::TypeKind::Map(both) => {
                let [key, value] = both.each_ref().map(|it| self.value_type(it));
                if !self.is_key(key.as_ref()?) {
                    let help = "a key is an integer, a `string`, `bytes`, an enum, flags, a class or `any`";
                    self.errors.error(both[0].span, "this cannot be a map's key").help(help);
                }
                Some(Type::Map(Box::new([key?, value?])))
            }
            tree::TypeKind::Array(item, count) => {
                let count = self.integer(count, 1, limits::RECORD_BYTES.into());
                let array = Type::Array(self.value_type(item)?.into(), count? as u32);
                self.arrays.push((ty.span, array.clone()));
                Some(array)
            }
            tree::TypeKind::Callback(_) => {
                let message = "a callback can only be a parameter of a function of the host";
                self.errors.error(ty.span, message);
                None
            }
        }
    }

    fn named_type(&mut self, path: &Path) -> Option<Type> {
        let name = path.name.text.as_str();
        match (&path.api, name, Primitive::ALL.iter().find(|primitive| primitive.0 == name)) {
            (None, "string", _) => Some(Type::String),
            (None, "bytes", _) => Some(Type::Bytes),
            (None, _, Some(&(_, primitive))) => Some(Type::Primitive(primitive)),
            _ => match self.declared_type(path)? {
                id if matches!(self.model.def(id).kind, TypeKind::Alias(_)) => self.aliased(id),
                id => Some(Type::Named(id)),
            },
        }
    }

    pub(super) fn class(&mut self, path: &Path) -> Option<TypeId> {
        let id = self.declared_type(path)?;
        let is_fit = self.model.is_class(id) && !self.model.is_any_object(id);
        self.require(is_fit, path, "class").then_some(id)
    }

    pub(super) fn resource(&mut self, path: &Path) -> Option<TypeId> {
        let id = self.declared_type(path)?;
        self.require(self.model.is_resource(id), path, "resource").then_some(id)
    }

    fn require(&mut self, is_fit: bool, path: &Path, kind: &str) -> bool {
        if !is_fit {
            self.errors.error(path.name.span, format!("`{}` is not a {kind}", path.name.text));
        }
        is_fit
    }

    /// An API's own types hide those of the APIs that it uses.
    fn declared_type(&mut self, path: &Path) -> Option<TypeId> {
        let name = path.name.text.as_str();
        let apis = self.visible_apis(path)?;
        let found = |api: &usize| Some((*api, *self.names[*api].get(name)?));
        let mut all = Vec::from_iter(apis.iter().filter_map(found));
        // Files had these names for their own before `core` did.
        if all.len() > 1 {
            all.retain(|it| !self.model.def(it.1).is_provided || self.model.is_record(it.1));
        }
        match all[..] {
            [] if name == "any" && path.api.is_none() && self.names[0].contains_key("Any") => {
                return Some(self.names[0]["Any"]);
            }
            [] => self.unknown_type(path, &apis),
            [(_, id)] => return Some(id),
            [(api, id), ..] if api == self.api => return Some(id),
            [(one, _), (other, _), ..] => {
                let [one, other] = [one, other].map(|api| &self.model.apis[api].name);
                self.errors
                    .error(path.name.span, format!("both `{one}` and `{other}` have a `{name}`"))
                    .help(format!("write `{one}.{name}` or `{other}.{name}`"));
            }
        }
        None
    }

    fn visible_apis(&mut self, path: &Path) -> Option<Vec<usize>> {
        let used = &self.model.apis[self.api].uses;
        let visible: Vec<usize> = std::iter::once(self.api).chain(used.iter().copied()).collect();
        let Some(wanted) = &path.api else { return Some(visible) };
        let name_of = |api: &usize| self.model.apis[*api].name.as_str();
        let found = visible.iter().find(|api| name_of(api) == wanted.text);
        if found.is_none() && !self.sources[self.api].lacks_a_use {
            self.errors.unknown(wanted.span, "API", &wanted.text, visible.iter().map(name_of));
        }
        found.map(|api| vec![*api])
    }

    fn unknown_type(&mut self, path: &Path, apis: &[usize]) {
        if self.sources[self.api].lacks_a_use {
            return;
        }
        let name = path.name.text.as_str();
        let built_in = Primitive::ALL.iter().map(|it| it.0).chain(["string", "bytes", "any"]);
        let declared = apis.iter().flat_map(|api| self.names[*api].keys().copied());
        let error = self.errors.unknown(path.name.span, "type", name, built_in.chain(declared));
        if GENERICS.contains(&name) {
            let held = if name == "map" {
                "string, f32"
            } else if name == "array" {
                "f32, 4"
            } else {
                "f32"
            };
            error.help(format!("say what it holds, as in `{name}<{held}>`"));
        } else if let Some(api) = self.names[..self.api].iter().position(|it| it.contains_key(name))
        {
            error.help(format!("add `use {};`, which has it", self.model.apis[api].name));
        }
    }
}
