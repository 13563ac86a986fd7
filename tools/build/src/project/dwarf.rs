//! Boils a module's DWARF down to the lines of the project's own code.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, Error, LittleEndian};
use anyhow::Result;
use towbar::lines::{Frame, Lines};
use wasm_encoder::{Module, RawSection};
use wasmparser::{Parser, Payload};

use super::SDK_FOLDER;

/// The module without its DWARF, which no runtime reads, and the lines that stand in for that.
pub fn boil_down(wasm: &[u8], project: &Path) -> Result<(Module, Lines)> {
    let (mut module, mut sections) = (Module::new(), HashMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::CustomSection(it) if it.name().starts_with(".debug_") => {
                sections.insert(it.name(), it.data());
            }
            other => other.as_section().into_iter().for_each(|(id, range)| {
                module.section(&RawSection { id, data: &wasm[range] });
            }),
        }
    }
    let section = |name| EndianSlice::new(sections.get(name).map_or(&[], |it| *it), LittleEndian);
    let context = Context::from_dwarf(Dwarf::load(|id| Ok::<_, Error>(section(id.name())))?)?;
    let roots = roots_of(project)?;
    let frames_at = |offset| {
        let (mut own, mut frames) = (Vec::new(), context.find_frames(offset).skip_all_loads().ok());
        while let Some(frame) = frames.as_mut().and_then(|it| it.next().ok()?) {
            let named = frame.function.zip(frame.location).and_then(|(function, place)| {
                let file = own_path(Path::new(place.file?), &roots)?;
                let function = without_parameters(&function.demangle().ok()?);
                Some(Frame { function, file, line: place.line.unwrap_or(0) })
            });
            own.extend(named.filter(|it| !is_glue(&it.function)));
        }
        own
    };
    Ok((module, Lines::of(wasm, frames_at)?))
}

/// C++ has them in a function's name.
fn without_parameters(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "");
    let start = name.match_indices('(').find(|&(at, _)| !name[..at].ends_with("operator"));
    name[..start.map_or(name.len(), |(at, _)| at)].to_owned()
}

/// `TB_HOOK` writes these two into a project's own file.
fn is_glue(function: &str) -> bool {
    function.starts_with("towbar_hook_") || function.ends_with("_bound_")
}

/// Each way in which a compiler may have spelt the project's folder.
fn roots_of(project: &Path) -> Result<Vec<PathBuf>> {
    let whole = [project.canonicalize()?, std::path::absolute(project)?];
    let home = std::env::home_dir().unwrap_or_default();
    let from_home =
        whole.iter().filter_map(|it| Some(Path::new("~").join(it.strip_prefix(&home).ok()?)));
    Ok(from_home.chain(whole.clone()).chain([".".into()]).collect())
}

/// Its path from the project. None for a library's file, or the SDK's.
fn own_path(file: &Path, roots: &[PathBuf]) -> Option<String> {
    let within = roots.iter().find_map(|root| file.strip_prefix(root).ok())?;
    let parts = within.components().filter(|it| *it != Component::CurDir);
    let parts = Vec::from_iter(parts.map(|it| it.as_os_str().to_string_lossy()));
    (!parts.iter().any(|it| it == SDK_FOLDER)).then(|| parts.join("/"))
}
