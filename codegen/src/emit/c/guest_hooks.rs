//! Hooks and callbacks as a mod implements them: a function type, and the entry that calls one.

use super::guest_functions::raw_type;
use super::names;
use super::text::or_void;
use super::unit::Unit;
use crate::lower::{Hook, Passing, Raw};
use crate::model::{Api, Signature, Type};

impl Unit<'_> {
    pub fn guest_hook(&mut self, api: &Api, hook: &Hook) {
        let (function, name) = (&hook.function, names::hook(api, "Hook", &hook.function.name));
        let mut declared = self.params(&function.signature);
        declared.extend(function.signature.result.iter().map(|ty| self.out(ty)));
        self.code.gap();
        let warning = self.about(&function.about, Some(&function.rules));
        self.code.list(&format!("{warning}typedef tb_status {name}("), &or_void(declared), ");");

        let own = [format!("{name} *hook_"), "TB_UNUSED const uint64_t *slots_".into()];
        self.code.list(&format!("static inline tb_status {name}_entry_("), &own, ") {");
        self.code.indent();
        if let Some(slot) = hook.size_slot {
            self.code.line(format!("tb_reader held_ = tb_take(slots_[{slot}]);"));
        }
        let mut arguments = Vec::new();
        for (at, param) in hook.params.iter().enumerate() {
            let slot = format!("slots_[{}]", param.slot);
            arguments.push(match param.passing {
                Passing::Slot(Raw::F32) => format!("tb_slot_f32({slot})"),
                Passing::Slot(Raw::F64) => format!("tb_slot_f64({slot})"),
                Passing::Slot(_) if self.model.is_handle(self.plain(&param.ty)) => {
                    self.code.line(format!("const {} a{at}_ = {{{slot}}};", self.spell(&param.ty)));
                    format!("a{at}_")
                }
                Passing::Slot(_) => self.narrow(&param.ty, &slot),
                _ => self.read_held(at, &param.ty, "&held_"),
            });
        }
        self.call_and_answer(["hook_", ""], arguments, &function.signature, hook.can_compare());
        self.code.close("}");
        self.export_macro(api, &name, hook);
    }

    fn export_macro(&mut self, api: &Api, name: &str, hook: &Hook) {
        let raws = || hook.raw_params.iter().enumerate();
        let params =
            or_void(raws().map(|(at, &raw)| format!("{} a{at}_", raw_type(raw))).collect());
        let slots = raws().map(|(at, raw)| match raw {
            Raw::F32 | Raw::F64 => format!("tb_{}_slot(a{at}_)", raw.wasm_name()),
            _ => format!("a{at}_"),
        });
        let slots =
            if hook.raw_params.is_empty() { "0".into() } else { Vec::from_iter(slots).join(", ") };
        let symbol = hook.symbol(api);
        self.code.open(format!("#define {name}_export_(entry_) \\"));
        self.code.line(format!("TB_EXPORT({symbol}, {:?}, entry_, \\", hook.export()));
        self.code.close(format!("              ({}), ({slots}))", params.join(", ")));
    }

    pub fn guest_callback(&mut self, name: &str, signature: &Signature) {
        let mut declared = vec!["void *context".to_owned()];
        declared.extend(self.params(signature));
        declared.extend(signature.result.iter().map(|ty| self.out(ty)));
        self.code.gap();
        self.code.list(&format!("typedef tb_status {name}_run("), &declared, ");");
        self.code.line(
            "/** `release` may be null. It is called once, also if the host refuses this. */",
        );
        self.code.open(format!("typedef struct {name} {{"));
        self.code.line(format!("{name}_run *run;"));
        self.code.line("void *context;");
        self.code.line("void (*release)(void *context);");
        self.code.close(format!("}} {name};"));

        let own = ["const tb_closure *closure_".into(), "TB_UNUSED tb_reader *held_".into()];
        self.code.list(&format!("static inline tb_status {name}_entry_("), &own, ") {");
        self.code.indent();
        self.code.line(format!("{name}_run *const run_ = ({name}_run *)closure_->run;"));
        let mut arguments = Vec::new();
        for (at, param) in signature.params.iter().enumerate() {
            arguments.push(self.read_held(at, &param.ty, "held_"));
        }
        self.call_and_answer(["run_", "closure_->context"], arguments, signature, false);
        self.code.close("}");
    }

    fn read_held(&mut self, at: usize, ty: &Type, held: &str) -> String {
        self.code.line(format!("{} a{at}_;", self.spell(ty)));
        self.code.line(format!("tb_read({held}, {}, &a{at}_);", self.described(ty)));
        format!("a{at}_")
    }

    /// `context` comes before the arguments, unless it is empty.
    fn call_and_answer(
        &mut self,
        [function, context]: [&str; 2],
        arguments: Vec<String>,
        signature: &Signature,
        can_compare: bool,
    ) {
        let after_context = |own: Vec<String>| {
            Vec::from_iter((!context.is_empty()).then(|| context.to_owned()).into_iter().chain(own))
        };
        if let Some(id) = signature.event {
            let name = names::ty(self.model, id);
            self.code.list(
                &format!("{name} event_ = {{"),
                &[vec!["false".into()], arguments].concat(),
                "};",
            );
            let changeable = signature.params.iter().filter(|it| it.is_mutable);
            let changeable = Vec::from_iter(changeable.map(|it| names::value(&it.name)));
            let unchanged = String::from_iter(
                changeable.iter().map(|it| format!(" && TB_IS_SAME(event_.{it}, before_.{it})")),
            );
            if can_compare {
                self.code.line(format!("TB_UNUSED const {name} before_ = event_;"));
            }
            self.code.list(
                &format!("TB_TRY({function}("),
                &after_context(vec!["&event_".into()]),
                "));",
            );
            if can_compare {
                self.code.line(format!("if (!event_.cancelled{unchanged}) return TB_OK;"));
                self.code.line("uint8_t bytes_[sizeof event_] = {event_.cancelled};");
                self.code.line("tb_bytes answer_ = {bytes_, 1};");
                for field in changeable {
                    self.code.line(format!("TB_APPEND(bytes_, answer_.size, event_.{field});"));
                }
                self.code.line("core_Abi_answer(answer_);");
                return self.code.line("return TB_OK;");
            }
            return self
                .code
                .line(format!("return tb_answer(TB_OK, &{name}_changes_type_, &event_);"));
        }
        let mut arguments = after_context(arguments);
        let Some(result) = &signature.result else {
            return self.code.list(&format!("return {function}("), &arguments, ");");
        };
        self.code.line(format!("{} answer_ = TB_ZERO;", self.spell(result)));
        arguments.push("&answer_".into());
        self.code.list(&format!("const tb_status status_ = {function}("), &arguments, ");");
        self.code.line(format!("return tb_answer(status_, {}, &answer_);", self.described(result)));
    }
}
