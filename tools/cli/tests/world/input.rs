//! Actions, axes, the mouse and raw keys.

use towbar_fixtures::ModFolder;

use crate::support::Scratch;
use crate::support::projects::C;

const LISTENER: &str = r#"#include <towbar.h>
    static tb_status start(void) {
        const tb_str keys[] = {tb_text("h"), tb_text("Right Stick Up")};
        return world_Input_define_action(tb_text("honk"), (tb_List_str){keys, 2});
    }
    TB_HOOK(core_Hook_start, start);
    static tb_status tick(TB_UNUSED float dt) {
        world_Object player; world_Press press, key = 0; float axis; core_Vec2 mouse;
        TB_TRY(world_Object_find(tb_text("Player"), &player));
        TB_TRY(world_Object_action(player, tb_text("ears.honk"), &press));
        TB_TRY(world_Object_axis(player, tb_text("vehicle.back"), tb_text("ears.honk"), &axis));
        TB_TRY(world_Object_mouse_motion(player, &mouse));
        const tb_status status = world_Input_key(tb_text("F5"), &key);
        tb_info("%d: %d %g %g, key %d %d", (int)core_Time_tick(), (int)press, axis, mouse.x, status, (int)key);
        return TB_OK;
    }
    TB_HOOK(core_Hook_server_tick, tick);
    TB_HOOK(core_Hook_client_tick, tick);"#;

fn with_ears(manifest: &str) -> Scratch {
    let scratch = Scratch::with_level("");
    scratch.compiled("ears", LISTENER);
    scratch.manifest("ears", manifest).manifest("m", r#""dependencies": {"ears": "*"},"#);
    scratch
}

#[test]
fn a_tap_between_ticks_a_stick_and_the_mouse_all_reach_a_server_only_mod() {
    with_ears(r#""sides": ["server"],"#).steps(
        r#"{"press": "H"}, {"release": "H"}, {"mouse": [3, 0]}, {"mouse": [4, 0]},
        {"tick": 2, "press": "RightStickUp", "strength": 0.25},
        {"tick": 3, "press": "ears.honk", "strength": 0.75}, {"press": "S", "strength": 0.5},
        {"tick": 6, "log": "1: 6 0 7,"}, {"log": "2: 0 0 0,"}, {"log": "3: 0 0.25 0,"}, {"log": "4: 3 0.25 0,"}, {"log": "5: 1 0.25 0,"}"#,
    );
}

#[test]
fn a_raw_key_needs_its_capability_and_the_client() {
    let steps = |expected: &str| {
        format!(
            r#"{{"press": "f5"}}, {{"tick": 1, "side": "client", "log": "{expected}"}}, {{"side": "server", "log": "key 4 0"}}"#
        )
    };
    with_ears("").steps(&steps("key 5 0"));
    with_ears(r#""capabilities": ["raw_keys"],"#).steps(&steps("key 0 3"));
}

#[test]
fn a_mod_without_code_adds_actions_in_a_file() {
    let scratch = Scratch::with_level("");
    scratch.resource("keys.actions", r#"{"actions": {"open": ["e", "left ctrl"]}}"#);
    scratch.towbar("schema m").expect(0).says("action m.open  E, ControlLeft");
    scratch.run_level("--hold m.opn").expect(2).says("did you mean `m.open`?");
    scratch.resource("keys.actions", r#"{"actions": {"open": ["PadSuoth"]}}"#);
    scratch
        .towbar("check m")
        .expect(1)
        .says("there is no key or button `PadSuoth`; did you mean `PadSouth`?");
}

#[test]
fn a_mod_changes_or_cancels_what_the_player_asks_of_the_vehicle() {
    let scratch = Scratch::with_level("");
    scratch.build("marshal", C, None, include_str!("../mods/marshal.c"));
    scratch.manifest("m", r#""dependencies": {"marshal": "*"},"#).steps(
        r#"{"press": "W"}, {"tick": 30, "press": "R"}, {"tick": 31, "release": "R"},
        {"tick": 59, "object": "Player", "field": "/position/0", "above": -0.1, "below": 0.1},
        {"object": "Player", "field": "/position/2", "above": -0.1, "below": 0.1},
        {"tick": 150, "object": "Player", "field": "/position/2", "above": 2}, {"press": "R"},
        {"tick": 154, "object": "Player", "field": "/position/0", "above": 39.9, "below": 40.1}, {"release": "R"},
        {"tick": 260, "press": "R"}, {"tick": 264, "log": "in `righting` was refused"},
        {"object": "Player", "field": "/position/1", "above": 1.8}"#,
    );
}
