//! Hooks as a mod implements them: a trait, and a macro of the same name that `#[export]` calls
//! for each method that the mod wrote. So a mod exports only the hooks that it has.

use super::guest_functions::{outcome, raw_type};
use super::names;
use super::unit::Unit;
use crate::case::Case;
use crate::lower::{Hook, Passing};
use crate::model::{Origin, TypeId};

fn entry_method(hook: &Hook) -> String {
    format!("{}_entry_", Case::Snake.apply(&hook.function.name))
}

impl Unit<'_> {
    pub fn guest_hooks(&mut self) {
        if self.lowered.hooks.is_empty() {
            return;
        }
        self.code.gap();
        let name = &self.api.name;
        let (what, error) = match self.api.origin {
            Origin::Game => {
                (format!("The hooks of `{name}`. Write those that the mod needs"), "is logged")
            }
            Origin::Dependency => {
                (format!("The events of `{name}`. Write those that the mod needs"), "is logged")
            }
            Origin::Own => {
                (format!("The services of `{name}`. Write them all"), "goes to the caller")
            }
        };
        self.code.line(format!("/// {what},"));
        self.code.line(format!(
            "/// in an `impl` that is marked `#[export]`. An error {error}, and the mod goes on."
        ));
        self.code.line("#[allow(unused_variables)]");
        self.code.open(format!("pub trait {} {{", names::hooks_trait(self.api)));
        for hook in &self.lowered.hooks {
            self.hook_method(hook);
        }
        for hook in &self.lowered.hooks {
            self.hook_entry(hook);
        }
        self.code.close("}");
        self.export_macro();
    }

    fn hook_method(&mut self, hook: &Hook) {
        let function = &hook.function;
        let mut params = vec!["&mut self".to_owned()];
        match function.signature.event {
            Some(id) => params.push(format!("event: &mut {}", self.type_name(id))),
            None => params.extend(
                hook.params
                    .iter()
                    .map(|it| format!("{}: {}", names::value(&it.name), self.owned(&it.ty))),
            ),
        }
        let result = function.signature.result.as_ref();
        self.code.gap();
        self.about(&function.about, Some(&function.rules));
        if self.is_core() && function.name.starts_with("abi_") {
            self.code.line("#[doc(hidden)]");
        }
        let tail = format!(") -> Result<{}> {{", self.result(result));
        self.code.list(&format!("fn {}(", names::value(&function.name)), &params, &tail);
        self.code.indent();
        self.code.line(if result.is_some() {
            "Err(\"this mod has no answer\".into())"
        } else {
            "Ok(())"
        });
        self.code.close("}");
    }

    fn hook_entry(&mut self, hook: &Hook) {
        self.code.gap();
        self.code.line("#[doc(hidden)]");
        self.code.line("#[inline]");
        let count = hook.raw_params.len();
        self.code.open(format!(
            "fn {}(&mut self, slots: [u64; {count}]) -> Result<()> {{",
            entry_method(hook)
        ));
        if let Some(slot) = hook.size_slot {
            self.code.line(format!("let held = glue::take(slots[{slot}] as u32);"));
            self.code.line("let held = &mut glue::Reader::trusting(&held);");
        }
        let mut arguments = vec!["self".to_owned()];
        arguments.extend(hook.params.iter().map(|param| match param.passing {
            Passing::Encoded => "glue::read(held)?".to_owned(),
            _ => format!("glue::from_slot(slots[{}])?", param.slot),
        }));
        let call = format!("Self::{}(", names::value(&hook.function.name));
        let answers = hook.function.signature.result.is_some();
        match hook.function.signature.event {
            Some(id) => self.handle_event(hook, id, &call, &arguments[1..]),
            None => {
                self.code.list(&call, &arguments, if answers { ").map(glue::answer)" } else { ")" })
            }
        }
        self.code.close("}");
    }

    fn handle_event(&mut self, hook: &Hook, id: TypeId, call: &str, arguments: &[String]) {
        let fields = hook
            .params
            .iter()
            .zip(arguments)
            .map(|(it, value)| format!("{}: {value}", names::value(&it.name)));
        let fields = Vec::from_iter(["cancelled: false".into()].into_iter().chain(fields));
        self.code.list(&format!("let mut event_ = {} {{ ", self.type_name(id)), &fields, " };");
        if hook.can_compare() {
            let changeable = hook.params.iter().filter(|it| it.is_mutable);
            let size = |ty| self.abi.layouts.of(ty, self.model).map_or(0, |it| it.size);
            let sizes =
                String::from_iter(changeable.clone().map(|it| format!(", {}", size(&it.ty))));
            let slots = String::from_iter(
                changeable.map(|it| format!(", glue::slot(&event_.{})", names::value(&it.name))),
            );
            let state = format!("[glue::slot(&event_.cancelled){slots}]");
            self.code.line(format!("let before_ = {state};"));
            self.code.line(format!("{call}self, &mut event_)?;"));
            self.code.line(format!("glue::answer_changes(before_, {state}, [1{sizes}]);"));
        } else {
            self.code.line(format!("{call}self, &mut event_)?;"));
            self.code.line(format!("glue::answer({});", outcome(&hook.function.signature)));
        }
        self.code.line("Ok(())");
    }

    fn export_macro(&mut self) {
        let name = format!("{}_hooks_", Case::Snake.apply(&self.api.name));
        self.code.gap();
        self.code.line("#[doc(hidden)]");
        self.code.line("#[macro_export]");
        self.code.open(format!("macro_rules! {name} {{"));
        if self.is_core() {
            self.code.line("($type:ty) => { $crate::glue::state!($type); };");
        }
        for hook in &self.lowered.hooks {
            let symbol = hook.symbol(self.api);
            let raws = hook.raw_params.iter().enumerate();
            let raws: Vec<String> =
                raws.map(|(at, &raw)| format!("a{at}: {}", raw_type(raw))).collect();
            self.code.open(format!(
                "($type:ty, $hooks:path, {}) => {{",
                names::value(&hook.function.name)
            ));
            self.code.open(format!("$crate::glue::export!({:?}, {symbol:?},", hook.export()));
            self.code.list(&format!("<$type as $hooks>::{}, fn(", entry_method(hook)), &raws, ")");
            self.code.close(");");
            self.code.close("};");
        }
        self.code.line("($($other:tt)*) => {};");
        self.code.close("}");
        self.code.gap();
        self.code.line("#[doc(hidden)]");
        self.code.line(format!("pub use {name} as {};", names::hooks_trait(self.api)));
    }
}
