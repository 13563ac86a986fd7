//! `towbar doctor`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use towbar::catalog::Plan;
use towbar::{Host, Prepared, Side};

use crate::Global;
use crate::output::{Outcome, Output};
use towbar_build::{Zig, cargo, version_of, wasm_rustc};

const HELLO: &str = r#"(module (import "core" "log.info" (func $info (param i32 i32)))
  (memory 1) (data (i32.const 0) "it ran a module")
  (func (export "start") (call $info (i32.const 0) (i32.const 15))))"#;

pub fn run(global: &Global, output: &mut Output) -> Result<Outcome> {
    global.game()?;
    let checks = [
        ("WAMR", run_a_mod("doctor.wat", HELLO)),
        ("Luau", run_a_script()),
        ("home", global.home().and_then(|home| check_home(&home))),
        (
            "Cargo",
            version_of(&mut cargo(), "--version").context("install Rust, from https://rustup.rs"),
        ),
        (
            "Rust to wasm",
            wasm_rustc().and_then(|rustc| version_of(&mut Command::new(rustc), "--version")),
        ),
        ("Rust to native", link_a_library()),
        ("C, C++ and Zig", Zig::find().map(|zig| format!("zig {}", zig.version))),
    ];
    let mut rows = Vec::new();
    for (name, result) in &checks {
        let (verdict, detail) = match result {
            Ok(detail) => ("ok", detail.clone()),
            Err(error) => ("FAILED", format!("{error:#}")),
        };
        output.line(format_args!("{verdict:<7}{name:<16}{detail}"));
        rows.push(json!({ "name": name, "ok": result.is_ok(), "detail": detail }));
    }
    Outcome::new(checks.iter().all(|(_, result)| result.is_ok()), json!({ "checks": rows }))
}

fn run_a_script() -> Result<String> {
    let build = towbar::interpreter_build("luau").map_err(|it| anyhow::anyhow!(it.summary()))?;
    run_a_mod("doctor.luau", "return { start = function() print('it ran') end }")
        .map(|_| build.into())
}

fn run_a_mod(name: &str, code: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("mod.json"), r#"{"id": "doctor", "version": "1"}"#)?;
    fs::write(folder.path().join(name), code)?;
    let prepared = Prepared::new(&Plan::of_paths([folder.path()]), towbar::idl::api());
    prepared.mods()[0].skipped().cloned().map_or(Ok(()), Err)?;
    let mut mods = Host::new(Side::Server, &prepared);
    mods.start(&mut ());
    let line = mods.take_log().pop().context("a module logged nothing")?;
    ensure!(line.level == towbar::Level::Info, line.text);
    Ok(line.text)
}

/// A home that is not there yet is made when it is first needed, and not by this check.
fn check_home(home: &Path) -> Result<String> {
    let absolute = std::path::absolute(home)?;
    let existing = absolute.ancestors().find(|folder| folder.exists()).unwrap_or(&absolute);
    tempfile::tempfile_in(existing)
        .with_context(|| format!("cannot write in {}", existing.display()))?;
    Ok(absolute.display().to_string())
}

fn link_a_library() -> Result<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("probe.rs"), "")?;
    let mut rustc = Command::new("rustc");
    let linked = rustc
        .args(["--crate-type", "cdylib", "probe.rs"])
        .current_dir(&folder)
        .output()
        .context("rustc")?;
    ensure!(linked.status.success(), "Rust cannot link a library: install a C compiler");
    version_of(&mut Command::new("rustc"), "--version")
}
