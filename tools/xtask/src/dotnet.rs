//! Sets up .NET and Mono, packages the library for C#, and builds the projects that use it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use crate::setup::{Compilers, from_conda};
use crate::shell::{cargo, command, copy_files, output_of, root, run, target};
use crate::{mods, programs};

/// The last SDK that brings the reference assemblies of .NET Standard 2.1, and so needs no NuGet feed.
const SDK: &str = "9";
const MONO: &str = "6.12";

/// Says which of [`Runtime::ALL`] the tests run on.
pub const RUNTIME_VARIABLE: &str = "TOWBAR_DOTNET";

/// The folders that have C#.
const SOURCES: [&str; 3] = ["examples/embed-csharp", "host/dotnet", "tools/bench/engines"];

/// Every build is also the lint.
const STRICT: [&str; 4] = [
    "-warnaserror",
    "-p:EnableNETAnalyzers=true",
    "-p:AnalysisLevel=latest-recommended",
    "-p:EnforceCodeStyleInBuild=true",
];

/// What runs a program in C#.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// Microsoft's own.
    Dotnet,
    /// The one that Unity has.
    Mono,
}

/// The .NET SDK.
pub struct Dotnet(PathBuf);

impl Runtime {
    /// Each, with its name.
    pub const ALL: [(&str, Self); 2] = [("dotnet", Self::Dotnet), ("mono", Self::Mono)];

    /// The one that the tests are to use.
    pub fn chosen() -> Self {
        if std::env::var(RUNTIME_VARIABLE).is_ok_and(|it| it == "mono") {
            Self::Mono
        } else {
            Self::Dotnet
        }
    }

    /// The program that runs an assembly.
    pub fn program(self) -> Result<PathBuf> {
        match self {
            Self::Dotnet => Dotnet::set_up().map(|it| it.0),
            Self::Mono => which::which("mono").or_else(|_| {
                from_conda("mono", MONO)?
                    .map(|prefix| prefix.join("bin/mono"))
                    .context("Mono is not on PATH")
            }),
        }
    }
}

impl Dotnet {
    /// The one on the PATH if that will do, or else conda-forge's.
    pub fn set_up() -> Result<Self> {
        let will_do =
            |program: &PathBuf| program.with_file_name("packs/NETStandard.Library.Ref").is_dir();
        if let Some(found) =
            which::which("dotnet").ok().and_then(|it| it.canonicalize().ok()).filter(will_do)
        {
            return Ok(Self(found));
        }
        match from_conda("dotnet-sdk", SDK)? {
            Some(prefix) => Ok(Self(prefix.join(format!("lib/dotnet/dotnet{EXE_SUFFIX}")))),
            None => bail!(
                "the .NET SDK {SDK} is missing: install it, or micromamba, and run this again"
            ),
        }
    }

    /// It contacts nobody, and leaves no server running.
    pub fn command(&self) -> Command {
        let mut dotnet = command(&self.0);
        let switches = [
            "DOTNET_CLI_TELEMETRY_OPTOUT",
            "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE",
            "DOTNET_NOLOGO",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
            "MSBUILDDISABLENODEREUSE",
        ];
        dotnet
            .envs(switches.map(|name| (name, "1")))
            .env("DOTNET_CLI_HOME", target().join("dotnet/home"));
        dotnet.env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "0").env("UseSharedCompilation", "false");
        dotnet
    }

    /// Fails if any C# is not formatted.
    pub fn check_format(&self) -> Result<()> {
        // Given the whole checkout, it would search `target` too, and follow Wine's link to the root.
        let arguments =
            |folder| ["format", "whitespace", folder, "--folder", "--verify-no-changes"];
        SOURCES.into_iter().try_for_each(|folder| run(self.command().args(arguments(folder))))
    }

    /// Writes the NuGet package into `feed`, with the C library that Cargo has put in `built`, and a folder's licences.
    pub fn pack(
        &self,
        built: &Path,
        licences: Option<&Path>,
        [feed, work]: [&Path; 2],
    ) -> Result<()> {
        fs::create_dir_all(feed)?;
        let mut pack = self.command();
        pack.args(["pack", "host/dotnet/library", "--verbosity=quiet"]).args(STRICT);
        pack.arg(concat!("-p:Version=", env!("CARGO_PKG_VERSION")))
            .arg(format!("-p:TowbarSystem={}", system()));
        pack.args(licences.map(|it| format!("-p:TowbarLicences={}", it.display())));
        pack.arg(format!("-p:TowbarNativeLibrary={}", built.join(native_library()).display()));
        run(pack
            .arg("--source")
            .arg(feed)
            .arg("--output")
            .arg(feed)
            .arg("--artifacts-path")
            .arg(work))
    }

    /// Packs what the workspace's own build has made, in a folder for [`build`](Self::build) to work in.
    pub fn pack_for_checkout(&self, work: &Path) -> Result<()> {
        // NuGet takes a version that it has seen to be the same package.
        fs::remove_dir_all(work.join("packages")).ok();
        self.pack(&target().join("debug"), None, [&work.join("feed"), &work.join("library")])
    }

    /// Builds a project that uses the package in `<work>/feed` into `out`. `properties` are as in `Name=value`.
    pub fn build(
        &self,
        project: &str,
        runtime: Runtime,
        [work, out]: [&Path; 2],
        properties: &[String],
    ) -> Result<()> {
        let mut build = self.command();
        build
            .args([
                "build",
                project,
                "--configuration=Release",
                "--verbosity=quiet",
                "-p:NuGetAudit=false",
            ])
            .args(STRICT);
        build.args((runtime == Runtime::Mono).then_some("-p:ForMono=true"));
        build.arg(format!("-p:TowbarCommand={}", programs::built("towbar").display()));
        build
            .args(properties.iter().map(|it| format!("-p:{it}")))
            .env("NUGET_PACKAGES", work.join("packages"));
        build
            .arg("--source")
            .arg(work.join("feed"))
            .arg("--artifacts-path")
            .arg(work.join(format!("{runtime:?}")));
        run(build.arg("--output").arg(out))
    }

    /// Builds the example game into `out`, with a `game.json` that launches it.
    pub fn build_harbour(&self, runtime: Runtime, [work, out]: [&Path; 2]) -> Result<()> {
        self.build("examples/embed-csharp", runtime, [work, out], &[])?;
        let mut description: serde_json::Value =
            serde_json::from_slice(&fs::read(root().join("examples/embed-csharp/game.json"))?)?;
        description["launch"] = serde_json::json!([runtime.program()?, "Harbour.dll"]);
        Ok(fs::write(out.join("game.json"), format!("{description:#}\n"))?)
    }
}

fn native_library() -> String {
    format!("{DLL_PREFIX}towbar_host{DLL_SUFFIX}")
}

/// As NuGet names this one.
fn system() -> String {
    let os = OS.replace("windows", "win").replace("macos", "osx");
    format!("{os}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"))
}

/// Writes the package that Unity adds from a folder: the library's sources, and the C library that is in `built`.
pub fn lay_out_for_unity(built: &Path, out: &Path) -> Result<()> {
    let (source, runtime) = (root().join("host/dotnet"), out.join("Runtime"));
    copy_files(&source.join("library"), &runtime)?;
    fs::remove_file(runtime.join("Towbar.csproj"))?;
    fs::write(runtime.join("csc.rsp"), "-nullable:enable\n")?;
    fs::copy(source.join("package/Towbar.asmdef"), runtime.join("Towbar.asmdef"))?;
    fs::copy(source.join("package/README.md"), out.join("README.md"))?;
    let manifest = fs::read_to_string(source.join("package/package.json"))?;
    fs::write(out.join("package.json"), manifest.replace("@VERSION@", env!("CARGO_PKG_VERSION")))?;
    let plugins = runtime.join("Plugins").join(ARCH.replace("aarch64", "ARM64"));
    fs::create_dir_all(&plugins)?;
    fs::copy(built.join(native_library()), plugins.join(native_library()))?;
    // Unity passes over a package's file that has no id, and cannot give it one unless the package is writable.
    let entries =
        walkdir::WalkDir::new(out).min_depth(1).into_iter().collect::<Result<Vec<_>, _>>()?;
    for entry in entries {
        let name = entry.path().strip_prefix(out)?.to_string_lossy().replace('\\', "/");
        let id = hex::encode(&Sha256::digest(format!("towbar/{name}"))[..16]);
        let folder = if entry.file_type().is_dir() { "folderAsset: yes\n" } else { "" };
        fs::write(
            entry.path().with_added_extension("meta"),
            format!("fileFormatVersion: 2\nguid: {id}\n{folder}"),
        )?;
    }
    Ok(())
}

/// Runs the tests of the library on each runtime.
pub fn test_on_each(compilers: &Compilers) -> Result<()> {
    Runtime::ALL.iter().try_for_each(|(name, runtime)| {
        println!(
            "On {}",
            output_of(command(runtime.program()?).arg("--version"))
                .context("it does not run")?
                .lines()
                .next()
                .unwrap_or(name)
        );
        run(cargo(["test", "--workspace", "--test", "in_csharp"])
            .envs(compilers.variables())
            .env(RUNTIME_VARIABLE, name))
    })
}

/// Sets a mod's call into C# beside one into C, on each runtime.
pub fn bench(compilers: &Compilers) -> Result<()> {
    programs::build_everything()?;
    programs::build_release(&["--lib"])?;
    let (dotnet, built, work) =
        (Dotnet::set_up()?, target().join("release"), target().join("dotnet/bench"));
    let worker = mods::build(compilers, "tools/bench/worker")?;
    fs::remove_dir_all(work.join("packages")).ok();
    dotnet.pack(&built, None, [&work.join("feed"), &work.join("library")])?;
    towbar_codegen::Idl::load(root().join("tools/bench/bench.idl"))?
        .c_host()
        .write_to(&work.join("c"))?;
    let in_c = work.join(format!("{DLL_PREFIX}in_c{DLL_SUFFIX}"));
    let mut compile = command("cc");
    compile.args([
        "-O2",
        "-shared",
        "-fPIC",
        "-Ihost/capi/include",
        "-Isdk/c/include/towbar",
        "tools/bench/engines/in_c.c",
    ]);
    compile.arg("-I").arg(work.join("c")).arg(work.join("c/bench_host.c")).arg("-L").arg(&built);
    run(compile.args(["-ltowbar_host", "-Wl,-rpath,$ORIGIN", "-o"]).arg(&in_c))?;
    for (name, runtime) in Runtime::ALL {
        let out = work.join(format!("on-{name}"));
        dotnet.build("tools/bench/engines", runtime, [&work, &out], &[])?;
        [&in_c, &built.join(native_library())].iter().try_for_each(|it| {
            fs::copy(it, out.join(it.file_name().unwrap_or_default())).map(drop)
        })?;
        println!("\nOn {name}");
        run(command(runtime.program()?).arg(out.join("InCSharp.dll")).arg(&worker))?;
    }
    Ok(())
}
