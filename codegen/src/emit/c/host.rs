//! An engine's header: the functions that it writes, and those through which it calls mods.

use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::emit::table::served_apis;
use crate::lower::{Abi, Group, Hook, Import, Role};
use crate::model::{Api, Signature, TypeId};

pub fn host_header(abi: &Abi, root: usize) -> String {
    let game = &abi.model.apis[root];
    let stem = names::host_file(game);
    let mut unit = Unit::new(abi, root, Reader::Host);
    unit.code.line("#pragma once");
    unit.lines(["#include <towbar/host.h>"]);
    unit.lines([&format!("#include \"{stem}_hide.h\""), "TB_BEGIN_C"]);
    unit.code.line("/** The function table, for `tb_prepare`. */");
    unit.code.line(format!("const tb_api *{}(void);", names::table(game)));
    unit.data(0);
    for (index, api) in served_apis(abi, root) {
        unit.data(index);
        for group in &abi.apis[index].groups {
            unit.group_heading(api, group);
            group.served().for_each(|import| unit.host_function(api, group, import));
            group.channel.iter().for_each(|channel| unit.host_channel(api, group, channel));
            group.ty.iter().filter(|&&id| abi.model.is_class(id)).for_each(|&id| unit.retire(id));
            group
                .declared()
                .filter_map(|it| it.function.subscription())
                .for_each(|it| unit.declare_send(it));
        }
        if !api.hooks.is_empty() {
            unit.heading(&format!("The hooks of {}", api.name), &[]);
        }
        for hook in &abi.apis[index].hooks {
            unit.code.gap();
            unit.about(&hook.function.about, Some(&hook.function.rules));
            unit.declare_send(&hook.function.signature);
            for sender in unit.hook_senders(api, hook) {
                unit.code.list(&sender.head, &sender.params, ");");
            }
        }
    }
    unit.lines(["TB_END_C", &format!("#include \"{stem}_restore.h\"")]);
    unit.code.finish()
}

/// A function through which an engine calls a hook or a callback.
pub struct Sender {
    /// Its result and name, and the bracket that opens `params`.
    pub head: String,
    pub params: Vec<String>,
    /// The library's function that does the work, up to the last of its own arguments.
    pub call: String,
    /// What follows the IDL's arguments there.
    pub after: &'static str,
}

impl Unit<'_> {
    fn host_function(&mut self, api: &Api, group: &Group, import: &Import) {
        let name = names::function(api, group, import);
        for (param, signature) in import.callbacks() {
            let callback = names::callback(&name, &param.name);
            self.code.gap();
            self.code.line("/** It is lent for the call. Keep it with `tb_callback_clone`. One that is absent is null. */");
            self.code
                .line(format!("typedef struct {callback} {{ tb_callback *raw; }} {callback};"));
            for sender in self.callback_senders(&callback, signature) {
                self.code.list(&sender.head, &sender.params, ");");
            }
        }
        self.code.gap();
        let this = |id: Option<TypeId>| id.map(|id| names::ty(self.model, id)).unwrap_or_default();
        match import.role {
            Role::Declared => {
                let params =
                    [vec!["tb_call *call".into()], self.import_params(&name, import)].concat();
                self.about(&import.function.about, Some(&import.function.rules));
                self.code.list(&format!("{} {name}(", self.returned(import)), &params, ");");
            }
            Role::Cast => {
                let base = this(group.ty.and_then(|id| self.model.base(id)));
                self.code
                    .line("/** Whether an object is of this class. It is asked at each use. */");
                self.code.line(format!("bool {name}(void *game, {base} self);"));
            }
            Role::Release => {
                let resource = this(group.ty);
                self.code.line("/** Called once for each time that a mod was given this. */");
                self.code.line(format!("void {name}(void *game, {resource} self);"));
            }
            Role::Retain => {}
        }
    }

    fn retire(&mut self, id: TypeId) {
        let (name, ty) = (names::retire(self.model, id), names::ty(self.model, id));
        self.code.gap();
        self.code
            .line("/** Kills every handle to an object. Call it when the object is destroyed. */");
        self.code.open(format!("static inline tb_status {name}(tb_host *host, {ty} self) {{"));
        self.code.line(format!("return tb_host_retire(host, &{ty}_type_, self.key);"));
        self.code.close("}");
        if self.model.base(id).is_none() && self.model.any_object().is_some() {
            self.any_conversions(&ty, self.handles[&id]);
        }
    }

    /// An object in an `any` is known by the place of the class at the top of its line.
    fn any_conversions(&mut self, ty: &str, place: usize) {
        self.code.gap();
        self.code.open(format!("static inline core_AnyObject {ty}_To_any({ty} self) {{"));
        self.code.line(format!("const core_AnyObject out = {{self.key, {place}}};"));
        self.code.line("return out;");
        self.code.close("}");
        self.code.gap();
        self.code.line("/** Returns whether it is of this class. */");
        self.code
            .open(format!("static inline bool {ty}_From_any(core_AnyObject self, {ty} *out) {{"));
        self.code.line("out->key = self.key;");
        self.code.line(format!("return self.of == {place};"));
        self.code.close("}");
    }

    pub fn hook_senders(&self, api: &Api, hook: &Hook) -> Vec<Sender> {
        let (own, signature) = (&hook.function.name, &hook.function.signature);
        let sender = |result: &str, verb: &str, first: &str, call: &str| {
            let mut sender = self.sender(first, signature, signature.result.is_some());
            sender.head = format!("{result} {}(", names::hook(api, verb, own));
            sender.call = format!("{call}, &{}_info_", names::hook(api, "Hook", own));
            sender
        };
        match signature.result {
            _ if signature.event.is_some() => Vec::new(),
            Some(_) => {
                vec![sender("bool", "Ask", "tb_host *host, size_t mod", "tb_host_ask(host, mod")]
            }
            None => vec![
                sender("size_t", "Emit", "tb_host *host", "tb_host_emit(host"),
                sender("tb_status", "Raise", "tb_call *call", "tb_call_raise(call"),
            ],
        }
    }

    pub fn callback_senders(&self, name: &str, signature: &Signature) -> [Sender; 2] {
        let (answers, shape) =
            (signature.result.is_some(), format!("callback.raw, &{name}_shape_"));
        let invoke = Sender {
            head: format!("bool {name}_invoke("),
            call: format!("tb_host_invoke(host, {shape}"),
            after: if answers { ", out" } else { ", 0" },
            ..self.sender(&format!("tb_host *host, {name} callback"), signature, answers)
        };
        let raise = Sender {
            head: format!("tb_status {name}_raise("),
            call: format!("tb_call_raise_callback(call, {shape}"),
            ..self.sender(&format!("tb_call *call, {name} callback"), signature, false)
        };
        [invoke, raise]
    }

    fn sender(&self, first: &str, signature: &Signature, answers: bool) -> Sender {
        let mut params = [vec![first.to_owned()], self.params(signature)].concat();
        params.extend(signature.result.iter().filter(|_| answers).map(|ty| self.out(ty)));
        let after = if answers { ", out" } else { "" };
        Sender { head: String::new(), params, call: String::new(), after }
    }
}
