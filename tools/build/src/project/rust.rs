//! Rust projects: an ordinary Cargo package that depends on a copy of the SDK.

use std::env;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{CrateType, Message};
use heck::ToKebabCase;
use include_dir::{Dir, include_dir};
use serde_json::json;
use towbar::Genre;
use towbar_codegen::{Files, Idl};

use super::outdated::changed;
use super::{Compiler, Job, Language, Target, compiler};
use crate::game::GameInfo;

const WASM_TARGET: &str = "wasm32-unknown-unknown";

const WITHOUT_SYSTEM: &str = "a mod has no operating system and no browser: turn off the crate's \
    features for those, and use `towbar::resources`, `storage`, `time` and `random`";

static SDK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/rust");
static ABI: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../host/abi/src");

pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn about(&self) -> &'static str {
        "Rust, built by Cargo"
    }

    fn is_used_by(&self, project: &Path) -> Result<bool> {
        Ok(project.join("Cargo.toml").exists())
    }

    fn ignored(&self) -> &'static str {
        "/target/\n"
    }

    fn sdk(&self, game: &GameInfo, idl: &Idl) -> Result<Files> {
        let mut files = sdk(game, idl);
        // For `cargo test`, which needs a host.
        files.add("command", env::current_exe()?.to_string_lossy());
        files.add("game", game.file.clone().unwrap_or_default().to_string_lossy());
        Ok(files)
    }

    fn compiler(&self) -> Option<Compiler> {
        Some(Compiler { compile, without_system: WITHOUT_SYSTEM })
    }
}

/// Mods know it as `towbar`, whatever their game.
pub fn bindings_package(game: &GameInfo) -> String {
    format!("towbar-for-{}", game.idl.name().to_kebab_case())
}

/// The SDK's crates keep their places, since they name each other by path.
pub fn sdk(game: &GameInfo, idl: &Idl) -> Files {
    let mut files = Files::default();
    // An author's `cargo fmt` would take these crates for the author's own.
    files.add("rustfmt.toml", "disable_all_formatting = true\n");
    files.add_folder("sdk/rust", Files::embedded(&SDK));
    if idl.genre() != Genre::default() {
        let (core, path) = (idl.rust_guest_core(), "sdk/rust/core/Cargo.toml");
        // That file ends in its list of features.
        files.add(path, format!("{}{}", files.get(path).unwrap_or_default(), telling_apart(&core)));
        files.add("sdk/rust/core/src/generated.rs", core);
    }
    files.add_folder("host/abi/src", Files::embedded(&ABI));
    files.add("host/abi/Cargo.toml", include_str!("../../../../host/abi/Cargo.toml"));
    files.add_folder("rust/src", idl.rust_guest());
    let features = telling_apart(&files);
    let dependency = |api: &str| match api {
        "core" => {
            "towbar-sdk = { path = \"../sdk/rust/core\", features = [\"any-error\"] }\n".into()
        }
        _ => format!("towbar-{api}-sdk = {{ path = \"../sdk/rust/{api}\" }}\n"),
    };
    let dependencies: String = idl.built_in_apis().map(dependency).collect();
    let manifest = format!(
        "# Written by `towbar build`, like all of this folder.\n\
         [package]\nname = \"{}\"\nedition = \"2024\"\n\n\
         [lib]\nname = \"towbar\"\n\n\
         [features]\n{features}\n\
         [dependencies]\n{dependencies}",
        bindings_package(game)
    );
    files.add("rust/Cargo.toml", manifest);
    files
}

/// Projects that share a target folder have the SDK's crates at the same relative paths, so Cargo
/// would take one's for another's. A feature that is named after the contents tells them apart.
fn telling_apart(contents: &impl Hash) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(contents);
    format!("default = [\"id-{hash:x}\"]\nid-{hash:x} = []\n")
}

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The compiler for wasm, which may be another than the usual one.
pub fn wasm_rustc() -> Result<PathBuf> {
    let rustc = compiler("TOWBAR_WASM_RUSTC", "rustc")?;
    let libraries =
        Command::new(&rustc).args(["--print", "target-libdir", "--target", WASM_TARGET]).output();
    let libraries = libraries.with_context(|| format!("cannot run {}", rustc.display()))?.stdout;
    ensure!(
        Path::new(String::from_utf8_lossy(&libraries).trim()).is_dir(),
        "{} cannot build wasm: run `rustup target add {WASM_TARGET}`, or name another compiler in TOWBAR_WASM_RUSTC",
        rustc.display()
    );
    Ok(rustc)
}

fn compile(
    &Job { project, target, debug, simd, diagnostics, .. }: &Job<'_>,
) -> Result<Option<PathBuf>> {
    let profile = if debug { "dev" } else { "release" };
    let mut cargo = cargo();
    cargo.current_dir(project).args(["build", "--lib", "--profile", profile]);
    let settings: &[&str] = match target {
        Target::Wasm => &["debug='line-tables-only'"],
        // A panic that aborts would take the game with it.
        Target::Native | Target::Windows => &["panic='unwind'"],
    };
    for setting in settings {
        cargo.args(["--config", &format!("profile.{profile}.{setting}")]);
    }
    let mut flags = Vec::from_iter(simd.then(|| "-Ctarget-feature=+simd128".to_owned()));
    flags.extend(draws_from_system(project).then(|| r#"--cfg=getrandom_backend="custom""#.into()));
    // A build that may be shared must not name the author's home, as debug information and the
    // messages of panics in dependencies would.
    if !debug {
        flags.extend(
            env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display())),
        );
        if target != Target::Wasm {
            cargo.args(["--config", "profile.release.strip='debuginfo'"]);
        }
    }
    if !flags.is_empty() {
        add_flags(&mut cargo, &flags);
    }
    if target == Target::Wasm {
        cargo.args(["--target", WASM_TARGET]).env("RUSTC", wasm_rustc()?);
    } else if target == Target::Windows && !cfg!(all(windows, target_arch = "x86_64")) {
        cargo.args(["--target", "x86_64-pc-windows-gnu"]);
    }
    cargo.args(["--message-format", "json-render-diagnostics"]).stdout(Stdio::piped());
    let (has_compiled, messages) = diagnostics
        .run(&mut cargo)
        .context("cannot run Cargo; `towbar doctor` shows what is missing")?;
    let mut library = None;
    for message in Message::parse_stream(&*messages) {
        // The project itself is the last thing that Cargo builds.
        if let Message::CompilerArtifact(artifact) = message? {
            let is_library = artifact.target.crate_types.contains(&CrateType::CDyLib);
            let file = artifact
                .filenames
                .into_iter()
                .find(|it| it.extension() == Some(target.extension()));
            library = file.filter(|_| is_library).or(library);
        }
    }
    if !has_compiled {
        return Ok(None);
    }
    let library = library.context(
        "Cargo built no library: put `crate-type = [\"cdylib\"]` under [lib] in Cargo.toml",
    )?;
    Ok(Some(library.into()))
}

/// Whether it depends on `getrandom`, as `rand` does. The SDK then stands in for the system.
fn draws_from_system(project: &Path) -> bool {
    let lock = || project.ancestors().map(|it| it.join("Cargo.lock")).find(|it| it.exists());
    if lock().and_then(|it| changed(&it)) < changed(&project.join("Cargo.toml")) {
        // The build itself reports whatever fails here.
        cargo().current_dir(project).args(["tree", "--depth", "0"]).output().ok();
    }
    let text = lock().and_then(|it| std::fs::read_to_string(it).ok());
    text.is_some_and(|it| it.contains("name = \"getrandom\""))
}

fn add_flags(cargo: &mut Command, flags: &[String]) {
    // Cargo takes its flags from only one place, and these variables come first.
    let plain = env::var("RUSTFLAGS").map(|it| Vec::from_iter(it.split_whitespace()).join("\x1f"));
    match env::var("CARGO_ENCODED_RUSTFLAGS").or(plain) {
        Ok(own) => cargo.env(
            "CARGO_ENCODED_RUSTFLAGS",
            format!("{}\x1f{own}", flags.join("\x1f")).trim_end_matches('\x1f'),
        ),
        Err(_) => cargo.args(["--config", &format!("build.rustflags={}", json!(flags))]),
    };
}
