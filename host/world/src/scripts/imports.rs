//! All that a script can call, and the two functions that it may export.

use std::ops::Deref;

use towbar::glue::{Api, Args, Crossing, Descriptor, Function, HookArgs};
use towbar::{Call, ErrorKind, Hook, Level, Result};

use crate::api::{charge_for_row, parse_json};
use crate::scenes::{Order, Sort, Spawner};
use crate::{HasWorld, Object, World};

static START: Descriptor = Descriptor::new("core", "start", 0, "()");
static UPDATE: Descriptor = Descriptor::new("core", "update", 0, "(f32)");

pub struct Start;

impl Hook for Start {
    type Answer = ();

    fn described(&self) -> &'static Descriptor {
        &START
    }
}

pub struct Update {
    pub dt: f32,
}

impl Hook for Update {
    type Answer = ();

    fn described(&self) -> &'static Descriptor {
        &UPDATE
    }

    fn lower(&self, args: &mut HookArgs, call: &mut Call<'_>) {
        args.slot(&self.dt, call);
    }
}

pub fn api<G: HasWorld>() -> Api<G> {
    let import = |name, signature, cost, thunk| {
        Function::new(Descriptor::new("rusting", name, 0, signature).cost(cost).infallible(), thunk)
    };
    let functions = [
        import("log", "(i32, i32)", 500, log as Thunk<G>),
        import("entity", "() -> i64", 0, entity),
        import("find", "(i32, i32) -> i64", 100, find),
        import("action", "(i32, i32) -> i32", 100, action),
        import("get", "(i64, i32, i32, i32, i32, i32, i32) -> i32", 500, get),
        import("set", "(i64, i32, i32, i32, i32, i32, i32) -> i32", 1000, set),
        import("spawn", "(i32, i32, i32, i32, i32, i32) -> i64", 20_000, spawn),
        import("despawn", "(i64) -> i32", 5000, despawn),
        import("emit", "(i64, i32, i32, i32, i32) -> i32", 500, emit),
        import("read", "(i32, i32, i32, i32) -> i32", 1000, read),
    ];
    let mut api = Api::new("rusting", 1, &functions);
    api.add_hook(&START);
    api.add_hook(&UPDATE);
    api
}

type Thunk<G> = fn(&mut Crossing<'_, G>, &mut Args<'_>) -> Result;

fn texts<const N: usize, G>(
    first: usize,
    args: &Args<'_>,
    cx: &mut Crossing<'_, G>,
) -> Result<[String; N]> {
    let mut texts = [const { String::new() }; N];
    for (text, at) in texts.iter_mut().zip((first..).step_by(2)) {
        *text = args.lossy_text(at, cx)?.into_owned();
    }
    Ok(texts)
}

/// A refusal as a script gets it. The log says what is wrong with an argument.
fn code<G: HasWorld>(function: &str, result: Result<i64>, cx: &mut Crossing<'_, G>) -> Result<i64> {
    result.or_else(|error| match error.kind() {
        ErrorKind::Stopped => Err(error),
        ErrorKind::DeadHandle => Ok(-1),
        ErrorKind::NotFound if function != "spawn" => Ok(-2),
        _ => {
            let path = &cx.game.world().scripts.current().slot.path;
            cx.call.log_folded(
                Level::Warn,
                &format!("[script {path}] {function}: {}", error.message()),
            );
            Ok(-3)
        }
    })
}

/// Gives the length, and writes only what fits.
fn give<G: HasWorld>(
    function: &str,
    at: usize,
    bytes: Result<impl Deref<Target = [u8]>>,
    cx: &mut Crossing<'_, G>,
    args: &mut Args<'_>,
) -> Result {
    if let Some(bytes) =
        bytes.as_ref().ok().filter(|it| it.len() as i64 <= (args.count(at + 1) as i32).into())
    {
        args.write_for_script(at, bytes, &mut cx.call)?;
    }
    args.return_slot(&(code(function, bytes.map(|bytes| bytes.len() as i64), cx)? as i32), cx)
}

fn done<G: HasWorld>(
    function: &str,
    result: Result,
    cx: &mut Crossing<'_, G>,
    args: &mut Args<'_>,
) -> Result {
    cx.call.handle_events_next();
    args.return_slot(&(code(function, result.map(|()| 0), cx)? as i32), cx)
}

fn log<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let (text, path) = (args.lossy_text(0, cx)?, &cx.game.world().scripts.current().slot.path);
    cx.call.log(Level::Info, &format!("[script {path}] {text}"));
    Ok(())
}

fn entity<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let object = cx.game.world().scripts.current().object;
    args.return_slot(&object.0, cx)
}

fn find<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let [name] = texts(0, args, cx)?;
    let world = cx.game.world();
    let own = world.scripts.current().object;
    let nearby = || world.path_for(&mut cx.call, Some(own), &name).ok().flatten();
    let found = world.find(&name).or_else(|| name.starts_with('.').then(nearby).flatten());
    args.return_slot(&found.map_or(-1, |object| object.0 as i64), cx)
}

fn action<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let [name] = texts(0, args, cx)?;
    let world = cx.game.world();
    let own = world.scripts.current().object;
    args.return_slot(&world.press_for_script(own, &name).0, cx)
}

fn get<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let object = Object(args.slot(0, cx)?);
    let (component, pointer) = (args.lossy_text(1, cx)?, args.lossy_text(3, cx)?);
    let world = cx.game.world();
    if let Some(field) = world.number_field(object, &component, &pointer) {
        let mut room = [0; super::numbers::TEXT_BYTES];
        let text = world.get_number(&mut cx.call, object, field, &mut room);
        return give("get", 5, text, cx, args);
    }
    let json = charge_for_row(world, &mut cx.call, object, &component)
        .and_then(|()| world.get(object, &component, &pointer));
    let text = json.and_then(|json| match json.is_null() {
        true => Err(ErrorKind::NotFound.because("the option is empty")),
        false => Ok(json.to_string().into_bytes()),
    });
    give("get", 5, text, cx, args)
}

fn set<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let object = Object(args.slot(0, cx)?);
    let (component, pointer) = (args.lossy_text(1, cx)?, args.lossy_text(3, cx)?);
    let (json, world) = (args.lossy_text(5, cx)?, cx.game.world());
    let field = world.number_field(object, &component, &pointer);
    if let Some(result) = field.and_then(|it| world.set_number(&mut cx.call, object, it, &json)) {
        return done("set", result, cx, args);
    }
    let result = charge_for_row(world, &mut cx.call, object, &component)
        .and_then(|()| parse_json(&mut cx.call, &json))
        .and_then(|json| {
            world.paid_for(&mut cx.call, |world| world.set(object, &component, &pointer, &json))
        });
    done("set", result, cx, args)
}

fn may_spawn(world: &World) -> Result {
    let refusal =
        || ErrorKind::MissingCapability.because("its mod's manifest lacks the capability `spawn`");
    world.scripts.current().owner.may_spawn.then_some(()).ok_or_else(refusal)
}

fn spawn<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let [blueprint, name, json] = texts(0, args, cx)?;
    let world = cx.game.world();
    let order =
        Order { key: (Sort::Blueprint, blueprint), name: &name, position: None, json: &json };
    cx.call.handle_events_next();
    let by = Spawner { owner: world.scripts.current().owner.index, call: Some(&mut cx.call) };
    let object = may_spawn(world).and_then(|()| world.place(&order, by));
    args.return_slot(&code("spawn", object.map(|object| object.0 as i64), cx)?, cx)
}

fn despawn<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let (object, world) = (Object(args.slot(0, cx)?), cx.game.world());
    let result = may_spawn(world)
        .and_then(|()| world.existing_row(object, "transform"))
        .and_then(|_| world.despawn(object));
    done("despawn", result, cx, args)
}

fn emit<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let (object, [signal, detail]) = (Object(args.slot(0, cx)?), texts(1, args, cx)?);
    let world = cx.game.world();
    let other = Some(world.scripts.current().object).filter(|&own| own != object);
    let result = cx.call.count_event().and_then(|()| world.emit(object, &signal, other, &detail));
    done("emit", result, cx, args)
}

fn read<G: HasWorld>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let [path] = texts(0, args, cx)?;
    let bytes = cx.call.read_resource(&path);
    give("read", 2, bytes, cx, args)
}
