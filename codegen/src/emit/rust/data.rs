//! Constants, enums, flags and records, which engines and mods declare alike.

use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::model::{Constant, Field, Member, Type, TypeId, TypeKind};

impl Unit<'_> {
    pub fn data(&mut self) {
        for constant in &self.api.constants {
            self.constant(constant);
        }
        for &id in &self.api.types {
            match &self.model.def(id).kind {
                TypeKind::Record(fields) => self.record(id, fields),
                TypeKind::Enum(members) => self.open_type("open_enum", id, members, names::variant),
                TypeKind::Flags(members) => {
                    self.open_type("open_flags", id, members, names::constant)
                }
                TypeKind::Class { .. } | TypeKind::Resource => {}
            }
        }
    }

    fn constant(&mut self, constant: &Constant) {
        let ty = match constant.ty {
            Type::String => "&str".into(),
            ref other => self.owned(other),
        };
        let value = constant.written_value();
        self.code.gap();
        self.about(&constant.about, None);
        self.code.line(format!("pub const {}: {ty} = {value};", names::constant(&constant.name)));
    }

    fn open_type(
        &mut self,
        declare: &str,
        id: TypeId,
        members: &[Member],
        name: fn(&str) -> String,
    ) {
        self.code.gap();
        self.code.open(format!("glue::{declare}! {{"));
        self.about(&self.model.def(id).about, None);
        self.code.open(format!("pub struct {} {{", self.type_name(id)));
        for member in members {
            self.about(&member.about, None);
            self.code.line(format!("{} = {},", name(&member.name), member.value));
        }
        self.code.close("}");
        self.code.close("}");
    }

    fn record(&mut self, id: TypeId, fields: &[Field]) {
        let name = self.type_name(id).to_owned();
        let layout = self.abi.layouts.record(id);
        self.code.gap();
        let is_maths = self.model.is_maths(id) && self.reader == Reader::Guest;
        if is_maths {
            self.code.line(format!("pub use crate::math::{name};"));
        } else {
            self.record_struct(id, fields);
            self.code.gap();
        }
        let encoded = fields.iter().enumerate().map(|(index, field)| {
            let padding = layout.map_or(0, |(_, placements)| placements[index].padding_after);
            let padding = if padding > 0 { format!(" [{padding}]") } else { String::new() };
            format!("{}: {}{padding}", names::value(&field.name), self.owned(&field.ty))
        });
        let encoded: Vec<String> = encoded.collect();
        let context = if is_maths { " in glue::Guest" } else { "" };
        self.code.list(&format!("glue::record_encoding!({name}{context} {{ "), &encoded, " });");
        if self.reader == Reader::Host && self.abi.contents.of(&Type::Named(id)).plain.is_some() {
            self.code.line(format!("glue::plain!({name});"));
        }
        // An engine's optional handle is wider than the ABI's, and it never shares memory with a mod.
        let shares_layout =
            self.reader == Reader::Guest || !self.abi.contents.of(&Type::Named(id)).handles;
        if let Some((layout, placements)) = layout.filter(|_| shares_layout) {
            let offsets = fields.iter().zip(placements);
            let offsets: Vec<String> = offsets
                .map(|(field, at)| format!("{}: {}", names::value(&field.name), at.offset))
                .collect();
            self.code.list(
                &format!("glue::assert_layout!({name}, {}, {{ ", layout.size),
                &offsets,
                " });",
            );
        }
    }

    fn record_struct(&mut self, id: TypeId, fields: &[Field]) {
        let ty = Type::Named(id);
        let copy = if self.is_copy(&ty) { "Copy, " } else { "" };
        let default = if self.abi.contents.of(&ty).bare_handles { "" } else { "Default, " };
        self.about(&self.model.def(id).about, None);
        self.code.line(format!("#[derive(Clone, {copy}Debug, {default}PartialEq)]"));
        if self.abi.layouts.record(id).is_some() {
            self.code.line("#[repr(C)]");
        }
        self.code.open(format!("pub struct {} {{", self.type_name(id)));
        for field in fields {
            self.about(&field.about, None);
            self.code.line(format!(
                "pub {}: {},",
                names::value(&field.name),
                self.owned(&field.ty)
            ));
        }
        self.code.close("}");
    }
}
