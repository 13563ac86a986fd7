//! What a machine imports beside the core API. It is trusted no more than any mod.

use towbar_abi::{Descriptor, ErrorKind, Result};
use towbar_catalog::text::{fold, suggestion};
use towbar_codegen::graph::{NONE, Node};

use super::Program;
use crate::api::{Api, Function};
use crate::backend::forward;
use crate::backend::wasm::{FRAMES_SHOWN, NAME_BYTES};
use crate::call::{Args, Call, Crossing};
use crate::{FaultKind, Level};

/// The number of a program's own node. Those of its files follow.
const PROGRAM: u32 = 1 << 31;

type Thunk<G> = fn(&mut Crossing<'_, G>, &mut Args<'_>) -> Result;

pub fn api<G: 'static>() -> Api<G> {
    let import = |name, signature, cost, thunk: Thunk<G>| {
        let descriptor = Descriptor::new("interpreter", name, 0, signature);
        Function::new(descriptor.cost(cost).infallible(), thunk)
    };
    let functions = [
        import("call", "(i32, i32) -> i64", 0, call),
        import("node", "(i32, i32, i32) -> i32", 200, node),
        import("member", "(i32, i32, i32) -> i32", 100, member),
        import("class_of", "(i64) -> i32", 100, class_of),
        import("slot", "(i32) -> i64", 0, slot),
        import("frame", "(i32, i32)", 100, frame),
        import("fail", "(i32, i32)", 0, fail),
        import("not_a_hook", "(i32, i32)", 0, not_a_hook),
        import("ran", "(i32, i32, i32) -> i32", 0, ran),
        import("name_function", "(i32, i32, i32)", 200, name_function),
    ];
    let mut api = Api::new("interpreter", 1, &functions);
    api.include(crate::idl::api());
    api
}

#[inline]
fn program<'a, G: 'static>(call: &'a Call<'_>) -> Result<&'a Program<G>> {
    let found = call.host::<G>().and_then(|host| host.program_of(call.caller()));
    found.ok_or_else(|| "only a script mod has this".into())
}

impl<G> Program<G> {
    fn node(&self, number: u32) -> Option<&Node> {
        match number.checked_sub(PROGRAM) {
            Some(own) => self.nodes.get(own as usize),
            None => self.api.graph.nodes.get(number as usize),
        }
    }
}

fn short_text<G>(args: &Args<'_>, at: usize, cx: &mut Crossing<'_, G>) -> Result<String> {
    let text = args.lossy_text(at, cx)?;
    Ok(text[..text.floor_char_boundary(NAME_BYTES)].to_owned())
}

/// One of the graph's imports, by its place. Its raw arguments lie in memory, at 8 bytes each.
fn call<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let (api, number) = (&program::<G>(&cx.call)?.api, args.count(0) as usize);
    let Some(entry) = *api.entries.get(number).ok_or("there is no such function")? else {
        let import = &api.graph.imports[number];
        let (owner, api) = (&import.owner, &import.api);
        cx.call.instance.last_refusal =
            format!("{owner}: a script can use it only if it names it, and depends on {api}");
        args.returned = ErrorKind::NotFound as u64;
        return cx.call.charge(400);
    };
    // It counts as the call that it stands for.
    cx.call.instance.host_calls -= 1;
    forward(&entry, 1, cx, args).map(|returned| args.returned = returned)
}

/// Returns its size, and writes it if it fits.
fn node<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let found = program::<G>(&cx.call)?.node(args.count(0));
    let bytes = found.ok_or("there is no such node")?.encoding();
    cx.call.charge(bytes.len() as u64)?;
    args.returned = bytes.len() as u64;
    if bytes.len() > args.count(2) as usize { Ok(()) } else { args.write(1, &bytes, &mut cx.call) }
}

fn member<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let (name, scope) = (args.lossy_text(1, cx)?, args.count(0));
    cx.call.charge(name.len() as u64 * 4)?;
    let program = program::<G>(&cx.call)?;
    let found = match scope {
        PROGRAM => program.files.get(&fold(&name)).map(|place| PROGRAM + place),
        _ => program.api.graph.members.get(&scope).and_then(|all| all.get(&*name)).copied(),
    };
    args.returned = found.unwrap_or(NONE).into();
    Ok(())
}

/// The class at the top of an object's line.
fn class_of<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let kind = cx.call.side.handles.any_object(args.slots[0]).ok();
    let classes = &program::<G>(&cx.call)?.api.graph.top_classes;
    args.returned = kind.and_then(|(kind, _)| classes.get(kind.0)).map_or(NONE, |it| *it).into();
    Ok(())
}

fn slot<G>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let slot = cx.call.instance.later_slots.get(args.count(0) as usize);
    args.returned = *slot.ok_or("the hook has no such argument")?;
    Ok(())
}

/// Adds a function to the stack of the next error, innermost first.
fn frame<G>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let text = short_text(args, 0, cx)?;
    let stack = &mut cx.call.instance.told_stack;
    stack.extend((stack.len() < FRAMES_SHOWN && stack.last() != Some(&text)).then_some(text));
    Ok(())
}

/// Stops a mod whose main file has failed.
fn fail<G>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let text = args.lossy_text(0, cx)?;
    let message = format!("its script could not load: {}", crate::log::shorten(&text));
    cx.call.instance.fail(FaultKind::Panic, message);
    Ok(())
}

/// For a function in the main file's table that is never called. It may well be a helper.
fn not_a_hook<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let name = short_text(args, 0, cx)?;
    cx.call.charge(program::<G>(&cx.call)?.api.graph.hooks.len() as u64 * 1000)?;
    let hooks = program::<G>(&cx.call)?.api.graph.hooks.iter().map(|hook| &*hook.name);
    let text = match suggestion(&name, hooks.clone()) {
        _ if hooks.clone().any(|hook| hook == name) => {
            format!("the hook `{name}` is never called: write its name out, and depend on its mod")
        }
        similar if similar.is_empty() => return Ok(()),
        similar => format!("`{name}` is no hook, and is never called{similar}"),
    };
    cx.call.log(Level::Warn, &text);
    Ok(())
}

/// Says which function has run since the last such call, at what depth, and whether it now returns.
/// The answer is whether its name is wanted.
fn ran<G>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let instance = &mut *cx.call.instance;
    instance.host_calls -= 1;
    if let Some(profile) = &mut instance.functions {
        let (function, depth, returns) = (args.count(0), args.count(1), args.count(2) != 0);
        args.returned = profile.has_run(function, depth, returns, instance.fuel).into();
    }
    Ok(())
}

fn name_function<G>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>) -> Result {
    let name = short_text(args, 1, cx)?;
    cx.call.instance.functions.iter_mut().for_each(|profile| profile.name(args.count(0), &name));
    Ok(())
}
