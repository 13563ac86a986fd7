//! Constants and types, which engines and mods declare alike.

use super::unit::Unit;
use super::{names, text};
use crate::case::Case;
use crate::emit::{Reader, documentation};
use crate::model::{About, Member, Type, TypeId, TypeKind};

impl Unit<'_> {
    /// Everything that an API's functions and hooks can name.
    pub fn data(&mut self, index: usize) {
        let (model, api) = (self.model, &self.model.apis[index]);
        self.heading(&format!("{}, version {}", api.name, api.version), &api.docs);
        for constant in &api.constants {
            let value = match constant.ty {
                Type::String => text::literal(constant),
                _ => format!("(({}){})", self.spell(&constant.ty), text::literal(constant)),
            };
            self.code.gap();
            self.define(&names::constant(api, &constant.name), &constant.about, &value);
        }
        for &id in &api.types {
            match &model.def(id).kind {
                TypeKind::Enum(members) => self.enumeration(id, members),
                TypeKind::Flags(members) => self.flags(id, members),
                TypeKind::Class { .. } | TypeKind::Resource => self.handle(id),
                TypeKind::Record(_) => {}
            }
        }
        api.types.iter().for_each(|&id| self.declare(&Type::Named(id)));
        for function in model.functions(index) {
            function.signature.types().for_each(|ty| self.declare(ty));
        }
    }

    fn define(&mut self, name: &str, about: &About, value: &str) {
        text::comment(&mut self.code, &documentation(about, None, true));
        self.code.line(match about.deprecated.as_ref().filter(|_| self.reader == Reader::Guest) {
            Some(note) => {
                format!("#define {name} TB_DEPRECATED_VALUE({}, {value})", text::note(note))
            }
            None => format!("#define {name} {value}"),
        });
    }

    /// An integer with a name, since the width of a C enum is not fixed.
    fn alias(&mut self, id: TypeId, integer: &str) -> String {
        let name = names::ty(self.model, id);
        self.code.gap();
        let warning = self.about(&self.model.def(id).about, None);
        self.code.line(format!("{warning}typedef {integer} {name};"));
        name
    }

    fn enumeration(&mut self, id: TypeId, members: &[Member]) {
        let name = self.alias(id, "int32_t");
        self.code.open("enum {");
        for member in members {
            let warning = self.about(&member.about, None);
            let (member, value) =
                (Case::Snake.apply(&member.name), text::integer(member.value.into()));
            self.code.line(format!("{name}_{member} {warning}= {value},"));
        }
        self.code.close("};");
    }

    fn flags(&mut self, id: TypeId, members: &[Member]) {
        let name = self.alias(id, "uint32_t");
        for member in members {
            let own = format!("{name}_{}", Case::Snake.apply(&member.name));
            self.define(&own, &member.about, &format!("{:#x}u", member.value));
        }
    }

    fn handle(&mut self, id: TypeId) {
        let name = names::ty(self.model, id);
        self.code.gap();
        let warning = self.about(&self.model.def(id).about, None);
        let number = if self.reader == Reader::Guest { "handle" } else { "key" };
        self.code.line(format!("{warning}typedef struct {name} {{ uint64_t {number}; }} {name};"));
        if self.reader == Reader::Host {
            let kind = if self.model.is_resource(id) { "RESOURCE" } else { "CLASS" };
            let place = self.handles[&id];
            self.code
                .line(format!("TB_DESCRIBE({name}_type_, TB_KIND_{kind}, {name}, {place}, 0);"));
        }
    }

    /// Declares a record, a list or an option after all that it holds, unless that has been done.
    fn declare(&mut self, ty: &Type) {
        let (ty, name) = (self.plain(ty), self.spell(ty));
        match ty {
            Type::Callback(signature) => signature.types().for_each(|ty| self.declare(ty)),
            Type::List(item) if self.declared.insert(name.clone()) => {
                self.declare(item);
                self.code.gap();
                let fields = format!("const {} *data; size_t size;", self.spell(item));
                self.code.line(format!("typedef struct {name} {{ {fields} }} {name};"));
                self.describe(&name, "LIST", &[format!("{{{}, 0, 0}}", self.described(item))]);
            }
            Type::Slice(item)
                if self.reader == Reader::Guest && self.declared.insert(name.clone()) =>
            {
                self.declare(item);
                self.code.gap();
                self.code
                    .line("/** One that you are given is yours until you ask for it again. */");
                let fields = format!("{} *data; size_t size;", self.spell(item));
                self.code.line(format!("typedef struct {name} {{ {fields} }} {name};"));
            }
            Type::Option(inner) if self.declared.insert(name.clone()) => {
                self.declare(inner);
                self.code.gap();
                let fields = format!("bool present; {} value;", self.spell(inner));
                self.code.line(format!("typedef struct {name} {{ {fields} }} {name};"));
                let value = format!("{{{}, offsetof({name}, value), 0}}", self.described(inner));
                self.describe(&name, "OPTION", &[value]);
            }
            Type::Named(id) if !self.model.fields(*id).is_empty() && self.declared.insert(name) => {
                self.record(*id);
            }
            _ => {}
        }
    }

    fn record(&mut self, id: TypeId) {
        let (name, fields) = (names::ty(self.model, id), self.model.fields(id));
        fields.iter().for_each(|field| self.declare(&field.ty));
        self.code.gap();
        let warning = self.about(&self.model.def(id).about, None);
        self.code.open(format!("{warning}typedef struct {name} {{"));
        for field in fields {
            let warning = self.about(&field.about, None);
            self.code.line(format!(
                "{warning}{} {};",
                self.spell(&field.ty),
                names::value(&field.name)
            ));
        }
        self.code.close(format!("}} {name};"));

        let offset = |at: usize| format!("offsetof({name}, {})", names::value(&fields[at].name));
        let layout = self.abi.layouts.record(id);
        let member = |at: usize| {
            let padding = layout.map_or(0, |(_, placements)| placements[at].padding_after);
            format!("{{{}, {}, {padding}}}", self.described(&fields[at].ty), offset(at))
        };
        let members: Vec<String> = (0..fields.len()).map(member).collect();
        self.describe(&name, "RECORD", &members);
        // An engine never shares memory with a mod, so its layout is its own affair.
        if let Some((layout, placements)) = layout.filter(|_| self.reader == Reader::Guest) {
            self.code.line(format!("TB_STATIC_ASSERT(sizeof({name}) == {});", layout.size));
            for (at, placement) in placements.iter().enumerate() {
                self.code.line(format!(
                    "TB_STATIC_ASSERT({} == {});",
                    offset(at),
                    placement.offset
                ));
            }
        }
    }

    fn describe(&mut self, name: &str, kind: &str, members: &[String]) {
        self.code.list(&format!("TB_MEMBERS({name}_members_) = {{"), members, "};");
        let arguments = [
            format!("{name}_type_"),
            format!("TB_KIND_{kind}"),
            name.to_owned(),
            members.len().to_string(),
            format!("{name}_members_"),
        ];
        self.code.list("TB_DESCRIBE(", &arguments, ");");
    }
}
