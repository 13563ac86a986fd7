//! Formatting and lints, for every language in the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use towbar_codegen::Idl;
use walkdir::{DirEntry, WalkDir};

use crate::dotnet::Dotnet;
use crate::setup::{Compilers, packaged_tool, python_tool, stylua};
use crate::shell::{PEERS, cargo, command, output_of, root, run, target};
use crate::{bindings, godot, mods, programs, system};

/// It is formatted by what generates it.
const GENERATED_HEADER: &str = "host/capi/include/towbar/host.h";

const LUAU_CHECK: &str = "tools/luau-check/Cargo.toml";

/// What lies there never changes.
const RELEASED: &str = "tools/cli/tests/released";

/// Stops soon after the first check that fails.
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
    run(&mut cargo(["fmt", "--check", "--manifest-path", LUAU_CHECK]))?;
    side_by_side(lint_rust, lint_scripts_and_csharp)?;
    side_by_side(
        || mods::projects()?.iter().try_for_each(|project| lint_mod(compilers, project)),
        || tidy_c().and_then(|()| tidy_luau_vm()),
    )?;
    let others = ["host/luau", "sdk/templates", "tools/bench"].map(luau_in);
    check_luau_types("mods/skittles", others.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// For work that does not keep two cores busy by itself.
fn side_by_side(
    one: impl FnOnce() -> Result<()>,
    other: impl FnOnce() -> Result<()> + Send,
) -> Result<()> {
    std::thread::scope(|scope| {
        let other = scope.spawn(other);
        one()?;
        other.join().expect("a lint has panicked")
    })
}

fn lint_rust() -> Result<()> {
    // Neither runs any code, so each is spared a build of Luau's VM.
    let no_zig = [("TOWBAR_ZIG", "none")];
    run(cargo(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]).envs(no_zig))?;
    // With the examples it has the tests' features, for which the dependencies are checked already.
    let mut doc = cargo(["doc", "--workspace", "--no-deps", "--lib", "--examples"]);
    run(doc.envs(no_zig).env("RUSTDOCFLAGS", "--deny warnings"))?;
    programs::build_everything()
}

fn lint_scripts_and_csharp() -> Result<()> {
    // Its analysers run as the tests build it.
    Dotnet::set_up()?.check_format()?;
    godot::lint_scripts()?;
    lint_luau()?;
    lint_python()?;
    run(&mut luau_check("build"))
}

fn luau_check(verb: &str) -> Command {
    let mut command = cargo([verb, "--quiet", "--locked", "--manifest-path", LUAU_CHECK]);
    command.arg("--target-dir").arg(target().join("tools/luau-check"));
    command
}

fn lint_python() -> Result<()> {
    let ruff = python_tool("ruff", "0.17.8")?.join("ruff");
    run(command(&ruff).args(["format", "--check", "--no-cache", "art"]))?;
    run(command(&ruff).args(["check", "--no-cache", "art"]))?;
    let mut mypy = command(python_tool("mypy", "2.5.0")?.join("mypy"));
    run(mypy
        .args(["--config-file", "art/pyproject.toml", "art", "--cache-dir"])
        .arg(target().join("mypy")))
}

fn lint_luau() -> Result<()> {
    run(command(stylua("2.5.2")?).arg("--check").args(luau_in(".")?))?;
    run(command(packaged_tool("selene", "0.29.0")?).args(luau_in(".")?))
}

/// Without type definitions, which only the type checker reads.
fn luau_in(folder: &str) -> Result<Vec<PathBuf>> {
    let mut files = sources(folder, &["luau"])?;
    files.retain(|it| {
        !it.to_string_lossy().ends_with(".d.luau") && !it.starts_with(root().join(RELEASED))
    });
    Ok(files)
}

/// Against the definitions of a project that has been built.
fn check_luau_types(project: &str, files: Vec<PathBuf>) -> Result<()> {
    run(luau_check("run").arg(Path::new(project).join(".towbar/luau/towbar.d.luau")).args(files))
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
    for idl in [
        "examples/embed-c/crypt.idl",
        "examples/embed-cpp/garden.idl",
        "tools/lab/arena/arena.idl",
        "tools/bench/bench.idl",
    ] {
        Idl::load(root().join(idl))?.c_host().write_to(&generated.join("host"))?;
    }
    // One at a time, or its analyser loses track of `va_start` after the first file.
    for source in [sources("sdk", &["c"])?, sources("mods", &["c"])?].concat() {
        let flags = ["--", "-std=c17", &include(&generated.join("guest/include"))];
        run(command("clang-tidy").arg("--quiet").arg(source).args(flags))?;
    }
    let imgui = output_of(command("pkg-config").args(["--cflags", "imgui"])).unwrap_or_default();
    let engines = [
        sources("examples/embed-c/src", &["c"])?,
        sources("tools/bench/engines", &["c"])?,
        sources("host/capi/tests", &["cpp"])?,
    ];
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

/// One file of its build includes all of the VM's own.
fn tidy_luau_vm() -> Result<()> {
    let includes = std::fs::read_to_string(programs::of_luau_build("debug", "includes.txt")?)?;
    for source in
        [programs::of_luau_build("debug", "own.cpp")?, "host/luau/compiler/compile.cpp".into()]
    {
        let mut tidy = command("clang-tidy");
        tidy.args([
            "--quiet",
            "--config-file=.clang-tidy",
            "--checks=-bugprone-suspicious-include",
        ]);
        tidy.arg("--header-filter=host/luau/vm/").arg(source).arg("--").args(includes.lines());
        let flags =
            "-std=c++20 -Ihost/luau/vm -D__wasm__ -DLUA_USE_LONGJMP=1 -Wno-unknown-attributes";
        run(tidy.args(flags.split(' ')))?;
    }
    Ok(())
}

/// C and C++ mods are built with warnings as errors, and Zig has no other kind.
fn lint_mod(compilers: &Compilers, project: &str) -> Result<()> {
    // Building also lays out the SDK that a Rust project depends on.
    mods::build(compilers, project)?;
    let folder = root().join(project);
    if folder.join(".luaurc").exists() {
        return check_luau_types(project, luau_in(project)?);
    }
    if !folder.join("Cargo.toml").exists() {
        return Ok(());
    }
    run(cargo(["fmt", "--check"]).current_dir(&folder))?;
    let mut clippy = cargo(["clippy", "--locked", "--all-targets", "--", "--deny", "warnings"]);
    run(clippy.current_dir(&folder).env("CARGO_TARGET_DIR", mods::compile_folder()))
}
