//! Functions, properties, hooks and callbacks.

use super::attributes::Place;
use super::{Checker, Scope};
use crate::limits;
use crate::model::{About, Field, Function, Rules, Signature, Type};
use crate::syntax::tree::{self, FunctionKind, Name, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Type,
    Module,
    Hooks,
    Service,
}

impl Checker<'_> {
    pub(super) fn functions(
        &mut self,
        written: &[tree::Function],
        owner: Owner,
        inherited: &Rules,
        scope: &mut Scope,
    ) -> Vec<Function> {
        let mut functions = Vec::new();
        for function in written {
            let name = &function.name;
            scope.declare(name, self.errors);
            if function.is_static && owner != Owner::Type {
                self.errors.error(name.span, "`static` belongs in a class or a resource");
            }
            let place = match owner {
                Owner::Hooks => Place::GameHook,
                Owner::Service => Place::Hook,
                Owner::Type | Owner::Module => Place::Function,
            };
            let (about, own) = self.attributes(&function.preamble, place);
            let rules = self.inherit(name, own, inherited);
            let has_receiver = owner == Owner::Type && !function.is_static;
            let with = |name: &Name, signature: Signature| Function {
                name: name.text.clone(),
                about: about.clone(),
                rules: rules.clone(),
                has_receiver,
                signature,
                lasting: None,
            };
            let first = functions.len();
            match (&function.kind, owner) {
                (FunctionKind::Plain(signature), Owner::Hooks) => {
                    functions.push(with(name, self.guest_signature(signature)));
                }
                (FunctionKind::Plain(signature), _) => {
                    functions.push(with(name, self.host_signature(signature, &rules)));
                }
                (FunctionKind::Property { .. }, Owner::Hooks) => {
                    self.errors.error(name.span, "a hook cannot be a property");
                }
                (FunctionKind::Property { .. }, Owner::Service) => {
                    self.errors.error(name.span, "a service has no properties");
                }
                (FunctionKind::Property { readonly, ty }, _) => {
                    let Some(ty) = self.value_type(ty) else { continue };
                    let getter = Signature { result: Some(ty.clone()), ..Signature::default() };
                    functions.push(with(name, getter));
                    if !readonly {
                        let setter = Name { text: format!("set_{}", name.text), span: name.span };
                        scope.declare(&setter, self.errors);
                        let value = Field { name: "value".into(), about: About::default(), ty };
                        functions.push(with(
                            &setter,
                            Signature { params: vec![value], ..Signature::default() },
                        ));
                    }
                }
            }
            if let Some(function) = functions.get(first).filter(|_| rules.infallible) {
                self.check_infallible(name, function);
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
        let params = self.params(written, |checker, ty| match &ty.kind {
            TypeKind::Callback(inner) => {
                Some(Type::Callback(Box::new(checker.guest_signature(inner))))
            }
            _ => checker.value_type(ty),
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
        Signature { params, result, may_fail }
    }

    /// A hook or a callback, which a mod implements.
    fn guest_signature(&mut self, written: &tree::Signature) -> Signature {
        let params = self.params(written, Self::value_type);
        let result = written.result.as_ref().and_then(|written| {
            let ty = self.value_type(written)?;
            if self.contents.of(&ty).resources {
                self.errors
                    .error(written.span, "a hook or a callback cannot return a resource")
                    .help("the mod owns it, and may release it as it returns");
            }
            Some(ty)
        });
        Signature { params, result, may_fail: false }
    }

    fn params(
        &mut self,
        written: &tree::Signature,
        resolve: impl FnMut(&mut Self, &tree::Type) -> Option<Type>,
    ) -> Vec<Field> {
        if let Some(extra) = written.params.get(limits::PARAMETERS) {
            let message = format!("a function has at most {} parameters", limits::PARAMETERS);
            self.errors.error(extra.name.span, message).help("group some of them in a record");
        }
        self.fields(&written.params, Place::Parameter, resolve)
    }

    fn check_infallible(&mut self, name: &Name, function: &Function) {
        let Signature { params, result, .. } = &function.signature;
        let mut types = params.iter().map(|param| &param.ty).chain(result);
        let reason = if function.rules.side.is_some() {
            "it is refused on the other side"
        } else if function.rules.capability.is_some() {
            "it is refused without its capability"
        } else if params.iter().any(|param| matches!(param.ty, Type::Callback(_))) {
            "the quota of callbacks may be full"
        } else if function.has_receiver || types.any(|ty| self.contents.of(ty).handles) {
            "a handle may be dead"
        } else {
            return;
        };
        self.errors.error(name.span, format!("`{}` cannot be `@infallible`: {reason}", name.text));
    }
}
