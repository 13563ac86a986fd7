//! Events as an engine sends them: each is its record, which the mods change.

use super::names;
use super::unit::Unit;
use crate::lower::Passing;
use crate::model::{Field, Signature};

impl Unit<'_> {
    pub fn host_events(&mut self) {
        for hook in &self.lowered.hooks {
            let Some(id) = hook.function.signature.event else { continue };
            let name = self.type_name(id).to_owned();
            self.hook_descriptor(&name, hook);
            let slots =
                hook.params.iter().map(|it| (it.passing != Passing::Encoded).then_some(it.slot));
            self.event(
                &hook.function.signature,
                "glue::Audience::Mods(Self::descriptor())",
                slots.collect(),
            );
        }
        for import in self.lowered.imports() {
            let Some(event) = import.function.subscription() else { continue };
            let audience = format!("glue::Audience::of(self.sender, {:?})", import.name);
            self.event(event, &audience, vec![None; event.params.len()]);
        }
    }

    /// A parameter that has no slot is held.
    fn event(&mut self, event: &Signature, audience: &str, slots: Vec<Option<usize>>) {
        let Some(name) = event.event.map(|id| self.type_name(id).to_owned()) else { return };
        let put = |place: usize, call: &str| {
            let (how, at) = slots[place]
                .map_or(("hold", slots[..place].iter().filter(|it| it.is_none()).count()), |at| {
                    ("slot", at)
                });
            format!("parts.{how}({at}, &self.{}, {call});", names::value(&event.params[place].name))
        };
        self.constructor(&name, &event.params);
        self.code.gap();
        self.code.line("#[allow(unused_variables)]");
        self.code
            .open(format!("impl<G: {}> glue::Event<G> for {name} {{", names::host_trait(self.api)));
        self.code.line(format!("fn audience(&self) -> glue::Audience {{ {audience} }}"));
        self.code.line("fn cancelled(&mut self) -> &mut bool { &mut self.cancelled }");
        for (method, are_resources) in [("lower", false), ("lower_resources", true)] {
            self.code.gap();
            self.code.line("#[inline]");
            self.code.open(format!(
                "fn {method}(&self, parts: &mut glue::EventParts, call: &mut Call<'_>) {{"
            ));
            for (place, param) in event.params.iter().enumerate() {
                if self.abi.contents.of(&param.ty).resources == are_resources {
                    self.code.line(put(place, "call"));
                }
            }
            self.code.close("}");
        }
        let params = [
            "&mut self",
            "input: &mut glue::Reader<'_>",
            "parts: &mut glue::EventParts",
            "cx: &mut glue::Crossing<'_, G>",
        ];
        self.code.gap();
        self.code.list("fn change(", &params.map(String::from), ") -> Result<()> {");
        self.code.indent();
        let changeable = || event.params.iter().enumerate().filter(|it| it.1.is_mutable);
        changeable().for_each(|(place, _)| {
            self.code.line(format!("let a{place} = glue::next_change(input, cx)?;"))
        });
        self.code.line("input.finish()?;");
        for (place, param) in changeable() {
            self.code.open(format!("if let Some(value) = a{place} {{"));
            self.code.line(format!("self.{} = value;", names::value(&param.name)));
            self.code.line(put(place, "&mut cx.call"));
            self.code.close("}");
        }
        self.code.line("Ok(())");
        self.code.close("}");
        self.code.close("}");
    }

    fn constructor(&mut self, name: &str, params: &[Field]) {
        let typed = Vec::from_iter(
            params.iter().map(|it| format!("{}: {}", names::value(&it.name), self.owned(&it.ty))),
        );
        let fields = Vec::from_iter(
            ["cancelled: false".into()]
                .into_iter()
                .chain(params.iter().map(|it| names::value(&it.name))),
        );
        self.code.gap();
        self.code.open(format!("impl {name} {{"));
        self.code.line("/// One to give to the host's `send`.");
        self.code.list("pub fn new(", &typed, ") -> Self {");
        self.code.indent();
        self.code.list("Self { ", &fields, " }");
        self.code.close("}");
        self.code.close("}");
    }
}
