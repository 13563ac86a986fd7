//! Awkward names and random APIs give code that compiles, with warnings as errors.
//! The Rust engine's turn is in the lab's own tests.

use std::path::Path;
use std::process::Command;

use towbar_fixtures::ModFolder;

use crate::support::engines::{STRICT, package_flags};
use crate::support::projects::{RUST, generated};
use crate::support::{COMPILERS, Ran, Scratch};

fn zig_for(target: &str) -> Command {
    let mut zig = Command::new(COMPILERS.zig());
    zig.args(["c++", "-target", target, "-c", "-O0", "-g0", "-o", "checked.o"]);
    zig
}

fn compiles(compilers: [Command; 2], file: &Path, flags: &[String]) {
    let scratch = Scratch::new();
    for mut compiler in compilers {
        Ran::of(compiler.current_dir(scratch.path(".")).args(STRICT).args(flags).arg(file))
            .expect(0);
    }
}

fn engine_compiles(flags: [&str; 2], file: &str) {
    let mut own = Command::new("c++");
    own.arg("-fsyntax-only");
    let flags = [package_flags(&["--cflags"]), flags.map(String::from).into()].concat();
    compiles([own, zig_for("native")], &generated("names").join("host/c").join(file), &flags);
}

fn guest_compiles(flags: [&str; 2], header: &str) {
    let scratch = Scratch::new();
    scratch.write("mod", format!("#include <{header}>\n"));
    let include = format!("-I{}", generated("names").join("guest/c/include").display());
    let flags = [flags[0].into(), flags[1].into(), include];
    compiles(["wasm32-wasi", "native"].map(zig_for), &scratch.path("mod"), &flags);
}

#[test]
fn in_a_c_mod() {
    guest_compiles(["-xc", "-std=gnu17"], "towbar.h");
}

#[test]
fn in_a_cpp_mod() {
    guest_compiles(["-xc++", "-std=gnu++20"], "towbar.hpp");
}

#[test]
fn in_a_c_engine() {
    engine_compiles(["-xc", "-std=gnu11"], "names_host.c");
}

#[test]
fn in_a_cpp_engine() {
    engine_compiles(["-xc++", "-std=gnu++17"], "names_host.cpp");
}

#[test]
fn in_a_rust_mod() {
    let game = generated("names").join("game.json");
    let code =
        "use towbar::prelude::*;\n#[derive(Default)]\nstruct It;\n#[export]\nimpl Mod for It {
        fn start(&mut self) -> Result<()> { Ok(()) } }";
    let ran = Scratch::new().try_build("names", RUST, Some(&game), code);
    assert!(!ran.expect(0).stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn in_a_zig_mod() {
    let scratch = Scratch::new();
    scratch.write("everything.zig", include_str!("../mods/everything.zig"));
    for target in ["wasm32-freestanding", "native"] {
        let mut zig = scratch.command(COMPILERS.zig());
        zig.args([
            "build-obj",
            "-fno-emit-bin",
            "-target",
            target,
            "--dep",
            "towbar",
            "-Mroot=everything.zig",
        ]);
        let bindings = generated("names").join("guest/zig/towbar.zig");
        zig.args((target == "native").then_some("-lc"));
        Ran::of(zig.arg(format!("-Mtowbar={}", bindings.display()))).expect(0);
    }
}
