//! Builds the command and the example mods for Windows, on Linux, and runs them under Wine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::flight::fly;
use crate::setup::{Compilers, has_target, rustc_with_sources};
use crate::shell::{cargo, command, output_of, run, run_aside, target};
use crate::{mods, programs, system};

const TARGET: &str = "x86_64-pc-windows-gnu";

const ENDING: &str = "#include <assert.h>\n#include <stdlib.h>\n#include <towbar.h>\n\
    static tb_status tick(TB_UNUSED float dt) { @ return TB_OK; }\n\
    TB_HOOK(core_Hook_server_tick, tick);\n";

/// Fails unless the Scout flies on every back end, and as it does on Linux.
pub fn build_and_fly(compilers: &Compilers) -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "this task is for Linux. On Windows, run `cargo xtask dist`"
    );
    [system::FOR_WINDOW, system::FOR_WINDOWS].into_iter().try_for_each(system::ensure)?;
    programs::build_everything()?;
    let (folder, cross) = (target().join("windows"), cross_variables()?);
    let mut build = cargo(["build", "--package", "towbar-cli", "--target", TARGET, "--target-dir"]);
    run(build.arg(&folder).envs(cross.clone()))?;
    for project in mods::examples()? {
        for (kind, variables) in [("wasm", &[][..]), ("windows", &cross)] {
            let mut build = command(programs::built("towbar"));
            build.args(["build", &project, "--target", kind, "--out"]).arg(folder.join("mods"));
            build.envs(compilers.variables()).envs(variables.iter().cloned());
            run(build.env("CARGO_TARGET_DIR", mods::compile_folder()))?;
        }
    }
    let program = folder.join(TARGET).join("debug/towbar.exe");
    complete_wine(&program)?;
    compare(&folder, &program)?;
    try_fresh_projects(&folder, &program, compilers, &cross)?;
    test_under_wine(&folder, &cross)
}

fn under_wine(folder: &Path, program: &Path) -> Command {
    let mut wine = command("wine");
    wine.arg(program).current_dir(folder).env("TOWBAR_HOME", "home").envs(wine_variables(folder));
    wine
}

fn wine_variables(folder: &Path) -> [(&'static str, PathBuf); 3] {
    let libraries = folder.join(TARGET).join("debug");
    [("WINEPREFIX", folder.join("wine")), ("WINEDEBUG", "-all".into()), ("WINEPATH", libraries)]
}

/// Each language's new project builds and runs, and each way that C has to end a program stops only its mod.
fn try_fresh_projects(
    folder: &Path,
    program: &Path,
    compilers: &Compilers,
    cross: &[(String, OsString)],
) -> Result<()> {
    let plain = ["rust", "c", "cpp", "zig"].map(|language| (language, "", "running"));
    let ending = [
        ("c", "assert(dt < 0);", "assertion failed: dt < 0"),
        ("c", "abort();", "it called abort()"),
        ("c", "exit(1);", "it called exit()"),
    ];
    for (language, statement, expected) in plain.into_iter().chain(ending) {
        let scratch = tempfile::tempdir()?;
        let project = scratch.path().join("fresh");
        run(command(programs::built("towbar")).args(["new", "--lang", language]).arg(&project))?;
        if !statement.is_empty() {
            std::fs::write(project.join("src/mod.c"), ENDING.replace('@', statement))?;
        }
        let mut build = command(programs::built("towbar"));
        build.args(["build", "--target", "windows"]).arg(&project).envs(compilers.variables());
        run(build.envs(cross.iter().cloned()).env("CARGO_TARGET_DIR", mods::compile_folder()))?;
        let mut play = under_wine(folder, program);
        let ran = play
            .args(["run", "--native", "--ticks", "3", "--json"])
            .arg(project.join("build/fresh"));
        let report = String::from_utf8(ran.output()?.stdout)?;
        ensure!(report.contains(expected), "{language} `{statement}` gave: {report}");
    }
    Ok(())
}

fn test_under_wine(folder: &Path, cross: &[(String, OsString)]) -> Result<()> {
    let mut test = cargo(["test", "--tests", "--target", TARGET, "--target-dir"]);
    test.arg(folder).args(["--package", "towbar-catalog", "--package", "towbar-wamr"]);
    test.envs(cross.iter().cloned()).envs(wine_variables(folder));
    run(test.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine"))
}

fn compare(folder: &Path, program: &Path) -> Result<()> {
    let in_folder = |mut towbar: Command| {
        towbar.current_dir(folder).env("TOWBAR_HOME", "home");
        towbar
    };
    let on_linux = || in_folder(command(programs::built("towbar")));
    let on_windows = || under_wine(folder, program);
    let scout = Path::new("mods/flyingscout");
    println!("On Linux:");
    let expected = fly(on_linux(), scout, "--determinism cross-platform", "wamr")?;
    println!("Under Wine:");
    for runtime in ["wamr", "wasmtime"] {
        let flags = format!("--determinism cross-platform --runtime {runtime}");
        ensure!(fly(on_windows(), scout, &flags, runtime)? == expected, "the worlds differ");
    }
    // Native code does not run at that level, so it is held to wasm's result on the same system.
    let local = fly(on_windows(), scout, "--runtime wamr", "wamr")?;
    ensure!(fly(on_windows(), scout, "--native", "native")? == local, "the worlds differ");
    Ok(())
}

/// What Cargo needs to build for Windows.
fn cross_variables() -> Result<Vec<(String, OsString)>> {
    // MinGW's own copies of these headers are for GCC alone.
    let clang = output_of(command("clang").arg("-print-resource-dir")).context("clang failed")?;
    let mut variables = vec![(
        format!("BINDGEN_EXTRA_CLANG_ARGS_{}", TARGET.replace('-', "_")),
        format!("-isystem {clang}/include").into(),
    )];
    if has_target("rustc".as_ref(), TARGET) {
        return Ok(variables);
    }
    match rustc_with_sources()? {
        // Conda-forge has no standard library for this target.
        Some(rustc) => variables.extend([
            ("RUSTC".into(), rustc.into()),
            ("RUSTC_BOOTSTRAP".into(), "1".into()),
            ("CARGO_UNSTABLE_BUILD_STD".into(), "std,panic_unwind".into()),
        ]),
        None => run_aside(command("rustup").args(["target", "add", TARGET]))?,
    }
    Ok(variables)
}

/// Wine 8 lacks a library that every Rust program needs.
fn complete_wine(program: &Path) -> Result<()> {
    let version = output_of(command("wine").arg("--version")).context("wine failed")?;
    if !version.starts_with("wine-8.") {
        return Ok(());
    }
    let library: PathBuf = program.with_file_name("bcryptprimitives.dll");
    let mut compile = command("x86_64-w64-mingw32-gcc");
    run(compile.args(["-shared", "tools/xtask/src/process_prng.c", "-o"]).arg(library))
}
