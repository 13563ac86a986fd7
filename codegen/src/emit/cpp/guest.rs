//! `towbar.hpp`: every API of a game as a mod sees it.

use std::collections::HashMap;

use super::names;
use super::unit::Unit;
use crate::emit::c::{names as c_names, text};
use crate::emit::{Reader, documentation, has_world};
use crate::lower::{Abi, Group, Hook, Import, Param, Passing, Role};
use crate::model::{Api, Purpose, Type, TypeId, TypeKind};

pub fn guest_header(abi: &Abi, root: usize) -> String {
    let mut unit = Unit::new(abi, root, Reader::Guest);
    unit.c.code.line("#pragma once");
    unit.c.lines(["#include \"towbar/glue.hpp\""]);
    unit.c.lines(["#include \"towbar/macros_hide.h\"", "TB_BEGIN_GENERATED"]);
    for (index, api) in abi.model.apis[..=root].iter().enumerate() {
        text::comment(&mut unit.c.code, &api.docs);
        unit.namespace(index, |unit| unit.guest_api(index));
    }
    unit.c.lines(["namespace towbar::detail {"]);
    for (api, lowered) in abi.model.apis[..=root].iter().zip(&abi.apis) {
        lowered.hooks.iter().for_each(|hook| unit.guest_hook(api, hook));
    }
    unit.c.lines(["} // namespace towbar::detail"]);
    unit.c.lines(["TB_END_GENERATED", "#include \"towbar/macros_restore.h\""]);
    unit.c.code.line("#include \"towbar/log.hpp\"");
    unit.c.code.line("#include \"towbar/maths.hpp\"");
    if has_world(abi, root) {
        unit.c.code.line("#include \"towbar/component.hpp\"");
    }
    unit.c.code.finish()
}

impl Unit<'_> {
    /// Classes and records name each other, so methods are defined after all of them.
    fn guest_api(&mut self, index: usize) {
        let (model, groups) = (self.c.model, &self.c.abi.apis[index].groups);
        let api = &model.apis[index];
        for def in api.types.iter().map(|&id| model.def(id)) {
            if !matches!(def.kind, TypeKind::Enum(_) | TypeKind::Flags(..) | TypeKind::Alias(_))
                && def.purpose != Purpose::Options
            {
                self.c.code.line(format!("struct {};", names::ty(&def.name)));
            }
        }
        self.scalars(index);
        let by_type: HashMap<TypeId, &Group> =
            groups.iter().filter_map(|it| Some((it.ty?, it))).collect();
        for id in self.handles_in_order(index) {
            self.guest_class(api, id, by_type[&id]);
        }
        self.records(index);
        for group in groups {
            let module = group.ty.is_none().then(|| names::module(&group.name));
            if let Some(module) = &module {
                self.c.code.gap();
                text::comment(&mut self.c.code, &documentation(&group.about, None, true));
                self.c.code.line(format!("namespace {module} {{"));
            }
            group.declared().for_each(|import| self.guest_function(api, group, import));
            module.iter().for_each(|module| self.c.lines([&format!("}} // namespace {module}")]));
        }
    }

    fn guest_class(&mut self, api: &Api, id: TypeId, group: &Group) {
        let name = names::ty(&group.name);
        let base = match self.c.model.base(id) {
            None if self.c.model.is_any_object(id) => "detail::AnyObject_".into(),
            Some(base) => self.type_name(base),
            None if self.c.model.is_resource(id) => format!("detail::Resource_<{name}>"),
            None => format!("detail::Class_<{name}>"),
        };
        self.c.code.gap();
        let warning = self.about(&group.about, None);
        self.c.code.open(format!("struct {warning}{name} : {base} {{"));
        if self.c.model.is_any_object(id) {
            self.c.code.line("using AnyObject_::AnyObject_;");
        } else if self.c.model.is_class(id) && self.c.model.base(id).is_none() {
            self.c
                .code
                .line(format!("static constexpr const char *class_name_ = {:?};", group.name));
        }
        for import in &group.imports {
            let own = match import.role {
                Role::Declared => {
                    let warning = self.about(&import.function.about, Some(&import.function.rules));
                    let place = if import.function.has_receiver { "" } else { "static " };
                    self.guest_signature(&format!("{warning}{place}"), "", import, ";");
                    continue;
                }
                Role::Cast => "check_",
                Role::Retain => "retain_",
                Role::Release => "release_",
            };
            let call = c_names::function(api, group, import);
            self.c.code.line(format!(
                "static tb_status {own}(uint64_t it_) {{ return {call}({{it_}}); }}"
            ));
        }
        self.c.code.close("};");
    }

    fn guest_signature(&mut self, before: &str, owner: &str, import: &Import, after: &str) {
        let function = &import.function;
        let result = function.signature.result.as_ref();
        let returned = match (import.subscribes(), result) {
            (true, Some(ty)) => format!("Result<std::pair<{}, Subscription>>", self.owned(ty)),
            (true, None) => "Result<Subscription>".into(),
            (false, _) if function.rules.infallible => self.owned_or_void(result),
            (false, _) => self.result(result),
        };
        let head = format!("{before}{returned} {owner}{}(", names::method(&function.name));
        let tail = format!("){}{after}", if function.has_receiver { " const" } else { "" });
        let mut params = self.params(&function.signature.params);
        // Where a method is declared, its defaults' records are still incomplete.
        for (param, field) in
            params.iter_mut().zip(&function.signature.params).filter(|_| after != ";")
        {
            param.extend(
                field.default.iter().map(|value| format!(" = {}", self.literal(&field.ty, value))),
            );
        }
        self.c.code.list(&head, &params, &tail);
    }

    fn guest_function(&mut self, api: &Api, group: &Group, import: &Import) {
        self.c.code.gap();
        if group.ty.is_some() {
            self.guest_signature("inline ", &format!("{}::", names::ty(&group.name)), import, " {");
        } else {
            let warning = self.about(&group.about_import(import), Some(&import.function.rules));
            self.guest_signature(&format!("{warning}inline "), "", import, " {");
        }
        self.c.code.indent();
        let takes_room =
            |it: &Param| matches!(it.passing, Passing::Array { .. } | Passing::Encoded);
        let is_sized = |it: &Param| matches!(it.passing, Passing::Slot(_) | Passing::Flat { .. });
        if import.params.iter().any(takes_room) || !import.result.iter().all(is_sized) {
            self.c.code.line("const detail::Frame frame_;");
        }
        self.guest_call(
            &c_names::form(api, group, import),
            &c_names::function(api, group, import),
            import,
        );
        self.c.code.close("}");
    }

    fn guest_call(&mut self, function: &str, of_callbacks: &str, import: &Import) {
        let argument = |param: &Param| match (&param.ty, c_names::param(&param.name)) {
            _ if param.name.is_empty() => "{raw_}".to_owned(),
            (ty, name) if ty.callback().is_some() => {
                format!(
                    "detail::callback<{}>(std::move({name}))",
                    self.c.spell_param(of_callbacks, param)
                )
            }
            (ty @ Type::Slice(_), name) => self.lower("detail::slice", ty, &name),
            (ty, name) => self.lower("detail::view", ty, &name),
        };
        let chosen = |are_options: bool| {
            Vec::from_iter(
                import.params.iter().filter(|it| it.is_option == are_options).map(argument),
            )
        };
        let mut arguments = chosen(false);
        arguments
            .extend(import.function.options.map(|_| format!("{{{}}}", chosen(true).join(", "))));
        let result = import.result.as_ref().map(|result| &result.ty);
        if import.function.rules.infallible {
            let keep = if result.is_some() { "const auto result_ = " } else { "" };
            self.c.code.list(&format!("{keep}{function}("), &arguments, ");");
            return result
                .iter()
                .for_each(|ty| self.c.code.line(format!("return {};", self.lift(ty, "result_"))));
        }
        let mut finished = vec!["status_"];
        if let Some(ty) = result {
            self.c.code.line(format!("{} result_{{}};", self.c.spell(ty)));
            arguments.push("&result_".into());
            finished.push("result_");
        }
        let mut finish = if matches!(result, Some(Type::Slice(_))) { "lent" } else { "finish" };
        if import.subscribes() {
            self.c.code.line("tb_subscription given_{};");
            arguments.push("&given_".into());
            finished.push("given_");
            finish = "subscribed";
        }
        self.c.code.list(&format!("const tb_status status_ = {function}("), &arguments, ");");
        let ty = result.map(|ty| format!("<{}>", self.owned(ty))).unwrap_or_default();
        self.c.code.line(format!("return detail::{finish}{ty}({});", finished.join(", ")));
    }

    /// What `TOWBAR_HOOK` binds.
    fn guest_hook(&mut self, api: &Api, hook: &Hook) {
        let (function, result) = (&hook.function, hook.function.signature.result.as_ref());
        let method = c_names::value(&function.name);
        let owned = |it: &Param| format!("{} {}", self.owned(&it.ty), c_names::param(&it.name));
        let shown = Vec::from_iter(hook.params.iter().map(owned)).join(", ");
        let event = function.signature.event;
        let shown = event.map_or(shown, |id| format!("{} &event", self.type_name(id)));
        let mut docs = documentation(&function.about, Some(&function.rules), true);
        docs.push(format!("Write it as `{} {method}({shown})`.", self.result(result)));
        self.c.code.gap();
        text::comment(&mut self.c.code, &docs);

        let numbered =
            || hook.params.iter().enumerate().map(|(at, it)| (format!("a{at}_"), &it.ty));
        let mut params: Vec<String> =
            numbered().map(|(raw, ty)| format!("{} {raw}", self.c.spell(ty))).collect();
        params.extend(result.map(|ty| self.c.out(ty)));
        let arguments: Vec<String> = numbered().map(|(raw, ty)| self.lift(ty, &raw)).collect();
        let name = c_names::hook(api, "Hook", &function.name);
        self.c.code.line("template <class Mod_>");
        if let Some(id) = event {
            self.c.code.open(format!(
                "tb_status {name}_method_({} *raw_) {{",
                c_names::ty(self.c.model, id)
            ));
            let handler = format!("[](auto &event_) {{ return state<Mod_>().{method}(event_); }}");
            self.c.code.line(format!("return handle<{}>(raw_, {handler});", self.type_name(id)));
            return self.c.code.close("}");
        }
        self.c.code.list(&format!("tb_status {name}_method_("), &params, ") {");
        self.c.code.indent();
        let head = format!("const {} result_ = state<Mod_>().{method}(", self.result(result));
        self.c.code.list(&head, &arguments, ");");
        self.c.code.line(format!(
            "return answer(result_{});",
            if result.is_some() { ", out" } else { "" }
        ));
        self.c.code.close("}");
    }
}
