//! Constants and the types of values.

use std::collections::HashMap;

use super::names;
use super::unit::Unit;
use crate::case::Case;
use crate::model::{Constant, Field, Member, Purpose, Type, TypeId, TypeKind, Value, VariantCase};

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
                TypeKind::Flags(members, bits) => self.flags(&name, members, *bits),
                TypeKind::Variant(cases) => self.variant(id, &name, cases),
                TypeKind::Alias(ty) => self
                    .code
                    .line(format!("pub const {name} = {};", self.spell_or_void(ty.as_ref()))),
                TypeKind::Class { .. } | TypeKind::Resource { .. } => {}
            }
        }
    }

    fn literal(&self, ty: &Type, value: &Value) -> String {
        match (ty, value) {
            (_, Value::Text(text)) => format!("\"{}\"", text.as_bytes().escape_ascii()),
            (_, Value::Option(None)) => "null".into(),
            (Type::Boxed(inner), Value::Option(Some(value))) => {
                format!("&@as({}, {})", self.spell(inner), self.literal(inner, value))
            }
            (Type::Option(inner), Value::Option(Some(value))) => {
                format!("@as({}, {})", self.spell(inner), self.literal(inner, value))
            }
            (Type::Map(_), _) => ".{}".into(),
            (&Type::Named(id), Value::Parts(parts)) => {
                let fields = self.model.fields(id).iter().zip(parts);
                let fields = fields.map(|(it, part)| {
                    format!(".{} = {}", names::field(&it.name), self.literal(&it.ty, part))
                });
                format!(".{{ {} }}", Vec::from_iter(fields).join(", "))
            }
            (_, Value::Parts(parts)) => {
                let items = Vec::from_iter(
                    self.model.parts_of(ty, parts).map(|(ty, it)| self.literal(ty, it)),
                )
                .join(", ");
                format!("{}.{{ {items} }}", if matches!(ty, Type::Array(..)) { "" } else { "&" })
            }
            (&Type::Named(id), Value::Case(place, value)) => {
                let case = &self.model.cases(id)[*place];
                let payload =
                    case.payload.as_ref().zip(value.as_ref()).map(|(ty, it)| self.literal(ty, it));
                format!(".{{ .{} = {} }}", names::field(&case.name), payload.unwrap_or("{}".into()))
            }
            (&Type::Named(id), _) if matches!(self.model.def(id).kind, TypeKind::Enum(_)) => {
                format!("@enumFromInt({})", value.simple(ty))
            }
            (Type::Named(_), _) => format!(".{{ .bits = {} }}", value.simple(ty)),
            _ => value.simple(ty),
        }
    }

    fn variant(&mut self, id: TypeId, name: &str, cases: &[VariantCase]) {
        self.code.open(format!("pub const {name} = union(enum) {{"));
        for case in cases {
            self.about(&case.about, None);
            let payload = case.payload.as_ref().map(|ty| format!(": {}", self.spell(ty)));
            self.code.line(format!("{}{},", names::field(&case.name), payload.unwrap_or_default()));
        }
        if !self.model.is_any(id) {
            self.code.line("/// One that it has gained since this mod was built.");
            self.code.line("unknown_: glue_.UnknownCase,");
        }
        self.code.gap();
        self.code.list(
            "pub const tags_ = [_]u32{ ",
            &Vec::from_iter(cases.iter().map(|it| format!("{:#x}", it.tag))),
            " };",
        );
        self.code.close("};");
    }

    fn constant(&mut self, constant: &Constant) {
        let value = self.literal(&constant.ty, &constant.value);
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

    fn flags(&mut self, name: &str, members: &[Member], bits: u8) {
        self.code.open(format!("pub const {name} = extern struct {{"));
        self.code.line(format!("bits: u{bits} = 0,"));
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
            let default = field
                .default
                .as_ref()
                .map(|value| format!(" = {}", self.literal(&field.ty, value)));
            self.code.line(format!(
                "{}: {}{},",
                names::field(&field.name),
                self.spell(&field.ty),
                default.unwrap_or_default()
            ));
        }
        self.code.gap();
        if self.model.def(id).purpose == Purpose::Event {
            let changeable = fields
                .iter()
                .filter(|it| it.is_mutable)
                .map(|it| format!("{:?}", Case::Snake.apply(&it.name)));
            self.code.list("pub const changes_ = .{ ", &Vec::from_iter(changeable), " };");
        }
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
