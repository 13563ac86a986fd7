//! Generates the pond's bindings.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=pond.idl");
    let idl = towbar_codegen::Idl::load("pond.idl")?;
    idl.rust_host().write_to(std::env::var("OUT_DIR")?.as_ref())?;
    Ok(())
}
