//! Wasm modules at the gate, and the values that pass between them, in a game with the core API alone.

use std::fmt::{Debug, Write};
use std::sync::LazyLock;

use arbitrary::Unstructured;
use towbar::catalog::Plan;
use towbar::lines::{Frame, Lines, SECTION};
use towbar::{Host, Prepared, Side, TICK_SECONDS, Vec3};
use towbar_abi::{Decode, Encode, decode_exactly};
use wasm_smith::{Config, Module};

use crate::game::{MANIFEST, assert_game_has_no_fault, assert_is_text, bare_game, folder_of};
use crate::samples::{files_named, noise};

/// Runs the mods for two ticks. Whatever the gate lets through, WAMR must load.
fn run(files: &[(&str, &[u8])], ids: &[&str]) {
    static NONE: LazyLock<Prepared<()>> = LazyLock::new(|| bare_game(5_000, 4));
    let folder = folder_of(files);
    let prepared = NONE.next(&Plan::of_paths(ids.iter().map(|id| folder.path().join(id))));
    for refusal in prepared.mods().iter().filter_map(|it| it.skipped()) {
        assert_is_text(refusal);
        let of_the_gate = ["could not be rewritten", "once it counts fuel", "WAMR"];
        assert!(!of_the_gate.iter().any(|it| refusal.message().contains(it)), "{refusal}");
    }
    let mut host = Host::new(Side::Server, &prepared);
    host.start(&mut ());
    (0..2).for_each(|_| host.tick(&mut (), TICK_SECONDS));
    assert_game_has_no_fault(&host);
    host.take_log().iter().for_each(assert_is_text);
    host.stop(&mut ());
}

/// Input that does not begin as a module does is a list of choices that make a valid one.
pub fn gate(input: &[u8]) {
    let module = if input.starts_with(b"\0asm") { Some(input.into()) } else { valid_module(input) };
    if let Some(module) = module {
        run(&[("m/mod.json", MANIFEST), ("m/m.wasm", &module)], &["m"]);
    }
}

fn valid_module(choices: &[u8]) -> Option<Vec<u8>> {
    let exports =
        r#"(module (memory (export "memory") 1 2) (func (export "server_tick") (param f32)))"#;
    let config = Config {
        exports: wat::parse_str(exports).ok(),
        disallow_traps: choices.first()? % 2 == 0,
        max_imports: 0,
        max_memories: 0,
        max_tables: 2,
        max_table_elements: 1000,
        exceptions_enabled: false,
        extended_const_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        relaxed_simd_enabled: false,
        simd_enabled: choices.first()? % 4 >= 2,
        tail_call_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        ..Config::default()
    };
    Some(Module::new(config, &mut Unstructured::new(choices)).ok()?.to_bytes())
}

pub fn modules() -> Vec<Vec<u8>> {
    let texts = files_named(".wat");
    let typed = texts.iter().filter_map(|text| Some(wat::parse_bytes(text).ok()?.into_owned()));
    let choices = noise(2000);
    typed.chain(choices.iter().filter_map(|it| valid_module(it))).chain(choices.clone()).collect()
}

/// A module that faults three calls deep, and has these bytes for its lines and its recorded values.
fn faulting_with(sections: &[u8]) -> Vec<u8> {
    let data = escaped(sections);
    let text = format!(
        r#"(module (memory 1) (@custom "{SECTION}" "{data}") (@custom "towbar.values" "{data}")
          (func $inner (param i32) (loop (drop (i32.load (local.get 0)))))
          (func $outer (drop (i32.div_u (i32.const 1) (i32.const 1))) (call $inner (i32.const -1)))
          (func (export "server_tick") (param f32) (call $outer)))"#
    );
    wat::parse_str(text).unwrap()
}

pub fn sections(input: &[u8]) {
    run(&[("m/mod.json", MANIFEST), ("m/m.wasm", &faulting_with(input))], &["m"]);
}

pub fn lines_and_values() -> Vec<Vec<u8>> {
    let frame =
        |line| Frame { function: format!("f{line}"), file: "src/mod.c".into(), line: line as u32 };
    let lines = Lines::of(&faulting_with(&[]), |offset| vec![frame(offset), frame(0)]).unwrap();
    let values =
        b"towbar-values:1\ncore.Level.warning=2\nm.Sky.sun=0\nm.NAME=text#0123456789abcdef\n\0";
    vec![lines.encoding(), values.into()]
}

/// As a string in wasm's text format has them.
fn escaped(bytes: &[u8]) -> String {
    let append = |mut text: String, byte| write!(text, "\\{byte:02x}").map(|()| text).unwrap();
    bytes.iter().fold(String::new(), append)
}

/// Input is a shape's letters, a `;`, and bytes. One mod passes those to another, which answers with them.
pub fn values(input: &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == b';');
    let (shape, bytes) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    reads_back::<Vec<Option<String>>>(bytes);
    reads_back::<(Vec<Vec<f64>>, Option<Vec3>, bool)>(bytes);
    reads_back::<Vec<(u8, Vec<i16>, Option<Option<u64>>)>>(bytes);

    let shape = String::from_iter(
        shape.iter().filter(|it| it.is_ascii_alphanumeric()).map(|&it| char::from(it)),
    );
    let (name, size) = (format!("echo#00000000UZX{shape}ERX{shape}E"), bytes.len());
    let data = escaped(bytes);
    let provider = format!(
        r#"(module (import "core" "abi.answer" (func $answer (param i32 i32)))
          (memory 1) (data (i32.const 0) "{data}")
          (func (export "a.s_{name}") (param i32) (call $answer (i32.const 0) (i32.const {size}))))"#
    );
    let caller = format!(
        r#"(module (import "a" "s.{name}" (func $echo (param i32 i32 i32 i32 i32) (result i32)))
          (memory 1) (data (i32.const 0) "{data}")
          (func (export "server_tick") (param f32) (drop (call $echo
            (i32.const 0) (i32.const {size}) (i32.const 40000) (i32.const 20) (i32.const 39000)))))"#
    );
    let files = [
        ("a/mod.json", MANIFEST),
        ("a/a.wat", provider.as_bytes()),
        ("b/mod.json", br#"{"version": "1.0", "dependencies": {"a": "*"}}"#),
        ("b/b.wat", caller.as_bytes()),
    ];
    run(&files, &["a", "b"]);
}

/// What is decoded has one encoding, of the same size, which decodes to itself.
fn reads_back<T: Decode + Encode + Debug>(bytes: &[u8]) {
    let again = |bytes: &[u8]| {
        let mut encoded = Vec::new();
        decode_exactly::<T, ()>(bytes, &mut ()).ok()?.encode(&mut encoded, &mut ());
        Some(encoded)
    };
    if let Some(tidy) = again(bytes) {
        assert_eq!((tidy.len(), again(&tidy).as_ref()), (bytes.len(), Some(&tidy)));
    }
}

pub fn shapes_and_values() -> Vec<Vec<u8>> {
    fn seed(shape: &str, value: impl Encode) -> Vec<u8> {
        let mut bytes = format!("{shape};").into_bytes();
        value.encode(&mut bytes, &mut ());
        bytes
    }
    vec![
        seed("LOtEE", vec![Some("é".to_owned()), None]),
        seed("LLdEEOfffEb", (vec![vec![1.0, f64::NAN]], Some(Vec3::default()), true)),
        seed("LcLsEOOlEEE", vec![(1_u8, vec![2_i16], Some(Some(3_u64)))]),
        seed("hpLfE", (1_u64, 0_u8, vec![0.5_f32])),
    ]
}
