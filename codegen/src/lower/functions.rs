//! Lowers one function or hook, and what it was before it gained each parameter that has a default.

use towbar_abi::Descriptor;
use towbar_idl::growth::{Older, RawDefault};

use super::{Hook, Import, Lowering, Param, Passing, Raw, Role};
use crate::model::{Api, Field, Function, Origin, Rules, Signature, Type, TypeId, Value};

/// The same with only its first parameters.
fn cut(function: &Function, count: usize) -> Function {
    Function { signature: function.signature.cut(count), options: None, ..function.clone() }
}

fn counts_of_older(signature: &Signature) -> std::ops::Range<usize> {
    signature.required()..signature.params.len()
}

impl Lowering<'_> {
    pub(super) fn import(
        &self,
        owner: &str,
        ty: Option<TypeId>,
        role: Role,
        function: Function,
    ) -> Import {
        let bare = |function: Function| self.bare_import(owner, ty, role, function);
        let mut import = bare(function);
        let function = &import.function;
        if let Some(event) = function.subscription() {
            let older = |count: usize| {
                let handler = Field::new("", Type::Callback(event.cut(count).into()));
                let fingerprint =
                    self.prints.of(ty, &Signature::new([handler], None), &Rules::default());
                Older { fingerprint, signature: import.signature(), slots: 0, default: Vec::new() }
            };
            import.older = counts_of_older(event).map(older).collect();
        }
        for count in counts_of_older(&function.signature) {
            let (earlier, param) = (bare(cut(function, count)), &import.declared_params()[count]);
            let default = function.signature.params[count]
                .default
                .iter()
                .flat_map(|it| self.raw_default(param, it));
            let (signature, default) = (earlier.signature(), default.collect());
            import.older.push(Older {
                fingerprint: earlier.fingerprint,
                signature,
                slots: param.slot,
                default,
            });
            import.short.get_or_insert(earlier.into());
        }
        import
    }

    fn raw_default(&self, param: &Param, value: &Value) -> Vec<RawDefault> {
        let mut bytes = self.layouts.typed(&param.ty, self.model).encoding(value);
        let number = |bytes: &[u8]| {
            RawDefault::Number(bytes.iter().rev().fold(0, |sum, &it| sum << 8 | u64::from(it)))
        };
        match param.passing {
            Passing::Slot(_) | Passing::Callback => vec![number(&bytes)],
            Passing::Flat { .. } => vec![RawDefault::PointerTo(bytes)],
            Passing::Encoded => {
                vec![RawDefault::PointerTo(bytes.clone()), RawDefault::Number(bytes.len() as u64)]
            }
            _ => vec![RawDefault::PointerTo(bytes.split_off(size_of::<u32>())), number(&bytes)],
        }
    }

    fn bare_import(
        &self,
        owner: &str,
        ty: Option<TypeId>,
        role: Role,
        function: Function,
    ) -> Import {
        let receiver = ty.filter(|_| function.has_receiver);
        let mut raw_params = Vec::new();
        let mut place = |field: &Field, passing: Passing, raws: &[Raw]| {
            let param = Param::new(field, passing, raw_params.len());
            raw_params.extend_from_slice(raws);
            param
        };
        let mut params = Vec::new();
        for field in receiver
            .map(|id| Field::new("", Type::Named(id)))
            .iter()
            .chain(&function.signature.params)
        {
            let passing = Passing::of(&field.ty, self.model, self.layouts);
            params.push(place(field, passing, &passing.as_param()));
        }
        let infallible = function.rules.infallible;
        let result = function.signature.result.as_ref().map(|ty| {
            let passing = Passing::of_result(ty, infallible, self.model, self.layouts);
            place(&Field::new("", ty.clone()), passing, passing.as_result())
        });
        let raw_result = match result.as_ref().map(|result| result.passing) {
            Some(Passing::Slot(raw)) => Some(raw),
            _ => (!infallible).then_some(Raw::I32),
        };
        // No name in the IDL has a colon, so an implied function never hides a declared one.
        let separator = if role == Role::Declared { '.' } else { ':' };
        Import {
            name: format!("{owner}{separator}{}", function.name),
            fingerprint: self.prints.of(receiver, &function.signature, &function.rules),
            shape: String::new(),
            older: Vec::new(),
            short: None,
            role,
            params,
            result,
            raw_params,
            raw_result,
            function,
        }
    }

    pub(super) fn hook(&self, api: &Api, function: &Function) -> Hook {
        let older = |count: usize| {
            let earlier = self.bare_hook(api, &cut(function, count));
            let slots = earlier.size_slot.unwrap_or(earlier.raw_params.len());
            Older {
                fingerprint: earlier.fingerprint,
                signature: earlier.signature(),
                slots,
                default: Vec::new(),
            }
        };
        let older = Vec::from_iter(counts_of_older(&function.signature).map(older));
        let prints = Vec::from_iter(older.iter().map(|it| it.fingerprint));
        let shape = match api.origin {
            Origin::Game => String::new(),
            Origin::Own => self.shapes().of_function(function, &prints),
            Origin::Dependency => {
                self.shapes().of_event(function, &[], function.signature.params.len())
            }
        };
        Hook { older, shape, ..self.bare_hook(api, function) }
    }

    fn bare_hook(&self, api: &Api, function: &Function) -> Hook {
        let (mut params, mut raw_params) = (Vec::new(), Vec::new());
        for field in &function.signature.params {
            let slot = raw_params.len();
            let passing = match Passing::of(&field.ty, self.model, self.layouts) {
                Passing::Slot(raw) => Passing::Slot(*raw_params.push_mut(raw)),
                _ => Passing::Encoded,
            };
            params.push(Param::new(field, passing, slot));
        }
        let size_slot = (raw_params.len() < params.len()).then_some(raw_params.len());
        raw_params.extend(size_slot.map(|_| Raw::I32));
        Hook {
            function: function.clone(),
            name: Descriptor::qualify_hook(&api.name, &function.name),
            shape: String::new(),
            fingerprint: self.prints.of(None, &function.signature, &Rules::default()),
            older: Vec::new(),
            params,
            size_slot,
            raw_params,
        }
    }
}
