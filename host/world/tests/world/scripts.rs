//! Who pays for a script, and its short way to numbers.

use serde_json::json;
use towbar::ModState;
use towbar::quotas::{SCRIPT_FUEL, TOTAL_FUEL, TOTAL_MEMORY};

use crate::level::{Level, Server, entity};

fn scripted(path: &str) -> String {
    entity(
        "A",
        [1.0, 2.0, 3.0],
        json!({ "rusting.script": { "module": path }, "body": { "gravity_scale": 0 } }),
    )
}

fn using_library(script: &str, objects: usize) -> Level {
    let level = Level::of(&scripted("lib_res/s.wat").repeat(objects)).with_mod("lib");
    level.write("lib/lib_res/s.wat", script);
    level
}

#[test]
fn the_map_that_places_a_librarys_scripts_pays_for_them() {
    let idle = r#"(module (memory (export "memory") 17) (func (export "update") (param f32) nop))"#;
    let run = |total_memory_mib| {
        let level = using_library(idle, 20).with_quota(&TOTAL_MEMORY, total_memory_mib);
        let mut server = Server::in_level(level);
        server.tick(2);
        [server.status("lib"), server.status("m")]
    };
    let [library, map] = run(100);
    assert_eq!((library.fuel_used, library.memory_bytes), (0, 0));
    assert!(map.fuel_used > 0 && map.memory_bytes > 20 << 20, "{map:?}");
    assert_eq!(run(10).map(|it| it.state), [ModState::Running, ModState::Stopped]);
}

/// Sets a field, and logs what `get` then gives.
fn set_and_get(component: &str, pointer: &str, json: &str) -> Vec<String> {
    let field = format!(
        "(call $entity) (i32.const 0) (i32.const {}) (i32.const 32) (i32.const {})",
        component.len(),
        pointer.len()
    );
    let script = format!(
        r#"(module (import "rusting" "entity" (func $entity (result i64)))
        (import "rusting" "log" (func $log (param i32 i32)))
        (import "rusting" "get" (func $get (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
        (import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
        (memory (export "memory") 1) (data (i32.const 0) "{component}") (data (i32.const 32) "{pointer}") (data (i32.const 64) {json:?})
        (func (export "start") (drop (call $set {field} (i32.const 64) (i32.const {})))
          (call $log (i32.const 128) (call $get {field} (i32.const 128) (i32.const 128)))))"#,
        json.len()
    );
    let mut server = Server::in_level(using_library(&script, 1));
    server.tick(1);
    let log = server.mods().take_log();
    log.iter().map(|line| line.text.replace("[script lib_res/s.wat] ", "")).collect()
}

#[test]
fn numbers_are_set_and_read_with_the_checks_and_the_text_that_any_field_has() {
    let cases: [(_, _, _, &[&str]); 8] = [
        ("transform", "/position/1", "0.03", &["0.03"]),
        ("Transform", "/position", " [4, -0.5, 1e-7]", &["[4.0,-0.5,1e-7]"]),
        ("transform", "/position", "[4, 5, 6,] // typed", &["[4.0,5.0,6.0]"]),
        ("transform", "/rotation/2", "7", &["7.0"]),
        ("body", "/mass", "25", &["25.0"]),
        (
            "body",
            "/mass",
            "0",
            &["set: `body.mass` is 0, but must be from 0.01 to 10000000", "10.0"],
        ),
        ("body", "/mass", "1e60", &["set: `body.mass` is not a finite number", "10.0"]),
        (
            "body",
            "/velocity",
            "1",
            &["set: `body.velocity` must be a list of 3 numbers, not 1", "[0.0,0.0,0.0]"],
        ),
    ];
    for (component, pointer, json, said) in cases {
        assert_eq!(set_and_get(component, pointer, json), said, "{json}");
    }
}

/// Each script loops for ever from its `first` update on.
fn endless(first: u32) -> Server {
    let script = format!(
        r#"(module (memory (export "memory") 1) (global $turn (mut i32) (i32.const 0))
        (func (export "update") (param f32)
          (global.set $turn (i32.add (global.get $turn) (i32.const 1)))
          (loop (br_if 0 (i32.ge_u (global.get $turn) (i32.const {first}))))))"#
    );
    let level = using_library(&script, 60).with_quota(&SCRIPT_FUEL, 100_000);
    Server::in_level(level.with_quota(&TOTAL_FUEL, 1_000_000))
}

#[test]
fn many_endless_scripts_start_a_few_at_a_time_and_stop_no_mod() {
    let mut server = endless(1);
    server.tick(1);
    assert!((1_000_000..1_500_000).contains(&server.status("m").fuel_used));
    server.tick(9);
    let map = server.status("m");
    assert_eq!((map.state, map.memory_bytes), (ModState::Running, 0));
    assert!(map.fuel_used > 60 * 100_000, "{map:?}");
}

#[test]
fn scripts_that_all_hang_at_once_stop_their_mod_within_the_tick() {
    let mut server = endless(5);
    server.tick(4);
    let before = server.status("m").fuel_used;
    server.tick(1);
    let map = server.status("m");
    assert_eq!((map.state, map.fuel_used - before), (ModState::Stopped, 3_100_000));
}
