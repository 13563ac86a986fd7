//! Described fields in files, and what becomes of them when their mod changes.

use serde_json::json;
use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing, gadget_for_any_level};
use towbar_harness::Game;

/// `m` needs the mod `gadget`, and has an object `It` with its component.
pub fn with_gadget(fields: &str) -> Mods {
    let mods = Mods::with_level("");
    mods.compiled("gadget", &gadget_for_any_level());
    mods.manifest("m", r#""dependencies": {"gadget": "*"},"#);
    mods.level(&format!(r#"{{"name": "It", "components": {{"gadget.gadget": {{{fields}}}}}}}"#));
    mods
}

#[test]
fn only_a_replicated_field_follows_on_the_client() {
    let failures = with_gadget(r#""height": 3, "parts": [{}]"#).failures("gadget m",
        r#"{"object": "It", "component": "gadget.gadget", "set": {"height": 4, "total": 100}},
        {"object": "It", "component": "gadget.gadget", "field": "/parts/-", "set": {"label": "new"}},
        {"tick": 2, "object": "It", "component": "gadget.gadget", "equals": {"height": 4, "parts": [{"size": 2}, {"label": "new"}]}},
        {"object": "It", "side": "client", "component": "gadget.gadget", "equals": {"count": 102, "height": 3, "parts": [{}]}}"#,
);
    assert_eq!(failures, [""; 0]);
}

fn counter(fields: &str, described: &str, tick: &str) -> String {
    format!(
        r#"#include <towbar.h>
        typedef struct {{ {fields} }} It;
        static tb_status tick(void *self, TB_UNUSED world_Object object, TB_UNUSED float dt) {{ It *it = self; {tick} return TB_OK; }}
        static tb_status born(TB_UNUSED void *self, TB_UNUSED world_Object object) {{ tb_info("created"); return TB_OK; }}
        static const tb_component type = {{.name = "it", {described}, .tick = tick, .created = born}};
        static tb_status start(void) {{ return tb_register(&type); }}
        TB_HOOK(core_Hook_start, start);"#
    )
}

#[test]
fn fields_wait_for_their_mod_and_move_to_its_next_version() {
    let mods = Mods::with_level(r#"{"name": "It", "components": {"count.it": {"laps": 5}}}"#);
    mods.manifest("m", r#""optional_dependencies": {"count": "*"},"#);
    mods.compiled(
        "count",
        &counter("int64_t laps;", "TB_FIELDS(It, TB_REPLICATED(It, laps))", "it->laps++;"),
    );
    let mut game = mods.start("m");
    mods.change(&mut game, "count m");
    assert_eq!(game.after(3).said_on(Side::Client), ["created"]);
    mods.change(&mut game, "m");
    assert!(game.after(3).said_on(Side::Server).is_empty());

    let described =
        r#"TB_FIELDS(It, TB_FIELD(It, speed), TB_REPLICATED(It, rounds, .renamed_from = "laps"))"#;
    mods.compiled(
        "count",
        &counter("float speed; int64_t rounds;", described, "it->rounds += 10;"),
    );

    mods.change(&mut game, "count m");
    assert!(game.after(1).said_on(Side::Server).is_empty());
    for side in [Side::Server, Side::Client] {
        assert_eq!(
            game.describe(side, "It").unwrap()["components"]["count.it"],
            json!({"speed": 0.0, "rounds": 18})
        );
    }
}

#[test]
fn a_row_out_of_range_is_refused_alone_and_a_set_meanwhile_is_kept() {
    let mods = Mods::with_level(
        r#"{"name": "Low", "components": {"count.it": {}}}, {"name": "High", "components": {"count.it": {"laps": 9}}}"#,
    );
    let described = "TB_FIELDS(It, TB_FIELD(It, laps, TB_RANGE(0, 10)), TB_FIELD(It, mark))";
    let tick = r#"it->laps++; TB_TRY(world_Object_set(object, tb_text("count.it"), tb_text("/mark"), tb_text("7")));"#;
    mods.compiled("count", &counter("int64_t laps, mark;", described, tick));
    let mut game = mods.start("count m");
    let refusal = "the changes to `count.it` were refused: `laps` is 11, but must be from 0 to 10";
    assert_eq!(game.after(4).said_on(Side::Server), ["created", "created", refusal]);
    let snapshot = game.with_game(Side::Server, |game| game.snapshot());
    let rows = ["Low", "High"].map(|name| snapshot[name]["components"]["count.it"].clone());
    assert_eq!(rows, [json!({"laps": 4, "mark": 7}), json!({"laps": 10, "mark": 7})]);
}

#[test]
fn a_component_of_a_client_only_mod_reaches_the_client() {
    let mods = Mods::with_level(r#"{"name": "It", "components": {"count.it": {"laps": 5}}}"#);
    mods.compiled(
        "count",
        &counter("int64_t laps;", "TB_FIELDS(It, TB_FIELD(It, laps))", "it->laps++;"),
    );
    mods.manifest("count", r#""sides": ["client"],"#);
    let mut game = mods.start("count m");
    assert_eq!(game.after(1).said_on(Side::Client), ["created"]);
    assert_eq!(game.describe(Side::Client, "It").unwrap()["components"]["count.it"]["laps"], 5);
}
