//! Mod projects: what `towbar new` lays out, and how each language is compiled.

mod c;
mod earlier_build;
mod interfaces;
mod outdated;
pub(crate) mod rust;
mod source_text;
mod target;
pub(crate) mod template;
mod toolchain;
pub(crate) mod zig;

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use towbar_codegen::{Files, Idl};
use wasm_encoder::{CustomSection, Module, RawSection};
use wasmparser::{Parser, Payload};

use crate::game::GameInfo;
pub use earlier_build::EarlierBuild;
pub use interfaces::Interfaces;
pub use outdated::outdated_code;
pub use target::Target;
pub use toolchain::{Job, TOOLCHAINS, Toolchain, toolchain_of};

/// Where a project's copy of the SDK and of its game's bindings lies. Each build refreshes it.
const SDK_FOLDER: &str = ".towbar";

/// From this many functions on, making and reading all the bindings would be most of a build.
const LARGE_API: usize = 1000;

/// `idl` is the game's, with those of any mods.
pub fn lay_out_sdk(
    toolchain: &dyn Toolchain,
    project: &Path,
    game: &GameInfo,
    idl: &Idl,
) -> Result<()> {
    let (folder, command) = (project.join(SDK_FOLDER), std::env::current_exe()?);
    let inputs = (toolchain.name(), idl, &game.file, &command, outdated::changed(&command));
    let mut stamp = Files::default();
    stamp.add(
        "made-from",
        format!("{:x}\n", BuildHasherDefault::<DefaultHasher>::new().hash_one(inputs)),
    );
    if idl.function_count() < LARGE_API || !stamp.outdated_in(&folder).is_empty() {
        toolchain.sdk(game, idl)?.write_to(&folder)?;
        stamp.write_to(&folder)?;
    }
    Ok(())
}

pub struct Compiled {
    pub bytes: Vec<u8>,
    /// A `.pdb`, under the name that the library knows it by. Only a debug build has one.
    pub debug_information: Option<(String, Vec<u8>)>,
}

/// The compiled code, or none if the compiler has printed errors.
pub fn compile(
    toolchain: &dyn Toolchain,
    project: &Path,
    idl: &Idl,
    target: Target,
    debug: bool,
    simd: bool,
) -> Result<Option<Compiled>> {
    let simd = simd && target == Target::Wasm;
    let source = &source_text::source_text(project)?;
    let Some(artifact) = toolchain.compile(&Job { project, idl, source, target, debug, simd })?
    else {
        return Ok(None);
    };
    let bytes =
        fs::read(&artifact).with_context(|| format!("cannot read {}", artifact.display()))?;
    let record = idl.record_of_values(&bytes, source);
    if target != Target::Wasm {
        let pdb = artifact.with_extension("pdb");
        let name = pdb.file_name().filter(|_| debug && target.extension() == "dll");
        let debug_information =
            name.and_then(|it| Some((it.to_str()?.into(), fs::read(&pdb).ok()?)));
        // No system's loader reads past a library's last section.
        return Ok(Some(Compiled { bytes: [bytes, record].concat(), debug_information }));
    }
    let mut module = without_dwarf(&bytes)?;
    module.section(&CustomSection { name: "towbar.values".into(), data: record.into() });
    Ok(Some(Compiled { bytes: module.finish(), debug_information: None }))
}

/// No runtime reads it. Function names stay, for the call stack in a fault's report.
fn without_dwarf(wasm: &[u8]) -> Result<Module> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let is_dwarf =
            matches!(&payload, Payload::CustomSection(it) if it.name().starts_with(".debug_"));
        if let Some((id, range)) = payload.as_section().filter(|_| !is_dwarf) {
            module.section(&RawSection { id, data: &wasm[range] });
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
