//! A mod's own API. A service is a module to the mods that call it, and hooks to its provider.

use super::attributes::Place;
use super::functions::{Owner, takes_callback};
use super::{Checker, Scope};
use crate::limits;
use crate::model::{Function, Module, ModuleKind, Origin, Value};
use crate::syntax::tree::{self, Body, Item, ItemKind, Name};

impl Checker<'_> {
    /// A mod has no objects of its own, and nothing calls its hooks but the game.
    pub(super) fn check_is_for_mods(&mut self, item: &Item) {
        let what = match item.kind {
            ItemKind::Class { .. } => "class",
            ItemKind::Resource { .. } => "resource",
            ItemKind::Module(_) => "module",
            ItemKind::Hooks(_) => "hooks",
            _ => return,
        };
        let help = "an API with a `service` is a mod's, and has only services, events, channels and their data";
        self.errors.error(item.name.span, format!("a mod's API has no `{what}`")).help(help);
    }

    pub(super) fn service(&mut self, item: &Item, body: &Body<tree::Function>, hooks: &mut Scope) {
        let (about, rules) = self.attributes(&item.preamble, Place::Hook);
        let (mut functions, mut scope) = (Vec::new(), Scope::default());
        for written in &body.entries {
            let one = std::slice::from_ref(written);
            for function in self.functions(one, (Owner::Service, &item.name), &rules, &mut scope) {
                self.check_can_cross(&written.name, &function, "a function of a service");
                let text = format!("{}_{}", item.name.text, function.name);
                // Its own name has been reported if it is there twice.
                if functions.iter().all(|it: &Function| !super::collide(&it.name, &function.name)) {
                    hooks.declare(
                        &Name { text: text.clone(), span: written.name.span },
                        self.errors,
                    );
                }
                let api = &mut self.model.apis[self.api];
                let hook = || Function { name: text, ..function.clone() };
                api.hooks.extend((api.origin == Origin::Own).then(hook));
                functions.push(function);
            }
        }
        let name = item.name.text.clone();
        self.model.apis[self.api].modules.push(Module {
            name,
            about,
            functions,
            kind: ModuleKind::Service,
        });
    }

    pub(super) fn check_can_cross(&mut self, name: &Name, function: &Function, what: &str) {
        let types = || function.signature.types();
        let parts = types().fold(0, |sum, ty| self.contents.of(ty).parts.saturating_add(sum));
        let defaults = function.signature.params.iter().filter_map(|param| param.default.as_ref());
        let parts = defaults.map(parts_of).fold(parts, u32::saturating_add);
        let problem = if takes_callback(&function.signature) {
            "takes no callback, since the provider cannot call back".into()
        } else if types().any(|ty| self.contents.of(ty).resources) {
            "takes and gives no resource, since that belongs to one mod".into()
        } else if parts > limits::SERVICE_PARTS {
            format!("has at most {} fields in all its types", limits::SERVICE_PARTS)
        } else {
            return;
        };
        self.errors.error(name.span, format!("{what} {problem}"));
    }
}

/// A default is a part of its function's shape. This is as many fields as take its room.
fn parts_of(value: &Value) -> u32 {
    3 + match value {
        Value::Text(text) => text.len() as u32 / 4,
        Value::Parts(parts) => parts.iter().map(parts_of).sum(),
        Value::Option(Some(inner)) | Value::Case(_, Some(inner)) => parts_of(inner),
        _ => 0,
    }
}
