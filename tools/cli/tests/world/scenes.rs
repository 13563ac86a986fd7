//! Scenes within scenes, variants, levels and patches.

use serde_json::{Value, json};

use crate::support::levels::LEVEL;
use crate::support::projects::C;
use crate::support::{Scratch, texts};

const LAMP: &str = r#"{"entities": [
    {"id": 7, "name": "Post", "components": {"body": {"kind": "fixed", "mass": 20}}},
    {"name": "Bulb", "parent": 7, "transform": {"position": [0, 3, 0]}, "components": {"body": {}, "joint": {"to": ".."}}}]}"#;

const STREET: &str = r#"{"entities": [
    {"name": "Lamp", "scene": "m_res/Lamp.scene"},
    {"name": "Lamp", "scene": "m_res/Lamp.scene", "transform": {"position": [9, 0, 0]},
        "overrides": {"7": {"name": "Mast", "components": {"body": {"mass": 50}}}}}]}"#;

fn town() -> Scratch {
    let scratch = Scratch::with_level(
        r#"{"id": "main", "name": "Street", "scene": "m_res/Street.scene", "transform": {"position": [20, 0, 0]}}"#,
    );
    scratch.resource("Lamp.scene", LAMP).resource("Street.scene", STREET);
    scratch
}

fn column(objects: &[Value], pointer: &str) -> Value {
    objects.iter().map(|object| object.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn each_copy_has_its_own_ids_and_refers_to_its_own_objects() {
    let scratch = town();
    let ids = [
        "main",
        "main/Lamp",
        "main/Lamp/7",
        "main/Lamp/Bulb",
        "main/Lamp~2",
        "main/Lamp~2/7",
        "main/Lamp~2/Bulb",
    ];
    assert_eq!(column(&scratch.query(LEVEL, ""), "/id"), json!(ids));
    scratch.steps(
        r#"{"tick": 9, "object": "main/Lamp~2/Bulb", "side": "client", "equals": {"parent": "main/Lamp~2/7"}},
        {"object": "main/Lamp~2/Bulb", "component": "joint", "field": "/to", "equals": "main/Lamp~2/7"},
        {"object": "Street/Lamp/Post/Bulb", "field": "/position", "near": [20, 3, 0], "within": 0.01},
        {"object": "Mast", "field": "/position", "equals": [29, 0, 0]}"#,
    );
}

#[test]
fn a_copy_follows_its_source_but_for_its_overrides() {
    let scratch = town();
    scratch.resource("Lamp.scene", &LAMP.replace(r#""mass": 20"#, r#""mass": 30, "drag": 1"#));
    let posts = scratch.query(LEVEL, "--component body");
    assert_eq!(column(&posts, "/components/body/mass"), json!([30.0, 10.0, 50.0, 10.0]));
    assert_eq!(column(&posts, "/components/body/drag"), json!([1.0, 0.0, 1.0, 0.0]));
}

#[test]
fn a_variant_adds_changes_and_removes() {
    let variant = r#"{"extends": "m_res/Street.scene", "entities": [{"name": "Moth", "parent": "Lamp~2/Bulb"}],
        "overrides": {"Lamp/7": null, "Lamp~2/Bulb": {"classes": ["lit"], "components": {"joint": null}}, "Lamp~2/7": {"components": {"body": {"mass": null}}}}}"#;
    let objects = town().resource("Dark.scene", variant).query("m_res/Dark.scene", "");
    assert_eq!(
        column(&objects, "/id"),
        json!(["Lamp", "Lamp~2", "Lamp~2/7", "Lamp~2/Bulb", "Moth"])
    );
    assert_eq!(
        [&objects[3]["classes"], &objects[3]["components"]["joint"]],
        [&json!(["lit"]), &Value::Null]
    );
    assert_eq!(objects[2]["components"]["body"]["mass"], 10.0);
}

#[test]
fn a_broken_scene_is_refused_with_its_cause_and_place() {
    let scratch = town();
    scratch.resource("A.scene", r#"{"entities": [{"name": "b", "scene": "m_res/B.scene"}]}"#);
    scratch.resource("B.scene", r#"{"extends": "m_res/a.scene"}"#);
    let connected = |rest: &str| {
        format!(r#"{{"name": "Bell", "connections": [{{"signal": "rung", {rest}}}]}}"#)
    };
    let cases = [
        (
            r#"{"name": "a", "scene": "m_res/A.scene"}"#.into(),
            "a scene contains itself: m_res/A.scene -> m_res/B.scene -> m_res/A.scene",
        ),
        (r#"{"name": "a", "scene": "Lamp.scene"}"#.into(), "did you mean `m_res/Lamp.scene`?"),
        (
            r#"{"name": "a", "scene": "m_res/Lamp.scene", "overrides": {"Bulp": {}}}"#.into(),
            "no object with the id `Bulp` to override; did you mean `Bulb`?",
        ),
        (
            r#"{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}"#.into(),
            "an object lies below itself: a -> b -> a",
        ),
        (r#"{"name": "a", "parent": "b"}"#.into(), "in `a`: there is no object `b`"),
        (
            r#"{"name": "a"}, {"name": "a"}, {"name": "b", "parent": "a"}"#.into(),
            "`a` could be `a` or `a~2`",
        ),
        (
            r#"{"id": 1, "name": "a"}, {"id": "1", "name": "b"}"#.into(),
            "two objects have the id `1`",
        ),
        (r#"{"id": "a/b", "name": "a"}"#.into(), "has no `/` or `#`"),
        (r#"{"nam": "a"}"#.into(), "an entity has no key `nam`; did you mean `name`?"),
        ("{}".into(), "an entity needs a `name`"),
        ("3".into(), "each of `entities` must be an object"),
        (
            r#"{"name": "a", "transform": {"position": [1, 2]}}"#.into(),
            "in `a`: `transform.position` must be a list of 3 numbers",
        ),
        (
            connected(r#""handler": "despwan""#),
            "in `Bell`: there is no handler `despwan`; did you mean `despawn`?",
        ),
        (
            connected(r#""handler": "log", "target": "Playr""#),
            "in `Bell`: there is no object `Playr`; did you mean `Player`?",
        ),
    ];
    for (entities, cause) in cases {
        scratch.level(&entities).run_level("").expect(2).says(cause).says(".scene:1:");
    }
}

#[test]
fn scenes_that_double_at_each_level_are_refused_at_the_limit() {
    let scratch = Scratch::with_level(r#"{"name": "a", "scene": "m_res/30.scene"}"#);
    scratch.resource("0.scene", "{}");
    for depth in 1..=30 {
        let half = format!(r#"{{"name": "a", "scene": "m_res/{}.scene"}}"#, depth - 1);
        scratch
            .resource(&format!("{depth}.scene"), &format!(r#"{{"entities": [{half}, {half}]}}"#));
    }
    scratch.run_level("").expect(2).says("a scene has at most 100000 objects");
}

#[test]
fn the_avatar_starts_at_the_marker_and_a_chosen_one_replaces_the_levels_own() {
    let scratch = Scratch::with_level(
        r#"{"name": "Grid", "classes": ["start"], "transform": {"position": [5, 1, 6]}}"#,
    );
    let player = |flags: &str| {
        scratch.run_level(&format!("--ticks 0 --watch Player {flags}")).expect(0).json()["objects"]
            ["Player"]
            .take()
    };
    assert_eq!(player("")["position"], json!([5.0, 1.0, 6.0]));
    scratch.level(r#"{"name": "Player", "blueprint": "Vehicles/Scout", "transform": {"position": [7, 1, 8]}}"#);
    let chosen = player("--avatar Props/Crate");
    assert_eq!(
        [&chosen["position"], &chosen["components"]["body"]["mass"]],
        [&json!([7.0, 1.0, 8.0]), &json!(30.0)]
    );
}

#[test]
fn patches_of_different_fields_both_hold_and_of_the_same_one_conflict() {
    let scratch = Scratch::new();
    for (id, body) in
        [("heavy", r#""mass": 5000, "drag": 1"#), ("slick", r#""drag": 2, "spin_drag": 3"#)]
    {
        let patch = format!(r#"{{"classes": ["{id}"], "components": {{"body": {{{body}}}}}}}"#);
        scratch
            .manifest(id, "")
            .write(&format!("{id}/{id}_res/patches/Vehicles/Scout.patch"), patch);
    }
    scratch.write("heavy/heavy_res/blueprints/Own.blueprint", r#"{"extends": "Vehicles/Scout"}"#);
    scratch.towbar("mods install heavy slick").expect(0);
    let player = scratch
        .towbar("run --ticks 0 --avatar Own --watch Player --json")
        .expect(0)
        .json()["objects"]["Player"]
        .take();
    let body = &player["components"]["body"];
    assert_eq!(
        json!([body["mass"], body["drag"], body["spin_drag"], player["classes"]]),
        json!([5000.0, 2.0, 3.0, ["heavy", "slick"]])
    );
    let conflicts = scratch.towbar("mods conflicts --json").json();
    assert_eq!(
        conflicts["conflicts"],
        json!([{"path": "Vehicles/Scout#/components/body/drag", "winner": "slick", "losers": ["heavy"]}])
    );
}

#[test]
fn a_broken_patch_stops_its_own_mod_and_an_idle_one_is_a_warning() {
    let scratch = Scratch::new();
    scratch
        .manifest("bad", "")
        .write("bad/bad_res/patches/Vehicles/Scout.patch", r#"{"components": {"body": null}}"#);
    scratch.run_bad("bad", "", "`vehicle` needs a `body`");
    scratch.manifest("idle", "").write("idle/idle_res/patches/Vehicles/Scoot.patch", "{}");
    scratch.towbar("check idle").expect(0).says(
        "has no effect: there is no blueprint `Vehicles/Scoot`; did you mean `Vehicles/Scout`?",
    );
}

#[test]
fn placed_prefabs_get_ids_that_repeat_and_a_refusal_leaves_nothing() {
    let scratch = town();
    let code = r#"#include <towbar.h>
        static tb_status enter(TB_UNUSED core_EnterReason reason) {
            if (core_Instance_side() == core_Side_client) return TB_OK;
            world_Prefab lamp; world_Object root, bulb; tb_str id; tb_List_world_Object all;
            TB_TRY(world_Prefab_load(tb_text("m_res/Lamp.scene"), &lamp));
            const char *overrides[] = {"", "{\"Bulb\": {\"components\": {\"joint\": {\"to\": \"Nobody\"}}}}", "{}"};
            for (int turn = 0; turn < 3; turn++) {
                if (world_Prefab_place(lamp, tb_text("New"), (core_Vec3){0, 0, 9}, tb_text(overrides[turn]), &root)) continue;
                TB_TRY(world_Object_child(root, tb_text("Post/Bulb"), &bulb));
                TB_TRY(world_Object_id(bulb, &id));
                TB_TRY(world_Object_all(&all));
                tb_info("%s of %d", id.data, (int)all.size);
            }
            world_Prefab_release(lamp);
            return TB_OK;
        }
        TB_HOOK(core_Hook_enter, enter);"#;
    scratch.build("placer", C, None, code);
    scratch.manifest("placer", r#""capabilities": ["spawn"],"#);
    let report = scratch.towbar("run m placer --ticks 1 --json").expect(0).json();
    assert_eq!(texts(&report, "placer"), ["placer#1/Bulb of 5", "placer#2/Bulb of 8"]);
}
