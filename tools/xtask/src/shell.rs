//! Running other programs from the root of the checkout.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

/// The benchmark's own workspace.
pub const PEERS: &str = "tools/peers/Cargo.toml";

/// The one that set-up has found. Every build needs it, for Luau's VM.
pub static ZIG: OnceLock<PathBuf> = OnceLock::new();

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies two folders down")
}

/// Where Cargo builds.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A program that will run in the root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    // Cargo describes xtask's own package in these. Build scripts that watch them would rerun.
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command
}

/// The Cargo that started this program.
pub fn cargo<const N: usize>(arguments: [&str; N]) -> Command {
    let mut command = command(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments).envs(ZIG.get().map(|zig| ("TOWBAR_ZIG", zig)));
    command
}

/// Runs a program, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let line = describe(command);
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// Runs a step of set-up. What it prints goes to standard error, which `eval` does not read.
pub fn run_aside(command: &mut Command) -> Result<()> {
    eprintln!("Setting up: {}", describe(command));
    run(command.stdout(std::io::stderr()))
}

/// What a program prints, if it runs and succeeds.
pub fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Copies a folder, but for what tools have left in it.
pub fn copy_files(from: &Path, to: &Path) -> Result<()> {
    let is_left = |name: &OsStr| {
        [".godot", ".towbar", "bin", "build", "obj", "target"].iter().any(|it| name == *it)
    };
    for entry in walkdir::WalkDir::new(from)
        .into_iter()
        .filter_entry(|it| it.depth() == 0 || !is_left(it.file_name()))
    {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)
        } else {
            fs::copy(entry.path(), copy).map(drop)
        }?;
    }
    Ok(())
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
