//! Scenes within scenes, and variants.

use serde_json::{Value, json};
use towbar::Side;
use towbar_fixtures::{LEVEL, ModFolder, Mods, Playing};
use towbar_harness::Game;
use towbar_world::HasWorld;

const LAMP: &str = r#"{"entities": [
    {"id": 7, "name": "Post", "components": {"body": {"kind": "fixed", "mass": 20}}},
    {"name": "Bulb", "parent": 7, "transform": {"position": [0, 3, 0]}, "components": {"body": {}, "joint": {"to": ".."}}}]}"#;

const STREET: &str = r#"{"entities": [
    {"name": "Lamp", "scene": "m_res/Lamp.scene"},
    {"name": "Lamp", "scene": "m_res/Lamp.scene", "transform": {"position": [9, 0, 0]},
        "overrides": {"7": {"name": "Mast", "components": {"body": {"mass": 50}}}}}]}"#;

fn town() -> Mods {
    let mods = Mods::with_level(
        r#"{"id": "main", "name": "Street", "scene": "m_res/Street.scene", "transform": {"position": [20, 0, 0]}}"#,
    );
    mods.resource("Lamp.scene", LAMP).resource("Street.scene", STREET);
    mods
}

/// Those of the level, oldest first.
fn objects(mods: &Mods) -> Vec<Value> {
    mods.start("m").with_game(Side::Server, |game| {
        let (all, world) = (game.snapshot(), game.world());
        let ids = world.objects().filter_map(|it| world.id(it)).filter(|&id| id != "Ground");
        ids.map(|id| all[id].clone()).collect()
    })
}

fn column(objects: &[Value], pointer: &str) -> Value {
    objects.iter().map(|object| object.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn each_copy_has_its_own_ids_and_refers_to_its_own_objects() {
    let mods = town();
    let ids = [
        "main",
        "main/Lamp",
        "main/Lamp/7",
        "main/Lamp/Bulb",
        "main/Lamp~2",
        "main/Lamp~2/7",
        "main/Lamp~2/Bulb",
    ];
    assert_eq!(column(&objects(&mods), "/id"), json!(ids));
    mods.steps(
        r#"{"tick": 9, "object": "main/Lamp~2/Bulb", "side": "client", "equals": {"parent": "main/Lamp~2/7"}},
        {"object": "main/Lamp~2/Bulb", "component": "joint", "field": "/to", "equals": "main/Lamp~2/7"},
        {"object": "Street/Lamp/Post/Bulb", "field": "/position", "near": [20, 3, 0], "within": 0.01},
        {"object": "Mast", "field": "/position", "equals": [29, 0, 0]}"#,
    );
}

#[test]
fn a_copy_follows_its_source_but_for_its_overrides() {
    let mods = town();
    mods.resource("Lamp.scene", LAMP.replace(r#""mass": 20"#, r#""mass": 30, "drag": 1"#));
    let mut posts = objects(&mods);
    posts.retain(|it| it["components"]["body"].is_object());
    assert_eq!(column(&posts, "/components/body/mass"), json!([30.0, 10.0, 50.0, 10.0]));
    assert_eq!(column(&posts, "/components/body/drag"), json!([1.0, 0.0, 1.0, 0.0]));
}

#[test]
fn a_variant_adds_changes_and_removes() {
    let variant = r#"{"extends": "m_res/Street.scene", "entities": [{"name": "Moth", "parent": "Lamp~2/Bulb"}],
        "overrides": {"Lamp/7": null, "Lamp~2/Bulb": {"classes": ["lit"], "components": {"joint": null}}, "Lamp~2/7": {"components": {"body": {"mass": null}}}}}"#;
    let objects = objects(town().write(&format!("m/{LEVEL}"), variant));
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
    let mods = town();
    mods.resource("A.scene", r#"{"entities": [{"name": "b", "scene": "m_res/B.scene"}]}"#);
    mods.resource("B.scene", r#"{"extends": "m_res/a.scene"}"#);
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
            connected(r#""handler": "log", "target": "Grond""#),
            "in `Bell`: there is no object `Grond`; did you mean `Ground`?",
        ),
    ];
    for (entities, cause) in cases {
        let refusal = mods.level(&entities).refusal("m");
        assert!(refusal.contains(cause) && refusal.contains(".scene:1:"), "{refusal}");
    }
}

#[test]
fn scenes_that_double_at_each_level_are_refused_at_the_limit() {
    let mods = Mods::with_level(r#"{"name": "a", "scene": "m_res/30.scene"}"#);
    mods.resource("0.scene", "{}");
    for depth in 1..=30 {
        let half = format!(r#"{{"name": "a", "scene": "m_res/{}.scene"}}"#, depth - 1);
        mods.resource(&format!("{depth}.scene"), format!(r#"{{"entities": [{half}, {half}]}}"#));
    }
    assert!(mods.refusal("m").contains("at most 100,000 objects in one scene"));
}

#[test]
fn placed_prefabs_get_ids_that_repeat_and_a_refusal_leaves_nothing() {
    let mods = town();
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
    mods.compiled("placer", code);
    mods.manifest("placer", r#""capabilities": ["spawn"],"#);
    assert_eq!(
        mods.level("").start("m placer").said_by("placer"),
        ["placer#1/Bulb of 4", "placer#2/Bulb of 7"]
    );
}
