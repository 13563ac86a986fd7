//! The one thunk behind all of a game's functions.

use godot::prelude::*;
use smallvec::SmallVec;
use towbar::Result;
use towbar::glue::{Args, Crossing, Operation, Reader};
use towbar_codegen::lower::{Import, Param, Passing, Role};
use towbar_codegen::model::{Primitive, Type, TypeId};

use crate::calling::callable;
use crate::game::{Engine, Game, Method, Way};
use crate::raw;
use crate::schema::Served;
use crate::values::{self, Decoder, Encoded};

type Cx<'a> = Crossing<'a, Engine>;

pub fn thunk(cx: &mut Cx<'_>, args: &mut Args<'_>) -> Result {
    let game = cx.game.clone();
    game.retire_freed(&mut cx.call);
    let Served { group, import, .. } = game.schema.functions[args.tag];
    match (&game.methods[args.tag], group.ty) {
        (Some(method), _) => cx.taking_callbacks(|cx| declared(&game, (import, method), cx, args)),
        (None, Some(class)) => implied(&game, (import, class), cx, args),
        (None, None) => {
            let (operation, _) =
                Operation::named(&import.function.name).ok_or("the game has no method for it")?;
            args.channel(game.schema.channels[&*group.name].0, operation, cx)
        }
    }
}

/// Those that the IDL gives a class or a resource without their being declared.
fn implied(
    game: &Game,
    (import, class): (&'static Import, TypeId),
    cx: &mut Cx<'_>,
    args: &mut Args<'_>,
) -> Result {
    let (kind, function) = (game.schema.kind(class), &import.function);
    if function.lasting.is_some() {
        return args.lasting(
            (kind, &function.name),
            import.result.as_ref().map_or(0, |it| it.slot),
            cx,
        );
    }
    let handle = args.slot(0, cx)?;
    match import.role {
        Role::Cast => game.resolve(class, handle, &mut cx.call).map(drop),
        Role::Retain => cx.call.retain(kind, handle),
        Role::Release => {
            cx.call
                .release(kind, handle)?
                .into_iter()
                .for_each(|key| game.release(game.schema.top(class), key));
            Ok(())
        }
        Role::Declared => {
            let (_, key) = game.resolve(class, handle, &mut cx.call)?;
            args.subscribe_to(kind, key, &import.name, cx)
        }
    }
}

fn declared(
    game: &Game,
    (import, method): (&'static Import, &Method),
    cx: &mut Cx<'_>,
    args: &mut Args<'_>,
) -> Result {
    let (rules, mut arguments) = (&import.function.rules, SmallVec::<[Variant; 6]>::new());
    for param in &import.params {
        arguments.push(read(game, param, rules.infallible, cx, args)?);
    }
    if import.result.as_ref().is_some_and(|it| game.schema.abi.contents.of(&it.ty).resources) {
        cx.call.room_for_resources()?;
    }
    // A script cannot be expected to undo its work, so this is the last moment to refuse.
    if method.calls_mods.get() && !rules.infallible {
        cx.call.check_may_nest::<Engine>()?;
    }
    let (place, mut result) = (args.tag, Variant::nil());
    let failure = |cx: &mut Cx<'_>, why: String| {
        godot_error!("Towbar: `{}`, for {}: {why}", method.name, import.name);
        cx.call.game_failed(format!("the game's own code failed in `{}`: {why}", method.name))
    };
    let mut serve = |cx: &mut Cx<'_>| {
        let outer = game.refusal.take();
        let outcome = game.serving(&mut cx.call, place, || run(game, method, &mut arguments));
        game.retire_freed(&mut cx.call);
        game.refusal.replace(outer).map_or(Ok(()), Err)?;
        outcome.map(|returned| result = returned).map_err(|why| failure(cx, why))
    };
    if rules.scoped { args.scoped(cx, serve) } else { serve(cx) }?;
    let Some(param) = &import.result else { return Ok(()) };
    let result = Encoded::of(game, &param.ty, &result)
        .map_err(|why| failure(cx, format!("it has returned {why}")))?;
    match param.passing {
        Passing::Slot(_) => args.return_slot(&result, cx),
        Passing::Flat { .. } => args.return_flat(param.slot, &result, cx),
        Passing::Encoded => args.return_encoded(param.slot, &result, cx),
        _ => args.return_encoded(param.slot, &result.without_count(), cx),
    }
}

#[inline]
fn run(game: &Game, method: &Method, arguments: &mut [Variant]) -> Result<Variant, String> {
    for (argument, container) in arguments.iter_mut().zip(&method.containers) {
        if let Some(container) = container.as_ref().filter(|_| !argument.is_nil()) {
            let typed = raw::call(container, &"duplicate".into(), &[])?;
            raw::call(&typed, &"assign".into(), std::slice::from_ref(argument))?;
            *argument = typed;
        }
    }
    let lacking = || "there is no such property".to_owned();
    match (method.way, arguments) {
        (Way::OfObject, [object, arguments @ ..]) => raw::call(object, &method.name, arguments),
        (Way::Property, [object]) => {
            raw::get(object, &method.name.to_variant()).ok_or_else(lacking)
        }
        (Way::Property, [object, value]) => raw::set(object, &method.name.to_variant(), value)
            .then(Variant::nil)
            .ok_or_else(lacking),
        (_, arguments) => raw::call(&game.api, &method.name, arguments),
    }
}

#[inline]
fn read(
    game: &Game,
    param: &'static Param,
    infallible: bool,
    cx: &mut Cx<'_>,
    args: &Args<'_>,
) -> Result<Variant> {
    let (at, ty) = (param.slot, &param.ty);
    match (param.passing, ty) {
        (Passing::Slot(_), Type::Primitive(Primitive::Bool)) => {
            Ok(args.slot::<bool, _>(at, cx)?.to_variant())
        }
        (Passing::Slot(_), Type::Primitive(Primitive::Float(32))) => {
            Ok(args.slot::<f32, _>(at, cx)?.to_variant())
        }
        (Passing::Slot(_), &Type::Named(class))
            if game.schema.model.is_class(class) && !game.schema.model.is_any_object(class) =>
        {
            Ok(game.resolve(class, args.slot(at, cx)?, &mut cx.call)?.0)
        }
        (Passing::Slot(_), _) => {
            let slot: u64 = args.slot(at, cx)?;
            Decoder::new(game, Some(cx)).value(ty, &mut Reader::new(&slot.to_le_bytes()))
        }
        (Passing::Flat { size }, _) => {
            let bytes = args.range(at, size.into(), &mut cx.call)?;
            Decoder::new(game, Some(cx)).value(ty, &mut Reader::new(bytes))
        }
        (Passing::Text, _) if infallible => {
            Ok(values::text(&args.lossy_text(at, cx)?).to_variant())
        }
        (Passing::Text, _) => Ok(values::text(args.text(at, cx)?).to_variant()),
        (Passing::Bytes, _) => Ok(PackedByteArray::from(args.bytes(at, cx)?).to_variant()),
        (Passing::Array { item_size } | Passing::Lent { item_size }, _) => {
            let count = args.count(at + 1);
            let bytes = args.range(at, u64::from(count) * u64::from(item_size), &mut cx.call)?;
            Decoder::new(game, Some(cx)).counted(ty, count, &mut Reader::new(bytes))
        }
        (Passing::Encoded, _) => {
            let mut input = Reader::new(args.bytes(at, cx)?);
            let value = Decoder::new(game, Some(cx)).value(ty, &mut input)?;
            input.finish().map(|()| value)
        }
        (Passing::Callback, _) if ty.is_option() && args.slot::<u64, _>(at, cx)? == 0 => {
            Ok(Callable::invalid().to_variant())
        }
        (Passing::Callback, _) => {
            let signature = ty.callback().ok_or("it is no callback")?;
            Ok(callable(game, args.callback(at, cx)?, signature).to_variant())
        }
    }
}
