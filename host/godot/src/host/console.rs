//! Mods' text in Godot's language, and their commands.

use std::sync::Arc;

use godot::prelude::*;
use serde_json::{Value, json};
use towbar::catalog::{Resources, Translations};
use towbar::{Host, Sender};

use super::{TowbarHost, reported};
use crate::access::Need;
use crate::game::Engine;
use crate::values::{from_json, text};

/// Translations, with what they were made for.
pub struct Spoken(String, Arc<Resources>, Translations);

/// A game changes it whenever it likes.
pub fn locale() -> String {
    // By name, since the bindings are built with only the classes that they need themselves.
    let server = godot::classes::Engine::singleton().get_singleton("TranslationServer");
    server.map(|mut it| it.call("get_locale", &[]).to_string()).unwrap_or_default()
}

impl TowbarHost {
    fn translated(&self, mods: &Host<Engine>, of_mod: &str) -> String {
        let (locale, resources, mut spoken) =
            (locale(), mods.resources(), self.spoken.borrow_mut());
        spoken.take_if(|it| it.0 != locale || !Arc::ptr_eq(&it.1, resources));
        let Spoken(.., translations) = spoken.get_or_insert_with(|| {
            let translations = Translations::new(resources, std::slice::from_ref(&locale));
            Spoken(locale, resources.clone(), translations)
        });
        translations.translate(of_mod).into_owned()
    }
}

#[godot_api(secondary)]
impl TowbarHost {
    #[func]
    fn translate(&self, of_mod: String) -> GString {
        text(&reported(
            "translate",
            self.with(Need::Facts, |mods, _| self.translated(mods, &of_mod)),
        ))
    }

    #[func]
    fn run_command(&self, line: String, player: String, is_owner: bool) -> Variant {
        let sender = Sender { player: Some(player).filter(|it| !it.is_empty()), is_owner };
        let reply = self.with(Need::All, |mods, game| mods.command(game, &line, &sender));
        let reply = reported("run_command", reply);
        from_json(&json!({ "lines": reply.lines, "refusal": reply.refusal.unwrap_or_default() }))
    }

    #[func]
    fn is_command_for_client(&self, line: String) -> bool {
        self.with(Need::Facts, |mods, _| mods.is_command_for_client(&line)).unwrap_or_default()
    }

    #[func]
    fn complete_command(&self, line: String, is_owner: bool) -> Variant {
        let complete = |mods: &mut Host<Engine>, _: &mut _| {
            let all = mods.complete_command(&line, is_owner).into_iter();
            Value::from_iter(
                all.map(|it| json!({ "line": it.line, "hint": self.translated(mods, &it.hint) })),
            )
        };
        from_json(&self.with(Need::Facts, complete).unwrap_or(json!([])))
    }
}
