//! Engines in C and C++, built against the installed library as an engine team would.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::Ran;

pub const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror"];

/// Where the library is installed.
pub static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    xtask::programs::build_everything().unwrap();
    let prefix = folder().join("towbar");
    xtask::capi::install(Path::new(super::TOWBAR).parent().unwrap(), &prefix).unwrap();
    prefix
});

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("engines")
}

/// The folder of an example game, as `cargo xtask games` lays it out.
pub fn game(name: &str) -> PathBuf {
    static BUILT: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if !built.iter().any(|it| it == name) {
        xtask::games::build(name, &PREFIX, &folder().join("work"), &folder().join("games"))
            .unwrap();
        built.push(name.into());
    }
    folder().join("games").join(name)
}

/// The flags that pkg-config gives.
pub fn package_flags(which: &[&str]) -> Vec<String> {
    let mut query = Command::new("pkg-config");
    query.env("PKG_CONFIG_PATH", PREFIX.join("lib/pkgconfig")).args(which).arg("towbar");
    Ran::of(&mut query).expect(0).stdout.split_whitespace().map(String::from).collect()
}

/// Builds a file of `tools/lab/engines` with its game's bindings and the shared library.
pub fn lab_engine(file: &str) -> PathBuf {
    let (game, extension) = file.split_once('.').unwrap();
    let (compiler, standard) =
        if extension == "c" { ("cc", "-std=c11") } else { ("c++", "-std=c++17") };
    let generated = super::projects::generated(game);
    let (bindings, program) = (generated.join("host/c"), folder().join(game));
    let mut compile = Command::new(compiler);
    compile.arg(standard).args(STRICT).arg("-I").arg(&bindings).arg("-I").arg(&generated);
    compile.arg(xtask::shell::root().join("tools/lab/engines").join(file));
    compile.arg(bindings.join(format!("{game}_host.{extension}")));
    compile.args(std::env::var_os("LAB_ENGINE_FLAG"));
    compile.args(package_flags(&["--cflags", "--libs"]));
    compile.arg(format!("-Wl,-rpath,{}", PREFIX.join("lib").display()));
    Ran::of(compile.arg("-o").arg(&program)).expect(0);
    program
}
