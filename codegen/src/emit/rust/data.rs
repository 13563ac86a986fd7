//! Constants and the types of values, which engines and mods declare alike.

use std::collections::BTreeSet;

use super::literals::empty;
use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::model::{Constant, Field, Member, Type, TypeId, TypeKind, VariantCase};

impl Unit<'_> {
    pub fn data(&mut self) {
        for constant in &self.api.constants {
            self.constant(constant);
        }
        for &id in &self.api.types {
            match &self.model.def(id).kind {
                _ if !self.reader.has(self.model, id) => {}
                TypeKind::Record(fields) => self.record(id, fields),
                TypeKind::Variant(_) if self.model.is_any(id) => {
                    self.alias(id, "glue::Any<AnyObject>")
                }
                TypeKind::Variant(cases) => self.variant(id, cases),
                TypeKind::Alias(Some(ty)) => self.alias(id, &self.owned(ty)),
                TypeKind::Enum(members) => {
                    self.open_type(["open_enum", ""], id, members, names::variant)
                }
                TypeKind::Flags(members, bits) => self.open_type(
                    ["open_flags", if *bits == 64 { "(u64)" } else { "" }],
                    id,
                    members,
                    names::constant,
                ),
                TypeKind::Alias(None) | TypeKind::Class { .. } | TypeKind::Resource { .. } => {}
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

    fn alias(&mut self, id: TypeId, ty: &str) {
        self.code.gap();
        self.about(&self.model.def(id).about, None);
        self.code.line(format!("pub type {} = {ty};", self.type_name(id)));
    }

    /// The declared types whose encoding one's own needs. Those of its circle are taken for granted.
    fn bounds(&self, id: TypeId) -> String {
        let circle = self
            .model
            .def(id)
            .circle
            .map_or(std::slice::from_ref(&id), |it| &self.model.circles[it]);
        let mut named = BTreeSet::new();
        for ty in circle.iter().flat_map(|&id| self.model.held(id)) {
            ty.each_named(&mut |id| named.extend((!circle.contains(&id)).then_some(id)));
        }
        format!(
            " where [{}]",
            Vec::from_iter(named.into_iter().map(|id| self.type_name(id))).join(", ")
        )
    }

    fn default_impl(&mut self, id: TypeId, head: &str, parts: &[String], tail: &str) {
        self.code.gap();
        self.code.open(format!("impl ::core::default::Default for {} {{", self.type_name(id)));
        self.code.open("fn default() -> Self {");
        self.code.list(head, parts, tail);
        self.code.close("}");
        self.code.close("}");
    }

    fn variant(&mut self, id: TypeId, cases: &[VariantCase]) {
        let (name, is_guest) = (self.type_name(id).to_owned(), self.reader == Reader::Guest);
        let spelt = |case: &VariantCase, payload: &dyn Fn(&Type) -> String| {
            names::case(&case.name)
                + &case.payload.as_ref().map(|ty| format!("({})", payload(ty))).unwrap_or_default()
        };
        self.code.gap();
        self.about(&self.model.def(id).about, None);
        self.code.line("#[derive(Clone, Debug, PartialEq)]");
        if is_guest {
            self.code.line("#[non_exhaustive]");
        }
        self.code.open(format!("pub enum {name} {{"));
        for case in cases {
            self.about(&case.about, None);
            self.code.line(spelt(case, &|ty| self.owned(ty)) + ",");
        }
        if is_guest {
            self.code.line("/// One that it has gained since this mod was built.");
            self.code.line("Unknown(glue::UnknownCase),");
        }
        self.code.close("}");
        if !self.abi.contents.of(&Type::Named(id)).bare_handles {
            self.default_impl(id, "Self::", &[spelt(&cases[0], &empty)], "");
        }
        self.code.gap();
        let unknown = if is_guest { " unknown Unknown" } else { "" };
        self.code.open(format!("glue::variant_encoding!({name}{}{unknown} {{", self.bounds(id)));
        for case in cases {
            self.code.line(format!("{:#010x} => {},", case.tag, spelt(case, &|_| "value_".into())));
        }
        self.code.close("});");
    }

    fn open_type(
        &mut self,
        [declare, width]: [&str; 2],
        id: TypeId,
        members: &[Member],
        name: fn(&str) -> String,
    ) {
        self.code.gap();
        self.code.open(format!("glue::{declare}! {{"));
        self.about(&self.model.def(id).about, None);
        self.code.open(format!("pub struct {}{width} {{", self.type_name(id)));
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
        let context = match layout {
            None => self.bounds(id),
            Some(_) if is_maths => " in glue::Guest".into(),
            Some(_) => String::new(),
        };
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
        let has_default = !self.abi.contents.of(&ty).bare_handles;
        let is_derived =
            fields.iter().all(|it| it.default.is_none() && !matches!(it.ty, Type::Array(..)));
        let default = if has_default && is_derived { "Default, " } else { "" };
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
        if has_default && !is_derived {
            let value = |it: &Field| {
                it.default
                    .as_ref()
                    .map_or_else(|| empty(&it.ty), |value| self.literal(&it.ty, value))
            };
            let values = Vec::from_iter(
                fields.iter().map(|it| format!("{}: {}", names::value(&it.name), value(it))),
            );
            self.default_impl(id, "Self { ", &values, " }");
        }
    }
}
