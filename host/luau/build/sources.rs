//! Finds Luau's source, and chooses the files of each module.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// They ask the system for its time, which `vm/globals.cpp` gives in their place.
const LEFT_OUT: [&str; 2] = ["loslib.cpp", "lperf.cpp"];

/// The VM's own code is compiled together with this one, so that the calls to it are inlined.
const API: &str = "lapi.cpp";

const EXECUTE: &str = "lvmexecute.cpp";

/// Each is the start of a text in that file, its end, and what takes its place.
const CHANGES: [(&str, &str, &str); 3] = [
    // No debugger steps through a script, and its copy of the loop is a tenth of the module.
    ("luau_execute<true>(L);", "\n", "__builtin_trap();"),
    // Fuel can end a loop at any turn, and the report must then know the line.
    (
        "#define VM_INTERRUPT() \\",
        "\n\n",
        "extern bool is_profiling;\n\
         void note_step(lua_State* L, const Instruction* pc);\n\
         #define VM_INTERRUPT() \
         { L->ci->savedpc = pc + 1; if (LUAU_UNLIKELY(is_profiling)) note_step(L, pc); }",
    ),
    // Wasm has no computed jump, and a plain switch is quicker than what Clang makes of one.
    ("#define VM_USE_CGOTO 1", "\n", "#define VM_USE_CGOTO 0"),
];

pub struct Luau {
    root: PathBuf,
    pub version: String,
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = folder.read_dir()?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|it| it == "cpp"));
    // The order decides the module's bytes.
    files.sort();
    Ok(files)
}

impl Luau {
    /// The crate offers only a native build, so Cargo is asked where it lies. That takes a package of
    /// its own, since the workspace may need crates that have not been downloaded.
    pub fn find(out: &Path) -> Result<Self> {
        let manifest = out.join("Cargo.toml");
        let text = "[package]\nname = \"finder\"\nedition = \"2024\"\n[lib]\npath = \"none.rs\"\n\
            [dependencies]\nluau0-src = \"=0.24.0\"\n[workspace]\n";
        fs::write(&manifest, text)?;
        let options = ["--offline".into(), format!("--filter-platform={}", std::env::var("HOST")?)];
        let mut command = cargo_metadata::MetadataCommand::new();
        let found =
            command.current_dir(out).manifest_path(manifest).other_options(options).exec()?;
        let package = found.packages.into_iter().find(|it| *it.name == "luau0-src");
        let package = package.context("Cargo has not found luau0-src")?;
        Ok(Self {
            root: package.manifest_path.with_file_name("luau").into(),
            version: package.version.build.replace("luau", "0."),
        })
    }

    pub fn licence(&self) -> PathBuf {
        self.root.with_file_name("LICENSE")
    }

    pub fn includes(&self) -> Vec<OsString> {
        let public =
            ["Ast", "Bytecode", "Common", "Compiler", "VM"].map(|it| format!("{it}/include"));
        let folders = public.into_iter().chain(["VM/src".into()]);
        folders.flat_map(|folder| ["-isystem".into(), self.root.join(folder).into()]).collect()
    }

    pub fn of_compiler(&self) -> Result<Vec<PathBuf>> {
        let mut files = vec!["vm/wasi.cpp".into(), "compiler/compile.cpp".into()];
        for part in ["Ast", "Bytecode", "Common", "Compiler"] {
            files.extend(files_in(&self.root.join(part).join("src"))?);
        }
        // They serve other tools, and are slow to compile.
        let unused = ["BytecodeGraph.cpp", "PrettyPrinter.cpp", "Sccp.cpp", "TimeTrace.cpp"];
        files.retain(|path| !unused.iter().any(|name| path.ends_with(name)));
        Ok(files)
    }

    pub fn of_vm(&self, out: &Path) -> Result<Vec<PathBuf>> {
        let (folder, execute, own) =
            (self.root.join("VM/src"), out.join(EXECUTE), out.join("own.cpp"));
        let mut text = fs::read_to_string(folder.join(EXECUTE))?;
        for (start, end, replacement) in CHANGES {
            ensure!(text.matches(start).count() == 1, "this Luau has no one `{start}`");
            let from = text.find(start).unwrap_or_default();
            text.replace_range(
                from..from + text[from..].find(end).unwrap_or_default(),
                replacement,
            );
        }
        fs::write(&execute, text)?;
        let names = files_in("vm".as_ref())?;
        let names = names.iter().filter_map(|path| path.file_name()?.to_str());
        let lines = [API].into_iter().chain(names).map(|name| format!("#include \"{name}\"\n"));
        fs::write(&own, String::from_iter(lines))?;
        let mut files = files_in(&folder)?;
        files.retain(|path| {
            !LEFT_OUT.iter().chain(&[API, EXECUTE]).any(|name| path.ends_with(name))
        });
        files.extend([self.root.join("Common/src/BytecodeWire.cpp"), execute, own]);
        Ok(files)
    }
}
