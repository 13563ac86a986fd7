//! Mod projects: what `towbar new` lays out, and how each language is compiled.

mod c;
mod earlier_build;
mod interfaces;
mod outdated;
pub(crate) mod rust;
mod source_text;
mod target;
pub(crate) mod template;
pub(crate) mod zig;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use towbar_codegen::{Files, Idl};
use wasm_encoder::{CustomSection, Module, RawSection};
use wasmparser::{Parser, Payload};

use crate::game::GameInfo;
pub use earlier_build::EarlierBuild;
pub use interfaces::Interfaces;
pub use outdated::outdated_code;
pub use target::Target;

/// Where a project's copy of the SDK and of its game's bindings lies. Each build refreshes it.
const SDK_FOLDER: &str = ".towbar";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// Rust, built by Cargo
    Rust,
    /// C, compiled by Zig
    C,
    /// C++, compiled by Zig
    Cpp,
    /// Zig
    Zig,
    /// No code, only packs
    Data,
}

impl Language {
    pub fn of_project(folder: &Path) -> Result<Self> {
        if folder.join("Cargo.toml").exists() {
            return Ok(Self::Rust);
        } else if folder.join("build.zig").exists() {
            return Ok(Self::Zig);
        }
        Ok(match c::sources(folder, Path::new("src"))? {
            sources if sources.iter().any(|source| c::is_cpp(source)) => Self::Cpp,
            sources if sources.is_empty() => Self::Data,
            _ => Self::C,
        })
    }

    /// `idl` is the game's, with those of any mods.
    pub fn lay_out_sdk(self, project: &Path, game: &GameInfo, idl: &Idl) -> Result<()> {
        let mut files = Files::default();
        match self {
            Self::Rust => {
                files = rust::sdk(game, idl);
                // For `cargo test`, which needs a host.
                files.add("command", std::env::current_exe()?.to_string_lossy());
                files.add("game", game.file.clone().unwrap_or_default().to_string_lossy());
            }
            Self::C | Self::Cpp => files.add_folder("c", idl.c_guest()),
            Self::Zig => files.add_folder("zig", idl.zig_guest()),
            Self::Data => {}
        }
        files.write_to(&project.join(SDK_FOLDER))?;
        Ok(())
    }

    /// The compiled code, or none if the compiler has printed errors.
    pub fn compile(
        self,
        project: &Path,
        idl: &Idl,
        target: Target,
        debug: bool,
    ) -> Result<Option<Vec<u8>>> {
        let artifact = match self {
            Self::Rust => rust::compile(project, target, debug)?,
            Self::Zig => zig::compile(project, target, debug)?,
            _ => c::compile(project, idl, target, debug)?,
        };
        let Some(artifact) = artifact else { return Ok(None) };
        let bytes =
            fs::read(&artifact).with_context(|| format!("cannot read {}", artifact.display()))?;
        let record = idl.record_of_values(&bytes, &source_text::source_text(project)?);
        if target != Target::Wasm {
            // No system's loader reads past a library's last section.
            return Ok(Some([bytes, record].concat()));
        }
        let mut module = without_dwarf(&bytes)?;
        module.section(&CustomSection { name: "towbar.values".into(), data: record.into() });
        Ok(Some(module.finish()))
    }
}

/// No runtime reads it. Function names stay, for the call stack in a fault's report.
fn without_dwarf(wasm: &[u8]) -> Result<Module> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let is_dwarf =
            matches!(&payload, Payload::CustomSection(it) if it.name().starts_with(".debug_"));
        if let Some((id, range)) = payload.as_section().filter(|_| !is_dwarf) {
            module
                .section(&RawSection { id, data: &wasm[range.start as usize..range.end as usize] });
        }
    }
    Ok(module)
}

/// The first line that a program prints for the argument that asks for its version.
pub fn version_of(program: &mut Command, argument: &str) -> Result<String> {
    let name = program.get_program().display().to_string();
    let output = program.arg(argument).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed");
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}

/// The program that a variable names, or else the usual one.
fn compiler(variable: &str, usual: &str) -> Result<PathBuf> {
    let named = std::env::var_os(variable).filter(|name| !name.is_empty()).map(PathBuf::from);
    // It runs in the project, where a relative path would mean another file.
    Ok(named.map_or(Ok(usual.into()), |path| {
        if path.exists() { std::path::absolute(path) } else { Ok(path) }
    })?)
}
