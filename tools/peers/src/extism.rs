//! Extism. Its host functions cannot see a plug-in's own memory, so it is spared reading the force.

use std::cell::RefCell;

use anyhow::Result;
use extism::ValType::{I32, I64};
use extism::{Function, PluginBuilder, UserData, Val, ValType};
use towbar_bench::{Engine, Entrant, FORCE, Work};

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

fn import(
    name: &str,
    (params, results): (&[ValType], &[ValType]),
    body: fn(&mut Engine, &[Val], &mut [Val]),
) -> Function {
    let (params, results) = (params.to_vec(), results.to_vec());
    let function =
        Function::new(name, params, results, UserData::new(()), move |_, given, out, _| {
            ENGINE.with_borrow_mut(|engine| body(engine, given, out));
            Ok(())
        });
    function.with_namespace("bench")
}

pub fn entrant(work: Work, wasm: &[u8]) -> Result<Entrant> {
    let imports = [
        import("Thing.first", (&[I32], &[I32]), |_, _, out| out[0] = Val::I32(0)),
        import("Thing.push", (&[I64, I32], &[I32]), |engine, given, out| {
            engine.push(given[0].unwrap_i64() as u64, FORCE);
            out[0] = Val::I32(0);
        }),
        import("tally.add", (&[I32], &[]), |it, given, _| it.add(given[0].unwrap_i32() as u32)),
    ];
    let mut plugin =
        PluginBuilder::new(wasm).with_cache_disabled().with_functions(imports).build()?;
    Ok(Box::new(move |repeats| {
        (0..repeats).for_each(|_| plugin.call(work.export(), ()).expect("it does not trap"));
        ENGINE.with_borrow_mut(Engine::take_tally)
    }))
}
