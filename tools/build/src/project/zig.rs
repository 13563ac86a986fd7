//! Zig projects, each with an ordinary `build.zig`; and Zig itself, which also compiles C and C++.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use towbar_codegen::{Files, Idl};

use super::{Compiler, Job, Language, compiler, version_of};
use crate::GameInfo;

/// Zig's language and library change with each release.
const SERIES: &str = "0.16.";

const HOW_TO_GET_IT: &str = "install Zig 0.16 from https://ziglang.org, or name it in TOWBAR_ZIG";

const WITHOUT_SYSTEM: &str = "a mod has no files, network or clock of its own: read its packs with \
    `core.resources`, keep data with `core.storage`, and use `core.time` and `core.random`";

pub struct Zig {
    program: PathBuf,
    pub version: String,
}

static CHOSEN: OnceLock<PathBuf> = OnceLock::new();

impl Zig {
    /// Names the program for the rest of this process, in place of `TOWBAR_ZIG`.
    pub fn choose(program: &Path) {
        CHOSEN.get_or_init(|| program.into());
    }

    pub fn find() -> Result<Self> {
        let program = CHOSEN.get().cloned().map_or_else(|| compiler("TOWBAR_ZIG", "zig"), Ok)?;
        let version = version_of(&mut Command::new(&program), "version").context(HOW_TO_GET_IT)?;
        ensure!(
            version.starts_with(SERIES),
            "{} is Zig {version}: {HOW_TO_GET_IT}",
            program.display()
        );
        Ok(Self { program, version })
    }

    /// Standard output is for the command's own JSON.
    pub fn command(&self, project: &Path, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(subcommand).current_dir(project).stdout(io::stderr());
        command
    }
}

pub struct ZigBuild;

impl Language for ZigBuild {
    fn name(&self) -> &'static str {
        "zig"
    }

    fn about(&self) -> &'static str {
        "Zig"
    }

    fn is_used_by(&self, project: &Path) -> Result<bool> {
        Ok(project.join("build.zig").exists())
    }

    fn ignored(&self) -> &'static str {
        "/.zig-cache/\n/zig-out/\n"
    }

    fn sdk(&self, _: &GameInfo, idl: &Idl) -> Result<Files> {
        Ok(idl.zig_guest().within("zig"))
    }

    fn compiler(&self) -> Option<Compiler> {
        Some(Compiler { compile, without_system: WITHOUT_SYSTEM })
    }
}

fn compile(
    &Job { project, target, debug, simd, diagnostics, .. }: &Job<'_>,
) -> Result<Option<PathBuf>> {
    let artifact = match target.extension() {
        "wasm" | "dll" => target.file_name("bin/mod"),
        _ => target.file_name("lib/libmod"),
    };
    // Safety checks stay on, so that a slip stops the mod in the same way on both back ends.
    let mode = if debug { "Debug" } else { "ReleaseSafe" };
    let mut build = Zig::find()?.command(project, "build");
    build.args([format!("-Dtarget={}", target.zig_triple()), format!("-Doptimize={mode}")]);
    build.args(simd.then_some("-Dcpu=baseline+simd128"));
    let (built, _) = diagnostics.run(build.arg("--prefix").arg(target.work_folder()))?;
    Ok(built.then(|| project.join(target.work_folder()).join(artifact)))
}
