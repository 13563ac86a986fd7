//! Zig projects, each with an ordinary `build.zig`; and Zig itself, which also compiles C and C++.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Target, compiler, version_of};

/// Zig's language and library change with each release.
const SERIES: &str = "0.16.";

const HOW_TO_GET_IT: &str = "install Zig 0.16 from https://ziglang.org, or name it in TOWBAR_ZIG";

pub struct Zig {
    program: PathBuf,
    pub version: String,
}

impl Zig {
    pub fn find() -> Result<Self> {
        let program = compiler("TOWBAR_ZIG", "zig")?;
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

/// This kind of machine rather than this very one, so that the library runs on a player's too.
pub fn native_triple() -> String {
    format!("{ARCH}-{OS}{}", if OS == "macos" { "" } else { "-gnu" })
}

pub fn compile(project: &Path, target: Target, debug: bool) -> Result<Option<PathBuf>> {
    let (triple, artifact) = match target {
        Target::Wasm => ("wasm32-freestanding".into(), "bin/mod.wasm".into()),
        Target::Native if OS == "windows" => (native_triple(), "bin/mod.dll".into()),
        Target::Native => (native_triple(), format!("lib/{DLL_PREFIX}mod.{DLL_EXTENSION}")),
    };
    // Safety checks stay on, so that a slip stops the mod in the same way on both back ends.
    let mode = if debug { "Debug" } else { "ReleaseSafe" };
    let mut build = Zig::find()?.command(project, "build");
    build.args([format!("-Dtarget={triple}"), format!("-Doptimize={mode}")]);
    let built = build.arg("--prefix").arg(target.work_folder()).status()?.success();
    Ok(built.then(|| project.join(target.work_folder()).join(artifact)))
}
