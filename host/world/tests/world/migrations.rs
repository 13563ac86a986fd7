//! Assets and links in a save, while their mods change or are away.

use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing};
use towbar_harness::Save;

/// The mod `bank`. It has a shared purse and an object's own, and reads the second by no handle.
fn build_bank(mods: &Mods, fields: &str, file: &str) {
    let code = format!(
        r#"#include <towbar.h>
        typedef struct {{ int64_t gold, coins, fee; }} Purse;
        typedef struct {{ world_Asset purse; }} Safe;
        static const tb_component purse = {{.name = "purse", TB_FIELDS(Purse, {fields})}};
        static const tb_component safe = {{
            .name = "safe", TB_FIELDS(Safe, TB_FIELD(Safe, purse, .asset_type = "purse"))}};
        static tb_status start(void) {{ TB_TRY(tb_register_asset(&purse)); return tb_register(&safe); }}
        TB_HOOK(core_Hook_start, start);
        static tb_status enter(core_EnterReason reason) {{
            world_Asset asset; world_Object object; tb_str shared, own;
            TB_TRY(world_Asset_load(tb_text("bank_res/A.asset"), &asset));
            if (reason == core_EnterReason_new_world) TB_TRY(world_Asset_set(asset, tb_text("/gold"), tb_text("500")));
            TB_TRY(world_Asset_get(asset, tb_text(""), &shared));
            TB_TRY(world_Object_find(tb_text("A"), &object));
            if (reason == core_EnterReason_new_world) {{
                TB_TRY(world_Object_set(object, tb_text("bank.safe"), tb_text("/purse/$data/gold"), tb_text("77")));
            }}
            TB_TRY(world_Object_get(object, tb_text("bank.safe"), tb_text("/purse/$data"), &own));
            tb_info("%s %s", shared.data, own.data);
            return TB_OK;
        }}
        TB_HOOK(core_Hook_enter, enter);"#
    );
    mods.compiled("bank", &code);
    mods.manifest("bank", r#""sides": ["server"],"#);
    mods.write("bank/bank_res/A.asset", format!(r#"{{"type": "bank.purse", "data": {file}}}"#));
}

const FIRST: &str = "TB_FIELD(Purse, gold), TB_FIELD(Purse, fee)";
const RENAMED: &str = r#"TB_FIELD(Purse, coins, .renamed_from = "gold"), TB_FIELD(Purse, fee)"#;

fn with_saved_bank() -> (Mods, Save) {
    let mods =
        Mods::with_level(r#"{"name": "A", "components": {"bank.safe": {"purse": {"$data": {}}}}}"#);
    build_bank(&mods, FIRST, r#"{"fee": 1}"#);
    let save = mods.save("m bank");
    (mods, save)
}

/// What a mod says as the save is loaded, and then saved again.
fn resaved(mods: &Mods, save: &mut Save, ids: &str, id: &str) -> String {
    let mut game = mods.resume(&format!("m {ids}"), save);
    *save = game.after(1).save().unwrap();
    game.said_by(id).join("\n")
}

#[test]
fn what_a_mod_has_set_outlasts_a_change_to_the_file_and_a_failed_migration() {
    let (mods, mut save) = with_saved_bank();
    build_bank(&mods, "TB_FIELD(Purse, gold, TB_RANGE(0, 100)), TB_FIELD(Purse, fee)", "{}");
    assert!(
        resaved(&mods, &mut save, "bank", "bank").contains("does not fit, and is kept as it is")
    );
    build_bank(&mods, FIRST, r#"{"gold": 3, "fee": 2}"#);
    assert_eq!(
        resaved(&mods, &mut save, "bank", "bank"),
        r#"{"gold":500,"fee":2} {"gold":77,"fee":0}"#
    );
}

#[test]
fn an_own_asset_that_no_mod_reads_follows_each_version() {
    let (mods, mut save) = with_saved_bank();
    build_bank(&mods, RENAMED, "{}");
    assert_eq!(
        resaved(&mods, &mut save, "bank", "bank"),
        r#"{"coins":500,"fee":0} {"coins":77,"fee":0}"#
    );
    build_bank(&mods, &format!("TB_FIELD(Purse, coins), {FIRST}"), "{}");
    assert_eq!(
        resaved(&mods, &mut save, "bank", "bank"),
        r#"{"coins":500,"gold":0,"fee":0} {"coins":77,"gold":0,"fee":0}"#
    );
}

#[test]
fn an_update_with_a_broken_file_leaves_the_save_to_the_earlier_version() {
    let (mods, mut save) = with_saved_bank();
    build_bank(&mods, RENAMED, "{}");
    mods.write("bank/bank_res/blueprints/Bad.blueprint", r#"{"extends": "Gone"}"#);
    assert!(resaved(&mods, &mut save, "bank", "bank").contains("Gone"));
    std::fs::remove_dir_all(mods.path("bank/bank_res")).unwrap();
    build_bank(&mods, FIRST, r#"{"fee": 1}"#);
    assert_eq!(
        resaved(&mods, &mut save, "bank", "bank"),
        r#"{"gold":500,"fee":1} {"gold":77,"fee":0}"#
    );
}

#[test]
fn a_shared_asset_follows_each_version_while_its_file_is_away() {
    let (mods, mut save) = with_saved_bank();
    build_bank(&mods, RENAMED, "{}");
    std::fs::remove_dir_all(mods.path("bank/bank_res")).unwrap();
    assert!(resaved(&mods, &mut save, "bank", "bank").contains("A.asset"));
    build_bank(&mods, &format!("TB_FIELD(Purse, coins), {FIRST}"), "{}");
    assert!(resaved(&mods, &mut save, "bank", "bank").starts_with(r#"{"coins":500,"gold":0,"#));
}

#[test]
fn a_file_that_only_the_client_can_judge_keeps_the_server_from_migrating() {
    let (mods, mut save) = with_saved_bank();
    let looks = r#"#include <towbar.h>
        typedef struct { int64_t shine; } Look;
        static const tb_component look = {.name = "look", TB_FIELDS(Look, TB_FIELD(Look, shine))};
        static tb_status start(void) { return tb_register(&look); }
        TB_HOOK(core_Hook_start, start);"#;
    mods.compiled("looks", looks);
    mods.manifest("looks", r#""sides": ["client"],"#);
    mods.write(
        "looks/looks_res/blueprints/Bad.blueprint",
        r#"{"components": {"looks.look": {"shin": 1}}}"#,
    );
    build_bank(&mods, FIRST, "{}");
    mods.manifest("bank", "");
    resaved(&mods, &mut save, "bank", "bank");
    build_bank(&mods, RENAMED, "{}");
    mods.write("bank/mod.json", r#"{"version": "2.0", "dependencies": {"looks": "*"}}"#);
    assert!(resaved(&mods, &mut save, "looks bank", "bank").contains("its data is kept as it is"));
    build_bank(&mods, FIRST, "{}");
    assert_eq!(
        resaved(&mods, &mut save, "bank", "bank"),
        r#"{"gold":500,"fee":0} {"gold":77,"fee":0}"#
    );
}

#[test]
fn a_running_game_does_not_change_to_a_version_that_would_lose_a_value() {
    let (mods, _) = with_saved_bank();
    let mut game = mods.start("bank m");
    build_bank(&mods, "TB_FIELD(Purse, fee)", "{}");
    mods.write("bank/mod.json", r#"{"version": "0.9", "sides": ["server"]}"#);
    let refusal = game.reload(&game.prepared().next(&mods.plan("bank m"))).unwrap_err();
    assert!(refusal.message().contains("its data does not fit"), "{refusal}");
    mods.change(&mut game, "bank m");
    build_bank(&mods, FIRST, "{}");
    mods.change(&mut game, "bank m");
    let last = game.after(1).said_on(Side::Server).pop().unwrap();
    assert_eq!(last, r#"{"gold":500,"fee":0} {"gold":77,"fee":0}"#);
}

const BREEDER: &str = r#"#include <towbar.h>
    static tb_status enter(core_EnterReason reason) {
        world_Blueprint crate; world_Object made;
        if (reason != core_EnterReason_new_world) return TB_OK;
        TB_TRY(world_Blueprint_load(tb_text("Props/Crate"), &crate));
        return world_Blueprint_spawn_with(crate, tb_text("Pet"), (core_Vec3){0, 9, 0}, tb_text("{}"), &made);
    }
    TB_HOOK(core_Hook_enter, enter);"#;

/// It changes what lies beside each link: in its phase, and by writing the whole row.
const OWNER: &str = r#"#include <towbar.h>
    typedef struct { world_Object who; int64_t age; } Bond;
    typedef struct { world_Object best; Bond bond; struct { const world_Object *data; size_t size; } all; } Home;
    static const tb_component bond = {TB_FIELDS(Bond, TB_FIELD(Bond, who), TB_FIELD(Bond, age))};
    static tb_status age(void *own, TB_UNUSED world_Object object, TB_UNUSED float dt) {
        ((Home *)own)->bond.age++;
        return TB_OK;
    }
    static const tb_component home = {.name = "home", .tick = age,
        TB_FIELDS(Home, TB_FIELD(Home, best), TB_FIELD(Home, bond, .group = &bond), TB_LIST(Home, all))};
    static tb_status start(void) { return tb_register(&home); }
    TB_HOOK(core_Hook_start, start);
    static tb_status enter(core_EnterReason reason) {
        world_Object a, pet; Home own; tb_str json;
        TB_TRY(world_Object_find(tb_text("A"), &a));
        TB_TRY(world_Object_find(tb_text("Pet"), &pet));
        if (reason == core_EnterReason_new_world)
            return tb_write_component(a, &home, &(Home){pet, {pet, 0}, {(world_Object[]){a, pet}, 2}});
        TB_TRY(tb_read_component(a, &home, &own));
        if (!pet.handle) {
            own.all.data++;
            own.all.size--;
            TB_TRY(tb_write_component(a, &home, &own));
            own.all.data = (world_Object[]){own.all.data[0], {0}};
            own.all.size = 2;
            return tb_write_component(a, &home, &own);
        }
        TB_TRY(world_Object_get(a, tb_text("owner.home"), tb_text(""), &json));
        tb_info("%s", json.data);
        return TB_OK;
    }
    TB_HOOK(core_Hook_enter, enter);"#;

#[test]
fn links_to_the_objects_of_a_mod_last_while_it_is_away() {
    let mods = Mods::with_level(r#"{"name": "A", "components": {"owner.home": {}}}"#);
    for (id, code) in [("breeder", BREEDER), ("owner", OWNER)] {
        mods.compiled(id, code);
        mods.manifest(id, r#""sides": ["server"], "capabilities": ["spawn"],"#);
    }
    mods.manifest("owner", r#""sides": ["server"], "optional_dependencies": {"breeder": "*"},"#);
    let mut save = mods.save("m breeder owner");
    assert_eq!(resaved(&mods, &mut save, "owner", "owner"), "");
    let home: serde_json::Value =
        serde_json::from_str(&resaved(&mods, &mut save, "breeder owner", "owner")).unwrap();
    let pet = home["best"].as_str().unwrap();
    assert_eq!(
        home,
        serde_json::json!({ "best": pet, "bond": { "who": pet, "age": 2 }, "all": [pet, null] })
    );
}
