//! Formatting and lints, for every language in the checkout.

use std::path::{Path, PathBuf};

use anyhow::Result;
use towbar_codegen::Idl;
use walkdir::{DirEntry, WalkDir};

use crate::setup::Compilers;
use crate::shell::{PEERS, cargo, command, output_of, root, run, target};
use crate::{bindings, mods, programs, system};

/// It is formatted by what generates it.
const GENERATED_HEADER: &str = "host/capi/include/towbar/host.h";

/// Stops at the first check that fails.
pub fn all(compilers: &Compilers) -> Result<()> {
    [system::TO_LINT, system::IMGUI, system::FOR_WINDOW]
        .into_iter()
        .try_for_each(system::ensure)?;
    bindings::generate(true)?;
    run(&mut cargo(["fmt", "--all", "--check"]))?;
    run(&mut cargo(["fmt", "--check", "--manifest-path", PEERS]))?;
    run(command(compilers.zig()).args(["fmt", "--check"]).args(sources(".", &["zig"])?))?;
    let mut c = sources(".", &["c", "h", "cpp", "hpp"])?;
    c.retain(|path| !path.ends_with(GENERATED_HEADER));
    run(command("clang-format").args(["--dry-run", "--Werror"]).args(c))?;
    run(&mut cargo(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    run(cargo(["doc", "--workspace", "--no-deps"]).env("RUSTDOCFLAGS", "--deny warnings"))?;
    tidy_c()?;
    programs::build_everything()?;
    mods::projects()?.iter().try_for_each(|project| lint_mod(compilers, project))
}

/// The hand-written files under a folder of the checkout.
fn sources(folder: &str, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let is_built = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0
            && (name.starts_with('.') || ["target", "build", "zig-out"].contains(&&*name))
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(root().join(folder))
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| !is_built(it))
    {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| extensions.iter().any(|wanted| it == *wanted)) {
            found.push(path);
        }
    }
    Ok(found)
}

/// The C SDK, the game in C, and the C++ library of engines through programs that use it.
fn tidy_c() -> Result<()> {
    let generated = target().join("lint");
    let include = |folder: &Path| format!("-I{}", folder.display());
    Idl::load(root().join("idl/sandbox.idl"))?.c_guest().write_to(&generated.join("guest"))?;
    for idl in
        ["examples/embed-c/crypt.idl", "examples/embed-cpp/garden.idl", "tools/lab/arena/arena.idl"]
    {
        Idl::load(root().join(idl))?.c_host().write_to(&generated.join("host"))?;
    }
    // One at a time, or its analyser loses track of `va_start` after the first file.
    for source in [sources("sdk", &["c"])?, sources("mods", &["c"])?].concat() {
        let flags = ["--", "-std=c17", &include(&generated.join("guest/include"))];
        run(command("clang-tidy").arg("--quiet").arg(source).args(flags))?;
    }
    let imgui = output_of(command("pkg-config").args(["--cflags", "imgui"])).unwrap_or_default();
    let engines = [sources("examples/embed-c/src", &["c"])?, sources("host/capi/tests", &["cpp"])?];
    for source in engines.concat().into_iter().chain([root().join("examples/embed-cpp/main.cpp")]) {
        let is_c = source.extension().is_some_and(|it| it == "c");
        let mut tidy = command("clang-tidy");
        tidy.arg("--quiet")
            .arg(source)
            .args(["--", if is_c { "-std=gnu11" } else { "-std=c++17" }]);
        tidy.args([
            "-Ihost/capi/include",
            "-Isdk/c/include/towbar",
            &include(&generated.join("host")),
        ]);
        run(tidy.args(imgui.split_whitespace()))?;
    }
    Ok(())
}

/// C and C++ mods are built with warnings as errors, and Zig has no other kind.
fn lint_mod(compilers: &Compilers, project: &str) -> Result<()> {
    // Building also lays out the SDK that a Rust project depends on.
    mods::build(compilers, project)?;
    let folder = root().join(project);
    if !folder.join("Cargo.toml").exists() {
        return Ok(());
    }
    run(cargo(["fmt", "--check"]).current_dir(&folder))?;
    let mut clippy = cargo(["clippy", "--locked", "--all-targets", "--", "--deny", "warnings"]);
    run(clippy.current_dir(&folder).env("CARGO_TARGET_DIR", mods::compile_folder()))
}
