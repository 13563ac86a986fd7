//! Described fields in files, and what becomes of them when their mod changes.

use serde_json::json;
use towbar::Side;
use towbar_harness::Game;

use crate::subject::{change_to, said, session};
use crate::support::Scratch;
use crate::support::projects::C;

const GADGET: &str = include_str!("../mods/gadget/gadget.c");

/// `m` needs the mod `gadget`, and has an object `It` with its component.
pub fn with_gadget(fields: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.build(
        "gadget",
        C,
        None,
        &GADGET.replace(
            "TB_HOOK(world_Hook_level_loaded, level_loaded);",
            "void *unused = level_loaded;",
        ),
    );
    scratch.manifest("m", r#""dependencies": {"gadget": "*"},"#);
    give(&scratch, fields);
    scratch
}

pub fn give(scratch: &Scratch, fields: &str) {
    scratch.level(&format!(r#"{{"name": "It", "components": {{"gadget.gadget": {{{fields}}}}}}}"#));
}

#[test]
fn a_file_and_a_set_get_the_same_checks() {
    let scratch = with_gadget("");
    let cases = [
        ("hight", "1", "has no field `hight`; did you mean `height`?"),
        ("height", "51", "`gadget.gadget.height` is 51, but must be from 0 to 50"),
        ("height", r#""1""#, "must be a number, not the text"),
        ("height", "1e39", "is not a finite number"),
        ("count", "1.5", "must be a whole number, not 1.5"),
        ("mode", r#""fest""#, "did you mean `fast`?"),
        ("parts", r#"[{}, {"sise": 1}]"#, "`gadget.gadget.parts.1` has no field `sise`"),
        ("partner", r#""Nobody""#, "object"),
        ("tune", r#""a.asset""#, r#"must be {"$asset""#),
    ];
    for (field, value, cause) in cases {
        give(&scratch, &format!(r#""{field}": {value}"#));
        scratch.towbar("check m").expect(1).says(cause).says("L.scene:1:");
        give(&scratch, "");
        let set = format!(
            r#"{{"object": "It", "component": "gadget.gadget", "field": "{field}", "set": {value}}}"#
        );
        scratch
            .try_steps(&format!(r#"{set}, {{"object": "It", "exists": true}}"#))
            .expect(1)
            .says(cause);
    }
    give(&scratch, r#""total": 1, "count": 2"#);
    scratch.towbar("check m").expect(1).says("has `total` and `count`, which are one field");
}

#[test]
fn only_a_replicated_field_follows_on_the_client() {
    with_gadget(r#""height": 3, "parts": [{}]"#).steps(
        r#"{"object": "It", "component": "gadget.gadget", "set": {"height": 4, "total": 100}},
        {"object": "It", "component": "gadget.gadget", "field": "/parts/-", "set": {"label": "new"}},
        {"tick": 2, "object": "It", "component": "gadget.gadget", "equals": {"height": 4, "parts": [{"size": 2}, {"label": "new"}]}},
        {"object": "It", "side": "client", "component": "gadget.gadget", "equals": {"count": 102, "height": 3, "parts": [{}]}}"#,
    );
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
    let scratch = Scratch::with_level(r#"{"name": "It", "components": {"count.it": {"laps": 5}}}"#);
    scratch.manifest("m", r#""optional_dependencies": {"count": "*"},"#);
    scratch.build(
        "count",
        C,
        None,
        &counter("int64_t laps;", "TB_FIELDS(It, TB_REPLICATED(It, laps))", "it->laps++;"),
    );
    let mut game = session(&scratch, "m");
    change_to(&mut game, &scratch, "count m");
    assert_eq!(said(&mut game, 3, Side::Client), ["created"]);
    change_to(&mut game, &scratch, "m");
    assert!(said(&mut game, 3, Side::Server).is_empty());

    let described =
        r#"TB_FIELDS(It, TB_FIELD(It, speed), TB_REPLICATED(It, rounds, .renamed_from = "laps"))"#;
    scratch.write(
        "projects/count/src/mod.c",
        counter("float speed; int64_t rounds;", described, "it->rounds += 10;"),
    );
    scratch.towbar("build projects/count --out .").expect(0);
    change_to(&mut game, &scratch, "count m");
    assert!(said(&mut game, 1, Side::Server).is_empty());
    for side in [Side::Server, Side::Client] {
        assert_eq!(
            game.describe(side, "It").unwrap()["components"]["count.it"],
            json!({"speed": 0.0, "rounds": 18})
        );
    }
}

#[test]
fn a_row_out_of_range_is_refused_alone_and_a_set_meanwhile_is_kept() {
    let scratch = Scratch::with_level(
        r#"{"name": "Low", "components": {"count.it": {}}}, {"name": "High", "components": {"count.it": {"laps": 9}}}"#,
    );
    let described = "TB_FIELDS(It, TB_FIELD(It, laps, TB_RANGE(0, 10)), TB_FIELD(It, mark))";
    let tick = r#"it->laps++; TB_TRY(world_Object_set(object, tb_text("count.it"), tb_text("/mark"), tb_text("7")));"#;
    scratch.build("count", C, None, &counter("int64_t laps, mark;", described, tick));
    let mut game = session(&scratch, "count m");
    let refusal = "the changes to `count.it` were refused: `laps` is 11, but must be from 0 to 10";
    assert_eq!(said(&mut game, 4, Side::Server), ["created", "created", refusal]);
    let snapshot = game.with_game(Side::Server, |game| game.snapshot());
    let rows = ["Low", "High"].map(|name| snapshot[name]["components"]["count.it"].clone());
    assert_eq!(rows, [json!({"laps": 4, "mark": 7}), json!({"laps": 10, "mark": 7})]);
}

#[test]
fn a_component_of_a_client_only_mod_reaches_the_client() {
    let scratch = Scratch::with_level(r#"{"name": "It", "components": {"count.it": {"laps": 5}}}"#);
    scratch.build(
        "count",
        C,
        None,
        &counter("int64_t laps;", "TB_FIELDS(It, TB_FIELD(It, laps))", "it->laps++;"),
    );
    scratch.manifest("count", r#""sides": ["client"],"#);
    let mut game = session(&scratch, "count m");
    assert_eq!(said(&mut game, 1, Side::Client), ["created"]);
    assert_eq!(game.describe(Side::Client, "It").unwrap()["components"]["count.it"]["laps"], 5);
}

#[test]
fn the_schemas_know_every_field_and_every_key_of_a_manifest() {
    let scratch = with_gadget("");
    scratch
        .towbar("schema m")
        .expect(0)
        .says("height: float = 0.0 (m, 0 to 50)  How high.")
        .says("total: now count");
    scratch.towbar("schema m --out schemas").expect(0);
    let read = |sort: &str| {
        serde_json::from_str::<serde_json::Value>(
            &scratch.read(&format!("schemas/{sort}.schema.json")),
        )
        .unwrap()
    };
    let scene = read("scene");
    let components = &scene["definitions"]["components"]["properties"];
    assert_eq!(components["gadget.gadget"]["properties"]["height"]["maximum"], 50.0);
    assert_eq!(
        components["body"]["properties"]["kind"]["enum"],
        json!(["dynamic", "kinematic", "fixed", null])
    );
    assert_eq!(
        read("asset")["definitions"]["data:gadget.tune"]["properties"]["pitch"]["default"],
        1.0
    );

    let mut manifest = json!({});
    read("mod")["properties"]
        .as_object()
        .unwrap()
        .keys()
        .for_each(|key| manifest[key] = json!(null));
    manifest["version"] = "1.0".into();
    scratch.write("all/mod.json", manifest.to_string());
    assert_eq!(scratch.towbar("check all --json").expect(0).json()["warnings"], json!([]));
}
