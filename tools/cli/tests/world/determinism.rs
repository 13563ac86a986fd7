//! `towbar determinism`, and the levels that a game can choose.

use serde_json::{Value, json};
use towbar_fixtures::ModFolder;

use crate::support::projects::C;
use crate::support::{Scratch, built, texts};

#[test]
fn the_examples_are_the_same_on_each_back_end() {
    let mods = ["flyingscout", "ringrace", "truck"]
        .map(|id| built(&format!("mods/{id}")).display().to_string());
    let report = Scratch::new()
        .towbar(&format!("determinism {} --native --json", mods.join(" ")))
        .expect(0)
        .json();
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), 15);
    assert_eq!(
        json!([results[0]["compared"], results[0]["ticks"]]),
        json!([["wamr", "wasmtime"], 600])
    );
}

#[test]
fn the_first_tick_object_and_field_that_differ_are_named() {
    let scratch = Scratch::new();
    let code = r#"#include <towbar.h>
        static tb_status tick(TB_UNUSED float dt) {
            world_Object player;
            TB_TRY(world_Object_find(tb_text("Player"), &player));
        #ifndef __OPTIMIZE__
            if (core_Time_tick() == 3) tb_info("slow");
        #endif
            if (core_Time_tick() < 7) return TB_OK;
            return world_Object_set(player, tb_text("collider"), tb_text("/friction"), tb_format("%d", (int)sizeof(void *)));
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    scratch.build("odd", C, None, code);
    scratch
        .towbar("determinism odd --ticks 20")
        .expect(0)
        .says("native code is left out")
        .says("debug builds are left out");
    let ran = scratch.towbar("determinism projects/odd --ticks 20 --native");
    ran.expect(1).says("wamr and native\n    in tick 7, on the server, `collider/friction` of `Player` is 4.0 against 8.0");
    ran.says("wamr and wamr in debug\n    in tick 3, on the server, a line of the log is null against \"slow\"");
    scratch
        .towbar("determinism odd --hold vehicle.mud")
        .expect(2)
        .says("did you mean `vehicle.mod`?");
}

#[test]
fn a_game_chooses_its_level() {
    let scratch = Scratch::new();
    let code = r#"#include <towbar.h>
        static tb_status tick(float dt) {
            volatile float zero = dt - dt;
            const union { float number; uint32_t bits; } nan = {zero / zero};
            tb_info("%x %x", (unsigned)nan.bits, (unsigned)core_Random_bits());
            return TB_OK;
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    scratch.build("dice", C, None, code);
    let run = |flags: &str| -> Value {
        scratch.towbar(&format!("run dice --ticks 1 --json --determinism {flags}")).json()
    };
    let line = |flags: &str| texts(&run(flags), "dice")[0].to_owned();
    assert_eq!(line("local"), line("local --native"));
    assert_ne!(line("off"), line("off"));
    assert!(line("cross-platform").starts_with("7fc00000 "));
    assert_eq!(run("cross-platform --native")["mods"][0]["backend"], "wamr");
}

#[test]
fn it_says_when_there_is_little_to_compare() {
    let scratch = Scratch::new();
    scratch.towbar("determinism --ticks 2").says("the active profile has no mod on");
    let with_saves = scratch.talker("m").towbar("determinism m --ticks 2 --saves");
    with_saves.expect(0).says("with --saves, only wamr is compared");
}
