//! The closed set of attributes, and where each may stand.

use towbar_abi::Side;

use super::Checker;
use crate::model::{About, Origin, Rules};
use crate::syntax::plain_text;
use crate::syntax::tree::{Attribute, LiteralKind, Name, Preamble};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A record, enum, flags or constant, or a field or member of one.
    Data,
    /// A resource or module, whose side and capability pass to its functions.
    Group,
    /// The same, for a class.
    Class,
    Function,
    /// A block of hooks, or a function of a service.
    Hook,
    /// One hook of a game's.
    GameHook,
    Parameter,
    /// Before a game's `api` line.
    Api,
    /// Before a mod's.
    ModApi,
}

const KNOWN: [(&str, &str, &[Place]); 14] = {
    use Place::*;
    const DECLARATION: &[Place] = &[Data, Group, Class, Function, Hook, GameHook];
    [
        ("client", "@client", &[Group, Class, Function, Hook, GameHook]),
        ("server", "@server", &[Group, Class, Function, Hook, GameHook]),
        ("needs", "@needs(capability)", &[Group, Class, Function]),
        ("since", "@since(2)", &[Data, Group, Class, Function, Hook, GameHook, Parameter]),
        ("scoped", "@scoped", &[Function]),
        ("provided", "@provided", &[Data, Class]),
        ("whole_words", "@whole_words", &[Api]),
        ("infallible", "@infallible", &[Function]),
        ("deprecated", "@deprecated(\"what to use instead\")", DECLARATION),
        ("cost", "@cost(1000)", &[Function]),
        ("budget", "@budget(2000000000)", &[GameHook]),
        ("lasting", "@lasting", &[Class]),
        ("one_side", "@one_side", &[Api]),
        ("no_ticks", "@no_ticks", &[Api]),
    ]
};

/// The attribute of this name, if it is there.
pub fn marked<'a>(preamble: &'a Preamble, name: &str) -> Option<&'a Name> {
    preamble.attributes.iter().map(|attribute| &attribute.name).find(|it| it.text == name)
}

impl Checker<'_> {
    pub(super) fn attributes(&mut self, preamble: &Preamble, place: Place) -> (About, Rules) {
        let mut about = About { docs: preamble.docs.clone(), ..About::default() };
        let mut rules = Rules::default();
        let mut seen = Vec::new();
        for attribute in &preamble.attributes {
            let (name, span) = (attribute.name.text.as_str(), attribute.name.span);
            let Some((_, example, places)) = KNOWN.iter().find(|known| known.0 == name) else {
                self.errors.unknown(span, "attribute", name, KNOWN.map(|known| known.0));
                continue;
            };
            if !places.contains(&place) || name == "provided" && self.api > 0 {
                self.errors.error(span, format!("`@{name}` has no meaning here"));
            } else if seen.contains(&name) {
                self.errors.error(span, format!("`@{name}` is given twice"));
            } else if !self.apply(attribute, &mut about, &mut rules) {
                let message = format!("`@{name}` has the wrong form");
                self.errors.error(span, message).help(format!("write it as `{example}`"));
            } else {
                seen.push(name);
            }
        }
        (about, rules)
    }

    fn has_no_sides(&self) -> bool {
        self.model.genre.has_one_side && !self.model.apis[self.api].built_in
    }

    /// Returns whether the attribute has the argument that it should.
    fn apply(&mut self, attribute: &Attribute, about: &mut About, rules: &mut Rules) -> bool {
        let argument = attribute.argument.as_ref();
        match (attribute.name.text.as_str(), argument.map(|literal| (&literal.kind, literal))) {
            (side @ ("client" | "server"), None) if self.has_no_sides() => {
                // A mod's own API may be for other games too.
                if self.model.apis[self.api].origin == Origin::Game {
                    let message = format!("`@{side}` has no meaning in a game that is `@one_side`");
                    self.errors.error(attribute.name.span, message);
                }
            }
            (side @ ("client" | "server"), None) => {
                let side = if side == "client" { Side::Client } else { Side::Server };
                if rules.side.replace(side).is_some() {
                    self.errors
                        .error(attribute.name.span, "`@client` and `@server` exclude each other")
                        .help("what has neither is on both sides");
                }
            }
            ("infallible", None) => rules.infallible = true,
            ("scoped", None) => rules.scoped = true,
            ("lasting" | "one_side" | "no_ticks" | "provided" | "whole_words", None) => {}
            ("needs", Some((LiteralKind::Word(name), _))) => rules.capability = Some(name.clone()),
            ("deprecated", Some((LiteralKind::Text(note), _))) => {
                about.deprecated = Some(plain_text(note));
            }
            ("since", Some((LiteralKind::Integer(_), literal))) => {
                let current = self.model.apis[self.api].version;
                about.since = self.integer(literal, 1, current.into()).map(|since| since as u32);
            }
            ("cost" | "budget", Some((LiteralKind::Integer(_), literal))) => {
                rules.cost = self.integer(literal, 0, u32::MAX.into()).unwrap_or(0) as u32;
            }
            _ => return false,
        }
        true
    }
}
