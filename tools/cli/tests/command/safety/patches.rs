//! What comes from files follows them, and what was played stays.

use serde_json::{Value, json};
use towbar_fixtures::{LEVEL, ModFolder};

use super::{run, watched};
use crate::support::{Scratch, texts};

const PATCH: &str = r#"{"classes": ["patched"], "connections": [{"signal": "timeout", "handler": "log"}],
    "components": {"body": {"mass": 900}, "timer": {"seconds": 0.1}}}"#;

/// The player's classes, mass and whether it has a timer, and whether that was heard.
fn patched(scratch: &Scratch, arguments: &str) -> Value {
    let report = run(scratch, &format!("{arguments} --ticks 10 --watch Player"), 0);
    let (player, is_heard) =
        (&report["objects"]["Player"], report["log"].to_string().contains("timeout"));
    let components = &player["components"];
    json!([
        player["classes"],
        components["body"]["mass"],
        components["timer"].is_object(),
        is_heard
    ])
}

#[test]
fn a_patch_comes_and_goes_with_its_mod() {
    let scratch = Scratch::new();
    scratch.manifest("p", "").write("p/p_res/patches/Vehicles/Scout.patch", PATCH);
    let (with, without) =
        (json!([["patched"], 900.0, true, true]), json!([[], 1200.0, false, false]));
    assert_eq!(
        [patched(&scratch, "p --save with"), patched(&scratch, "--save plain")],
        [with.clone(), without.clone()]
    );
    assert_eq!(patched(&scratch, "p --load plain"), with);
    assert_eq!(patched(&scratch, "--load with --save with"), without);
    scratch.towbar("saves purge with --dormant").expect(0);
    assert_eq!(patched(&scratch, "--load with"), without);
}

#[test]
fn a_value_that_play_has_changed_stays_while_the_others_follow_their_file() {
    let level = |mass, drag| {
        format!(
            r#"{{"name": "It", "blueprint": "Props/Crate", "transform": {{"position": [30, 5, 0]}},
            "components": {{"body": {{"mass": {mass}, "drag": {drag}}}, "rusting.script": {{"module": "m_res/it.wat"}}}}}}"#
        )
    };
    let script = r#"(module (import "rusting" "entity" (func $me (result i64)))
        (import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
        (memory (export "memory") 1) (data (i32.const 0) "body/mass77")
        (func (export "start") (drop (call $set (call $me)
          (i32.const 0) (i32.const 4) (i32.const 4) (i32.const 5) (i32.const 9) (i32.const 2)))))"#;
    let scratch = Scratch::with_level(&level(10, 1));
    scratch.resource("it.wat", script).run_level("--ticks 20 --save s").expect(0);
    let it = watched(scratch.level(&level(20, 2)), "m --load s --ticks 0", "It");
    assert_eq!([&it["components"]["body"]["mass"], &it["components"]["body"]["drag"]], [77.0, 2.0]);
    assert!(it["position"][1].as_f64().unwrap() < 4.9, "{it}");
}

#[test]
fn a_script_keeps_its_memory_through_comments_and_gets_it_back_with_its_code() {
    let scratch = Scratch::with_level(
        r#"{"name": "It", "components": {"rusting.script": {"module": "m_res/it.wat"}}}"#,
    );
    let body = include_str!("../../mods/scribe.wat");
    let play = |more: &str, from: &str| {
        scratch.resource("it.wat", format!("(module {body} {more})"));
        let report = run(&scratch, &format!("m {from} --ticks 5 --save s --watch It"), 0);
        (report["objects"]["It"]["position"][0].as_f64().unwrap(), texts(&report, "m").join("\n"))
    };
    play("", &format!("--level {LEVEL}"));
    assert_eq!(play("(; a remark ;)", "--load s"), (1010.0, String::new()));
    let (place, said) = play("(func)", "--load s");
    assert!(place == 1005.0 && said.contains("m_res/it.wat"), "{place}: {said}");
    assert_eq!(play("", "--load s").0, 1015.0);
}

#[test]
fn links_to_dormant_objects_survive_the_sorting_of_their_list() {
    let board = r#"#include <string.h>
        #include <towbar.h>
        typedef struct { world_Object who; int64_t score; } Entry;
        typedef struct { struct { const Entry *data; size_t size; } list; } Board;
        static const tb_component entry = {TB_FIELDS(Entry, TB_FIELD(Entry, who), TB_FIELD(Entry, score))};
        static tb_status rank(void *self, TB_UNUSED world_Object object, TB_UNUSED float dt) {
            Board *const board = self;
            Entry *const all = tb_scratch(3 * sizeof *all);
            memcpy(all, board->list.data, board->list.size * sizeof *all);
            const char *const names[] = {"Hoard", "Twin", "Player"};
            for (int at = 0; at < 3 && board->list.size == 0; at++) {
                all[at] = (Entry){.score = 30 - 10 * at};
                TB_TRY(world_Object_find(tb_text(names[at]), &all[at].who));
            }
            // Nothing but the links tells which item is which afterwards.
            if (core_Time_tick() == 10) all[0].score = 20, all[1].score = 30;
            for (int at = 1; at < 3; at++) {
                const Entry own = all[at];
                if (own.score > all[at - 1].score) all[at] = all[at - 1], all[at - 1] = own;
            }
            board->list.data = all, board->list.size = 3;
            return TB_OK;
        }
        static const tb_component board = {.name = "board", TB_FIELDS(Board, TB_LIST(Board, list, .group = &entry)), .tick = rank};
        static tb_status start(void) { return tb_register(&board); }
        TB_HOOK(core_Hook_start, start);"#;
    let scratch = Scratch::with_level(r#"{"name": "Board", "components": {"ranks.board": {}}}"#);
    scratch.hoarder("1.0", "").compiled("ranks", board);
    let twin = r#"{"entities": [{"name": "Twin"}]}"#;
    scratch.write("hoarder/hoarder_res/patches/Terrain/Ground.patch", twin);
    scratch.run_level("hoarder ranks --ticks 1 --save s").expect(0);
    let list =
        |arguments| watched(&scratch, arguments, "Board")["components"]["ranks.board"].take();
    let undisturbed = list("m hoarder ranks --load s --ticks 30");
    list("m ranks --load s --ticks 29 --save s");
    assert_eq!(list("m hoarder ranks --load s --ticks 1"), undisturbed);
    let links = [0, 1].map(|place| undisturbed["list"][place]["who"].clone());
    assert_eq!(links, ["Ground/Twin", "hoarder#1"]);
}

#[test]
fn patches_come_and_go_while_the_files_of_a_level_are_missing() {
    let scratch = Scratch::with_level(
        r#"{"name": "Plain", "blueprint": "Props/Crate"}, {"name": "Big", "blueprint": "Big"},
        {"name": "Own", "blueprint": "Props/Crate", "components": {"body": {"mass": 7}}}"#,
    );
    scratch.resource("blueprints/Big.blueprint", r#"{"extends": "Props/Crate"}"#);
    let patch = r#"{"components": {"body": {"mass": 900}}}"#;
    scratch.manifest("p", "").write("p/p_res/patches/Props/Crate.patch", patch);
    let masses = |arguments: &str| {
        let watching = "--ticks 1 --watch Plain --watch Big --watch Own";
        let report = run(&scratch, &format!("{arguments} {watching}"), 0);
        ["Plain", "Big", "Own"]
            .map(|name| report["objects"][name]["components"]["body"]["mass"].as_f64().unwrap())
    };
    let plain = masses(&format!("m --level {LEVEL} --save plain"));
    let patched = masses(&format!("m p --level {LEVEL} --save patched"));
    assert_eq!(patched, [900.0, 900.0, 7.0]);
    assert_eq!(masses("p --load plain"), patched);
    assert_eq!(masses("--load patched --save patched"), plain);
    scratch.towbar("saves purge patched --dormant").expect(0);
    assert_eq!(masses("--load patched"), plain);
    assert_eq!(masses("p --load patched"), patched);
}

fn position(object: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| object["position"][axis].as_f64().unwrap())
}

#[test]
fn carts_that_return_are_behind_the_car_however_far_that_has_gone() {
    let cart = |name: &str, depth: u32, to: &str| {
        format!(
            r#"{{"name": "{name}", "blueprint": "Props/Crate", "transform": {{"position": [0, 0, {depth}]}},
            "components": {{"joint": {{"kind": "ball", "to": "{to}", "anchor": [0, 0, -1]}}}}}}"#
        )
    };
    let patch =
        format!(r#"{{"entities": [{}, {}]}}"#, cart("Last", 6, "../Cart"), cart("Cart", 4, ".."));
    let scratch = Scratch::new();
    scratch.manifest("carts", "").write("carts/carts_res/patches/Vehicles/Scout.patch", patch);
    run(&scratch, "carts --ticks 30 --save s", 0);
    let left_at = position(&watched(
        &scratch,
        "--load s --hold vehicle.forward --ticks 200 --save s",
        "Player",
    ));
    let [car, last] =
        ["Player", "Last"].map(|it| position(&watched(&scratch, "carts --load s --ticks 30", it)));
    assert!(left_at[2] < -20.0 && car[2] < left_at[2] && car[1] < 2.0, "{left_at:?} {car:?}");
    assert!((last[2] - car[2] - 6.0).abs() < 1.0, "{car:?} {last:?}");
}

#[test]
fn two_patches_keep_their_own_objects_of_one_name_in_any_order() {
    let scratch = Scratch::new();
    for (id, more) in [("ash", ""), ("elm", "(func)")] {
        let rack = json!({ "name": "Rack", "components": { "rusting.script": { "module": format!("{id}_res/it.wat") } } });
        let script = format!("(module {} {more})", include_str!("../../mods/scribe.wat"));
        scratch.manifest(id, "").write(&format!("{id}/{id}_res/it.wat"), script);
        scratch.write(
            &format!("{id}/{id}_res/patches/Vehicles/Scout.patch"),
            json!({ "entities": [rack] }).to_string(),
        );
    }
    run(&scratch, "ash elm --ticks 3 --save s", 0);
    for mods in ["elm ash", "elm"] {
        let rack = watched(&scratch, &format!("{mods} --load s --ticks 1"), "Player/Rack~2");
        assert_eq!(rack["components"]["rusting.script"]["module"], "elm_res/it.wat");
        assert_eq!(rack["components"]["transform"]["position"][0], 1004.0);
    }
}

#[test]
fn an_object_that_gets_another_parent_stays_where_play_has_put_it() {
    let scratch = Scratch::with_level(
        r#"{"name": "House", "transform": {"position": [10, 0, 0]}}, {"name": "Lamp", "parent": "House"},
        {"name": "Box", "parent": "House", "blueprint": "Props/Crate", "transform": {"position": [0, 3, 0]}}"#,
    );
    scratch.run_level("--ticks 100 --save s").expect(0);
    let before = position(&watched(&scratch, "m --load s --ticks 0", "Box"));
    scratch.level(
        r#"{"name": "House", "parent": "Lamp"}, {"name": "Lamp", "transform": {"position": [0, 7, 0]}},
        {"name": "Box", "blueprint": "Props/Crate", "transform": {"position": [10, 3, 0]}}"#,
    );
    assert_eq!(position(&watched(&scratch, "m --load s --ticks 0", "Box")), before);
    let house = watched(&scratch, "m --load s --ticks 0", "House");
    assert_eq!((&house["parent"], position(&house)), (&json!("Lamp"), [0.0, 7.0, 0.0]));
}
