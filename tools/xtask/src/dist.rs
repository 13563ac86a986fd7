//! The archive that a release is.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::dotnet::{self, Dotnet};
use crate::flight::fly;
use crate::setup::{Compilers, cargo_tool};
use crate::shell::{command, output_of, root, run, target};
use crate::{capi, godot, mods, programs};

/// What the archive has of the checkout, unchanged.
const SOURCES: [&str; 6] = [
    "CHANGELOG.md",
    "SECURITY.md",
    "docs",
    "examples/embed-cpp",
    "examples/embed-csharp",
    "examples/godot",
];
const OWN_LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const OTHER_LICENCES: &str = "THIRD-PARTY-LICENSES.txt";

/// Each shell, and the name by which it finds its script.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "towbar.bash"),
    ("fish", "towbar.fish"),
    ("powershell", "_towbar.ps1"),
    ("zsh", "_towbar"),
];

/// Writes it into `target/dist`, and then tries it.
pub fn make(compilers: &Compilers) -> Result<()> {
    programs::build_release(&["--lib", "--bins"])?;
    let name = format!("towbar-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let (staging, out) = (tempfile::tempdir_in(target())?, target().join("dist"));
    lay_out(compilers, &staging.path().join(&name))?;
    fs::create_dir_all(&out)?;
    let archive = out.join(format!("{name}.{}", if OS == "windows" { "zip" } else { "tar.gz" }));
    run(tar().arg("-acf").arg(&archive).arg("-C").arg(staging.path()).arg(&name))?;
    staging.close()?;
    try_out(&archive, &name)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

fn lay_out(compilers: &Compilers, folder: &Path) -> Result<()> {
    let built = target().join("release");
    let towbar = built.join(format!("towbar{EXE_SUFFIX}"));
    run(command(&towbar).args(["sdk", "--out"]).arg(folder))?;
    capi::install(&built, folder)?;
    for project in mods::examples()? {
        run(&mut mods::build_command(&towbar, compilers, &project, &folder.join("mods")))?;
    }
    let as_they_are = output_of(command("git").arg("ls-files").args(SOURCES));
    for file in as_they_are.context("git cannot list the docs")?.lines() {
        fs::create_dir_all(folder.join(file).with_file_name(""))?;
        fs::copy(root().join(file), folder.join(file))?;
    }
    fs::create_dir(folder.join("completions"))?;
    for (shell, name) in COMPLETIONS {
        let script = output_of(command(&towbar).args(["completions", shell]));
        fs::write(folder.join("completions").join(name), script.context("no completions")? + "\n")?;
    }
    fs::copy(root().join("tools/xtask/dist/README.md"), folder.join("README.md"))?;
    write_licences(compilers, &["--manifest-path=tools/cli/Cargo.toml"], folder)?;
    lay_out_for_engines(compilers, &built, folder)
}

/// Each of these is copied into a game, and so carries its licences.
fn lay_out_for_engines(compilers: &Compilers, built: &Path, folder: &Path) -> Result<()> {
    let (addon, unity) = (folder.join("godot/addons/towbar"), folder.join("unity/org.towbar.host"));
    godot::lay_out_addon(built, &addon)?;
    // The addon's command is the archive's own, which `tar` then keeps once.
    let command = format!("towbar{EXE_SUFFIX}");
    godot::link(&folder.join("bin").join(&command), &addon.join("tools").join(&command))?;
    write_licences(
        compilers,
        &["--manifest-path=host/godot/Cargo.toml", "--features=engine"],
        &addon,
    )?;
    write_licences(compilers, &["--manifest-path=host/capi/Cargo.toml"], &unity)?;
    let work = tempfile::tempdir_in(target())?;
    Dotnet::set_up()?.pack(built, Some(&unity), [&folder.join("nuget"), work.path()])?;
    dotnet::lay_out_for_unity(built, &unity)
}

/// Towbar's own, and those of all that one crate is built from.
fn write_licences(compilers: &Compilers, of_crate: &[&str], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    OWN_LICENCES
        .iter()
        .try_for_each(|name| fs::copy(root().join(name), folder.join(name)).map(drop))?;
    let mut about = command(cargo_tool("cargo-about", "0.9.3", "cli")?);
    about.args(["generate", "--locked", "--fail"]).args(of_crate);
    about.args(["--config", "tools/xtask/dist/about.toml", "tools/xtask/dist/licences.hbs"]);
    let licences = folder.join(OTHER_LICENCES);
    run(about.arg("--output-file").arg(&licences))?;
    Ok(fs::write(&licences, fs::read_to_string(&licences)? + &licences_of_luau(compilers)?)?)
}

/// Its VM and its compiler hold Luau, and parts of Zig's C and C++ libraries.
fn licences_of_luau(compilers: &Compilers) -> Result<String> {
    let settings = output_of(command(compilers.zig()).arg("env")).unwrap_or_default();
    let library = settings.split_once(".lib_dir = \"").and_then(|it| it.1.split('"').next());
    let library = root().join(library.context("Zig does not say where its libraries are")?);
    let all = [
        ("Luau", programs::of_luau_build("release", "LICENSE")?),
        ("wasi-libc", library.join("libc/wasi/LICENSE-MIT")),
        ("musl", library.join("libc/musl/COPYRIGHT")),
        ("libc++", library.join("libcxx/LICENSE.TXT")),
    ];
    let section = |(name, path): (&str, PathBuf)| {
        Ok(format!("\n{}\n{name}, for Luau mods:\n\n{}", "=".repeat(80), fs::read_to_string(path)?))
    };
    all.into_iter().map(section).collect()
}

/// Far from the checkout, and with nothing of its set-up.
fn try_out(archive: &Path, name: &str) -> Result<()> {
    let elsewhere = tempfile::Builder::new().prefix("unpacked here ").tempdir()?;
    run(tar().arg("-xf").arg(archive).arg("-C").arg(elsewhere.path()))?;
    let folder = elsewhere.path().join(name);
    for (flags, back_end) in [("--runtime wamr", "wamr"), ("--native", "native")] {
        let mut towbar = Command::new(folder.join(format!("bin/towbar{EXE_SUFFIX}")));
        towbar.current_dir(&folder).env("TOWBAR_HOME", elsewhere.path().join("home"));
        fly(towbar, "mods/flyingscout".as_ref(), flags, back_end)?;
    }
    for arguments in [&["new", "moon", "--lang", "luau"][..], &["run", "moon", "--ticks", "60"]] {
        let mut towbar = Command::new(folder.join(format!("bin/towbar{EXE_SUFFIX}")));
        towbar.current_dir(&elsewhere).env("TOWBAR_HOME", elsewhere.path().join("home"));
        run(towbar.env("PATH", "").env_remove("TOWBAR_ZIG").args(arguments))?;
    }
    Ok(())
}

/// Windows has one that writes zips, which Git's would hide.
fn tar() -> Command {
    let own = std::env::var_os("SystemRoot").map(|it| Path::new(&it).join("System32/tar.exe"));
    command(own.unwrap_or("tar".into()))
}
