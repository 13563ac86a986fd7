//! Whatever is far past a limit is refused by a command that may use only a little memory.

use std::fs::File;

use serde_json::{Value, json};
use towbar_fixtures::{LEVEL, ModFolder};

use crate::support::{Ran, Scratch, TOWBAR};

const MEMORY_KIB: u32 = 400 << 10;

pub const PLAY: &str = "run m --ticks 1 --level m_res/levels/L.scene";

/// A file, a command that reads it, and the cause that its message gives.
const FILES: &[(&str, &str, &str)] = &[
    ("m/mod.json", "check m", "2 MiB"),
    ("m/mod.json", "mods install m", "2 MiB"),
    ("m/notes.txt", "mods install m", "4 GiB"),
    ("m/m.wasm", PLAY, "32 MiB"),
    ("m/m.wat", PLAY, "32 MiB"),
    ("m/m.so", "run m --ticks 1 --native", "1024 MiB"),
    ("m/m.idl", "idl check m/m.idl", "16 MiB"),
    ("m/m_res/levels/L.scene", PLAY, "MiB"),
    ("m/m_res/blueprints/A.blueprint", PLAY, "MiB"),
    ("m/m_res/a.txt", "pack m/m_res", "256 MiB"),
    ("m/tests/a.scenario", "test m", "16 MiB"),
    ("game.json", "check m --game game.json", "16 MiB"),
    ("shared.json", "profile import shared.json", "only zeros"),
    ("batch.json", "scene patch m/m_res/levels/L.scene batch.json", "16 MiB"),
    ("home/saves/a.save", "run --ticks 1 --load a", "1024 MiB"),
    ("a.replay", "replay a.replay", "1024 MiB"),
];

/// Runs the command with so many times the little memory.
pub fn capped(scratch: &Scratch, times: u32, command: &str) -> Ran {
    let line = format!("ulimit -d {}; exec '{TOWBAR}' {command}", times * MEMORY_KIB);
    Ran::of(scratch.command("sh").args(["-c", &line]))
}

#[track_caller]
pub fn assert_refused(scratch: &Scratch, command: &str, cause: &str) {
    let ran = capped(scratch, 1, command);
    let said = ran.stdout + &ran.stderr;
    let is_clear = said.contains(cause) && said.len() < 2000;
    assert!(matches!(ran.status, Some(1 | 2)) && is_clear, "{command}: {said:.2000}");
}

#[test]
fn a_huge_file_is_not_read() {
    for (name, command, limit) in FILES {
        let scratch = Scratch::with_level("");
        // It takes no room on the disk.
        File::create(scratch.write(name, "").path(name)).unwrap().set_len(8 << 30).unwrap();
        assert_refused(&scratch, command, limit);
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let deep = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    let level = format!("m/{LEVEL}");
    for (name, text, command, cause) in [
        ("m/mod.json", deep("[", "]"), "check m", "nesting"),
        (&level, format!(r#"{{"entities": {}}}"#, deep("[", "]")), PLAY, "nesting"),
        ("m/m.wat", format!("(module (func {}))", deep("(block ", ")")), PLAY, "5000"),
        (
            "a.idl",
            format!("api a 1; record R {{ a: {} }}", deep("list<", ">")),
            "idl check a.idl",
            "32",
        ),
    ] {
        assert_refused(Scratch::with_level("").write(name, text), command, cause);
    }
}

#[test]
fn scenes_that_multiply_each_other_are_not_built() {
    let placing = |next: u32| {
        let entity = |name| format!(r#"{{"name": "{name}", "scene": "m_res/{next}.scene"}}"#);
        format!("{}, {}", entity("A"), entity("B"))
    };
    let scratch = Scratch::with_level(&placing(0));
    for depth in 0..30 {
        let entities = if depth < 29 { placing(depth + 1) } else { String::new() };
        scratch.resource(&format!("{depth}.scene"), format!(r#"{{"entities": [{entities}]}}"#));
    }
    assert_refused(&scratch, PLAY, "100,000 objects");
}

#[test]
fn what_is_heavy_is_not_multiplied_either() {
    let long = "x".repeat(500_000);
    for components in [
        json!({ "other.x": { "a": vec![0; 10_000] } }),
        json!({ "body": {}, "joint": { "to": long } }),
    ] {
        let scratch = Scratch::with_level(&r#"{"name": "A", "blueprint": "Heavy"},"#.repeat(1000));
        scratch.manifest("m", r#""optional_dependencies": {"other": "*"},"#);
        scratch.resource(
            "blueprints/Heavy.blueprint",
            json!({ "components": components }).to_string(),
        );
        assert_refused(&scratch, PLAY, "128 MiB");
    }
}

#[test]
fn classes_weigh_as_much_as_their_names() {
    let classes = Vec::from_iter((0..64).map(|number| format!("{number:0256}")));
    let scratch = Scratch::with_level(&r#"{"name": "A", "blueprint": "Heavy"},"#.repeat(8000));
    scratch.resource("blueprints/Heavy.blueprint", json!({ "classes": classes }).to_string());
    assert_refused(&scratch, PLAY, "128 MiB");
}

#[test]
fn a_chain_of_bases_is_too_long_in_whichever_order_it_is_read() {
    for (base, step) in [(100, 1), (160, -1)] {
        let scratch = Scratch::with_level("");
        scratch.resource(&format!("blueprints/B{base}.blueprint"), "{}");
        for number in (1..=60).map(|it| base + it * step) {
            let text = json!({ "extends": format!("B{}", number - step) }).to_string();
            scratch.resource(&format!("blueprints/B{number}.blueprint"), &text);
        }
        assert_refused(&scratch, PLAY, "more than 32 deep");
    }
}

#[test]
fn locals_that_take_no_room_in_the_file_are_limited_in_all() {
    use wasm_encoder::{CodeSection, Function, FunctionSection, Module, TypeSection, ValType};

    let (mut types, mut functions, mut code) =
        (TypeSection::new(), FunctionSection::new(), CodeSection::new());
    types.ty().function([], []);
    let mut body = Function::new([(10_000, ValType::I32)]);
    body.instructions().end();
    for _ in 0..1001 {
        functions.function(0);
        code.function(&body);
    }
    let mut module = Module::new();
    module.section(&types).section(&functions).section(&code);
    assert_refused(
        Scratch::with_level("").write("m/m.wasm", module.finish()),
        PLAY,
        "locals in all",
    );
}

#[test]
fn a_heap_of_things_in_one_place_is_thinned_out() {
    let of = |components: Value| json!({ "name": "A", "components": components }).to_string() + ",";
    let ground = of(json!({ "collider": { "size": [100, 1, 100] }, "terrain": { "height": 0 } }));
    let slab =
        json!({ "size": [100, 1, 100], "offset": [0, 0.4, 0], "ignores": ["a"], "layer": "a" });
    for entities in [
        of(json!({ "body": {}, "collider": {} })).repeat(3000),
        of(json!({ "collider": {} })).repeat(10_000),
        ground + &of(json!({ "body": {}, "collider": slab })).repeat(100),
    ] {
        capped(&Scratch::with_level(&entities), 2, PLAY).expect(0).says("too many things overlap");
    }
}

#[test]
fn a_heap_that_begins_to_move_is_thinned_out_too() {
    let fixed = r#"{"name": "A", "components": {"body": {"kind": "fixed"}, "collider": {}}},"#;
    let loosen = |number| {
        let object = format!("A~{number}");
        json!({ "tick": 1, "object": object, "component": "body", "field": "/kind", "set": "dynamic" })
    };
    let steps = String::from_iter((2..=1500).map(|number| format!("{},", loosen(number))));
    Scratch::with_level(&fixed.repeat(1500))
        .steps(&(steps + r#"{"tick": 2, "log": "too many things overlap"}"#));
}
