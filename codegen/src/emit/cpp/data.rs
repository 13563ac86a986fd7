//! Constants and the types of values, which engines and mods declare alike.

use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::emit::c::names::value;
use crate::emit::c::text;
use crate::model::{Constant, Member, Purpose, Type, TypeId, TypeKind, Value};

impl Unit<'_> {
    /// All that holds no handle, and the names of the records.
    pub fn scalars(&mut self, index: usize) {
        let api = &self.c.model.apis[index];
        api.constants.iter().for_each(|constant| self.constant(constant));
        for &id in &api.types {
            match &self.c.model.def(id).kind {
                TypeKind::Enum(members) => self.enumeration(id, "int32_t", members),
                TypeKind::Flags(members, bits) => {
                    self.enumeration(id, &format!("uint{bits}_t"), members);
                    let name = names::ty(&self.c.model.def(id).name);
                    self.c.code.line(format!("TOWBAR_FLAGS({name})"));
                }
                _ => {}
            }
        }
    }

    fn constant(&mut self, constant: &Constant) {
        let (name, literal) =
            (names::constant(&constant.name), text::literal(&constant.ty, &constant.value));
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
            let (warning, number) = (self.about(&member.about, None), text::integer(member.value));
            self.c.code.line(format!("{} {warning}= {number},", value(&member.name)));
        }
        self.c.code.close("};");
    }

    /// With the variants, and then the aliases. A function's defaults need no record here.
    pub fn records(&mut self, index: usize) {
        let model = self.c.model;
        let is_here = |id: &&TypeId| {
            model.def(**id).api == index && model.def(**id).purpose != Purpose::Options
        };
        for def in model
            .record_order
            .iter()
            .filter(is_here)
            .map(|&id| model.def(id))
            .filter(|def| def.circle.is_some())
        {
            self.c.code.line(format!("struct {};", names::ty(&def.name)));
        }
        for &id in model.record_order.iter().filter(is_here) {
            if model.is_record(id) { self.record(id) } else { self.variant(id) }
        }
        for def in model.apis[index].types.iter().map(|&id| model.def(id)) {
            if let TypeKind::Alias(Some(ty)) = &def.kind {
                self.c.code.gap();
                let warning = self.about(&def.about, None);
                self.c.code.line(format!(
                    "using {} {warning}= {};",
                    names::ty(&def.name),
                    self.owned(ty)
                ));
            }
        }
    }

    fn variant(&mut self, id: TypeId) {
        let (def, cases) = (self.c.model.def(id), self.c.model.cases(id));
        let name = names::ty(&def.name);
        // Each with its name in C++ and in C, and its payload.
        let mut all = Vec::from_iter(cases.iter().map(|it| {
            (
                names::case(&def.name, &it.name),
                value(&it.name),
                it.payload.as_ref().map(|ty| self.owned(ty)),
                it.about.clone(),
            )
        }));
        if self.c.reader == Reader::Guest && !self.c.model.is_any(id) {
            let about =
                crate::model::About::saying("One that it has gained since this mod was built.");
            all.push((
                "Unknown".into(),
                "Unknown".into(),
                Some("towbar::UnknownCase".into()),
                about,
            ));
        }
        let types = all.iter().enumerate().map(|(at, it)| {
            format!("detail::Case<{name}, {at}, {}>", it.2.as_deref().unwrap_or("void"))
        });
        self.c.code.gap();
        let warning = self.about(&def.about, None);
        self.c.code.list(
            &format!("struct {warning}{name} : std::variant<"),
            &Vec::from_iter(types),
            "> {",
        );
        self.c.code.indent();
        self.c.code.line("using variant::variant;");
        self.c.code.line("using Variant_ = variant;");
        for (at, (case, _, _, about)) in all.iter().enumerate() {
            let warning = self.about(about, None);
            self.c.code.line(format!(
                "using {case} {warning}= std::variant_alternative_t<{at}, variant>;"
            ));
        }
        self.c.code.gap();
        self.c.code.line("template <class Raw_, class Visit_>");
        self.c.code.open("static void cases_(Raw_ &raw_, Visit_ visit_) {");
        for (at, (_, field, payload, _)) in all.iter().enumerate() {
            let raw = if payload.is_some() { format!("as.{field}") } else { "which".into() };
            self.c
                .code
                .line(format!("visit_(std::integral_constant<size_t, {at}>{{}}, raw_.{raw});"));
        }
        self.c.code.close("}");
        self.c.code.close("};");
    }

    fn record(&mut self, id: TypeId) {
        let (def, fields) = (self.c.model.def(id), self.c.model.fields(id));
        let name = names::ty(&def.name);
        self.c.code.gap();
        let warning = self.about(&def.about, None);
        self.c.code.open(format!("struct {warning}{name} {{"));
        for field in fields {
            let warning = self.about(&field.about, None);
            // Braces would need a type that is still incomplete.
            let is_incomplete = def.circle.is_some() && self.c.abi.contents.of(&field.ty).circles;
            let empty = if is_incomplete { "" } else { "{}" };
            self.c.code.line(format!(
                "{warning}{} {}{empty};",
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
