//! Mod projects: what `towbar new` lays out, and how each language is compiled.

mod c;
mod diagnostics;
mod dwarf;
mod earlier_build;
mod interfaces;
mod language;
mod luau;
mod outdated;
pub(crate) mod rust;
mod source_text;
mod system_needs;
mod target;
pub(crate) mod template;
pub(crate) mod zig;

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use towbar::catalog::{Manifest, Problem};
use towbar_codegen::{Files, Idl};
use wasm_encoder::CustomSection;

use crate::game::GameInfo;
pub use diagnostics::Diagnostics;
pub use earlier_build::EarlierBuild;
pub use interfaces::Interfaces;
pub use language::{Compiler, Job, LANGUAGES, Language, language_of};
pub use outdated::outdated_code;
pub use target::Target;

/// Where a project's copy of the SDK and of its game's bindings lies. Each build refreshes it.
const SDK_FOLDER: &str = ".towbar";

/// From this many functions on, making and reading all the bindings would be most of a build.
const LARGE_API: usize = 1000;

/// `idl` is the game's, with those of any mods.
pub fn lay_out_sdk(
    language: &dyn Language,
    project: &Path,
    game: &GameInfo,
    idl: &Idl,
) -> Result<()> {
    let (folder, command) = (project.join(SDK_FOLDER), std::env::current_exe()?);
    let inputs = (language.name(), idl, &game.file, &command, outdated::changed(&command));
    let mut stamp = Files::default();
    stamp.add(
        "made-from",
        format!("{:x}\n", BuildHasherDefault::<DefaultHasher>::new().hash_one(inputs)),
    );
    if idl.function_count() < LARGE_API || !stamp.outdated_in(&folder).is_empty() {
        language.sdk(game, idl)?.write_to(&folder)?;
        stamp.write_to(&folder)?;
    }
    Ok(())
}

pub struct Compiled {
    pub bytes: Vec<u8>,
    /// A `.pdb`, under the name that the library knows it by. Only a debug build has one.
    pub debug_information: Option<(String, Vec<u8>)>,
}

pub enum Failure {
    /// The compiler has printed errors.
    Errors,
    Refused(Problem),
}

pub fn compile(
    compiler: Compiler,
    (project, manifest): (&Path, &Manifest),
    idl: &Idl,
    (target, debug): (Target, bool),
    diagnostics: &Diagnostics,
) -> Result<Result<Compiled, Failure>> {
    let simd = manifest.simd && target == Target::Wasm;
    let source = &source_text::source_text(project)?;
    let job = Job { project, idl, source, target, debug, simd, diagnostics };
    let Some(artifact) = (compiler.compile)(&job)? else { return Ok(Err(Failure::Errors)) };
    let bytes =
        fs::read(&artifact).with_context(|| format!("cannot read {}", artifact.display()))?;
    let record = idl.record_of_values(&bytes, source);
    if target != Target::Wasm {
        let pdb = artifact.with_extension("pdb");
        let name = pdb.file_name().filter(|_| debug && target.extension() == "dll");
        let debug_information =
            name.and_then(|it| Some((it.to_str()?.into(), fs::read(&pdb).ok()?)));
        // No system's loader reads past a library's last section.
        return Ok(Ok(Compiled { bytes: [bytes, record].concat(), debug_information }));
    }
    let (mut module, lines) = dwarf::boil_down(&bytes, project)?;
    let calls = system_needs::Calls::of(&bytes)?;
    // Such a call may never be made, or have its error handled, so the mod is still built.
    let doomed = Vec::from_iter(system_needs::doomed(&calls, &lines));
    if !doomed.is_empty() {
        let message = format!("{} cannot work in wasm", doomed.join(" and "));
        eprintln!("warning: {}", Problem::new(message).help(compiler.without_system));
    }
    let unmet = system_needs::unmet(&calls, &lines);
    if !unmet.is_empty() {
        let message = format!("{} uses what no mod has: {}", manifest.id, unmet.join("; "));
        return Ok(Err(Failure::Refused(Problem::new(message).help(compiler.without_system))));
    }
    for (name, data) in [("towbar.values", record), (towbar::lines::SECTION, lines.encoding())] {
        module.section(&CustomSection { name: name.into(), data: data.into() });
    }
    Ok(Ok(Compiled { bytes: module.finish(), debug_information: None }))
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
