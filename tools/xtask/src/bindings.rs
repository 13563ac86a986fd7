//! The generated code that is committed, and where each file belongs.

use anyhow::{Context, Result, ensure};
use towbar_codegen::{Files, Idl};

use crate::dotnet_imports;
use crate::shell::root;

/// An IDL file, one of its outputs, and that output's place.
const OUTPUTS: [(&str, &str, &str); 7] = [
    ("idl/core.idl", "host/rust/core.rs", "host/runtime/src/generated.rs"),
    ("idl/core.idl", "guest/rust/core.rs", "sdk/rust/core/src/generated.rs"),
    ("idl/world.idl", "host/rust/world.rs", "host/world/src/generated.rs"),
    ("idl/world.idl", "guest/rust/world.rs", "sdk/rust/world/src/generated.rs"),
    ("idl/stage.idl", "host/rust/stage.rs", "host/stage/src/generated.rs"),
    ("idl/stage.idl", "guest/rust/stage.rs", "sdk/rust/stage/src/generated.rs"),
    ("idl/sandbox.idl", "host/rust/sandbox.rs", "examples/sandbox/src/generated.rs"),
];

/// Writes the bindings, or with `check` only says which are outdated.
pub fn generate(check: bool) -> Result<()> {
    let mut files = Files::default();
    for (idl, output, place) in OUTPUTS {
        let generated = Idl::load(root().join(idl))?.generate();
        files.add(place, generated.get(output).with_context(|| format!("{idl} gave no {output}"))?);
    }
    let (library, mut header) = (c_library()?, Vec::new());
    library.write(&mut header);
    files.add("host/capi/include/towbar/host.h", String::from_utf8(header)?);
    files.add("host/dotnet/library/Interop/Native.g.cs", dotnet_imports::declarations(&library)?);
    if check {
        let outdated = files.outdated_in(root());
        ensure!(outdated.is_empty(), "run `cargo xtask gen` to update {}", outdated.join(", "));
    } else {
        files.write_to(root())?.iter().for_each(|path| eprintln!("Wrote {path}"));
    }
    Ok(())
}

fn c_library() -> Result<cbindgen::Bindings> {
    let folder = root().join("host/capi");
    let config =
        cbindgen::Config::from_file(folder.join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    Ok(cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()?)
}
