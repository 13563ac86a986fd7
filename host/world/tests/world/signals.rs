//! Connections, timers and messages.

use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing};

#[test]
fn connections_run_in_their_order_and_need_no_code() {
    let mods = Mods::with_level(
        r#"{"name": "Fuse", "components": {"timer": {"seconds": 0.5}}, "connections": [
            {"signal": "timeout", "handler": "log"},
            {"signal": "timeout", "target": "Clock", "handler": "start_timer"},
            {"signal": "timeout", "target": "Bomb", "handler": "despawn"}]},
        {"name": "Clock", "components": {"timer": {"seconds": 0.25, "repeats": true, "running": false}}},
        {"name": "Bomb"},
        {"name": "Pin", "parent": "Bomb", "connections": [{"signal": "despawned", "target": "Fuse", "handler": "log"}]}"#,
    );
    mods.steps(
        r#"{"tick": 29, "signal": "timeout", "count": 0},
        {"tick": 30, "object": "Pin", "side": "client", "exists": false},
        {"object": "Fuse", "component": "timer", "equals": {"running": false, "left": 0}},
        {"tick": 74, "signal": "timeout", "object": "Clock", "count": 2},
        {"tick": 75, "signal": "timeout", "since": 31, "count": 3}"#,
    );
    assert_eq!(
        mods.start("m").after(40).said_on(Side::Server),
        ["Fuse: timeout", "Pin: despawned"]
    );
}

fn with_code(entities: &str, code: &str) -> Mods {
    let mods = Mods::with_level(entities);
    mods.compiled("code", &format!("#include <towbar.h>\n{code}"));
    mods
}

#[test]
fn a_component_that_comes_or_goes_is_a_signal() {
    let connections = r#"[{"signal": "added:body", "handler": "log"}, {"signal": "removed:body", "handler": "log"}]"#;
    let mods = with_code(
        &format!(
            r#"{{"name": "It", "components": {{"body": {{}}}}, "connections": {connections}}}"#
        ),
        r#"static tb_status tick(TB_UNUSED float dt) {
            world_Object it;
            TB_TRY(world_Object_find(tb_text("It"), &it));
            return core_Time_tick() % 2 ? world_Object_add_component(it, tb_text("body"), tb_text("")) : world_Object_remove_component(it, tb_text("body"));
        }
        TB_HOOK(core_Hook_server_tick, tick);"#,
    );
    let mut game = mods.start("m code");
    assert_eq!(
        game.after(3).said_on(Side::Server),
        ["It: removed:body", "It: added:body", "It: removed:body"]
    );
    assert!(game.describe(Side::Client, "It").unwrap()["components"].get("body").is_none());
}

#[test]
fn a_handler_that_emits_its_own_signal_cannot_hold_up_the_game() {
    let mods = with_code(
        r#"{"name": "It", "components": {"timer": {"seconds": 0}}, "connections": [{"signal": "timeout", "handler": "code.again"}]}"#,
        r#"static tb_status again(TB_UNUSED void *context, world_Object it, world_Signal signal) {
            return world_Object_emit(it, signal.name, it, signal.detail);
        }
        static tb_status start(void) {
            return world_Signals_define_handler(tb_text("again"), (world_Signals_define_handler_Run){again, NULL, NULL}, NULL);
        }
        TB_HOOK(core_Hook_start, start);"#,
    );
    let lines = mods.start("m code").after(5).said_on(Side::Server);
    assert!(matches!(&lines[..], [only] if only.contains("256 times in one tick")), "{lines:?}");
}

#[test]
fn timers_fire_in_the_order_in_which_they_were_started() {
    let mods = with_code(
        "",
        r#"static tb_status enter(TB_UNUSED core_EnterReason reason) {
            TB_TRY(world_Timers_start(tb_text("z"), 0.05f, true));
            TB_TRY(world_Timers_start(tb_text("b"), 0.1f, false));
            return world_Timers_start(tb_text("a"), 0.05f, false);
        }
        TB_HOOK(core_Hook_enter, enter);
        static tb_status fired(tb_str name) { tb_info("%s%d", name.data, (int)core_Time_tick()); return TB_OK; }
        TB_HOOK(world_Hook_timer_fired, fired);"#,
    );
    for side in [Side::Server, Side::Client] {
        assert_eq!(mods.start("m code").after(10).said_on(side), ["z3", "a3", "z6", "b6", "z9"]);
    }
}

#[test]
fn past_a_ticks_budget_reliable_messages_are_refused_and_unreliable_ones_lost() {
    let mods = with_code(
        "",
        r#"static uint8_t data[1000];
        static int got[2];
        static tb_status send(TB_UNUSED float dt) {
            int accepted[2] = {0, 0};
            for (int turn = 0; turn < 600 && core_Time_tick() == 0; turn++) {
                data[0] = (uint8_t)(turn / 2);
                accepted[turn % 2] += !world_Messages_send(tb_text(turn % 2 ? "u" : "r"), (tb_bytes){data, sizeof data}, turn % 2);
            }
            if (accepted[0]) tb_info("sent %d and %d", accepted[0], accepted[1]);
            return TB_OK;
        }
        TB_HOOK(core_Hook_client_tick, send);
        static tb_status receive(tb_str name, tb_bytes bytes, TB_UNUSED world_Object sender) {
            return bytes.data[0] == got[name.data[0] == 'u']++ ? TB_OK : tb_fail("out of order");
        }
        TB_HOOK(world_Hook_message_received, receive);
        static tb_status count(TB_UNUSED float dt) { tb_info("got %d and %d", got[0], got[1]); return TB_OK; }
        TB_HOOK(core_Hook_server_tick, count);"#,
    );
    let mut game = mods.start("m code");
    assert_eq!(game.after(1).said_on(Side::Client), ["sent 253 and 300"]);
    assert_eq!(game.after(1).said_on(Side::Server), ["got 253 and 15"]);
}
