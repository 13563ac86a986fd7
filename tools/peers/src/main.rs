//! The benchmark, with the runtimes that Towbar is measured beside. Each is used in the quickest
//! way that its documentation shows.

mod bevy;
mod extism;
mod luau;
mod riscv;
mod wamr;
mod wasmi;
mod wasmtime;

use towbar_bench::Peers;

fn main() -> anyhow::Result<()> {
    towbar_bench::main(&Peers {
        runtimes: vec![
            ("bare WAMR", wamr::entrant),
            ("bare Wasmtime", |work, wasm| wasmtime::entrant(work, wasm, false)),
            ("Wasmtime, its own fuel", |work, wasm| wasmtime::entrant(work, wasm, true)),
            ("Wasmi, its own fuel", wasmi::entrant),
            ("Luau", |work, _| luau::entrant(work, false)),
            ("Luau, native", |work, _| luau::entrant(work, true)),
            ("libriscv, interpreted", |work, _| riscv::entrant(work)),
            ("Extism", extism::entrant),
        ],
        start_bare: wamr::start,
        ecs: bevy::spinners,
    })
}
