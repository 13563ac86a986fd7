//! Constants, enums, flags and handles, which engines and mods declare alike.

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
                Type::String => text::literal(&constant.ty, &constant.value),
                _ => format!(
                    "(({}){})",
                    self.spell(&constant.ty),
                    text::literal(&constant.ty, &constant.value)
                ),
            };
            self.code.gap();
            self.define(&names::constant(api, &constant.name), &constant.about, &value);
        }
        for &id in &api.types {
            match &model.def(id).kind {
                TypeKind::Enum(members) => self.enumeration(id, members),
                TypeKind::Flags(members, bits) => self.flags(id, members, *bits),
                TypeKind::Class { .. } | TypeKind::Resource { .. } => self.handle(id),
                TypeKind::Record(_) | TypeKind::Variant(_) | TypeKind::Alias(_) => {}
            }
        }
        for &id in &api.types {
            if let TypeKind::Alias(Some(ty)) = &model.def(id).kind {
                self.declare_whole(ty);
                self.alias(id, &self.spell(ty));
            } else if self.reader.has(model, id) {
                self.declare_whole(&Type::Named(id));
            }
        }
        for function in model.functions(index) {
            function.signature.types().for_each(|ty| self.declare_whole(ty));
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

    /// An enum is one too, since the width of C's own is not fixed.
    fn alias(&mut self, id: TypeId, ty: &str) -> String {
        let name = names::ty(self.model, id);
        self.code.gap();
        let warning = self.about(&self.model.def(id).about, None);
        self.code.line(format!("{warning}typedef {ty} {name};"));
        name
    }

    fn enumeration(&mut self, id: TypeId, members: &[Member]) {
        let name = self.alias(id, "int32_t");
        self.code.open("enum {");
        for member in members {
            let warning = self.about(&member.about, None);
            let (member, value) = (Case::Snake.apply(&member.name), text::integer(member.value));
            self.code.line(format!("{name}_{member} {warning}= {value},"));
        }
        self.code.close("};");
    }

    fn flags(&mut self, id: TypeId, members: &[Member], bits: u8) {
        let (name, suffix) =
            (self.alias(id, &format!("uint{bits}_t")), if bits == 64 { "ull" } else { "u" });
        for member in members {
            let own = format!("{name}_{}", Case::Snake.apply(&member.name));
            self.define(&own, &member.about, &format!("{:#x}{suffix}", member.value));
        }
    }

    fn handle(&mut self, id: TypeId) {
        let name = names::ty(self.model, id);
        self.code.gap();
        let warning = self.about(&self.model.def(id).about, None);
        if self.reader == Reader::Host && self.model.is_any_object(id) {
            self.code
                .line(format!("typedef struct {name} {{ uint64_t key; uint64_t of; }} {name};"));
            return self
                .code
                .line(format!("TB_DESCRIBE({name}_type_, TB_KIND_ANY_OBJECT, {name}, 0, 0);"));
        }
        let number = if self.reader == Reader::Guest { "handle" } else { "key" };
        self.code.line(format!("{warning}typedef struct {name} {{ uint64_t {number}; }} {name};"));
        if self.reader == Reader::Host {
            let kind = if self.model.is_resource(id) { "RESOURCE" } else { "CLASS" };
            let place = self.handles[&id];
            self.code
                .line(format!("TB_DESCRIBE({name}_type_, TB_KIND_{kind}, {name}, {place}, 0);"));
        }
    }
}
