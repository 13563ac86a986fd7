//! Resolves the types that are written in fields, parameters and results.

use super::attributes::Place;
use super::{Checker, Scope};
use crate::model::{Field, Primitive, Type, TypeId, TypeKind};
use crate::syntax::tree::{self, Body, Item, Path};

const GENERICS: [&str; 3] = ["list", "option", "result"];

impl Checker<'_> {
    pub(super) fn record(&mut self, item: &Item, body: &Body<tree::Field>) -> Vec<Field> {
        self.require_entries(item, body, "field");
        self.fields(&body.entries, Place::Data, Self::value_type)
    }

    /// The fields or parameters whose types resolve.
    pub(super) fn fields(
        &mut self,
        written: &[tree::Field],
        place: Place,
        mut resolve: impl FnMut(&mut Self, &tree::Type) -> Option<Type>,
    ) -> Vec<Field> {
        let mut scope = Scope::default();
        let mut field = |field: &tree::Field| {
            scope.declare(&field.name, self.errors);
            let (about, _) = self.attributes(&field.preamble, place);
            Some(Field { name: field.name.text.clone(), about, ty: resolve(self, &field.ty)? })
        };
        written.iter().filter_map(&mut field).collect()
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
            _ => self.declared_type(path).map(Type::Named),
        }
    }

    pub(super) fn base(&mut self, path: &Path) -> Option<TypeId> {
        let id = self.declared_type(path)?;
        if !matches!(self.model.def(id).kind, TypeKind::Class { .. }) {
            self.errors.error(path.name.span, format!("`{}` is not a class", path.name.text));
            return None;
        }
        Some(id)
    }

    /// An API's own types hide those of the APIs that it uses.
    fn declared_type(&mut self, path: &Path) -> Option<TypeId> {
        let name = path.name.text.as_str();
        let apis = self.visible_apis(path)?;
        let found = |api: &usize| Some((*api, *self.names[*api].get(name)?));
        match apis.iter().filter_map(found).collect::<Vec<_>>()[..] {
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
        let built_in = Primitive::ALL.iter().map(|it| it.0).chain(["string", "bytes"]);
        let declared = apis.iter().flat_map(|api| self.names[*api].keys().copied());
        let error = self.errors.unknown(path.name.span, "type", name, built_in.chain(declared));
        if GENERICS.contains(&name) {
            error.help(format!("say what it holds, as in `{name}<f32>`"));
        } else if let Some(api) = self.names[..self.api].iter().position(|it| it.contains_key(name))
        {
            error.help(format!("add `use {};`, which has it", self.model.apis[api].name));
        }
    }
}
