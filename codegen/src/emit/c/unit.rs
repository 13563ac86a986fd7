//! A C file while it is being written, and how it names types.

use std::collections::HashMap;

use super::compounds::Progress;
use super::{names, text};
use crate::emit::code::Code;
use crate::emit::table::handles;
use crate::emit::{Reader, documentation, notice};
use crate::lower::{Abi, Group, Import, Param};
use crate::model::{About, Api, Model, Primitive, Rules, Signature, Type, TypeId, TypeKind};

pub struct Unit<'a> {
    pub code: Code,
    pub abi: &'a Abi,
    pub model: &'a Model,
    pub reader: Reader,
    pub progress: Progress,
    /// The place of each class and resource in an engine's table of them.
    pub handles: HashMap<TypeId, usize>,
}

impl<'a> Unit<'a> {
    /// Starts the file with its notice.
    pub fn new(abi: &'a Abi, root: usize, reader: Reader) -> Self {
        let model = &abi.model;
        let mut code = Code::without_trailing_commas();
        code.line(format!("/* {} */", notice(&model.apis[root])));
        let handles = handles(abi, root).zip(0..).collect();
        Self { code, abi, model, reader, progress: Progress::default(), handles }
    }

    /// A mod's optional handle is the handle itself, which is then 0.
    pub fn plain<'t>(&self, ty: &'t Type) -> &'t Type {
        match ty {
            Type::Option(inner) if self.reader == Reader::Guest && self.model.is_handle(inner) => {
                inner
            }
            _ => ty,
        }
    }

    /// The name of any type but a callback.
    pub fn spell(&self, ty: &Type) -> String {
        match self.plain(ty) {
            Type::Primitive(primitive) => text::primitive(*primitive),
            Type::Named(id) => names::ty(self.model, *id),
            other => format!("tb_{}", self.part(other)),
        }
    }

    /// A type as a part of another's name.
    pub fn part(&self, ty: &Type) -> String {
        match self.plain(ty) {
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String => "str".into(),
            Type::Bytes | Type::Callback(_) => "bytes".into(),
            Type::List(item) => format!("List_{}", self.part(item)),
            Type::Slice(item) => format!("Slice_{}", self.part(item)),
            Type::Option(inner) => format!("Option_{}", self.part(inner)),
            Type::Boxed(inner) => format!("Pointer_{}", self.part(inner)),
            Type::Array(item, count) => format!("Array_{count}_{}", self.part(item)),
            Type::Map(both) => format!("Map_{}_{}", self.part(&both[0]), self.part(&both[1])),
            Type::Named(id) => names::ty(self.model, *id),
        }
    }

    /// The address of the `tb_type` that describes a type.
    pub fn described(&self, ty: &Type) -> String {
        let name = match self.plain(ty) {
            Type::Primitive(Primitive::Bool) => "tb_bool".into(),
            Type::Primitive(Primitive::Float(bits)) => format!("tb_float{bits}"),
            Type::Primitive(integer) => format!("tb_int{}", integer.size() * 8),
            Type::Named(id) => match (&self.model.def(*id).kind, self.reader) {
                (TypeKind::Enum(_), _) => "tb_int32".into(),
                (TypeKind::Flags(_, bits), _) => format!("tb_int{bits}"),
                (TypeKind::Class { .. } | TypeKind::Resource { .. }, Reader::Guest) => {
                    "tb_int64".into()
                }
                _ => self.spell(ty),
            },
            _ => self.spell(ty),
        };
        format!("&{name}_type_")
    }

    /// The type of a parameter of `function`.
    pub fn spell_param(&self, function: &str, param: &Param) -> String {
        match param.ty.callback() {
            Some(_) => names::callback(function, &param.name),
            _ => self.spell(&param.ty),
        }
    }

    /// The parameters of a function of the host, and the place for its result if it has a status.
    pub fn import_params(&self, function: &str, import: &Import) -> Vec<String> {
        let declare =
            |it: &Param| format!("{} {}", self.spell_param(function, it), names::param(&it.name));
        let result = import.result.as_ref().filter(|_| !import.function.rules.infallible);
        let is_guest = self.reader == Reader::Guest;
        let options = import
            .function
            .options
            .filter(|_| is_guest)
            .map(|id| format!("{} options_", names::ty(self.model, id)));
        let own = import.params.iter().filter(|it| !(it.is_option && is_guest)).map(declare);
        own.chain(options).chain(result.map(|it| self.out(&it.ty))).collect()
    }

    /// What a function of the host returns.
    pub fn returned(&self, import: &Import) -> String {
        match (import.function.rules.infallible, &import.result) {
            (false, _) => "tb_status".into(),
            (true, Some(result)) => self.spell(&result.ty),
            (true, None) => "void".into(),
        }
    }

    /// The parameters of a hook or a callback.
    pub fn params(&self, signature: &Signature) -> Vec<String> {
        if let Some(id) = signature.event {
            return vec![format!("{} *event", names::ty(self.model, id))];
        }
        signature
            .params
            .iter()
            .map(|it| format!("{} {}", self.spell(&it.ty), names::param(&it.name)))
            .collect()
    }

    pub fn out(&self, ty: &Type) -> String {
        format!("{} *out", self.spell(ty))
    }

    /// Writes the doc comment. Returns the attribute that warns a mod, with a space after it.
    pub fn about(&mut self, about: &About, rules: Option<&Rules>) -> String {
        text::comment(&mut self.code, &documentation(about, rules, self.reader == Reader::Host));
        let note = about.deprecated.as_ref().filter(|_| self.reader == Reader::Guest);
        note.map(|note| format!("TB_DEPRECATED({}) ", text::note(note))).unwrap_or_default()
    }

    /// A comment that parts the file.
    pub fn heading(&mut self, title: &str, docs: &[String]) {
        let mut lines = vec![format!("==== {title} ====")];
        lines.extend_from_slice(docs);
        self.code.gap();
        text::comment(&mut self.code, &lines);
        self.code.gap();
    }

    pub fn group_heading(&mut self, api: &Api, group: &Group) {
        let docs = if group.ty.is_some() { &[] } else { group.about.docs.as_slice() };
        self.heading(&format!("{}.{}", api.name, group.name), docs);
    }

    pub fn lines<const N: usize>(&mut self, lines: [&str; N]) {
        self.code.gap();
        lines.iter().for_each(|line| self.code.line(line));
        self.code.gap();
    }
}
