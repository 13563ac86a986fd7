//! Wasm that misbehaves, or that the gate refuses. Each is named once, and the others run on.

use towbar_fixtures::ModFolder;

use crate::support::{RUNTIMES, Scratch};

const INFO: &str = r#"(import "core" "log.info" (func $info (param i32 i32)))"#;

fn tick(body: &str) -> String {
    format!(r#"{INFO} (memory 16) (func $tick (export "server_tick") (param f32) {body})"#)
}

#[test]
fn a_fault_stops_only_its_mod_and_is_the_same_on_each_runtime() {
    let fuel = ("fuel", "ran out of fuel");
    let cases = [
        (tick("(loop (br 0))"), fuel),
        (r#"(func (export "start") (loop (br 0)))"#.into(), fuel),
        ("(func $spin (loop (br 0))) (start $spin)".into(), fuel),
        (tick("(loop (call $info (i32.const 0) (i32.const 0)) (br 0))"), fuel),
        (tick("(loop (memory.copy (i32.const 0) (i32.const 1) (i32.const 999999)) (br 0))"), fuel),
        (tick("(call $tick (local.get 0))"), ("depth", "endless recursion")),
        (
            tick("(if (i32.lt_s (memory.grow (i32.const 2000)) (i32.const 0)) (then unreachable))"),
            ("memory", "its limit is 64 MiB"),
        ),
        (tick("(call $info (i32.const 1048570) (i32.const 7))"), ("pointer", "outside its memory")),
        (tick("(call $info (i32.const -1) (i32.const -1))"), ("pointer", "outside its memory")),
        (tick("(drop (i32.load (i32.const -4)))"), ("trap", "out of bounds")),
        (tick("(drop (i32.div_u (i32.const 1) (i32.const 0)))"), ("trap", "divide by zero")),
    ];
    for (module, (kind, cause)) in cases {
        let [row, compiled] =
            RUNTIMES.map(|it| Scratch::new().wat("bad", &module).run_bad("bad", it, cause));
        assert_eq!([&row["state"], &row["fault"]["kind"]], ["stopped", kind], "{module}");
        assert_eq!([&row["backend"], &compiled["backend"]], ["wamr", "wasmtime"]);
        assert_eq!(row["fault"], compiled["fault"]);
    }
}

#[test]
fn a_module_that_cannot_run_is_skipped() {
    let cases = [
        ("(memory 2000)", "125 MiB of memory, past its limit of 64 MiB"),
        ("(table 100000000 funcref)", "elements in a table, past the limit"),
        (r#"(import "core" "log.inf" (func (param i32 i32)))"#, "did you mean `log.info`?"),
        (r#"(import "core" "_log.info" (func (param i32 i32)))"#, "is unknown"),
        (r#"(import "env" "puts" (func))"#, "the game's APIs are core, sandbox, stage, world"),
        (r#"(import "core" "log.info" (func (param i32)))"#, "but must have (i32, i32)"),
        (
            r#"(import "core" "log.info#00000000" (func (param i32 i32)))"#,
            "`core.log.info` has changed",
        ),
        (r#"(import "wasi_snapshot_preview1" "fd_write" (func))"#, "is from WASI"),
        (r#"(import "env" "memory" (memory 1))"#, "is not a function"),
        (r#"(func (export "server_tick"))"#, "the hook `server_tick` has the type ()"),
        (
            "(func (param v128) (drop (i8x16.relaxed_swizzle (local.get 0) (local.get 0))))",
            "uses relaxed SIMD",
        ),
        ("(func $again (return_call $again))", "uses tail calls"),
        ("(memory 1 1 shared)", "uses threads"),
        ("(memory 1) (memory 1)", "uses several memories"),
        ("(memory i64 1)", "uses 64-bit memory"),
        ("(func (result i32))", "not a valid wasm module"),
        ("(func (i32.konst 1))", "not valid wasm text"),
    ];
    for (module, cause) in cases {
        for runtime in RUNTIMES {
            let row = Scratch::new().wat("bad", module).run_bad("bad", runtime, cause);
            assert_eq!([&row["state"], &row["backend"]], ["skipped", "none"], "{module}");
        }
    }
}

#[test]
fn the_report_of_a_fault_says_where_it_was() {
    let module = r#"(func $inner unreachable) (func $outer (export "client_tick") (param f32) (call $inner))"#;
    let row = Scratch::new().wat("bad", module).run_bad("bad", "", "unreachable");
    let expected = serde_json::json!({
        "side": "client", "hook": "client_tick", "tick": 0, "kind": "trap",
        "message": "it trapped: unreachable", "stack": ["inner", "outer"],
    });
    assert_eq!(row["fault"], expected);
    let states = ["server", "client"].map(|side| &row["instances"][side]["state"]);
    assert_eq!(states, ["running", "stopped"]);
}

#[test]
fn a_mods_text_cannot_steer_the_terminal_or_forge_a_line() {
    let scratch = Scratch::new();
    let module = format!(
        r#"{INFO} (memory 1) (data (i32.const 0) "\1b[2J\0a\ff")
        (func (export "start") (call $info (i32.const 0) (i32.const 6)))"#
    );
    scratch
        .wat("loud", &module)
        .towbar("run loud --ticks 0")
        .expect(0)
        .says("[loud] \\u{1b}[2J\\n\u{fffd}\n");
}

#[test]
fn a_short_name_that_unfolds_to_megabytes_is_cut_in_the_report() {
    // In Rust's mangling, each of these tuples holds the one within it twice.
    let twice = ('8'..='9').chain('a'..='p').rev().map(|place| format!("B{place}_E"));
    let name = format!("_RINvC1a1f{}uuE{}E", "T".repeat(19), String::from_iter(twice));
    let module =
        format!(r#"(func (@name "{name}") (export "server_tick") (param f32) unreachable)"#);
    let row = Scratch::new().wat("bad", &module).run_bad("bad", "", "unreachable");
    let shown = row["fault"]["stack"][0].as_str().unwrap();
    assert_eq!((&shown[..10], shown.len()), ("a::f::<(((", 512));
}

#[test]
fn what_a_constructor_takes_is_its_own_mods() {
    let taker = r#"(import "stage" "Camera.take" (func $take (param i32) (result i32))) (memory 1)
        (func (export "_initialize") (drop (call $take (i32.const 0))))"#;
    let scratch = Scratch::new();
    scratch.talker("first").wat("taker", taker).manifest("taker", r#""capabilities": ["camera"],"#);
    let report = scratch.towbar("run first taker --ticks 1 --json").expect(0).json();
    assert_eq!(report["stage"]["camera"]["mod"], "taker");
}
