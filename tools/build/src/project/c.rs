//! C and C++ projects: every source file under `src`, with the flags in `compile_flags.txt`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};
use rayon::prelude::*;
use towbar::catalog::library_kind;
use towbar_codegen::{Files, Idl};
use walkdir::WalkDir;

use super::zig::Zig;
use super::{Compiler, Diagnostics, Job, LARGE_API, Language, SDK_FOLDER, Target};
use crate::GameInfo;

/// Where the bindings of a large API lie, with only what the project names. Editors get the whole.
const TRIMMED: &str = "out/c";

/// These make both targets compute the same, and let the linker drop what a mod does not use.
const ALWAYS: &str = "-ffp-contract=off -fsigned-char -fwrapv -fno-sanitize=undefined -UNDEBUG
    -fno-stack-protector -fvisibility=hidden -ffunction-sections -fdata-sections -g";

const WITHOUT_SYSTEM: &str = "a mod has no files, network or clock of its own: read its packs with \
    `core_Resources_read`, keep data with `core_Storage_set`, and take the time from `time`, `clock` \
    or `core_Time_seconds`, and chance from `rand` or `core_Random_bits`";

/// The one that comes with Zig.
pub struct Clang {
    is_for_cpp: bool,
}

impl Clang {
    pub const C: Self = Self { is_for_cpp: false };
    pub const CPP: Self = Self { is_for_cpp: true };
}

impl Language for Clang {
    fn name(&self) -> &'static str {
        if self.is_for_cpp { "cpp" } else { "c" }
    }

    fn about(&self) -> &'static str {
        if self.is_for_cpp { "C++, compiled by Zig" } else { "C, compiled by Zig" }
    }

    fn is_used_by(&self, project: &Path) -> Result<bool> {
        Ok(sources(project, Path::new("src"))?
            .iter()
            .any(|source| is_cpp(source) == self.is_for_cpp))
    }

    fn sdk(&self, _: &GameInfo, idl: &Idl) -> Result<Files> {
        Ok(idl.c_guest().within("c"))
    }

    fn compiler(&self) -> Option<Compiler> {
        Some(Compiler { compile, without_system: WITHOUT_SYSTEM })
    }
}

fn is_cpp(source: &Path) -> bool {
    source
        .extension()
        .is_some_and(|it| ["cpp", "cc", "cxx"].iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// The source files under a folder of the project, in order, by their paths from the project.
fn sources(project: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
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

struct Run<'a> {
    zig: Zig,
    project: &'a Path,
    target: Target,
    debug: bool,
    simd: bool,
    is_trimmed: bool,
    /// They add much to a mod, so `std::cout` is led to the log only where it may be used.
    has_streams: bool,
    diagnostics: &'a Diagnostics,
}

fn compile(
    &Job { project, idl, source, target, debug, simd, diagnostics }: &Job<'_>,
) -> Result<Option<PathBuf>> {
    let compiler = Run {
        zig: Zig::find()?,
        project,
        target,
        debug,
        simd,
        is_trimmed: idl.function_count() >= LARGE_API,
        has_streams: source.contains("<iostream>"),
        diagnostics,
    };
    if compiler.is_trimmed {
        idl.trimmed_to(source).c_guest().write_to(&project.join(SDK_FOLDER).join(TRIMMED))?;
    }
    let (own, mut flags) = (sources(project, Path::new("src"))?, own_flags(project)?);
    flags.extend(["-include", "towbar/standard.h"].map(String::from));
    let has_cpp = own.iter().any(|source| is_cpp(source));
    let of_sdk =
        Path::new(SDK_FOLDER).join(if compiler.is_trimmed { TRIMMED } else { "c" }).join("src");
    let sdk = idl
        .c_sources()
        .into_iter()
        .map(|name| of_sdk.join(name))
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

impl Run<'_> {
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
        let object = self.target.work_folder().join(format!("{number}.o"));
        if self.is_trimmed {
            let trial = self.compiling(source, flags, TRIMMED, &object).output()?;
            // If it fails, a macro may have put a name together. The whole API gives the true errors.
            if trial.status.success() {
                self.diagnostics.show(&*trial.stderr);
                return Ok(Some(object));
            }
        }
        let (has_compiled, _) =
            self.diagnostics.run(&mut self.compiling(source, flags, "c", &object))?;
        Ok(has_compiled.then_some(object))
    }

    fn compiling(&self, source: &Path, flags: &[String], sdk: &str, object: &Path) -> Command {
        let is_cpp = is_cpp(source);
        let mut command = self.command(is_cpp);
        // Not when linking, or Zig would spend minutes on another copy of its libraries.
        command.args(self.simd.then_some("-msimd128"));
        command.args(Diagnostics::has_colours().then_some("-fcolor-diagnostics"));
        command.args((self.has_streams && is_cpp).then_some("-DTB_STREAMS"));
        // Zig's cache would otherwise give an object that names another project's folder.
        command.args((self.target == Target::Wasm).then_some("-fdebug-compilation-dir=."));
        // A project's own flags name the whole API too, for editors.
        command.args((sdk == TRIMMED).then(|| format!("-I{SDK_FOLDER}/{sdk}/include")));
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
            .arg(object);
        command
    }

    /// Those that lie beside the project's manifest, and are for the target.
    fn libraries(&self) -> Result<BTreeSet<OsString>> {
        let names = self.project.read_dir()?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<Result<BTreeSet<_>>>()?;
        names.retain(|it| it.to_str().and_then(library_kind) == Some(self.target.extension()));
        Ok(names)
    }

    fn link(&self, objects: &[PathBuf], is_cpp: bool) -> Result<Option<PathBuf>> {
        let artifact = self.target.work_folder().join(self.target.file_name("mod"));
        let mut command = self.command(is_cpp);
        command.args(match self.target.extension() {
            "wasm" => &["-mexec-model=reactor", "-Wl,-z,stack-size=1048576"][..],
            // A function that is missing would otherwise show only when a player loads the mod.
            "so" => &["-shared", "-Wl,--gc-sections", "-Wl,-z,defs", "-Wl,-rpath,$ORIGIN"],
            _ => &["-shared", "-Wl,--gc-sections"],
        });
        // A library's debug information names the author's folders, and this one may be shared.
        command.args((self.target != Target::Wasm && !self.debug).then_some("-Wl,--strip-debug"));
        command.args(objects).args(self.libraries()?);
        // The first link builds Zig's C++ library, whose own warnings would bury the author's.
        let linked = command.arg("-o").arg(&artifact).output()?;
        if !linked.status.success() {
            self.diagnostics.show(&*linked.stderr);
            return Ok(None);
        }
        Ok(Some(self.project.join(artifact)))
    }
}
