//! What files say of a mod's types, while that mod comes and goes.

use serde_json::{Value, json};
use towbar::Side;

use crate::subject::{change_to, session};
use crate::support::Scratch;
use crate::support::projects::C;

/// The mod `lock`, which `m` can do without. It patches `Hut`, and sets a number in `m`'s asset.
fn with_lock(entities: &str) -> Scratch {
    let code = r#"#include <towbar.h>
        typedef struct { world_Object door; int64_t turns; } Lock;
        static const tb_component lock = {.name = "lock", TB_FIELDS(Lock, TB_FIELD(Lock, door), TB_FIELD(Lock, turns))};
        static const tb_component key = {.name = "key", TB_FIELDS(Lock, TB_FIELD(Lock, turns))};
        static tb_status start(void) { TB_TRY(tb_register_asset(&key)); return tb_register(&lock); }
        TB_HOOK(core_Hook_start, start);
        static tb_status enter(core_EnterReason reason) {
            world_Asset asset; tb_str json;
            TB_TRY(world_Asset_load(tb_text("m_res/Key.asset"), &asset));
            if (reason == core_EnterReason_new_world) TB_TRY(world_Asset_set(asset, tb_text("/turns"), tb_text("7")));
            TB_TRY(world_Asset_get(asset, tb_text("/turns"), &json));
            tb_info("the key turns %s times", json.data);
            return TB_OK;
        }
        TB_HOOK(core_Hook_enter, enter);"#;
    let scratch = Scratch::with_level(entities);
    scratch.build("lock", C, None, code);
    scratch.manifest("lock", r#""sides": ["server"],"#);
    scratch.write(
        "lock/lock_res/patches/Hut.patch",
        r#"{"components": {"lock.lock": {"door": "Door"}}}"#,
    );
    scratch.manifest("m", r#""optional_dependencies": {"lock": "*"},"#);
    scratch.resource(
        "blueprints/Hut.blueprint",
        r#"{"entities": [{"name": "Door"}, {"name": "Hatch"}]}"#,
    );
    scratch.resource("Key.asset", r#"{"type": "lock.key"}"#);
    scratch
}

/// An object's lock, once the save is loaded with that mod.
fn lock_of(scratch: &Scratch, name: &str) -> Value {
    let ran = scratch.towbar(&format!("run lock m --load s --ticks 1 --json --watch {name}"));
    ran.expect(0).json()["objects"][name]["components"]["lock.lock"].clone()
}

#[test]
fn a_component_that_comes_later_links_within_its_own_scene() {
    let scratch = with_lock(
        r#"{"name": "Door"}, {"name": "Gate", "scene": "m_res/Gate.scene"}, {"name": "Hut", "blueprint": "Hut"}"#,
    );
    let lever = json!({ "name": "Lever", "components": { "lock.lock": { "door": "Door" } } });
    scratch.resource("Gate.scene", &json!({ "entities": [{ "name": "Door" }, lever] }).to_string());
    scratch.run_level("--ticks 1 --save s").expect(0);
    assert_eq!(lock_of(&scratch, "Lever")["door"], "Gate/Door");
    assert_eq!(lock_of(&scratch, "Hut")["door"], "Hut/Door");
}

#[test]
fn a_component_that_an_object_went_without_does_not_return_with_its_mod() {
    let scratch = with_lock(
        r#"{"name": "Hut", "blueprint": "Hut"}, {"name": "Open", "blueprint": "Hut", "components": {"lock.lock": null}}"#,
    );
    scratch.run_level("lock --ticks 1 --save s").expect(0);
    scratch.towbar("run m --load s --save s --ticks 1").expect(0);
    assert_eq!(lock_of(&scratch, "Hut")["door"], "Hut/Door");
    assert_eq!(lock_of(&scratch, "Open"), Value::Null);
}

#[test]
fn files_are_not_held_to_the_saved_layouts_of_a_mod_that_is_away() {
    let scratch = with_lock(r#"{"name": "Hut", "blueprint": "Hut"}"#);
    scratch.run_level("lock --ticks 1 --save s").expect(0);
    scratch
        .resource("blueprints/Vault.blueprint", r#"{"components": {"lock.lock": {"newer": 1}}}"#);
    scratch.resource("Key.asset", r#"{"type": "lock.key", "data": {"newer": 1}}"#);
    scratch.towbar("run m --load s --ticks 1").expect(0).says("m 1.0: no code, running");
}

#[test]
fn a_purge_takes_what_was_set_in_a_mods_asset_of_anothers_type() {
    let scratch = with_lock("");
    scratch.run_level("lock --ticks 1 --save s").expect(0);
    scratch.towbar("run lock m --load s --ticks 1").says("the key turns 7 times");
    scratch.towbar("saves purge s m").expect(0);
    scratch.towbar("run lock m --load s --ticks 1").says("the key turns 0 times");
}

#[test]
fn objects_follow_a_changed_link_of_their_blueprint_but_not_past_an_outer_ones_word() {
    let scratch = with_lock(r#"{"name": "Farm", "blueprint": "Farm"}"#);
    let hut =
        json!({ "name": "Hut", "blueprint": "Hut", "components": { "lock.lock": { "turns": 0 } } });
    scratch.resource("blueprints/Farm.blueprint", &json!({ "entities": [hut] }).to_string());
    let mut game = session(&scratch, "lock m");
    let patch = r#"{"components": {"lock.lock": {"door": "Hatch", "turns": 2}}}"#;
    scratch.write("lock/lock_res/patches/Hut.patch", patch);
    change_to(&mut game, &scratch, "lock m");
    let lock = &game.describe(Side::Server, "Hut").unwrap()["components"]["lock.lock"];
    assert_eq!(*lock, json!({ "door": "Farm/Hut/Hatch", "turns": 0 }));
}

#[test]
fn what_is_kept_for_an_absent_mod_can_be_sent_and_saved() {
    let run = |fields: &str| {
        let scratch = Scratch::with_level(&format!(
            r#"{{"name": "A", "components": {{"lock.lock": {fields}}}}}"#
        ));
        scratch.manifest("m", r#""optional_dependencies": {"lock": "*"},"#);
        let ran = scratch.run_level("--ticks 1 --save s");
        if ran.status == Some(0) { scratch.towbar("run m --load s --ticks 1") } else { ran }
    };
    let nested = |depth: usize| format!(r#"{{"a": {}1{}}}"#, "[".repeat(depth), "]".repeat(depth));
    run(&nested(79)).expect(0);
    run(&nested(80)).says("a component's JSON nests at most 80 deep");
    run(r#"{"$serde_json::private::RawValue": 1}"#).says("is not the name of a field");
}
