//! Runs the part of the VM's start that is the same for every mod, and keeps the memory that results.

use anyhow::{Context, Result};
use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{ConstExpr, DataSection, ExportSection, MemorySection, Module, RawSection};
use wasmi::{Engine, Error, Linker, Store};
use wasmparser::{Parser, Payload};

/// The exports that do so. They leave the globals as they were.
const PREPARING: [&str; 2] = [CONSTRUCTORS, "prepare"];

/// The host runs the export of this name first, so the rest of the start gets it.
const CONSTRUCTORS: &str = "_initialize";
const REST: &str = "begin";

/// Memory is looked at in pieces of this size, and those that are all zeros are left out.
const PIECE_BYTES: usize = 256;

fn prepared_memory(module: &[u8]) -> Result<Vec<u8>> {
    let engine = Engine::default();
    let (module, mut linker) = (wasmi::Module::new(&engine, module)?, Linker::new(&engine));
    for import in module.imports() {
        let (ty, name) = (import.ty().func().context("an import is no function")?, import.name());
        let refusal = format!("there is no host yet to call `{name}`");
        linker.func_new(import.module(), name, ty.clone(), move |_, _, _| {
            Err(Error::new(&refusal))
        })?;
    }
    let mut store = Store::new(&engine, ());
    let instance = linker.instantiate_and_start(&mut store, &module)?;
    for name in PREPARING {
        instance.get_typed_func::<(), ()>(&store, name)?.call(&mut store, ())?;
    }
    Ok(instance.get_memory(&store, "memory").context("it has no memory")?.data(&store).to_vec())
}

fn segments_of(memory: &[u8]) -> DataSection {
    let is_used =
        Vec::from_iter(memory.chunks(PIECE_BYTES).map(|it| it.iter().any(|&byte| byte != 0)));
    let (mut segments, mut start) = (DataSection::new(), 0);
    for run in is_used.chunk_by(|one, other| one == other) {
        let bytes = &memory[start..][..run.len() * PIECE_BYTES];
        if run[0] {
            segments.active(0, &ConstExpr::i32_const(start as i32), bytes.iter().copied());
        }
        start += bytes.len();
    }
    segments
}

pub fn take(module: &[u8]) -> Result<Vec<u8>> {
    let (memory, mut rewritten) = (prepared_memory(module)?, Module::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::MemorySection(memories) => {
                let ty = RoundtripReencoder
                    .memory_type(memories.into_iter().next().context("no memory")??)?;
                let ty = wasm_encoder::MemoryType { minimum: memory.len() as u64 >> 16, ..ty };
                rewritten.section(MemorySection::new().memory(ty));
            }
            Payload::ExportSection(all) => {
                let mut kept = ExportSection::new();
                for export in all.into_iter().flatten().filter(|it| !PREPARING.contains(&it.name)) {
                    let name = if export.name == REST { CONSTRUCTORS } else { export.name };
                    kept.export(name, export.kind.into(), export.index);
                }
                rewritten.section(&kept);
            }
            Payload::DataSection(_) => _ = rewritten.section(&segments_of(&memory)),
            Payload::DataCountSection { .. } => {}
            other => other.as_section().into_iter().for_each(|(id, range)| {
                rewritten.section(&RawSection { id, data: &module[range] });
            }),
        }
    }
    Ok(rewritten.finish())
}
