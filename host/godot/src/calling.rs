//! Calling mods from a script: hooks, events and callbacks.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use godot::prelude::*;
use towbar::glue::{Audience, Crossing, Decode, Encode, EventParts, HookArgs, Reader};
use towbar::{Call, Callback, Descriptor, Event, Host, Result};
use towbar_codegen::lower::{Hook, Passing};
use towbar_codegen::model::Signature;

use crate::access::Need;
use crate::game::{Engine, Game};
use crate::host::TowbarHost;
use crate::schema::Callee;
use crate::values::{self, Decoder, Encoded};

pub struct Arguments(Vec<Encoded>);

impl Arguments {
    /// Those that are left out have their defaults.
    fn new(game: &Game, signature: &Signature, given: &[Variant]) -> Result<Self> {
        if !(signature.required()..=signature.params.len()).contains(&given.len()) {
            let names = Vec::from_iter(signature.params.iter().map(|param| param.name.as_str()));
            Err(format!(
                "it takes ({}), and was given {} arguments",
                names.join(", "),
                given.len()
            ))?;
        }
        let encode = |(at, param): (usize, &towbar_codegen::model::Field)| match (
            given.get(at),
            &param.default,
        ) {
            (None, Some(default)) => Ok(Encoded::of_default(game, &param.ty, default)),
            (value, _) => Encoded::of(game, &param.ty, value.unwrap_or(&Variant::nil()))
                .map_err(|why| format!("its `{}` was given {why}", param.name).into()),
        };
        signature.params.iter().enumerate().map(encode).collect::<Result<_>>().map(Self)
    }
}

impl Encode<Call<'_>> for Arguments {
    fn encode(&self, out: &mut Vec<u8>, call: &mut Call<'_>) {
        self.0.iter().for_each(|value| value.encode(out, call));
    }
}

pub struct Answer(Variant);

impl Decode<Crossing<'_, Engine>> for Answer {
    const MIN_SIZE: usize = 1;

    fn decode(input: &mut Reader<'_>, cx: &mut Crossing<'_, Engine>) -> Result<Self> {
        let game = cx.game.clone();
        game.retire_freed(&mut cx.call);
        Decoder::new(&game, Some(cx))
            .value(game.expected.get().ok_or("it has no result")?, input)
            .map(Self)
    }
}

/// Any of a game's hooks, with the answer `A`.
struct AnyHook<A>(&'static Hook, &'static Descriptor, Arguments, PhantomData<A>);

impl<A> towbar::Hook for AnyHook<A> {
    type Answer = A;

    fn described(&self) -> &'static Descriptor {
        self.1
    }

    fn lower(&self, args: &mut HookArgs, call: &mut Call<'_>) {
        for (param, value) in self.0.params.iter().zip(&self.2.0) {
            if param.passing == Passing::Encoded {
                args.hold(value, call)
            } else {
                args.slot(value, call)
            }
        }
        self.0.size_slot.inspect(|_| args.held_size(call));
    }
}

impl Engine {
    /// `verb` is the method that a script has used, which must be the right one for it.
    fn callee(&self, name: &str, verb: &str) -> Result<Callee> {
        let known = self.schema.callees.keys().map(String::as_str);
        let lacking = || {
            format!(
                "the IDL has no such hook or event{}",
                towbar::catalog::text::suggestion(name, known)
            )
        };
        let callee = *self.schema.callees.get(name).ok_or_else(lacking)?;
        let (what, wanted) = match callee.signature() {
            Signature { event: Some(_), .. } => ("is an event", "send"),
            Signature { result: Some(_), .. } => ("has a result", "ask"),
            _ => ("has no result", "emit"),
        };
        if verb == wanted {
            Ok(callee)
        } else {
            Err(format!("it {what}, so use `{wanted}`").into())
        }
    }

    fn hook<A>(&self, name: &str, verb: &str, given: &[Variant]) -> Result<AnyHook<A>> {
        let Callee::Hook(hook, descriptor) = self.callee(name, verb)? else {
            return Err("it is no hook".into());
        };
        Ok(AnyHook(
            hook,
            descriptor,
            Arguments::new(self, &hook.function.signature, given)?,
            PhantomData,
        ))
    }

    /// Runs `ask` with the type of the answers that it waits for. A mod that is asked may have the game ask another.
    fn expecting<T>(
        &self,
        signature: &'static Signature,
        ask: impl FnOnce(&mut Host<Self>, &mut Self) -> T,
    ) -> Result<T> {
        let outer = self.expected.replace(signature.result.as_ref());
        let answer = self.with(Need::Hooks, ask);
        self.expected.set(outer);
        answer
    }

    pub fn emit(&self, name: &str, given: &[Variant]) -> Result<usize> {
        let hook = self.hook(name, "emit", given)?;
        self.with(Need::Hooks, |mods, game| mods.emit(game, &hook))
    }

    /// The same, once the calling mod has returned.
    pub fn raise(&self, name: &str, given: &[Variant]) -> Result<usize> {
        let hook = self.hook(name, "emit", given)?;
        match self.with_call(|call| call.raise(&hook)) {
            Some(raised) => {
                Ok(raised.map_err(|refusal| self.refusal.set(Some(refusal))).unwrap_or(0))
            }
            None => self.with(Need::Hooks, |mods, game| mods.emit(game, &hook)),
        }
    }

    /// Each answer, by the id of its mod.
    pub fn ask(&self, name: &str, given: &[Variant]) -> Result<VarDictionary> {
        let hook = self.hook::<Answer>(name, "ask", given)?;
        self.expecting(&hook.0.function.signature, |mods, game| {
            let (answers, mut by_id) =
                (Vec::from_iter(mods.ask(game, &hook)), VarDictionary::new());
            answers.iter().for_each(|(index, answer)| {
                by_id.set(&values::text(mods.id(*index)).to_variant(), &answer.0)
            });
            by_id
        })
    }

    /// Returns `cancelled`, and each argument as the mods have left it.
    pub fn send(&self, name: &str, given: &[Variant]) -> Result<VarDictionary> {
        let callee = self.callee(name, "send")?;
        let (signature, mut outcome) = (callee.signature(), VarDictionary::new());
        let arguments = Arguments::new(self, signature, given)?.0;
        let audience = match callee {
            Callee::Hook(_, descriptor) => Audience::Mods(descriptor),
            Callee::Subscribers(class, import, _) => {
                Audience::Subscribers(self.schema.kind(class), arguments[0].key(), &import.name)
            }
        };
        let mut values = given.to_vec();
        for (param, default) in signature.params.iter().zip(&arguments).skip(given.len()) {
            values.push(
                Decoder::new(self, None).value(&param.ty, &mut Reader::new(default.bytes()))?,
            );
        }
        let mut event =
            AnyEvent { game: self, callee, audience, cancelled: false, values, arguments };
        self.with(Need::Hooks, |mods, game| mods.send(game, &mut event))?;
        outcome.set(&"cancelled".to_variant(), &event.cancelled.to_variant());
        signature
            .params
            .iter()
            .zip(&event.values)
            .for_each(|(param, value)| outcome.set(&param.name.to_variant(), value));
        Ok(outcome)
    }
}

struct AnyEvent<'a> {
    game: &'a Game,
    callee: Callee,
    audience: Audience,
    cancelled: bool,
    values: Vec<Variant>,
    arguments: Vec<Encoded>,
}

impl AnyEvent<'_> {
    fn lower_each(
        &self,
        parts: &mut EventParts,
        call: &mut Call<'_>,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        let mut held = 0;
        for (at, value) in self.arguments.iter().enumerate() {
            let slot = match self.callee {
                Callee::Hook(hook, _) if hook.params[at].passing != Passing::Encoded => {
                    Some(hook.params[at].slot)
                }
                _ => None,
            };
            match slot {
                _ if !is_wanted(at) => {}
                Some(slot) => parts.slot(slot, value, call),
                None => parts.hold(held, value, call),
            }
            held += usize::from(slot.is_none());
        }
    }

    fn holds_resources(&self, at: usize) -> bool {
        self.game.schema.abi.contents.of(&self.callee.signature().params[at].ty).resources
    }
}

impl Event<Engine> for AnyEvent<'_> {
    fn audience(&self) -> Audience {
        self.audience
    }

    fn cancelled(&mut self) -> &mut bool {
        &mut self.cancelled
    }

    fn lower(&self, parts: &mut EventParts, call: &mut Call<'_>) {
        self.lower_each(parts, call, |at| !self.holds_resources(at));
    }

    fn lower_resources(&self, parts: &mut EventParts, call: &mut Call<'_>) {
        self.lower_each(parts, call, |at| self.holds_resources(at));
    }

    fn change(
        &mut self,
        input: &mut Reader<'_>,
        parts: &mut EventParts,
        cx: &mut Crossing<'_, Engine>,
    ) -> Result {
        self.game.retire_freed(&mut cx.call);
        let (params, mut changes) = (self.callee.signature().params.iter().enumerate(), Vec::new());
        for (at, param) in params.filter(|(_, param)| param.is_mutable) {
            // There is none past the last parameter that the mod was built with.
            if !input.rest().is_empty() {
                let value = Decoder::new(self.game, Some(cx)).value(&param.ty, input)?;
                changes.push((at, Encoded::of(self.game, &param.ty, &value)?, value));
            }
        }
        input.finish()?;
        let changed = Vec::from_iter(changes.iter().map(|it| it.0));
        changes.into_iter().for_each(|(at, encoded, value)| {
            (self.arguments[at], self.values[at]) = (encoded, value)
        });
        self.lower_each(parts, &mut cx.call, |at| changed.contains(&at));
        Ok(())
    }
}

/// A mod's closure. The mod frees it when the last copy of its `Callable` goes.
struct ModCallback {
    callback: Callback<Arguments, Answer>,
    signature: &'static Signature,
    host: InstanceId,
}

pub fn callable(
    game: &Game,
    callback: Callback<Arguments, Answer>,
    signature: &'static Signature,
) -> Callable {
    Callable::from_custom(ModCallback { callback, signature, host: game.owner })
}

impl ModCallback {
    fn run(&self, given: &[Variant]) -> Result<Option<Answer>> {
        let host = Gd::<TowbarHost>::try_from_instance_id(self.host).ok();
        let Some(game) = host.and_then(|host| host.bind().engine().ok()) else { return Ok(None) };
        let (arguments, callback) =
            (Arguments::new(&game, self.signature, given)?, self.callback.clone());
        game.expecting(self.signature, |mods, game| {
            if self.signature.result.is_none()
                && !callback.is_scoped()
                && mods.is_in_a_call(callback.owner())
            {
                mods.invoke_later(&callback, arguments);
                return None;
            }
            mods.invoke(game, &callback, arguments)
        })
    }
}

impl RustCallable for ModCallback {
    fn invoke(&mut self, arguments: &[&Variant]) -> Variant {
        let answer = self.run(&Vec::from_iter(arguments.iter().copied().cloned()));
        let answer = answer.map_err(|error| godot_error!("Towbar: a mod's callback: {error}"));
        answer.ok().flatten().map_or(Variant::nil(), |answer| answer.0)
    }

    fn is_valid(&self) -> bool {
        self.callback.is_alive()
    }
}

/// Each is only itself, so that a signal can be connected to several.
impl PartialEq for ModCallback {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Hash for ModCallback {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl fmt::Display for ModCallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mod's callback")
    }
}
