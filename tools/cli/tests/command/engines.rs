//! Engines that are not written in Rust.

use std::fs;
use std::process::Command;

use towbar_fixtures::ModFolder;

use crate::support::engines::{PREFIX, STRICT, game, lab_engine, package_flags};
use crate::support::projects::{LANGUAGES, generated};
use crate::support::{Ran, Scratch, built};

#[test]
fn the_garden_builds_with_cmake_and_runs_its_mod_both_ways() {
    let (scratch, program) = (Scratch::new(), game("garden").join("garden"));
    let [wasm, native] = [None, Some("--native")].map(|flag| {
        let mut garden = Command::new(&program);
        Ran::of(garden.args(flag).arg(built("examples/embed-cpp/gardener")))
    });
    wasm.expect(0).says("runs on wamr").says("pulled up a thistle").says("picked 3 from the pear");
    assert!(
        wasm.stdout.ends_with("the pear grew 3 cm\nthe bean grew 3 cm\nthe bean grew 1.5 cm\n")
    );
    assert_eq!(native.expect(0).stdout, wasm.stdout.replace("wamr", "native"));

    scratch.copy(&built("examples/embed-cpp/gardener")).manifest("late", "");
    fs::copy(scratch.path("gardener/gardener.wasm"), scratch.path("late/late.wasm")).unwrap();
    let both = Ran::of(scratch.command(&program).args(["gardener", "late"]));
    both.expect(0).says("the Plant is gone");
    assert_eq!(both.stdout.matches("pulled up a thistle").count(), 1);
}

#[test]
fn random_values_come_back_equal_from_every_language_to_rust_and_to_c() {
    let (scratch, folder, in_c) = (Scratch::new(), generated("bounce"), lab_engine("bounce.c"));
    for language in LANGUAGES {
        let code = fs::read_to_string(folder.join("mods").join(language.name)).unwrap();
        let id = format!("bounce-{}", language.name);
        let path = scratch.build(&id, language, Some(&folder.join("game.json")), &code);
        for (native, flag, backend) in [(false, "--wasm", "wamr"), (true, "--native", "native")] {
            let count = towbar_lab::bounce::bounce_all(&path, native);
            assert!(count > 3000);
            let ran = Ran::of(Command::new(&in_c).arg(flag).arg(&path));
            assert_eq!(ran.expect(0).stdout, format!("{count} values came back from {backend}\n"));
        }
    }
}

/// Builds a file of `tests/programs`, for a game with no API of its own, and returns what it prints.
fn run_bare_engine(scratch: &Scratch, file: &str) -> String {
    scratch
        .write("bare.idl", "api bare 1; use core; enum Tide { low, high }")
        .towbar("idl gen bare.idl --out . --only host/c")
        .expect(0);
    let source = xtask::shell::root().join("tools/cli/tests/programs").join(file);
    let mut compile = scratch.command("c++");
    compile
        .args(["-std=c++17", "-Ihost/c", "-o", "engine", "host/c/bare_host.cpp"])
        .args(STRICT)
        .arg(source);
    compile
        .args(package_flags(&["--cflags", "--libs"]))
        .arg(format!("-Wl,-rpath,{}", PREFIX.join("lib").display()));
    Ran::of(&mut compile).expect(0);
    Ran::of(&mut scratch.command(scratch.path("engine"))).expect(0).stdout.clone()
}

#[test]
fn a_cpp_engine_manages_its_mods_as_they_run() {
    let scratch = Scratch::new();
    scratch.diarist("a", 2, r#""dependencies": {"b": "*"},"#).diarist("b", 0, "");
    insta::assert_snapshot!(run_bare_engine(&scratch, "catalog.cpp"));
    assert_eq!(scratch.listed(), "+b@1.0");
}

#[test]
fn a_cpp_engine_keeps_a_history_of_saves_and_refuses_a_mod_with_other_values() {
    let scratch = Scratch::new();
    let stale = r#"(module (@custom "towbar.values" "towbar-values:1\nbare.Tide.high=0\n\00"))"#;
    scratch
        .talker("a")
        .manifest("stale", "")
        .write("stale/stale.wasm", wat::parse_str(stale).unwrap());
    insta::assert_snapshot!(run_bare_engine(&scratch, "saves.cpp"));
}

#[test]
fn a_cpp_engine_compares_sends_and_replicates_over_its_own_network() {
    let scratch = Scratch::new();
    scratch.diarist("a", 2, "").diarist("b", 0, "").diarist("own", 0, "");
    insta::assert_snapshot!(run_bare_engine(&scratch, "networked.cpp"));
}
