//! What files say of a mod's types, while that mod comes and goes.

use serde_json::{Value, json};
use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing, Yard};
use towbar_harness::Save;

/// The mod `lock`, which `m` can do without. It patches `Hut`, and sets a number in `m`'s asset.
fn with_lock(entities: &str) -> Mods {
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
    let mods = Mods::with_level(entities);
    mods.compiled("lock", code);
    mods.manifest("lock", r#""sides": ["server"],"#);
    mods.write(
        "lock/lock_res/patches/Hut.patch",
        r#"{"components": {"lock.lock": {"door": "Door"}}}"#,
    );
    mods.manifest("m", r#""optional_dependencies": {"lock": "*"},"#);
    mods.resource(
        "blueprints/Hut.blueprint",
        r#"{"entities": [{"name": "Door"}, {"name": "Hatch"}]}"#,
    );
    mods.resource("Key.asset", r#"{"type": "lock.key"}"#);
    mods
}

/// An object's lock, once the save is loaded with that mod.
fn lock_of(mods: &Mods, save: &Save, name: &str) -> Value {
    let object = mods.resume("lock m", save).after(1).describe(Side::Server, name);
    object.unwrap()["components"]["lock.lock"].clone()
}

#[test]
fn a_component_that_comes_later_links_within_its_own_scene() {
    let mods = with_lock(
        r#"{"name": "Door"}, {"name": "Gate", "scene": "m_res/Gate.scene"}, {"name": "Hut", "blueprint": "Hut"}"#,
    );
    let lever = json!({ "name": "Lever", "components": { "lock.lock": { "door": "Door" } } });
    mods.resource("Gate.scene", json!({ "entities": [{ "name": "Door" }, lever] }).to_string());
    let save = mods.save("m");
    assert_eq!(lock_of(&mods, &save, "Lever")["door"], "Gate/Door");
    assert_eq!(lock_of(&mods, &save, "Hut")["door"], "Hut/Door");
}

#[test]
fn a_component_that_an_object_went_without_does_not_return_with_its_mod() {
    let mods = with_lock(
        r#"{"name": "Hut", "blueprint": "Hut"}, {"name": "Open", "blueprint": "Hut", "components": {"lock.lock": null}}"#,
    );
    let save = mods.save("m lock");
    let save = mods.resume("m", &save).after(1).save().unwrap();
    assert_eq!(lock_of(&mods, &save, "Hut")["door"], "Hut/Door");
    assert_eq!(lock_of(&mods, &save, "Open"), Value::Null);
}

#[test]
fn files_are_not_held_to_the_saved_layouts_of_a_mod_that_is_away() {
    let mods = with_lock(r#"{"name": "Hut", "blueprint": "Hut"}"#);
    let save = mods.save("m lock");
    mods.resource("blueprints/Vault.blueprint", r#"{"components": {"lock.lock": {"newer": 1}}}"#);
    mods.resource("Key.asset", r#"{"type": "lock.key", "data": {"newer": 1}}"#);
    assert_eq!(mods.resume("m", &save).after(1).mods_that_are_out(), [].into());
}

#[test]
fn a_purge_takes_what_was_set_in_a_mods_asset_of_anothers_type() {
    let mods = with_lock("");
    let save = mods.save("m lock");
    mods.resume("lock m", &save).says("the key turns 7 times");
    let save = save.without::<Yard>(&["m"]).unwrap();
    mods.resume("lock m", &save).says("the key turns 0 times");
}

#[test]
fn objects_follow_a_changed_link_of_their_blueprint_but_not_past_an_outer_ones_word() {
    let mods = with_lock(r#"{"name": "Farm", "blueprint": "Farm"}"#);
    let hut =
        json!({ "name": "Hut", "blueprint": "Hut", "components": { "lock.lock": { "turns": 0 } } });
    mods.resource("blueprints/Farm.blueprint", json!({ "entities": [hut] }).to_string());
    let mut game = mods.start("lock m");
    let patch = r#"{"components": {"lock.lock": {"door": "Hatch", "turns": 2}}}"#;
    mods.write("lock/lock_res/patches/Hut.patch", patch);
    mods.change(&mut game, "lock m");
    let lock = &game.describe(Side::Server, "Hut").unwrap()["components"]["lock.lock"];
    assert_eq!(*lock, json!({ "door": "Farm/Hut/Hatch", "turns": 0 }));
}

#[test]
fn what_is_kept_for_an_absent_mod_can_be_sent_and_saved() {
    let run = |fields: &str| {
        let mods = Mods::with_level(&format!(
            r#"{{"name": "A", "components": {{"lock.lock": {fields}}}}}"#
        ));
        mods.manifest("m", r#""optional_dependencies": {"lock": "*"},"#);
        let mut game = mods.try_start(&mods.plan("m"), None).map_err(|it| it.to_string())?;
        Ok::<_, String>(
            mods.resume("m", &game.after(1).save().unwrap()).after(1).mods_that_are_out(),
        )
    };
    let nested = |depth: usize| format!(r#"{{"a": {}1{}}}"#, "[".repeat(depth), "]".repeat(depth));
    assert_eq!(run(&nested(79)), Ok([].into()));
    for (fields, cause) in [
        (&*nested(80), "a component's JSON nests at most 80 deep"),
        (r#"{"$serde_json::private::RawValue": 1}"#, "is not the name of a field"),
    ] {
        assert!(run(fields).unwrap_err().contains(cause));
    }
}
