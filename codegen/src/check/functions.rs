//! Functions, properties, hooks and callbacks.

use super::attributes::Place;
use super::{Checker, Scope};
use crate::limits;
use crate::model::{Field, Function, Rules, Signature, Type, TypeId};
use crate::syntax::tree::{self, FunctionKind, Name, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Type(TypeId),
    Module,
    Hooks,
    Service,
}

/// What a list of fields or parameters may have beside names and types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extras {
    OfRecord,
    OfCallback,
    Defaults,
    /// Those, and `mut`.
    Event,
}

impl Checker<'_> {
    pub(super) fn functions(
        &mut self,
        written: &[tree::Function],
        (owner, owner_name): (Owner, &Name),
        inherited: &Rules,
        scope: &mut Scope,
    ) -> Vec<Function> {
        let mut functions = Vec::new();
        for function in written {
            let name = &function.name;
            let (is_of_type, is_event) =
                (matches!(owner, Owner::Type(_)), matches!(function.kind, FunctionKind::Event(_)));
            let own_name = Name {
                text: format!("{}{}", if is_event { "on_" } else { "" }, name.text),
                span: name.span,
            };
            scope.declare(&own_name, self.errors);
            if function.is_static && !is_of_type {
                self.errors.error(name.span, "`static` belongs in a class or a resource");
            }
            let place = match owner {
                Owner::Hooks => Place::GameHook,
                Owner::Service => Place::Hook,
                _ if is_event => Place::Group,
                Owner::Type(_) | Owner::Module => Place::Function,
            };
            let (about, own) = self.attributes(&function.preamble, place);
            let rules = self.inherit(name, own, inherited);
            let has_receiver = is_of_type && !function.is_static;
            let with = |name: &Name, signature: Signature| Function {
                name: name.text.clone(),
                about: about.clone(),
                rules: rules.clone(),
                has_receiver,
                signature,
                ..Function::default()
            };
            let first = functions.len();
            match (&function.kind, owner) {
                (FunctionKind::Plain(signature), Owner::Hooks) => {
                    functions.push(with(name, self.guest_signature(signature, Extras::Defaults)));
                }
                (FunctionKind::Plain(signature), _) => {
                    let signature = self.host_signature(signature, &rules);
                    let options = self.options([owner_name, name], &signature, scope);
                    functions.push(Function { options, ..with(name, signature) });
                }
                (FunctionKind::Event(signature), Owner::Type(id)) if has_receiver => {
                    functions.push(with(
                        &own_name,
                        self.subscription((id, owner_name), name, &about, signature),
                    ));
                }
                (FunctionKind::Event(_), _) => {
                    self.errors.error(
                        name.span,
                        "an event that is not one object's stands alone, outside any braces",
                    );
                }
                (FunctionKind::Property { .. }, Owner::Hooks) => {
                    self.errors.error(name.span, "a hook cannot be a property");
                }
                (FunctionKind::Property { .. }, Owner::Service) => {
                    self.errors.error(name.span, "a service has no properties");
                }
                (FunctionKind::Property { readonly, ty }, _) => {
                    let Some(ty) = self.value_type(ty) else { continue };
                    let with = |accessor: &Name, signature: Signature| Function {
                        property: Some(name.text.clone()),
                        ..with(accessor, signature)
                    };
                    functions.push(with(name, Signature::new([], Some(ty.clone()))));
                    if !readonly {
                        let setter = Name { text: format!("set_{}", name.text), span: name.span };
                        scope.declare(&setter, self.errors);
                        functions
                            .push(with(&setter, Signature::new([Field::new("value", ty)], None)));
                    }
                }
            }
            if let Some(function) = functions.get(first).filter(|_| rules.infallible) {
                self.check_infallible(name, function);
            }
            if rules.scoped && functions.get(first).is_some_and(|it| !takes_callback(&it.signature))
            {
                self.errors.error(
                    name.span,
                    format!("`{}` is `@scoped`, but takes no callback", name.text),
                );
            }
        }
        functions
    }

    fn inherit(&mut self, name: &Name, own: Rules, inherited: &Rules) -> Rules {
        if let (Some(own), Some(inherited)) = (&own.capability, &inherited.capability)
            && own != inherited
        {
            let message = format!("`{}` needs both `{inherited}` and `{own}`", name.text);
            self.errors.error(name.span, message).help("a function needs one capability at most");
        }
        Rules {
            side: own.side.or(inherited.side),
            capability: own.capability.or_else(|| inherited.capability.clone()),
            ..own
        }
    }

    /// A function that the host implements.
    fn host_signature(&mut self, written: &tree::Signature, rules: &Rules) -> Signature {
        let params = self.params(written, Extras::Defaults, |checker, ty| match &ty.kind {
            TypeKind::Generic(name, inner)
                if name.text == "option" && matches!(inner.kind, TypeKind::Callback(_)) =>
            {
                checker.callback_or_value(inner).map(|callback| Type::Option(callback.into()))
            }
            _ => checker.callback_or_value(ty),
        });
        let mut may_fail = false;
        let result = written.result.as_ref().and_then(|ty| match &ty.kind {
            TypeKind::Generic(name, inner) if name.text == "result" => {
                if rules.infallible {
                    self.errors.error(ty.span, "an `@infallible` function has no `result`");
                }
                may_fail = true;
                self.value_type(inner)
            }
            _ => self.value_type(ty),
        });
        Signature { may_fail, ..Signature::new(params, result) }
    }

    fn callback_or_value(&mut self, ty: &tree::Type) -> Option<Type> {
        let TypeKind::Callback(inner) = &ty.kind else { return self.value_type(ty) };
        Some(Type::Callback(self.guest_signature(inner, Extras::OfCallback).into()))
    }

    /// A hook or a callback, which a mod implements.
    fn guest_signature(&mut self, written: &tree::Signature, extras: Extras) -> Signature {
        let params = self.params(written, extras, Self::value_type);
        let result = written.result.as_ref().and_then(|written| {
            let ty = self.value_type(written)?;
            if self.contents.of(&ty).resources {
                self.errors
                    .error(written.span, "a hook or a callback cannot return a resource")
                    .help("the mod owns it, and may release it as it returns");
            }
            Some(ty)
        });
        Signature::new(params, result)
    }

    fn params(
        &mut self,
        written: &tree::Signature,
        extras: Extras,
        resolve: impl FnMut(&mut Self, &tree::Type) -> Option<Type>,
    ) -> Vec<Field> {
        if let Some(extra) = written.params.get(limits::PARAMETERS) {
            let message = format!("a function has at most {} parameters", limits::PARAMETERS);
            self.errors.error(extra.name.span, message).help("group some of them in a record");
        }
        self.fields(&written.params, extras, &mut Scope::default(), resolve)
    }

    fn check_infallible(&mut self, name: &Name, function: &Function) {
        let Signature { params, result, .. } = &function.signature;
        let mut types = params.iter().map(|param| &param.ty).chain(result);
        let reason = if function.rules.side.is_some() {
            "it is refused on the other side"
        } else if function.rules.capability.is_some() {
            "it is refused without its capability"
        } else if takes_callback(&function.signature) {
            "the quota of callbacks may be full"
        } else if function.has_receiver || types.any(|ty| self.contents.of(ty).handles) {
            "a handle may be dead"
        } else {
            return;
        };
        self.errors.error(name.span, format!("`{}` cannot be `@infallible`: {reason}", name.text));
    }
}

pub fn takes_callback(signature: &Signature) -> bool {
    signature.params.iter().any(|param| param.ty.callback().is_some())
}
