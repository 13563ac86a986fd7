//! Wasmtime, with typed functions.

use anyhow::{Result, anyhow};
use towbar_bench::{Engine, Entrant, Work};
use wasmtime::{Caller, Config, Linker, Memory, Module, Store};

type Data = (Engine, Option<Memory>);

fn push(mut caller: Caller<'_, Data>, thing: u64, force: u32) -> u32 {
    let memory = caller.data().1.expect("it is instantiated");
    let (bytes, (engine, _)) = memory.data_and_store_mut(&mut caller);
    engine.push_from(thing, bytes, force)
}

pub fn entrant(work: Work, wasm: &[u8], counts_fuel: bool) -> Result<Entrant> {
    load(work, wasm, counts_fuel).map_err(|error| anyhow!("{error:#}"))
}

fn load(work: Work, wasm: &[u8], counts_fuel: bool) -> wasmtime::Result<Entrant> {
    let runtime = wasmtime::Engine::new(Config::new().consume_fuel(counts_fuel))?;
    let (mut store, mut linker) = (Store::new(&runtime, Data::default()), Linker::new(&runtime));
    if counts_fuel {
        store.set_fuel(u64::MAX >> 2)?;
    }
    linker
        .func_wrap("bench", "Thing.first", |_: u32| 0)?
        .func_wrap("bench", "Thing.push", push)?
        .func_wrap("bench", "tally.add", |mut it: Caller<'_, Data>, n| it.data_mut().0.add(n))?;
    let instance = linker.instantiate(&mut store, &Module::from_binary(&runtime, wasm)?)?;
    store.data_mut().1 = instance.get_memory(&mut store, "memory");
    let hook = instance.get_typed_func::<(), ()>(&mut store, work.export())?;
    Ok(Box::new(move |repeats| {
        (0..repeats).for_each(|_| hook.call(&mut store, ()).expect("it does not trap"));
        store.data_mut().0.take_tally()
    }))
}
