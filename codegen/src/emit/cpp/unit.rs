//! A C++ file while it is being written, and how it names and converts types.

use std::collections::{HashMap, HashSet};

use super::names;
use crate::emit::c::{self, text};
use crate::emit::{Reader, documentation};
use crate::lower::Abi;
use crate::model::{About, Field, Rules, Signature, Type, TypeId, TypeKind};

pub struct Unit<'a> {
    /// It holds the text, and names the C types.
    pub c: c::unit::Unit<'a>,
    /// The API whose namespace is open.
    pub inside: Option<usize>,
    /// The names that several types have. A base class can bring any of them into scope.
    shared_names: HashSet<String>,
}

impl<'a> Unit<'a> {
    pub fn new(abi: &'a Abi, root: usize, reader: Reader) -> Self {
        let mut uses: HashMap<String, usize> = HashMap::new();
        abi.model.types.iter().for_each(|def| *uses.entry(names::ty(&def.name)).or_default() += 1);
        let shared_names = uses.into_iter().filter(|it| it.1 > 1).map(|it| it.0).collect();
        Self { c: c::unit::Unit::new(abi, root, reader), inside: None, shared_names }
    }

    /// Runs `write` inside an API's namespace.
    pub fn namespace(&mut self, index: usize, write: impl FnOnce(&mut Self)) {
        let name = format!("towbar::{}", names::namespace(&self.c.model.apis[index]));
        self.c.code.line(format!("namespace {name} {{"));
        self.c.code.gap();
        self.inside = Some(index);
        write(self);
        self.inside = None;
        self.c.lines([&format!("}} // namespace {name}")]);
    }

    pub fn type_name(&self, id: TypeId) -> String {
        let def = self.c.model.def(id);
        let name = names::ty(&def.name);
        if self.inside == Some(def.api) && !self.shared_names.contains(&name) {
            return name;
        }
        format!("towbar::{}::{name}", names::namespace(&self.c.model.apis[def.api]))
    }

    /// The type of a value that its holder owns.
    pub fn owned(&self, ty: &Type) -> String {
        match ty {
            Type::Primitive(primitive) => text::primitive(*primitive),
            Type::String => "std::string".into(),
            Type::Bytes => "std::vector<uint8_t>".into(),
            Type::List(item) => format!("std::vector<{}>", self.owned(item)),
            Type::Slice(item) => format!("std::span<{}>", self.owned(item)),
            // A mod's function may be empty.
            Type::Option(inner) if ty.callback().is_some() && self.c.reader == Reader::Guest => {
                self.owned(inner)
            }
            Type::Option(inner) => format!("std::optional<{}>", self.owned(inner)),
            Type::Boxed(inner) => format!("towbar::Box<{}>", self.owned(inner)),
            Type::Array(item, count) => format!("std::array<{}, {count}>", self.owned(item)),
            Type::Map(both) => {
                format!("towbar::Map<{}, {}>", self.owned(&both[0]), self.owned(&both[1]))
            }
            Type::Named(id) => self.type_name(*id),
            Type::Callback(signature) => self.callback(signature),
        }
    }

    fn callback(&self, signature: &Signature) -> String {
        let params = signature.params.iter().map(|param| self.owned(&param.ty));
        let (params, result) = (Vec::from_iter(params).join(", "), signature.result.as_ref());
        let params = signature.event.map_or(params, |id| format!("{} &", self.type_name(id)));
        match self.c.reader {
            Reader::Guest => format!("std::function<{}({params})>", self.result(result)),
            Reader::Host => format!("Callback<{}({params})>", self.owned_or_void(result)),
        }
    }

    pub fn owned_or_void(&self, ty: Option<&Type>) -> String {
        ty.map_or("void".into(), |ty| self.owned(ty))
    }

    pub fn result(&self, ty: Option<&Type>) -> String {
        format!("Result<{}>", ty.map(|ty| self.owned(ty)).unwrap_or_default())
    }

    /// A parameter for which the caller gives up nothing.
    pub fn param(&self, name: &str, ty: &Type) -> String {
        let (name, is_guest) = (c::names::param(name), self.c.reader == Reader::Guest);
        let is_small = match ty {
            Type::String => return format!("std::string_view {name}"),
            Type::Bytes if is_guest => return format!("std::span<const uint8_t> {name}"),
            Type::Slice(item) => return format!("std::span<const {}> {name}", self.owned(item)),
            Type::Primitive(_) => true,
            _ if ty.callback().is_some() => true,
            Type::Named(id) => match self.c.model.def(*id).kind {
                TypeKind::Record(_) | TypeKind::Variant(_) => false,
                TypeKind::Resource { .. } => !is_guest,
                _ => true,
            },
            _ => false,
        };
        let ty = self.owned(ty);
        if is_small { format!("{ty} {name}") } else { format!("const {ty} &{name}") }
    }

    pub fn params(&self, fields: &[Field]) -> Vec<String> {
        fields.iter().map(|field| self.param(&field.name, &field.ty)).collect()
    }

    /// A C value as a C++ one.
    pub fn lift(&self, ty: &Type, raw: &str) -> String {
        match ty {
            Type::Primitive(_) => raw.into(),
            _ => format!("detail::lift<{}>({raw})", self.owned(ty)),
        }
    }

    /// A C++ value as a C one, through a function that takes the C type as its template argument.
    pub fn lower(&self, through: &str, ty: &Type, value: &str) -> String {
        match ty {
            Type::Primitive(_) => value.into(),
            _ => format!("{through}<{}>({value})", self.c.spell(ty)),
        }
    }

    /// Writes the doc comment. Returns the attribute that warns a mod, with a space after it.
    pub fn about(&mut self, about: &About, rules: Option<&Rules>) -> String {
        let is_guest = self.c.reader == Reader::Guest;
        text::comment(&mut self.c.code, &documentation(about, rules, !is_guest));
        let note = about.deprecated.as_ref().filter(|_| is_guest);
        note.map(|note| format!("[[deprecated({})]] ", text::note(note))).unwrap_or_default()
    }
}
