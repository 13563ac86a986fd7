//! Who pays for a script, and its short way to numbers.

use serde_json::json;
use towbar::quotas::{SCRIPT_FUEL, TOTAL_FUEL, TOTAL_MEMORY};
use towbar::{ModState, Side};
use towbar_fixtures::{ModFolder, Mods, Playing, Server, entity};
use towbar_harness::{ModReport, Session};

fn scripted(path: &str) -> String {
    entity(
        "A",
        [1.0, 2.0, 3.0],
        json!({ "rusting.script": { "module": path }, "body": { "gravity_scale": 0 } }),
    )
}

fn using_library(script: &str, objects: usize) -> Mods {
    let level = Mods::with_level(&scripted("lib_res/s.wat").repeat(objects));
    level.manifest("lib", "").write("lib/lib_res/s.wat", script);
    level
}

#[test]
fn the_map_that_places_a_librarys_scripts_pays_for_them() {
    let busy = r#"(module (memory (export "memory") 17)
        (func (export "start") (memory.fill (i32.const 0) (i32.const 1) (i32.const 1114112))))"#;
    let run = |total_memory_mib| {
        let level = using_library(busy, 20).with_quota(&TOTAL_MEMORY, total_memory_mib);
        let mut server = Server::with(level, "lib m");
        server.tick(2);
        [server.status("lib"), server.status("m")]
    };
    let [library, map] = run(100);
    assert_eq!((library.fuel_used, library.memory_bytes), (0, 0));
    assert!(map.fuel_used > 0 && map.memory_bytes > 20 << 20, "{map:?}");
    assert_eq!(run(10).map(|it| it.state), [ModState::Running, ModState::Stopped]);
}

#[test]
fn memory_that_scripts_never_write_stops_no_mod() {
    let idle = r#"(module (memory (export "memory") 17) (func (export "update") (param f32)
        (i32.store (i32.const 1048000) (i32.const 1))))"#;
    let mut server = Server::with(using_library(idle, 100).with_quota(&TOTAL_MEMORY, 20), "lib m");
    server.tick(3);
    let map = server.status("m");
    assert!(map.state == ModState::Running && map.memory_bytes < 16 << 20, "{map:?}");
}

/// Only pages that are marked as written are saved, so a write that left no mark would be lost.
#[test]
fn every_way_to_write_memory_reaches_the_save() {
    let ways = [
        "(i32.store8 @ (i32.const 65))",
        "(i32.store16 @ (i32.const 65))",
        "(i32.store @ (i32.const 65))",
        "(i64.store8 @ (i64.const 65))",
        "(i64.store16 @ (i64.const 65))",
        "(i64.store32 @ (i64.const 65))",
        "(i64.store @ (i64.const 65))",
        "(f32.store @ (f32.reinterpret_i32 (i32.const 65)))",
        "(f64.store @ (f64.reinterpret_i64 (i64.const 65)))",
        "(i32.store8 offset=400000 (i32.sub @ (i32.const 400000)) (i32.const 65))",
        "(i64.store (i32.sub @ (i32.const 7)) (i64.const 0x4100000000000000))",
        "(memory.fill (i32.sub @ (i32.const 99999)) (i32.const 65) (i32.const 100000))",
        "(memory.copy @ (i32.const 0) (i32.const 1))",
        "(memory.init $letter @ (i32.const 0) (i32.const 1))",
        "(drop (call $read (i32.const 8) (i32.const 11) @ (i32.const 9)))",
    ];
    // The first byte of a page, and a byte of a page that the script has grown.
    for (way, address) in ways.into_iter().flat_map(|way| [(way, 1 << 19), (way, 20 << 16)]) {
        let address = format!("(i32.const {address})");
        let script = format!(
            r#"(module (import "rusting" "log" (func $log (param i32 i32)))
            (import "rusting" "read" (func $read (param i32 i32 i32 i32) (result i32)))
            (memory (export "memory") 17) (data $letter "A") (data (i32.const 0) "A") (data (i32.const 8) "m_res/a.txt")
            (func (export "start") (drop (memory.grow (i32.const 4))) {})
            (func (export "update") (param f32) (call $log {address} (i32.const 1))))"#,
            way.replace('@', &address)
        );
        let mods = using_library(&script, 1);
        let save = mods.resource("a.txt", "A").save("lib m");
        let again = mods.resume("lib m", &save).after(1).save().unwrap();
        let said = mods.resume("lib m", &again).after(1).said_on(Side::Server);
        assert_eq!(said, ["[script lib_res/s.wat] A"], "{way} at {address}");
    }
}

#[test]
fn what_a_patch_adds_to_the_games_own_level_is_paid_for_by_its_mod() {
    let mods = using_library(
        r#"(module (memory (export "memory") 1) (func (export "update") (param f32) nop))"#,
        0,
    );
    let patch = json!({
        "components": { "rusting.script": { "module": "lib_res/s.wat" } },
        "entities": [{ "name": "Barrel", "blueprint": "Props/Barrel", "transform": { "position": [0, 9, 0] } }],
    });
    mods.resource("patches/Props/Crate.patch", patch.to_string());
    let (prepared, mut setup) = mods.prepare(&mods.plan("lib m"), None);
    setup.level = Some("yard_res/levels/Own.scene".into());
    let mut game = Session::start(&prepared, &setup).unwrap();
    game.after(2);
    let rows = game.finish(&[""; 0]).mods;
    let paid = |row: &ModReport| (row.status.fuel_used > 0, row.status.physics.is_some());
    assert_eq!(Vec::from_iter(rows.iter().map(paid)), [(false, false), (true, true)]);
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
    let mut server = Server::with(using_library(&script, 1), "lib m");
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
    Server::with(level.with_quota(&TOTAL_FUEL, 1_000_000), "lib m")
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
