//! Builds the WAMR of `wamrx-sys` a second time, with settings that only a game's own `.cargo`
//! folder and profiles could give to that crate.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const NEEDS_NINJA: &str = "with MSVC, WAMR must be built by Ninja. Install it, and set the \
    environment variable CMAKE_GENERATOR=Ninja, or add `CMAKE_GENERATOR = \"Ninja\"` under `[env]` in \
    `.cargo/config.toml`. Then run `cargo clean --package wamrx-sys`";

fn folder(variable: &str) -> io::Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| io::Error::other(variable))
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let (theirs, ours) = (folder("DEP_IWASM_ROOT")?, folder("OUT_DIR")?);
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|it| it == "msvc");
    let (prefix, extension) = if is_msvc { ("", "lib") } else { ("lib", "a") };
    let library = |name: &str| format!("{prefix}{name}.{extension}");
    // Visual Studio's own generator leaves it in a folder where `wamrx-sys` does not look.
    if is_msvc && !theirs.join("build").join(library("iwasm")).exists() {
        println!("cargo::error={NEEDS_NINJA}");
        return Ok(());
    }
    fs::copy(theirs.join("bindings.rs"), ours.join("bindings.rs"))?;
    build(&theirs)?;
    // Under another name, since the linker also searches the folder of the first.
    fs::copy(ours.join("build").join(library("iwasm")), ours.join(library("towbar_wamr")))?;
    println!("cargo::rustc-link-search=native={}", ours.display());
    println!("cargo::rustc-link-lib=static=towbar_wamr");
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::rustc-link-lib=ntdll\ncargo::rustc-link-lib=ws2_32");
    }
    Ok(())
}

fn build(theirs: &Path) -> io::Result<()> {
    let cache = fs::read_to_string(theirs.join("build/CMakeCache.txt"))?;
    // Each is `NAME:TYPE=VALUE`.
    let settings = cache.lines().filter_map(|line| {
        let (name, rest) = line.split_once(':')?;
        Some((name, rest.split_once('=')?.1))
    });
    let source = settings.clone().find(|(name, _)| *name == "CMAKE_HOME_DIRECTORY");
    let mut build = cmake::Config::new(source.ok_or(io::ErrorKind::NotFound)?.1);
    for (name, value) in settings.filter(|(name, _)| name.starts_with("WAMR_")) {
        build.define(name, value);
    }
    build
        // An unoptimised WAMR has assertions that a valid module can trip.
        .profile("Release")
        // It would use `wrgsbase` if the machine that builds it can. Only its own compiler needs that,
        // and it ends the game on Linux before 5.9, on processors before 2012, and under valgrind.
        .define("WAMR_DISABLE_WRITE_GS_BASE", "1")
        // Then it asks `memories.rs` for a module's memory.
        .define("WAMR_BUILD_ALLOC_WITH_USAGE", "1")
        .build_target("vmlib")
        .build();
    Ok(())
}
