//! An engine's C++ header: typed handles, the interface that it implements, and its hooks.

use super::host_source::host_source;
use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::emit::c::{macros, names as c_names, text};
use crate::emit::methods::Methods;
use crate::emit::table::served_apis;
use crate::files::Files;
use crate::lower::{Abi, Group, Hook, Import, Role};
use crate::model::{Api, Purpose, TypeId};

/// The header, its source, and the shields that they share with the C files.
pub fn host_files(abi: &Abi, root: usize) -> Files {
    let stem = c_names::host_file(&abi.model.apis[root]);
    let methods = Methods::new(abi, &Vec::from_iter(served_apis(abi, root).map(|it| it.0)));
    let mut files = macros::shields(abi, root, &stem, methods.all().map(method_name));
    files.add(format!("{stem}.hpp"), host_header(abi, root, &methods));
    files.add(format!("{stem}.cpp"), host_source(abi, root, &methods));
    files
}

pub fn method_name(method: &str) -> String {
    c_names::escaped(method.to_owned())
}

fn host_header(abi: &Abi, root: usize, methods: &Methods) -> String {
    let stem = c_names::host_file(&abi.model.apis[root]);
    let mut unit = Unit::new(abi, root, Reader::Host);
    unit.c.code.line("#pragma once");
    unit.c.lines(["#include <towbar/host.hpp>"]);
    unit.c.lines([&format!("#include \"{stem}.h\""), &format!("#include \"{stem}_hide.h\"")]);
    for (index, api) in abi.model.apis[..=root].iter().enumerate() {
        text::comment(&mut unit.c.code, &api.docs);
        unit.namespace(index, |unit| {
            unit.scalars(index);
            unit.handles_in_order(index).into_iter().for_each(|id| unit.host_handle(id));
            unit.records(index);
            api.types
                .iter()
                .filter(|&&id| abi.model.def(id).purpose == Purpose::Event)
                .for_each(|&id| unit.send(id));
            if index == root {
                unit.interface(root, methods);
            }
            if index > 0 && !api.hooks.is_empty() {
                unit.c.lines(["namespace hooks {"]);
                let plain =
                    abi.apis[index].hooks.iter().filter(|it| it.function.signature.event.is_none());
                plain.for_each(|hook| unit.host_hook(api, hook));
                unit.c.lines(["} // namespace hooks"]);
            }
        });
    }
    unit.c.lines([&format!("#include \"{stem}_restore.h\"")]);
    unit.c.code.finish()
}

impl Unit<'_> {
    fn send(&mut self, event: TypeId) {
        let (name, raw) = (self.type_name(event), c_names::ty(self.c.model, event));
        self.c.code.gap();
        self.c
            .code
            .line("/** Lets the mods change the event. Returns false if one has cancelled it. */");
        self.c.code.open(format!("inline bool send(tb_host *host, {name} &event) {{"));
        self.c.code.line(format!("return detail::send_event(host, event, {raw}_send);"));
        self.c.code.close("}");
    }

    fn any_conversions(&mut self, name: &str, raw: &str) {
        self.c.code.open(format!("inline towbar::core::AnyObject to_any({name} self) {{"));
        self.c.code.line(format!("return {{self.key(), {raw}_To_any({{0}}).of}};"));
        self.c.code.close("}");
        self.c.code.line("/** Returns whether it is of this class. */");
        self.c
            .code
            .open(format!("inline bool from_any(towbar::core::AnyObject self, {name} &out) {{"));
        self.c.code.line(format!("out = {name}::with_key(self.key);"));
        self.c.code.line(format!("return self.of == {raw}_To_any({{0}}).of;"));
        self.c.code.close("}");
    }

    fn host_handle(&mut self, id: TypeId) {
        if self.c.model.is_any_object(id) {
            return self.c.lines(["using AnyObject = detail::AnyObject;"]);
        }
        let (model, raw) = (self.c.model, c_names::ty(self.c.model, id));
        let name = names::ty(&model.def(id).name);
        let base =
            model.base(id).map(|base| format!(", {}", self.type_name(base))).unwrap_or_default();
        self.c.code.gap();
        self.about(&model.def(id).about, None);
        self.c.code.line(format!("using {name} = Handle<{raw}{base}>;"));
        if !model.is_resource(id) {
            self.c.code.line(
                "/** Kills every handle to an object. Call it when the object is destroyed. */",
            );
            let retire = c_names::retire(model, id);
            self.c
                .code
                .open(format!("inline void retire(tb_host *host, {} self) {{", self.type_name(id)));
            self.c.code.line(format!("{retire}(host, {{self.key()}});"));
            self.c.code.close("}");
            if model.base(id).is_none() && model.any_object().is_some() {
                self.any_conversions(&self.type_name(id), &raw);
            }
        }
    }

    fn interface(&mut self, root: usize, methods: &Methods) {
        let abi = self.c.abi;
        self.c.code.gap();
        self.c
            .code
            .line("/** What a game implements. Side, capability and handles have been checked. */");
        self.c.code.open("struct Api : towbar::Game {");
        self.c.code.line("/** The function table, for `Prepared`. */");
        let table = c_names::table(&abi.model.apis[root]);
        self.c.code.line(format!("static const tb_api *table() {{ return {table}(); }}"));
        for (index, _) in served_apis(abi, root) {
            for group in &abi.apis[index].groups {
                for import in group.served() {
                    self.c.code.gap();
                    self.virtual_method(group, import, &method_name(methods.of(index, import)));
                }
            }
        }
        self.c.code.close("};");
    }

    fn virtual_method(&mut self, group: &Group, import: &Import, method: &str) {
        let (function, result) = (&import.function, import.function.signature.result.as_ref());
        match (import.role, group.ty) {
            (Role::Declared, _) => {
                let mut params = vec!["Call &call".to_owned()];
                params.extend(import.params.iter().map(|param| self.param(&param.name, &param.ty)));
                let returned = if function.rules.infallible {
                    self.owned_or_void(result)
                } else {
                    self.result(result)
                };
                self.about(&function.about, Some(&function.rules));
                self.c.code.list(&format!("virtual {returned} {method}("), &params, ") = 0;");
            }
            (Role::Cast, Some(id)) => {
                let base = self.type_name(self.c.model.base(id).unwrap_or(id));
                let name = &group.name;
                self.c.code.line(format!(
                    "/** Whether an object is of the class {name}. It is asked at each use. */"
                ));
                self.c.code.line(format!("virtual bool {method}({base} self) noexcept = 0;"));
            }
            (Role::Release, Some(id)) => {
                self.c.code.line("/** Called once for each time that a mod was given this. */");
                self.c.code.line(format!(
                    "virtual void {method}({} self) noexcept = 0;",
                    self.type_name(id)
                ));
            }
            _ => {}
        }
    }

    fn host_hook(&mut self, api: &Api, hook: &Hook) {
        let (function, signature) = (&hook.function, &hook.function.signature);
        let lowered = hook
            .params
            .iter()
            .map(|it| self.lower("room_.view", &it.ty, &c_names::param(&it.name)));
        let lowered: Vec<String> = lowered.collect();
        let write = |unit: &mut Self,
                     returned: &str,
                     first: [&str; 2],
                     body: &dyn Fn(&mut Self, Vec<String>)| {
            let head = format!("inline {returned} {}(", c_names::value(&function.name));
            let params = [vec![first[0].to_owned()], unit.params(&signature.params)].concat();
            unit.c.code.list(&head, &params, ") {");
            unit.c.code.indent();
            unit.c.code.line("[[maybe_unused]] detail::Room room_;");
            body(unit, [vec![first[1].to_owned()], lowered.clone()].concat());
            unit.c.code.close("}");
        };
        let sender = |verb: &str| c_names::hook(api, verb, &function.name);
        self.c.code.gap();
        self.about(&function.about, Some(&function.rules));
        if let Some(result) = &signature.result {
            let returned = format!("std::optional<{}>", self.owned(result));
            return write(
                self,
                &returned,
                ["tb_host *host, size_t mod", "host, mod"],
                &|unit, mut arguments| {
                    arguments.push("&answer_".into());
                    unit.c.code.line(format!("{} answer_{{}};", unit.c.spell(result)));
                    unit.c.code.list(
                        &format!("if (!{}(", sender("Ask")),
                        &arguments,
                        ")) return std::nullopt;",
                    );
                    unit.c.code.line(format!(
                        "return {returned}{{std::in_place, {}}};",
                        unit.lift(result, "answer_")
                    ));
                },
            );
        }
        write(self, "size_t", ["tb_host *host", "host"], &|unit, arguments| {
            unit.c.code.list(&format!("return {}(", sender("Emit")), &arguments, ");");
        });
        write(self, "Result<>", ["Call &call", "call"], &|unit, arguments| {
            unit.c.code.list(
                &format!("return detail::checked({}(", sender("Raise")),
                &arguments,
                "));",
            );
        });
    }
}
