//! Events. A game's is a hook, one object's is a function that takes a callback, and a mod's is a
//! function to that mod and a hook to those that depend on it.

use super::attributes::Place;
use super::functions::Extras;
use super::{Checker, Scope};
use crate::limits;
use crate::model::{
    About, Field, Function, Module, ModuleKind, Origin, Primitive, Purpose, Signature, Type, TypeId,
};
use crate::syntax::tree::{self, Item, Name};

/// The module in which a mod has its own events.
const SEND: &str = "send";

impl Checker<'_> {
    pub(super) fn event(&mut self, item: &Item, written: &tree::Signature, hooks: &mut Scope) {
        let origin = self.model.apis[self.api].origin;
        let (about, rules) = self.attributes(
            &item.preamble,
            if origin == Origin::Game { Place::GameHook } else { Place::Hook },
        );
        hooks.declare(&item.name, self.errors);
        let signature = self.event_signature(None, &item.name, &about, written);
        let mut function = Function {
            name: item.name.text.clone(),
            about,
            rules,
            signature,
            ..Function::default()
        };
        if origin != Origin::Game {
            self.check_can_cross(&item.name, &function, "an event of a mod");
        }
        if origin != Origin::Own {
            return self.model.apis[self.api].hooks.push(function);
        }
        let module = Name { text: SEND.into(), span: item.name.span };
        function.options = self.options([&module, &item.name], &function.signature, hooks);
        function.signature.result = function.signature.event.map(Type::Named);
        let modules = &mut self.model.apis[self.api].modules;
        match modules.iter_mut().find(|it| matches!(it.kind, ModuleKind::Events)) {
            Some(module) => module.functions.push(function),
            None => {
                let about = About::saying(
                    "Each sends an event to the mods that depend on this one, and returns it as they left it.",
                );
                modules.push(Module {
                    name: SEND.into(),
                    about,
                    functions: vec![function],
                    kind: ModuleKind::Events,
                });
                self.scopes[self.api].declare(&module, self.errors);
            }
        }
    }

    /// That of the function which subscribes to an event of one object.
    pub(super) fn subscription(
        &mut self,
        owner: (TypeId, &Name),
        name: &Name,
        about: &About,
        written: &tree::Signature,
    ) -> Signature {
        let event = self.event_signature(Some(owner), name, about, written);
        Signature::new([Field::new("handler", Type::Callback(event.into()))], None)
    }

    fn event_signature(
        &mut self,
        owner: Option<(TypeId, &Name)>,
        name: &Name,
        about: &About,
        written: &tree::Signature,
    ) -> Signature {
        if let Some(result) = &written.result {
            self.errors
                .error(result.span, "an event has no result")
                .help("mark what mods may change with `mut`");
        }
        let own =
            |name: &str, ty, docs| Field { about: About::saying(docs), ..Field::new(name, ty) };
        let cancelled = own(
            "cancelled",
            Type::Primitive(Primitive::Bool),
            "Set it to cancel the event. No later mod then gets it.",
        );
        let sender =
            owner.map(|(id, _)| own("sender", Type::Named(id), "What it has happened to."));
        for Field { name, .. } in [&cancelled].into_iter().chain(&sender) {
            for param in written.params.iter().filter(|it| super::collide(&it.name.text, name)) {
                self.errors
                    .error(param.name.span, format!("the event has a field `{name}` of its own"));
            }
        }
        let most = limits::PARAMETERS - 2;
        if let Some(extra) = written.params.get(most) {
            self.errors.error(extra.name.span, format!("an event has at most {most} parameters"));
        }
        let declared =
            self.fields(&written.params, Extras::Event, &mut Scope::default(), Self::value_type);
        for param in &declared {
            let holds = self.contents.of(&param.ty);
            let problem = match holds.resources {
                true if param.is_mutable => "is `mut`, so it cannot hold a resource",
                true if holds.objects => {
                    "holds both a resource and an object: give each its own parameter"
                }
                _ => continue,
            };
            self.errors.error(name.span, format!("`{}` {problem}", param.name));
        }
        let params = Vec::from_iter(sender.into_iter().chain(declared));
        let fields = [&cancelled].into_iter().chain(&params).map(|param| {
            let mut field = Field { default: None, ..param.clone() };
            field.about.docs.extend(param.is_mutable.then(|| "A mod may change it.".into()));
            field
        });
        let record = self.implied_record(
            owner.map(|it| it.1),
            name,
            Purpose::Event,
            about.clone(),
            fields.collect(),
        );
        Signature { event: Some(record), ..Signature::new(params, None) }
    }
}
