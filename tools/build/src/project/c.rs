//! C and C++ projects: every source file under `src`, with the flags in `compile_flags.txt`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};
use rayon::prelude::*;
use towbar_codegen::Idl;
use walkdir::WalkDir;

use super::zig::Zig;
use super::{SDK_FOLDER, Target};

/// These make both targets compute the same, and let the linker drop what a mod does not use.
const ALWAYS: &str = "-ffp-contract=off -fsigned-char -fwrapv -fno-sanitize=undefined -UNDEBUG
    -fno-stack-protector -fvisibility=hidden -ffunction-sections -fdata-sections -g";

pub fn is_cpp(source: &Path) -> bool {
    source
        .extension()
        .is_some_and(|it| ["cpp", "cc", "cxx"].iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// The source files under a folder of the project, in order, by their paths from the project.
pub fn sources(project: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    if !project.join(folder).is_dir() {
        return Ok(sources);
    }
    let walk = WalkDir::new(project.join(folder)).follow_links(true).sort_by_file_name();
    // Editors and macOS leave files such as `._main.c` behind.
    for entry in
        walk.into_iter().filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let path = entry?.into_path();
        if path.is_file() && (is_cpp(&path) || path.extension().is_some_and(|it| it == "c")) {
            sources.push(path.strip_prefix(project)?.to_owned());
        }
    }
    Ok(sources)
}

/// One flag a line, as clangd reads them.
fn own_flags(project: &Path) -> Result<Vec<String>> {
    let path = project.join("compile_flags.txt");
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    Ok(text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect())
}

struct Compiler<'a> {
    zig: Zig,
    project: &'a Path,
    target: Target,
    debug: bool,
}

pub fn compile(project: &Path, idl: &Idl, target: Target, debug: bool) -> Result<Option<PathBuf>> {
    let compiler = Compiler { zig: Zig::find()?, project, target, debug };
    let (own, flags) = (sources(project, Path::new("src"))?, own_flags(project)?);
    let has_cpp = own.iter().any(|source| is_cpp(source));
    let sdk = idl.c_guest();
    let sdk = sdk.iter().filter(|(path, _)| path.starts_with("src/"));
    let sdk = sdk
        .map(|(path, _)| Path::new(SDK_FOLDER).join("c").join(path))
        .filter(|it| has_cpp || !is_cpp(it));
    // The SDK is linked first, so that its `abort` and the like are chosen over the C library's.
    let units =
        sdk.map(|source| (source, &[][..])).chain(own.into_iter().map(|source| (source, &*flags)));
    let units: Vec<(PathBuf, &[String])> = units.collect();

    fs::create_dir_all(project.join(target.work_folder()))?;
    let objects = units
        .par_iter()
        .enumerate()
        .map(|(at, (source, flags))| compiler.object(at, source, flags));
    match objects.collect::<Result<Option<Vec<PathBuf>>>>()? {
        Some(objects) => compiler.link(&objects, has_cpp),
        None => Ok(None),
    }
}

impl Compiler<'_> {
    fn command(&self, is_cpp: bool) -> Command {
        let mut command = self.zig.command(self.project, if is_cpp { "c++" } else { "cc" });
        match self.target {
            // For its C library. The SDK keeps WASI itself out of the imports.
            Target::Wasm => command.args(["-target", "wasm32-wasi"]),
            library => command.args(["-target", &library.zig_triple(), "-fPIC"]),
        };
        command.arg(if self.debug { "-O0" } else { "-O2" }).args(ALWAYS.split_whitespace());
        command
    }

    /// Zig keeps each object in its cache, so only what changed is compiled again.
    fn object(&self, number: usize, source: &Path, flags: &[String]) -> Result<Option<PathBuf>> {
        let (is_cpp, object) =
            (is_cpp(source), self.target.work_folder().join(format!("{number}.o")));
        let mut command = self.command(is_cpp);
        command.args(if is_cpp { &["-std=c++20", "-fno-exceptions"][..] } else { &["-std=c17"] });
        // A project may mix the two languages, and its flags name only one.
        let names_a_language = |flag: &str| flag.starts_with("-std=") || flag.starts_with("-x");
        command.args(
            flags.iter().filter(|flag| !names_a_language(flag) || flag.contains("++") == is_cpp),
        );
        command
            .arg(format!("-I{SDK_FOLDER}/c/include"))
            .arg("-c")
            .arg(source)
            .arg("-o")
            .arg(&object);
        Ok(command.status()?.success().then_some(object))
    }

    fn link(&self, objects: &[PathBuf], is_cpp: bool) -> Result<Option<PathBuf>> {
        let artifact = self.target.work_folder().join(self.target.file_name("mod"));
        let mut command = self.command(is_cpp);
        command.args(match self.target.extension() {
            "wasm" => &["-mexec-model=reactor", "-Wl,-z,stack-size=1048576"][..],
            // A function that is missing would otherwise show only when a player loads the mod.
            "so" => &["-shared", "-Wl,--gc-sections", "-Wl,-z,defs"],
            _ => &["-shared", "-Wl,--gc-sections"],
        });
        // A library's debug information names the author's folders, and this one may be shared.
        command.args((self.target != Target::Wasm && !self.debug).then_some("-Wl,--strip-debug"));
        // The first link builds Zig's C++ library, whose own warnings would bury the author's.
        let linked = command.args(objects).arg("-o").arg(&artifact).output()?;
        if !linked.status.success() {
            io::stderr().write_all(&linked.stderr)?;
            return Ok(None);
        }
        Ok(Some(self.project.join(artifact)))
    }
}
