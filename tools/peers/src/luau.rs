//! Luau through `mlua`, sandboxed so that its built-ins are inlined. It counts no fuel.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use mlua::chunk::Compiler;
use mlua::{Function, Lua, Table, Vector};
use towbar_bench::{Engine, Entrant, Work};

fn load(lua: &Lua, engine: &Rc<RefCell<Engine>>, work: Work) -> mlua::Result<Function> {
    let [pushed, added] = [engine.clone(), engine.clone()];
    let first = lua.create_function(|_, ()| Ok(Engine::FIRST))?;
    let push = lua.create_function(move |_, (thing, force): (u64, Vector)| {
        pushed.borrow_mut().push(thing, [force.x(), force.y(), force.z()]);
        Ok(())
    })?;
    let tally = lua.create_function(move |_, amount: u32| {
        added.borrow_mut().add(amount);
        Ok(())
    })?;
    lua.sandbox(true)?;
    lua.set_compiler(Compiler::new().set_optimization_level(2).set_type_info_level(1));
    let hooks = lua.load(towbar_bench::LUAU_KERNELS).call::<Table>((first, push, tally))?;
    hooks.get(work.export().trim_start_matches("bench."))
}

pub fn entrant(work: Work, is_native: bool) -> Result<Entrant> {
    let (lua, engine) = (Lua::new(), Rc::default());
    lua.enable_jit(is_native);
    let hook = load(&lua, &engine, work).map_err(|error| anyhow!("{error}"))?;
    Ok(Box::new(move |repeats| {
        let _alive = &lua;
        (0..repeats).for_each(|_| hook.call(()).expect("it raises no error"));
        engine.borrow_mut().take_tally()
    }))
}
