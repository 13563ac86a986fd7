//! Finds or installs the compilers that mods are built with.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::shell::{cargo, command, output_of, run_aside, target};
use crate::system;

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";
const ZIG: &str = "0.16.0";

/// Within an environment of Python's.
const PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

/// The compilers that set-up found.
pub struct Compilers {
    wasm_rustc: PathBuf,
    zig: PathBuf,
}

impl Compilers {
    /// Installs whatever is missing. With nothing missing it is quick and silent.
    pub fn set_up() -> Result<Self> {
        let (tools, _lock) = (target().join("tools"), lock_tools()?);
        system::ensure(system::TO_BUILD)?;
        let chosen =
            |variable: &str| env::var_os(variable).map(PathBuf::from).filter(|it| it.is_file());
        let zig = chosen("TOWBAR_ZIG").map_or_else(|| zig(&tools), Ok)?;
        crate::shell::ZIG.get_or_init(|| zig.clone());
        let wasm_rustc = chosen("TOWBAR_WASM_RUSTC").map_or_else(|| wasm_rustc(&tools), Ok)?;
        Ok(Self { wasm_rustc, zig })
    }

    /// The variables that point `towbar build` at them.
    pub fn variables(&self) -> [(&'static str, &Path); 2] {
        [("TOWBAR_WASM_RUSTC", &self.wasm_rustc), ("TOWBAR_ZIG", &self.zig)]
    }

    /// The Rust compiler that has the wasm target.
    pub fn wasm_rustc(&self) -> &Path {
        &self.wasm_rustc
    }

    /// Zig, which also compiles C and C++.
    pub fn zig(&self) -> &Path {
        &self.zig
    }

    /// The variables, as lines for a POSIX shell.
    pub fn exports(&self) -> String {
        let quoted = |path: &Path| path.display().to_string().replace('\'', r"'\''");
        self.variables().map(|(name, path)| format!("export {name}='{}'\n", quoted(path))).concat()
    }
}

/// Whether a compiler has the standard library for a target.
pub fn has_target(rustc: &Path, triple: &str) -> bool {
    output_of(command(rustc).args(["--print", "target-libdir", "--target", triple]))
        .is_some_and(|folder| Path::new(&folder).is_dir())
}

/// A program of this version from the crates' registry. It is built once.
pub fn cargo_tool(name: &str, version: &str, features: &str) -> Result<PathBuf> {
    let prefix = target().join(format!("tools/{name}-{version}"));
    let program = prefix.join(format!("bin/{name}{EXE_SUFFIX}"));
    if !program.exists() {
        let mut install = cargo(["install", name, "--version", version, "--locked"]);
        // Enough for a tool that runs once. Unoptimised, reading the licences takes over ten minutes.
        install.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1").env("CARGO_PROFILE_RELEASE_LTO", "off");
        install.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16");
        run_aside(install.args(["--features", features, "--root"]).arg(prefix))?;
    }
    Ok(program)
}

/// The same, but ready built from conda-forge if micromamba is there to install it.
pub fn packaged_tool(name: &str, version: &str) -> Result<PathBuf> {
    let program = |prefix: PathBuf| Ok(prefix.join(format!("bin/{name}{EXE_SUFFIX}")));
    from_conda(name, version)?.map_or_else(|| cargo_tool(name, version, ""), program)
}

/// StyLua as its makers build it, if npm is there to install that. Conda-forge's lacks Luau's syntax.
pub fn stylua(version: &str) -> Result<PathBuf> {
    let system = match (env::consts::OS, env::consts::ARCH) {
        ("linux", "x86_64") => Some("linux-x64"),
        ("linux", "aarch64") => Some("linux-arm64"),
        _ => None,
    };
    let Some((npm, system)) = which::which("npm").ok().zip(system) else {
        return cargo_tool("stylua", version, "luau");
    };
    let (prefix, package) = (
        target().join(format!("tools/stylua-{version}")),
        format!("@johnnymorganz/stylua-bin-{system}"),
    );
    let program = prefix.join("node_modules").join(&package).join("stylua");
    if !program.exists() {
        let mut install = command(npm);
        install.args("install --silent --no-audit --no-fund --ignore-scripts --prefix".split(' '));
        run_aside(install.arg(prefix).arg(format!("{package}@{version}")))?;
    }
    Ok(program)
}

/// The folder that a package of conda-forge's is installed in, if micromamba is there to install it.
pub fn from_conda(name: &str, version: &str) -> Result<Option<PathBuf>> {
    let Ok(micromamba) = which::which("micromamba") else { return Ok(None) };
    let prefix = target().join(format!("tools/{name}-{version}"));
    let _lock = lock_tools()?;
    if !prefix.join("conda-meta/history").exists() {
        let mut create = command(micromamba);
        create.args("create --yes --quiet --channel conda-forge --prefix".split(' '));
        run_aside(create.arg(&prefix).arg(format!("{name}={version}")))?;
    }
    Ok(Some(prefix))
}

/// The folder with the programs of a package from Python's registry.
pub fn python_tool(name: &str, version: &str) -> Result<PathBuf> {
    let environment = target().join(format!("tools/{name}-{version}"));
    if !environment.join("installed").exists() {
        install_with_python(&environment, &format!("{name}=={version}"))?;
        File::create(environment.join("installed"))?;
    }
    Ok(environment.join(PYTHON).with_file_name(""))
}

fn install_with_python(environment: &Path, requirement: &str) -> Result<()> {
    let python = which::which("python3").or_else(|_| which::which("python"));
    let python = python.with_context(|| {
        format!("{requirement} is installed through Python, which is not on PATH")
    })?;
    run_aside(command(python).args(["-m", "venv", "--clear"]).arg(environment))
        .context("Python needs its `venv` module, which Debian packages as python3-venv")?;
    run_aside(command(environment.join(PYTHON)).args([
        "-m",
        "pip",
        "install",
        "--quiet",
        requirement,
    ]))
}

/// Tests that run at once may each need a tool.
fn lock_tools() -> Result<File> {
    fs::create_dir_all(target().join("tools"))?;
    let lock = File::create(target().join("tools/lock"))?;
    lock.lock()?;
    Ok(lock)
}

/// A compiler that can build its standard library, if micromamba is there to install one.
pub fn rustc_with_sources() -> Result<Option<PathBuf>> {
    let prefix = target().join("tools/rust-with-sources");
    let rustc = prefix.join("bin/rustc");
    Ok((rustc.exists() || install_rust(&prefix, "rust-src")?).then_some(rustc))
}

/// Conda-forge's Rust with one more package. Returns whether micromamba is there to install it.
fn install_rust(prefix: &Path, extra: &str) -> Result<bool> {
    let Ok(micromamba) = which::which("micromamba") else { return Ok(false) };
    let host =
        output_of(command("rustc").args(["--print", "host-tuple"])).context("rustc failed")?;
    let mut create = command(micromamba);
    create.args("create --yes --quiet --no-deps --channel conda-forge --prefix".split(' '));
    let packages =
        ["rust", extra, &format!("rust-std-{host}")].map(|it| format!("{it}={CONDA_RUST}"));
    run_aside(create.arg(prefix).args(packages)).map(|()| true)
}

fn wasm_rustc(tools: &Path) -> Result<PathBuf> {
    let own = which::which("rustc").context("rustc is not on PATH")?;
    let prefix = tools.join("rust");
    let separate = prefix.join("bin").join(format!("rustc{EXE_SUFFIX}"));
    if let Some(found) = [&own, &separate].into_iter().find(|rustc| has_target(rustc, WASM_TARGET))
    {
        return Ok(found.clone());
    }
    // Micromamba goes first: where rustup cannot reach its server, it hangs instead of failing.
    if install_rust(&prefix, &format!("rust-std-{WASM_TARGET}"))? {
        return Ok(separate);
    }
    if let Ok(rustup) = which::which("rustup") {
        run_aside(command(rustup).args(["target", "add", WASM_TARGET]))?;
        return Ok(own);
    }
    bail!(
        "Rust lacks the {WASM_TARGET} target: install it, or name a rustc that has it in TOWBAR_WASM_RUSTC"
    )
}

fn zig(tools: &Path) -> Result<PathBuf> {
    let environment = tools.join("python");
    let python = environment.join(PYTHON);
    let packaged = || {
        let folder =
            output_of(command(&python).args(["-c", "import ziglang; print(ziglang.__path__[0])"]));
        folder.map(|folder| Path::new(&folder).join(format!("zig{EXE_SUFFIX}")))
    };
    let is_wanted = |zig: &PathBuf| output_of(command(zig).arg("version")).as_deref() == Some(ZIG);
    if let Some(zig) =
        which::which("zig").ok().filter(is_wanted).or_else(|| packaged().filter(is_wanted))
    {
        return Ok(zig);
    }
    install_with_python(&environment, &format!("ziglang=={ZIG}"))?;
    packaged().context("the ziglang package holds no Zig")
}
