//! Builds the example games other than the sandbox, each into a folder as a player would have it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::dotnet::{Dotnet, Runtime};
use crate::setup::Compilers;
use crate::shell::{command, root, run, target};
use crate::{capi, mods, programs, system};

/// Each game's name, its folder, and the files that it ships beside its program and its IDL.
const GAMES: [(&str, &str, &[&str]); 3] = [
    ("crypt", "examples/embed-c", &["crypt.dat"]),
    ("garden", "examples/embed-cpp", &[]),
    ("pond", "examples/embed-rust", &[]),
];

/// Builds each into `target/games/<name>`, with its mods in `mods` there.
pub fn build_all(compilers: &Compilers) -> Result<()> {
    [system::FOR_GAMES, system::FOR_WINDOW].into_iter().try_for_each(system::ensure)?;
    programs::build_everything()?;
    let (work, out) = (target().join("game-builds"), target().join("games"));
    capi::install(&target().join("debug"), &work.join("towbar"))?;
    for (name, source, _) in GAMES {
        build(name, &work.join("towbar"), &work, &out)?;
        for project in mods::projects()?.iter().filter(|it| Path::new(it).starts_with(source)) {
            let towbar = programs::built("towbar");
            run(&mut mods::build_command(
                &towbar,
                compilers,
                project,
                &out.join(name).join("mods"),
            ))?;
        }
        println!("Try: towbar run --game {}", out.join(name).display());
    }
    let (dotnet, work, harbour) = (Dotnet::set_up()?, work.join("harbour"), out.join("harbour"));
    dotnet.pack_for_checkout(&work)?;
    dotnet.build_harbour(Runtime::Dotnet, [&work, &harbour])?;
    run(&mut mods::build_command(
        &programs::built("towbar"),
        compilers,
        "examples/embed-csharp/toll",
        &harbour.join("mods"),
    ))?;
    println!("Try: towbar run --game {}", harbour.display());
    Ok(())
}

/// Builds one into `<out>/<name>`, against the C library in `prefix`. The workspace must be built.
pub fn build(name: &str, prefix: &Path, work: &Path, out: &Path) -> Result<()> {
    let (_, source, files) = GAMES.into_iter().find(|it| it.0 == name).context("no such game")?;
    let (source, work, out) = (root().join(source), work.join(name), out.join(name));
    let mut program = programs::built("embed-rust");
    if source.join("CMakeLists.txt").exists() {
        let mut configure = command("cmake");
        configure.arg("-S").arg(&source).arg("-B").arg(&work).arg("--log-level=WARNING");
        configure.arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()));
        let strict = ["C", "CXX"]
            .map(|it| format!("-DCMAKE_{it}_FLAGS=-Wall -Wextra -Wshadow -Wpedantic -Werror"));
        run(configure.args(strict).arg("--no-warn-unused-cli"))?;
        run(command("cmake").arg("--build").arg(&work))?;
        program = work.join(format!("{name}{EXE_SUFFIX}"));
    }
    fs::create_dir_all(&out)?;
    fs::copy(program, out.join(format!("{name}{EXE_SUFFIX}")))?;
    for file in files.iter().chain([&&*format!("{name}.idl")]) {
        fs::copy(source.join(file), out.join(file))?;
    }
    let mut description: serde_json::Value =
        serde_json::from_slice(&fs::read(source.join("game.json"))?)?;
    description["launch"] = name.into();
    Ok(fs::write(out.join("game.json"), format!("{description:#}\n"))?)
}
