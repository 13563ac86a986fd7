//! Constants, enums, flags and records, which engines and mods declare alike.

use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::emit::c::names::value;
use crate::emit::c::text;
use crate::model::{Constant, Member, Type, TypeId, TypeKind, Value};

impl Unit<'_> {
    /// All that holds no handle, and the names of the records.
    pub fn scalars(&mut self, index: usize) {
        let api = &self.c.model.apis[index];
        api.constants.iter().for_each(|constant| self.constant(constant));
        for &id in &api.types {
            match &self.c.model.def(id).kind {
                TypeKind::Enum(members) => self.enumeration(id, "int32_t", members),
                TypeKind::Flags(members) => {
                    self.enumeration(id, "uint32_t", members);
                    let name = names::ty(&self.c.model.def(id).name);
                    self.c.code.line(format!("TOWBAR_FLAGS({name})"));
                }
                _ => {}
            }
        }
    }

    fn constant(&mut self, constant: &Constant) {
        let (name, literal) = (names::constant(&constant.name), text::literal(constant));
        let declared = match &constant.value {
            Value::Text(text) => format!("std::string_view {name}{{{literal}, {}}}", text.len()),
            _ => format!("{} {name} = {literal}", self.owned(&constant.ty)),
        };
        self.c.code.gap();
        let warning = self.about(&constant.about, None);
        self.c.code.line(format!("{warning}inline constexpr {declared};"));
    }

    fn enumeration(&mut self, id: TypeId, integer: &str, members: &[Member]) {
        let def = self.c.model.def(id);
        self.c.code.gap();
        let warning = self.about(&def.about, None);
        self.c.code.open(format!("enum class {warning}{} : {integer} {{", names::ty(&def.name)));
        for member in members {
            let (warning, number) =
                (self.about(&member.about, None), text::integer(member.value.into()));
            self.c.code.line(format!("{} {warning}= {number},", value(&member.name)));
        }
        self.c.code.close("};");
    }

    pub fn records(&mut self, index: usize) {
        let model = self.c.model;
        model
            .record_order
            .iter()
            .filter(|&&id| model.def(id).api == index)
            .for_each(|&id| self.record(id));
    }

    fn record(&mut self, id: TypeId) {
        let (def, fields) = (self.c.model.def(id), self.c.model.fields(id));
        let name = names::ty(&def.name);
        self.c.code.gap();
        let warning = self.about(&def.about, None);
        self.c.code.open(format!("struct {warning}{name} {{"));
        for field in fields {
            let warning = self.about(&field.about, None);
            self.c.code.line(format!(
                "{warning}{} {}{{}};",
                self.owned(&field.ty),
                value(&field.name)
            ));
        }
        self.c.code.gap();
        if self.c.reader == Reader::Guest {
            self.c.code.line(format!("bool operator==(const {name} &) const = default;"));
        }
        self.c.code.line("template <class Own_, class Raw_, class Visit_>");
        self.c.code.open("static void zip_(Own_ &own_, Raw_ &raw_, Visit_ visit_) {");
        for field in fields.iter().map(|field| value(&field.name)) {
            self.c.code.line(format!("visit_(own_.{field}, raw_.{field});"));
        }
        self.c.code.close("}");
        self.c.code.close("};");
    }

    /// An API's classes and resources, each after its base.
    pub fn handles_in_order(&self, index: usize) -> Vec<TypeId> {
        let model = self.c.model;
        let mut handles = model.apis[index].types.clone();
        handles.retain(|&id| model.is_handle(&Type::Named(id)));
        handles.sort_by_key(|&id| model.ancestors(id).count());
        handles
    }
}
