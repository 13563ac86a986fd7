//! Hooks: for each, a function that turns a mod's own function into what is exported.

use super::names;
use super::unit::{Unit, raw_type};
use crate::lower::{Hook, Passing};

impl Unit<'_> {
    pub fn hooks(&mut self) {
        self.code.gap();
        self.code
            .line("/// A mod has a hook when its root file has a public function of that name.");
        self.code.open("pub const hooks_ = struct {");
        self.lowered.hooks.iter().for_each(|hook| self.hook(hook));
        self.code.close("};");
    }

    fn hook(&mut self, hook: &Hook) {
        let (function, name) = (&hook.function, names::function(&hook.function.name));
        self.code.gap();
        self.about(&function.about, Some(&function.rules));
        self.code.line(format!("/// Write it as {}.", self.shown(&name, &function.signature)));
        self.code.open(format!("pub fn {name}(comptime hook_: anytype) type {{"));
        self.code.open("return struct {");
        self.code.line(format!("pub const export_ = {:?};", hook.export()));
        let symbol = hook.symbol(self.api);
        self.code.line(format!("pub const symbol_ = {symbol:?};"));

        let raws = || hook.raw_params.iter().enumerate();
        let params: Vec<String> =
            raws().map(|(at, &raw)| format!("a{at}_: {}", raw_type(raw))).collect();
        let slots: Vec<String> = raws().map(|(at, _)| format!("glue_.bits(a{at}_)")).collect();
        self.code.list("pub fn wasm_(", &params, ") callconv(.c) void {");
        self.code.indent();
        self.code.list("glue_.hooks.enter(run_, &[_]u64{", &slots, "});");
        self.code.close("}");

        let slots = if hook.params.is_empty() { "_" } else { "slots_" };
        self.code.open(format!("pub fn run_({slots}: [*]const u64) anyerror!void {{"));
        if let Some(slot) = hook.size_slot {
            self.code.line(format!("var held_: glue_.Held = .fetch(slots_[{slot}]);"));
        }
        let arguments = hook.params.iter().map(|param| match param.passing {
            Passing::Encoded => format!("held_.next({})", self.spell(&param.ty)),
            _ => format!("glue_.fromSlot({}, slots_[{}])", self.spell(&param.ty), param.slot),
        });
        let arguments: Vec<String> = arguments.collect();
        let result = self.spell_or_void(function.signature.result.as_ref());
        match function.signature.event {
            Some(id) => {
                let fields = hook
                    .params
                    .iter()
                    .zip(arguments)
                    .map(|(it, value)| format!(".{} = {value}", names::field(&it.name)));
                let head = format!(
                    "return glue_.deliver(hook_, .{{}}, {}, {}{{ ",
                    hook.can_compare(),
                    self.type_name(id)
                );
                self.code.list(
                    &head,
                    &Vec::from_iter([".cancelled = false".into()].into_iter().chain(fields)),
                    " });",
                );
            }
            None => {
                self.code.list(&format!("return glue_.answer({result}, hook_("), &arguments, "));")
            }
        }
        self.code.close("}");
        self.code.close("};");
        self.code.close("}");
    }
}
