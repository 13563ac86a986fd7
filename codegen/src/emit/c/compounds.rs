//! The types that hold others, each with the description by which one routine encodes them all.

use std::collections::HashSet;

use super::names;
use super::unit::Unit;
use crate::case::Case;
use crate::emit::Reader;
use crate::model::{Field, Purpose, Type, TypeId};

/// By their names in C.
#[derive(Default)]
pub struct Progress {
    begun: HashSet<String>,
    finished: HashSet<String>,
    /// Those that were pointed to before they were finished.
    announced: HashSet<String>,
    waiting: Vec<Pointee>,
}

#[derive(Clone)]
enum Pointee {
    Value(Type),
    Entry([Type; 2]),
}

impl Unit<'_> {
    /// Declares a type and all that it holds, unless that has been done.
    pub fn declare_whole(&mut self, ty: &Type) {
        self.declare(ty);
        while let Some(pointee) = self.progress.waiting.pop() {
            self.declare_pointee(&pointee);
        }
    }

    /// What it points to may be left waiting.
    fn declare(&mut self, ty: &Type) {
        if let Some(signature) = ty.callback() {
            return signature.types().for_each(|ty| self.declare(ty));
        }
        let (ty, name) = (self.plain(ty), self.spell(ty));
        if !self.progress.begun.insert(name.clone()) {
            return;
        }
        match ty {
            Type::List(item) => self.sequence(&name, "LIST", Pointee::Value((**item).clone())),
            Type::Map(both) => self.sequence(&name, "MAP", Pointee::Entry((**both).clone())),
            Type::Slice(item) if self.reader == Reader::Guest => {
                self.declare(item);
                self.code.gap();
                self.code
                    .line("/** One that you are given is yours until you ask for it again. */");
                self.structure(&name, &format!("{} *data; size_t size;", self.spell(item)));
            }
            Type::Option(inner) => {
                self.declare(inner);
                self.code.gap();
                self.structure(&name, &format!("bool present; {} value;", self.spell(inner)));
                self.describe(
                    &name,
                    "OPTION",
                    &[format!("{{{}, offsetof({name}, value), 0}}", self.described(inner))],
                );
            }
            Type::Boxed(inner) => {
                let (inner, described) = self.point_to(Pointee::Value((**inner).clone()));
                self.code.line("/** It is null if it is absent. */");
                self.code.line(format!("typedef const {inner} *{name};"));
                self.describe(&name, "POINTER", &[format!("{{{described}, 0, 0}}")]);
            }
            Type::Array(item, count) => {
                self.declare(item);
                self.code.gap();
                self.structure(&name, &format!("{} items[{count}];", self.spell(item)));
                self.describe(
                    &name,
                    "ARRAY",
                    &[format!("{{{}, 0, {count}}}", self.described(item))],
                );
            }
            &Type::Named(id) if self.model.is_record(id) => self.record(id, &name),
            &Type::Named(id) if self.model.is_compound(id) => self.variant(id, &name),
            _ => {}
        }
        self.progress.finished.insert(name);
    }

    fn entry_name(&self, [key, value]: &[Type; 2]) -> String {
        format!("tb_Entry_{}_{}", self.part(key), self.part(value))
    }

    fn declare_pointee(&mut self, pointee: &Pointee) {
        let both = match pointee {
            Pointee::Value(ty) => return self.declare(ty),
            Pointee::Entry(both) => both,
        };
        let name = self.entry_name(both);
        if self.progress.begun.insert(name.clone()) {
            both.iter().for_each(|ty| self.declare(ty));
            self.code.gap();
            self.structure(
                &name,
                &format!("{} key; {} value;", self.spell(&both[0]), self.spell(&both[1])),
            );
            let member = |ty: &Type, field: &str| {
                format!("{{{}, offsetof({name}, {field}), 0}}", self.described(ty))
            };
            self.describe(&name, "RECORD", &[member(&both[0], "key"), member(&both[1], "value")]);
            self.progress.finished.insert(name);
        }
    }

    /// Makes a type known well enough to be pointed to. Returns its name and its description.
    fn point_to(&mut self, pointee: Pointee) -> (String, String) {
        let (name, described, types) = match &pointee {
            Pointee::Value(ty) => (self.spell(ty), self.described(ty), std::slice::from_ref(ty)),
            Pointee::Entry(both) => {
                (self.entry_name(both), format!("&{}_type_", self.entry_name(both)), &both[..])
            }
        };
        if !types.iter().any(|ty| self.abi.contents.of(ty).circles) {
            self.declare_pointee(&pointee);
        } else if !self.progress.finished.contains(&name)
            && self.progress.announced.insert(name.clone())
        {
            self.code.gap();
            self.code.line(format!("typedef struct {name} {name};"));
            self.code.line(format!("TB_ANNOUNCE({name}_type_)"));
            self.progress.waiting.push(pointee);
        }
        self.code.gap();
        (name, described)
    }

    fn sequence(&mut self, name: &str, kind: &str, item: Pointee) {
        let (item, described) = self.point_to(item);
        self.structure(name, &format!("const {item} *data; size_t size;"));
        self.describe(name, kind, &[format!("{{{described}, 0, 0}}")]);
    }

    /// What goes before and after a struct's fields.
    fn braces(&self, name: &str) -> [String; 2] {
        match self.progress.announced.contains(name) {
            true => [format!("struct {name} {{"), "};".into()],
            false => [format!("typedef struct {name} {{"), format!("}} {name};")],
        }
    }

    fn structure(&mut self, name: &str, fields: &str) {
        let [opening, closing] = self.braces(name);
        self.code.line(format!("{opening} {fields} {closing}"));
    }

    /// Returns what closes it.
    fn open_declared(&mut self, id: TypeId, name: &str) -> String {
        self.model.held(id).for_each(|ty| self.declare(ty));
        self.code.gap();
        let (warning, [opening, closing]) =
            (self.about(&self.model.def(id).about, None), self.braces(name));
        self.code.open(if opening.starts_with("typedef") { warning + &opening } else { opening });
        closing
    }

    fn variant(&mut self, id: TypeId, name: &str) {
        let (cases, is_open) =
            (self.model.cases(id), self.reader == Reader::Guest && !self.model.is_any(id));
        let closing = self.open_declared(id, name);
        self.code.line(format!("/** Such as `{name}_{}`. */", Case::Snake.apply(&cases[0].name)));
        self.code.line("uint32_t which;");
        self.code.open("union {");
        for (case, ty) in cases.iter().filter_map(|case| Some((case, case.payload.as_ref()?))) {
            self.code.line(format!("{} {};", self.spell(ty), names::value(&case.name)));
        }
        self.code.line("tb_unknown_case Unknown;");
        self.code.close("} as;");
        self.code.close(closing);
        self.code.open("enum {");
        for case in cases {
            let warning = self.about(&case.about, None);
            self.code.line(
                format!("{name}_{} {warning}", Case::Snake.apply(&case.name)).trim_end().to_owned()
                    + ",",
            );
        }
        if is_open {
            self.code.line("/** One that it has gained since this mod was built. */");
            self.code.line(format!("{name}_Unknown,"));
        }
        self.code.close("};");
        let payload = |ty: &Option<Type>| ty.as_ref().map_or("0".into(), |ty| self.described(ty));
        let members = cases.iter().map(|it| {
            format!("{{{}, offsetof({name}, as), {:#x}u}}", payload(&it.payload), it.tag)
        });
        self.describe(name, "VARIANT", &Vec::from_iter(members));
    }

    fn record(&mut self, id: TypeId, name: &str) {
        let (fields, closing) = (self.model.fields(id), self.open_declared(id, name));
        for field in fields {
            let warning = self.about(&field.about, None);
            self.code.line(format!(
                "{warning}{} {};",
                self.spell(&field.ty),
                names::value(&field.name)
            ));
        }
        self.code.close(closing);

        let offset = |at: usize| format!("offsetof({name}, {})", names::value(&fields[at].name));
        let member = |at: usize| {
            format!(
                "{{{}, {}, {}}}",
                self.described(&fields[at].ty),
                offset(at),
                self.abi.layouts.padding_after(id, at)
            )
        };
        let members = Vec::from_iter((0..fields.len()).map(member));
        self.describe(name, "RECORD", &members);
        match self.model.def(id).purpose {
            Purpose::Declared => {}
            Purpose::Options => self.defaults(name, fields),
            Purpose::Event => {
                let changes = members
                    .into_iter()
                    .enumerate()
                    .filter(|&(at, _)| at == 0 || fields[at].is_mutable);
                self.describe_as(
                    &format!("{name}_changes"),
                    name,
                    "RECORD",
                    &Vec::from_iter(changes.map(|it| it.1)),
                );
            }
        }
        // An engine never shares memory with a mod, so its layout is its own affair.
        if let Some((layout, placements)) =
            self.abi.layouts.record(id).filter(|_| self.reader == Reader::Guest)
        {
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

    /// They are decoded, since C and C++ have no literal in common for a list.
    fn defaults(&mut self, name: &str, fields: &[Field]) {
        let encoding = |it: &Field| {
            Some(self.abi.layouts.typed(&it.ty, self.model).encoding(it.default.as_ref()?))
        };
        let bytes = Vec::from_iter(
            fields.iter().filter_map(encoding).flatten().map(|byte| byte.to_string()),
        );
        let shown = Vec::from_iter(fields.iter().map(|it| self.model.written_param(it, 0)));
        self.code.gap();
        super::text::comment(&mut self.code, &shown);
        self.code.open(format!("static inline {name} {name}_defaults(void) {{"));
        self.code.line(format!("static const uint8_t bytes_[] = {{{}}};", bytes.join(", ")));
        self.code.line("tb_reader input_ = {bytes_, sizeof bytes_};");
        self.code.line(format!("{name} out;"));
        self.code.line(format!("tb_read(&input_, &{name}_type_, &out);"));
        self.code.line("return out;");
        self.code.close("}");
    }

    fn describe(&mut self, name: &str, kind: &str, members: &[String]) {
        self.describe_as(name, name, kind, members);
    }

    fn describe_as(&mut self, name: &str, ty: &str, kind: &str, members: &[String]) {
        self.code.list(&format!("TB_MEMBERS({name}_members_) = {{"), members, "};");
        let arguments = [
            format!("{name}_type_"),
            format!("TB_KIND_{kind}"),
            ty.to_owned(),
            members.len().to_string(),
            format!("{name}_members_"),
        ];
        match self.progress.announced.contains(name) {
            true => self.code.list("TB_DESCRIBE_ANNOUNCED(", &arguments, ")"),
            false => self.code.list("TB_DESCRIBE(", &arguments, ");"),
        }
    }
}
