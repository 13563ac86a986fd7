//! Modules, classes and resources, with the wrapper around each import.

use std::collections::HashSet;

use super::names;
use super::unit::{Unit, raw_type};
use crate::lower::{Group, Import, Param, Passing, Role};
use crate::model::{Type, TypeId};

impl Unit<'_> {
    pub fn groups(&mut self) {
        for group in &self.lowered.groups {
            self.code.gap();
            self.about(&group.about, None);
            match group.ty {
                Some(id) => self.handle(id, group),
                None => {
                    self.code.open(format!("pub const {} = struct {{", names::value(&group.name)))
                }
            }
            let name = |import: &Import| match (group.ty, names::function(&import.name_of_form())) {
                (Some(_), name) => names::HANDLE_METHODS.avoid(name),
                (None, name) => name,
            };
            let siblings: HashSet<String> = group.forms().map(name).collect();
            for import in group.forms() {
                let escape = |param: &Param| match names::value(&param.name) {
                    _ if param.name.is_empty() => "self".into(),
                    _ if param.is_option => format!("options_.{}", names::field(&param.name)),
                    own if self.declared.contains(&own)
                        || siblings.contains(&own)
                        || names::HANDLE_METHODS.contains(&own) =>
                    {
                        format!("_{}", own.trim_matches(['@', '"']))
                    }
                    own => own,
                };
                let params: Vec<String> = import.params.iter().map(escape).collect();
                self.code.gap();
                self.function(group, import, &name(import), &params);
            }
            self.code.close("};");
        }
    }

    fn handle(&mut self, id: TypeId, group: &Group) {
        let name = names::ty(&group.name);
        self.code.open(format!("pub const {name} = extern struct {{"));
        self.code.line("handle_: u64,");
        self.code.gap();
        if let Some(base) = self.model.base(id) {
            self.code.line(format!("pub const Base_ = {};", self.type_name(base)));
        }
        if self.model.base(id).is_none() && self.model.is_class(id) {
            self.code.line(format!("pub const class_name_ = {:?};", group.name));
        }
        self.code.line(format!("pub const as = glue_.Class({name}).as;"));
        self.code.line(format!("pub const cast = glue_.Class({name}).cast;"));
        for import in &group.imports {
            let call = format!(
                "glue_.call({:?}, {:?}, u32, .{{self.handle_}})",
                self.api.name,
                import.field()
            );
            let (doc, head, lines) = match import.role {
                Role::Declared => continue,
                Role::Cast => (
                    "For `cast`.",
                    format!("check_(self: {name}) u32"),
                    vec![format!("return {call};")],
                ),
                Role::Retain => (
                    "Adds a reference, which takes a `release` of its own.",
                    format!("retain(self: {name}) {name}"),
                    vec![format!("_ = {call};"), "return self;".into()],
                ),
                Role::Release => (
                    "Call it once for each reference that you hold.",
                    format!("release(self: {name}) void"),
                    vec![format!("_ = {call};")],
                ),
            };
            self.code.gap();
            self.code.line(format!("/// {doc}"));
            self.code.open(format!("pub fn {head} {{"));
            lines.iter().for_each(|line| self.code.line(line));
            self.code.close("}");
        }
    }

    fn function(&mut self, group: &Group, import: &Import, name: &str, own: &[String]) {
        // It is how every other result is fetched, so it takes a buffer as it is.
        if self.index == 0 && import.name == "abi.take" {
            self.code.open("pub fn take_(bytes_: usize, capacity_: u32, size_: usize) void {");
            let field = import.field();
            self.code.line(format!(
                "glue_.call(\"core\", {field:?}, void, .{{ bytes_, capacity_, size_ }});"
            ));
            return self.code.close("}");
        }
        self.about(&group.about_import(import), Some(&import.function.rules));
        for (param, signature) in import.callbacks() {
            let (param, shown) = (names::value(&param.name), self.shown("call", signature));
            self.code.line(format!("/// `{param}` is a function like {shown},"));
            self.code.line("/// or a struct with such a method, and perhaps a `deinit`.");
        }
        if import.callbacks().any(|it| it.0.ty.is_option()) {
            self.code.line("/// One that is optional may be `null`.");
        }
        self.signature(import, name, own);
        if let Some(Type::Slice(item)) = &import.function.signature.result {
            let arguments =
                [format!("{:?}", self.api.name), format!("{:?}", import.field()), self.spell(item)];
            self.code.list("return glue_.lend(", &arguments, ");");
            return self.code.close("}");
        }
        let mut arguments = Vec::new();
        for (param, own) in import.params.iter().zip(own) {
            arguments.extend(self.argument(param, own));
        }
        self.call(import, arguments);
        self.code.close("}");
    }

    fn allocates(&self, import: &Import) -> bool {
        import.result.as_ref().is_some_and(|result| self.abi.contents.of(&result.ty).sequences)
    }

    fn signature(&mut self, import: &Import, name: &str, own: &[String]) {
        let typed = import.params.iter().zip(own).filter(|it| !it.0.is_option);
        let mut params =
            Vec::from_iter(typed.map(|(it, own)| format!("{own}: {}", self.spell(&it.ty))));
        params
            .extend(import.function.options.map(|id| format!("options_: {}", self.type_name(id))));
        if self.allocates(import) {
            params.insert(import.function.has_receiver.into(), "allocator: glue_.Allocator".into());
        }
        let errors = match (import.function.rules.infallible, self.allocates(import)) {
            (true, false) => "",
            (true, true) => "glue_.Allocator.Error!",
            (false, false) => "glue_.Error!",
            (false, true) => "glue_.AllocatingError!",
        };
        let result = match (import.function.signature.result.as_ref(), import.subscribes()) {
            (Some(ty), true) => format!("struct {{ {}, glue_.Subscription }}", self.spell(ty)),
            (None, true) => "glue_.Subscription".into(),
            (Some(Type::Slice(item)), false) => format!("[]{}", self.spell(item)),
            (result, false) => self.spell_or_void(result),
        };
        self.code.list(&format!("pub fn {name}("), &params, &format!(") {errors}{result} {{"));
        self.code.indent();
    }

    /// Writes what has to be prepared, and returns the raw arguments.
    fn argument(&mut self, param: &Param, name: &str) -> Vec<String> {
        let own = format!("a{}_", param.slot);
        let sequence = |items: &str, counted: &str| {
            vec![format!("glue_.address({items})"), format!("glue_.count({counted})")]
        };
        let (how, ty) = match (param.passing, &param.ty) {
            (Passing::Slot(raw), _) => {
                return vec![format!("glue_.toRaw({}, {name})", raw_type(raw))];
            }
            (Passing::Text | Passing::Bytes, _) | (_, Type::Slice(_)) => {
                return sequence(name, name);
            }
            (Passing::Flat { .. }, ty) => {
                self.code
                    .line(format!("const {own}: glue_.Flat({}) = .of({name});", self.spell(ty)));
                return vec![format!("@intFromPtr(&{own}.bytes)")];
            }
            (_, ty) if let Some(signature) = ty.callback() => {
                let types =
                    Vec::from_iter(signature.params.iter().map(|it| self.spell(&it.ty))).join(", ");
                let offered = [
                    signature
                        .event
                        .map_or(format!("@Tuple(&.{{ {types} }})"), |id| self.type_name(id)),
                    self.spell_or_void(signature.result.as_ref()),
                    name.into(),
                ];
                self.code.list(&format!("const {own} = glue_.callbacks.offer("), &offered, ");");
                return vec![if ty.is_option() {
                    format!("glue_.callbacks.given({own})")
                } else {
                    own
                }];
            }
            (Passing::Array { .. }, Type::List(item)) => ("items", self.spell(item)),
            (_, ty) => ("encoded", self.spell(ty)),
        };
        self.code.line(format!("const {own}: glue_.Bytes = .{how}({ty}, {name});"));
        self.code.line(format!("defer {own}.deinit();"));
        let bytes = format!("{own}.bytes");
        sequence(&bytes, if how == "items" { name } else { &bytes })
    }

    fn call(&mut self, import: &Import, mut arguments: Vec<String>) {
        let value =
            import.result.as_ref().map(|result| self.receive(import, result, &mut arguments));
        let keep = if import.raw_result.is_some() { "const raw_ = " } else { "" };
        let (api, raw) = (&self.api.name, import.raw_result.map_or("void", raw_type));
        let head = format!("{keep}glue_.call({api:?}, {:?}, {raw}, .{{", import.field());
        self.code.list(&head, &arguments, "});");
        let mut returned = value;
        if let Some((first, _)) = import.callbacks().next().filter(|_| import.function.rules.scoped)
        {
            let count = import.callbacks().count();
            self.code.line(format!("defer glue_.callbacks.releaseAll(a{}_, {count});", first.slot));
            self.code.line("try glue_.check(raw_);");
        } else if let Some((first, _)) = import.callbacks().next() {
            let count = import.callbacks().count();
            self.code.line(format!(
                "const given_ = try glue_.callbacks.settle(raw_, a{}_, {count});",
                first.slot
            ));
            returned =
                Some(returned.map_or("given_".into(), |value| format!(".{{ {value}, given_ }}")));
        } else if !import.function.rules.infallible {
            self.code.line("try glue_.check(raw_);");
        }
        returned.iter().for_each(|value| self.code.line(format!("return {value};")));
    }

    /// Makes room for a result, and returns the expression that reads it.
    fn receive(&mut self, import: &Import, result: &Param, arguments: &mut Vec<String>) -> String {
        let ty = self.spell(&result.ty);
        let read = match (result.passing, &result.ty) {
            (Passing::Slot(_), _) => return format!("glue_.fromSlot({ty}, glue_.bits(raw_))"),
            (Passing::Flat { .. }, _) => {
                self.code.line(format!("var result_: glue_.Flat({ty}) = .{{}};"));
                arguments.push("@intFromPtr(&result_.bytes)".into());
                return "result_.value()".into();
            }
            (Passing::Text | Passing::Bytes, _) => "try result_.items(u8, allocator)".into(),
            (Passing::Array { .. }, Type::List(item)) => {
                format!("try result_.items({}, allocator)", self.spell(item))
            }
            _ if self.allocates(import) => format!("try result_.decode({ty}, allocator)"),
            _ => format!("result_.decodeSmall({ty})"),
        };
        self.code.line("var result_: glue_.Buffer = .{};");
        let buffer =
            ["@intFromPtr(&result_.bytes)", "glue_.Buffer.capacity", "@intFromPtr(&result_.size)"];
        arguments.extend(buffer.map(String::from));
        read
    }
}
