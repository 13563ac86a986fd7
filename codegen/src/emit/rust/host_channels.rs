//! Channels as an engine has them: a static each, and the thunks that lead to the host's own code.

use super::names;
use super::unit::Unit;
use crate::case::Case;
use crate::lower::{Group, Import};

/// Whether the engine has a say in one of a channel's functions.
fn is_announced(import: &Import) -> bool {
    matches!(import.function.name.as_str(), "fetch" | "store")
}

impl Unit<'_> {
    pub fn host_channels(&mut self) {
        let lowered = self.lowered;
        let mut channels =
            lowered.groups.iter().filter_map(|it| Some((it, it.channel.as_ref()?))).peekable();
        if channels.peek().is_none() {
            return;
        }
        self.code.gap();
        self.code.line("/// What the host holds for the game and its mods to share.");
        self.code.open("pub mod channels {");
        self.code.line("use super::glue;");
        for (group, (channel, shape)) in channels {
            let item = self.type_name(channel.item);
            let (kind, types) = match channel.class {
                Some(class) => {
                    ("Channel", format!("super::{item}, super::{}", self.type_name(class)))
                }
                None => ("Ring", format!("super::{item}")),
            };
            let full_name = format!("{}.{}", self.api.name, group.name);
            self.code.gap();
            self.about(&group.about, None);
            self.code.open(format!(
                "pub static {}: glue::{kind}<{types}> =",
                names::constant(&group.name)
            ));
            self.code.line(format!("glue::{kind}::new({full_name:?}, {shape:?});"));
            self.code.dedent();
        }
        self.code.close("}");
    }

    pub fn channel_method(&mut self, group: &Group, import: &Import, method: &str) {
        if is_announced(import) {
            let when = match import.result {
                Some(_) => "before a mod fetches",
                None => "after a mod has stored",
            };
            self.code.line(format!("/// Called {when} the channel `{}`.", group.name));
            self.code
                .open(format!("fn {method}(&mut self, _call: &mut Call<'_>) -> Result<()> {{"));
            self.code.line("Ok(())");
            self.code.close("}");
        }
    }

    pub fn channel_thunk(&mut self, group: &Group, import: &Import, method: &str) {
        let (channel, verb) =
            (names::constant(&group.name), Case::Camel.apply(&import.function.name));
        let own = format!(
            "args.channel(super::channels::{channel}.0, super::glue::Operation::{verb}, cx)"
        );
        let engines = format!("<G as Api>::{method}(cx.game, &mut cx.call)");
        let (first, last) = match (is_announced(import), &import.result) {
            (false, _) => (None, own),
            (true, Some(_)) => (Some(engines), own),
            (true, None) => (Some(own), engines),
        };
        first.iter().for_each(|first| self.code.line(format!("{first}?;")));
        self.code.line(last);
    }
}
