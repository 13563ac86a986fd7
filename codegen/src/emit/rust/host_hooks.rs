//! Hooks as an engine raises them: a struct of arguments each.

use super::host_table::descriptor;
use super::names;
use super::unit::Unit;
use crate::lower::{Hook, Passing};

impl Unit<'_> {
    pub fn host_hooks(&mut self) {
        let hooks = Vec::from_iter(
            self.lowered.hooks.iter().filter(|it| it.function.signature.event.is_none()),
        );
        if hooks.is_empty() {
            return;
        }
        self.code.gap();
        self.code.line("/// What mods may export. Give one to the host to call it.");
        self.code.open("pub mod hooks {");
        self.code.line("use super::{Call, glue};");
        for hook in hooks {
            self.hook_struct(hook);
            self.hook_impl(hook);
        }
        self.code.close("}");
    }

    pub fn hook_type(&self, hook: &Hook) -> String {
        names::ty(&hook.function.name, self.api)
    }

    fn hook_struct(&mut self, hook: &Hook) {
        self.code.gap();
        self.about(&hook.function.about, Some(&hook.function.rules));
        self.code.line("#[derive(Clone, Debug)]");
        if hook.params.is_empty() {
            return self.code.line(format!("pub struct {};", self.hook_type(hook)));
        }
        self.code.open(format!("pub struct {} {{", self.hook_type(hook)));
        for param in &hook.params {
            let ty = self.owned_from("super::", &param.ty);
            self.code.line(format!("pub {}: {ty},", names::value(&param.name)));
        }
        self.code.close("}");
    }

    pub fn hook_descriptor(&mut self, owner: &str, hook: &Hook) {
        let identity = (&*hook.function.name, hook.fingerprint, &*hook.signature());
        let described = descriptor(self.api, identity, &hook.function.rules, &hook.older);
        self.code.gap();
        self.code.open(format!("impl {owner} {{"));
        self.code.line("#[doc(hidden)]");
        self.code.open("pub fn descriptor() -> &'static glue::Descriptor {");
        self.code.open("static DESCRIPTOR: glue::Descriptor =");
        self.code.line(format!("{described};"));
        self.code.close("&DESCRIPTOR");
        self.code.close("}");
        self.code.close("}");
    }

    fn hook_impl(&mut self, hook: &Hook) {
        let function = &hook.function;
        let answer = function.signature.result.as_ref();
        let answer = answer.map_or("()".into(), |ty| self.owned_from("super::", ty));
        self.hook_descriptor(&self.hook_type(hook), hook);
        self.code.gap();
        self.code.open(format!("impl glue::Hook for {} {{", self.hook_type(hook)));
        self.code.line(format!("type Answer = {answer};"));
        self.code.gap();
        self.code.open("fn described(&self) -> &'static glue::Descriptor {");
        self.code.line("Self::descriptor()");
        self.code.close("}");
        if !hook.params.is_empty() {
            self.code.gap();
            self.code.line("#[inline]");
            self.code.open("fn lower(&self, args: &mut glue::HookArgs, call: &mut Call<'_>) {");
            for param in &hook.params {
                let how = if param.passing == Passing::Encoded { "hold" } else { "slot" };
                self.code.line(format!("args.{how}(&self.{}, call);", names::value(&param.name)));
            }
            if hook.size_slot.is_some() {
                self.code.line("args.held_size(call);");
            }
            self.code.close("}");
        }
        self.code.close("}");
    }
}
