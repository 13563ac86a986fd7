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
    let (module, mut linker) = (Module::from_binary(&runtime, wasm)?, Linker::new(&runtime));
    linker
        .func_wrap("bench", "Thing.first", |_: u32| 0)?
        .func_wrap("bench", "Thing.push", push)?
        .func_wrap("bench", "tally.add", |mut it: Caller<'_, Data>, n| it.data_mut().0.add(n))?;
    let instantiate = |_| -> wasmtime::Result<_> {
        let mut store = Store::new(&runtime, Data::default());
        if counts_fuel {
            store.set_fuel(u64::MAX >> 2)?;
        }
        // Each has code of its own, as a mod has.
        // SAFETY: this very engine has just made the bytes.
        let own = unsafe { Module::deserialize(&runtime, module.serialize()?) }?;
        let instance = linker.instantiate(&mut store, &own)?;
        store.data_mut().1 = instance.get_memory(&mut store, "memory");
        Ok((instance.get_typed_func::<(), ()>(&mut store, work.export())?, store))
    };
    let mut all = (0..work.instances()).map(instantiate).collect::<Result<Vec<_>, _>>()?;
    Ok(Box::new(move |repeats| {
        for _ in 0..repeats {
            all.iter_mut()
                .for_each(|(hook, store)| hook.call(store, ()).expect("it does not trap"));
        }
        all[0].1.data_mut().0.take_tally()
    }))
}
