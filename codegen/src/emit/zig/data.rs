//! Constants, enums, flags and records.

use std::collections::HashMap;

use super::names;
use super::unit::Unit;
use crate::model::{Constant, Field, Member, Type, TypeId, TypeKind, Value};

impl Unit<'_> {
    pub fn data(&mut self) {
        self.api.constants.iter().for_each(|constant| self.constant(constant));
        for &id in &self.api.types {
            let def = self.model.def(id);
            let name = names::ty(&def.name);
            if !self.model.is_handle(&Type::Named(id)) {
                self.code.gap();
                self.about(&def.about, None);
            }
            match &def.kind {
                TypeKind::Record(fields) => self.record(id, &name, fields),
                TypeKind::Enum(members) => self.enumeration(&name, members),
                TypeKind::Flags(members) => self.flags(&name, members),
                TypeKind::Class { .. } | TypeKind::Resource => {}
            }
        }
    }

    fn constant(&mut self, constant: &Constant) {
        let value = match &constant.value {
            Value::Text(text) => format!("\"{}\"", text.as_bytes().escape_ascii()),
            _ => constant.written_value(),
        };
        self.code.gap();
        self.about(&constant.about, None);
        let (name, ty) = (names::value(&constant.name), self.spell(&constant.ty));
        self.code.line(format!("pub const {name}: {ty} = {value};"));
    }

    fn enumeration(&mut self, name: &str, members: &[Member]) {
        self.code.open(format!("pub const {name} = enum(i32) {{"));
        // A value has one field, so further names for it are constants.
        let (mut firsts, mut aliases) = (HashMap::new(), Vec::new());
        for member in members {
            let first = *firsts.entry(member.value).or_insert(&member.name);
            if *first == member.name {
                self.about(&member.about, None);
                self.code.line(format!("{} = {},", names::field(first), member.value));
            } else {
                aliases.push((member, names::field(first)));
            }
        }
        self.code.line("_,");
        self.code.gap();
        for (alias, first) in aliases {
            self.about(&alias.about, None);
            self.code.line(format!("pub const {}: {name} = .{first};", names::field(&alias.name)));
        }
        self.code.close("};");
    }

    fn flags(&mut self, name: &str, members: &[Member]) {
        self.code.open(format!("pub const {name} = extern struct {{"));
        self.code.line("bits: u32 = 0,");
        self.code.gap();
        for member in members {
            self.about(&member.about, None);
            let own = names::flag(&member.name);
            self.code
                .line(format!("pub const {own}: {name} = .{{ .bits = {:#x} }};", member.value));
        }
        self.code.gap();
        for method in ["contains", "with", "without"] {
            self.code.line(format!("pub const {method} = glue_.Flags({name}).{method};"));
        }
        self.code.close("};");
    }

    fn record(&mut self, id: TypeId, name: &str, fields: &[Field]) {
        let layout = self.abi.layouts.record(id).map(|(layout, placements)| {
            let offsets =
                Vec::from_iter(placements.iter().map(|it| it.offset.to_string())).join(", ");
            format!(".{{ .size = {}, .offsets = &.{{ {offsets} }} }}", layout.size)
        });
        if self.model.is_maths(id) {
            self.code.line(format!("pub const {name} = glue_.math.{name};"));
            return layout.iter().for_each(|layout| self.assert_layout(name, layout));
        }
        // Zig's optional handle is wider than the ABI's.
        let is_extern = layout.is_some() && !self.abi.contents.of(&Type::Named(id)).options;
        self.code.open(format!(
            "pub const {name} = {}struct {{",
            if is_extern { "extern " } else { "" }
        ));
        for field in fields {
            self.about(&field.about, None);
            self.code.line(format!("{}: {},", names::field(&field.name), self.spell(&field.ty)));
        }
        self.code.gap();
        layout
            .iter()
            .for_each(|it| self.code.line(format!("pub const layout_: glue_.Layout = {it};")));
        if is_extern {
            self.assert_layout(name, "layout_");
        }
        self.code.close("};");
    }

    fn assert_layout(&mut self, name: &str, layout: &str) {
        self.code.open("comptime {");
        self.code.line(format!("glue_.assertLayout({name}, {layout});"));
        self.code.close("}");
    }
}
