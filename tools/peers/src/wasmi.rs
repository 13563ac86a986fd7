//! Wasmi, with its own fuel.

use anyhow::Result;
use towbar_bench::{Engine, Entrant, Work};
use wasmi::{Caller, Config, Linker, Memory, Module, Store};

#[derive(Default)]
struct Data {
    engine: Engine,
    memory: Option<Memory>,
}

pub fn entrant(work: Work, wasm: &[u8]) -> Result<Entrant> {
    let runtime = wasmi::Engine::new(Config::default().consume_fuel(true));
    let (mut store, mut linker) = (Store::new(&runtime, Data::default()), Linker::new(&runtime));
    store.set_fuel(u64::MAX)?;
    linker.func_wrap("bench", "Thing.first", |_: u32| 0)?;
    linker.func_wrap("bench", "Thing.push", |mut it: Caller<'_, Data>, thing: u64, at: u32| {
        let memory = it.data().memory.expect("it is instantiated");
        let (bytes, data) = memory.data_and_store_mut(&mut it);
        data.engine.push_from(thing, bytes, at)
    })?;
    linker.func_wrap("bench", "tally.add", |mut it: Caller<'_, Data>, amount: u32| {
        it.data_mut().engine.add(amount);
    })?;
    let instance = linker.instantiate_and_start(&mut store, &Module::new(&runtime, wasm)?)?;
    store.data_mut().memory = instance.get_memory(&store, "memory");
    let hook = instance.get_typed_func::<(), ()>(&store, work.export())?;
    Ok(Box::new(move |repeats| {
        (0..repeats).for_each(|_| hook.call(&mut store, ()).expect("it does not trap"));
        store.data_mut().engine.take_tally()
    }))
}
