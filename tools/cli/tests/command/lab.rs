//! One scenario in four languages, on each back end, and in a Rust engine and a C++ one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use towbar::Backend;
use towbar_lab::{BACKENDS, Played, play};

use crate::support::engines::lab_engine;
use crate::support::projects::LANGUAGES;
use crate::support::{Ran, Scratch, built};

static CPP_ENGINE: LazyLock<PathBuf> = LazyLock::new(|| lab_engine("lab.cpp"));

fn scenario(language: &str) -> PathBuf {
    built(&format!("tools/lab/mods/{language}"))
}

fn in_rust() -> Played {
    play(&[&scenario("rust")], Backend::Wamr)
}

pub fn in_the_cpp_engine(paths: &[&Path], backend: Backend) -> String {
    let ran = Ran::of(Command::new(&*CPP_ENGINE).arg(backend.to_string()).args(paths));
    assert_eq!(ran.expect(0).stderr, backend.to_string());
    ran.stdout
}

/// Rust's `slerp` approximates an angle, so its last bits are not those of the other languages.
fn comparable<'a>(trace: impl IntoIterator<Item = &'a str>) -> String {
    let rounded = |line: &str| {
        let bits = line.strip_prefix("slerp ")?.split(' ').map(|it| it.parse().unwrap());
        Some(format!("slerp {:.4?}", Vec::from_iter(bits.map(f32::from_bits))))
    };
    trace.into_iter().map(|line| rounded(line).unwrap_or(line.into()) + "\n").collect()
}

#[test]
fn the_trace_is_the_expected_one() {
    let trace = in_rust().trace.join("\n");
    assert!(!trace.contains("BAD"), "{trace}");
    insta::assert_snapshot!(trace);
}

#[test]
fn every_language_leaves_the_same_trace_on_each_back_end() {
    let expected = comparable(in_rust().trace.iter().map(String::as_str));
    for language in LANGUAGES {
        let all = BACKENDS.map(|backend| play(&[&scenario(language.name)], backend));
        assert_eq!(all.each_ref().map(|played| played.backend), BACKENDS);
        let [wasm, compiled, native] = all;
        similar_asserts::assert_eq!(wasm.trace, compiled.trace, "{}", language.name);
        similar_asserts::assert_eq!(wasm.trace, native.trace, "{}", language.name);
        let trace = comparable(wasm.trace.iter().map(String::as_str));
        similar_asserts::assert_eq!(trace, expected, "{}", language.name);
    }
}

#[test]
fn each_mod_calls_everything_and_its_memory_grows() {
    for language in LANGUAGES {
        let Played { uncalled, memory_bytes: [before, after], .. } =
            play(&[&scenario(language.name)], Backend::Wamr);
        assert_eq!(Vec::from_iter(uncalled), ["bench.explode"], "{}", language.name);
        assert!(after >= before + (3 << 20), "{}: from {before} to {after}", language.name);
    }
}

#[test]
fn a_cpp_engine_leaves_the_trace_of_the_rust_one() {
    let trace = in_rust().trace;
    let expected =
        comparable(trace.iter().map(String::as_str).filter(|it| !it.starts_with("got ")));
    for language in LANGUAGES {
        for backend in BACKENDS {
            let trace = in_the_cpp_engine(&[&scenario(language.name)], backend);
            similar_asserts::assert_eq!(
                comparable(trace.lines()),
                expected,
                "{} on {backend}",
                language.name
            );
        }
    }
}

#[test]
fn a_panic_or_an_exception_of_the_engine_stops_only_the_calling_mod() {
    let scratch = Scratch::new();
    let exploder = r#"(import "lab" "bench.explode" (func $explode (result i32)))
        (func (export "server_tick") (param f32) (drop (call $explode)))"#;
    scratch.wat("exploder", exploder).talker("after");
    let paths = [&*scratch.path("exploder"), &*scratch.path("after")];
    for backend in [Backend::Wamr, Backend::Wasmtime] {
        let in_cpp = in_the_cpp_engine(&paths, backend);
        assert!(in_cpp.contains("a mod is running"), "{in_cpp}");
        for trace in [play(&paths, backend).trace.join("\n"), in_cpp] {
            let counts = [trace.matches("boom").count(), trace.matches(" after").count()];
            assert_eq!(counts, [1, 5], "{trace}");
        }
    }
}
