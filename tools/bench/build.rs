//! Generates the bindings of the benchmark's game.

use std::env;
use std::path::Path;

use towbar_codegen::Idl;

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=bench.idl");
    Idl::load("bench.idl")?.rust_host().write_to(Path::new(&env::var("OUT_DIR")?))?;
    Ok(())
}
