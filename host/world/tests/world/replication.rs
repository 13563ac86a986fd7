//! A client follows whatever the server allows a mod, and has the mod pay for its own work.

use towbar_fixtures::{ModFolder, Mods, Playing};
use towbar_world::quotas::WORLD_MEMORY;

/// What the mod `h` logs.
fn said(code: &str, ticks: u32) -> String {
    let code = format!(
        r#"#include <towbar.h>
        static tb_status spawn(const char *components, world_Object *made) {{
            world_Blueprint bare;
            TB_TRY(world_Blueprint_load(tb_text("Bare"), &bare));
            TB_TRY(world_Blueprint_spawn_with(bare, tb_text("A"), (core_Vec3){{0}}, tb_text(components), made));
            world_Blueprint_release(bare);
            return TB_OK;
        }}
        {code}
        TB_HOOK(core_Hook_server_tick, tick);"#
    );
    let mods = Mods::with_level("").with_quota(&WORLD_MEMORY, 64);
    mods.compiled("h", &code);
    mods.manifest("h", r#""capabilities": ["spawn"], "limits": {"fuel": 100000000},"#);
    mods.write("h/h_res/blueprints/Bare.blueprint", "{}");
    let mut game = mods.start("m h");
    assert_eq!(game.after(ticks).mods_that_are_out(), [].into());
    game.said_by("h").join("\n")
}

#[test]
fn a_client_that_is_full_passes_over_a_row() {
    let code = r#"typedef struct { struct { const tb_str *data; size_t size; } lines; } Job;
        static char line[4000];
        static tb_str lines[60];
        static tb_status use_up(void *own, TB_UNUSED world_Object object) {
            if (core_Instance_side() == core_Side_server) ((Job *)own)->lines.size = 0;
            return TB_OK;
        }
        static const tb_component job = {.name = "job", TB_FIELDS(Job, TB_LIST(Job, lines)),
            .defaults = &(const Job){{lines, 60}}, .created = use_up};
        static tb_status start(void) {
            for (int at = 0; at < 60; at++) lines[at] = (tb_str){line, sizeof line};
            return tb_register(&job);
        }
        TB_HOOK(core_Hook_start, start);
        static tb_status tick(TB_UNUSED float dt) { world_Object made; return spawn("{\"h.job\": {}}", &made); }"#;
    let said = said(code, 280);
    let refusal = "the server's `h.job` was refused: a mod has at most 64 MiB of components";
    assert!(said.starts_with(refusal), "{said}");
}

#[test]
fn a_chain_that_loses_its_tail_has_room_for_a_head_in_the_same_tick() {
    let code = r#"static world_Object chain[65];
        static tb_status cut(TB_UNUSED tb_str timer) { return world_Object_despawn(chain[64]); }
        TB_HOOK(world_Hook_timer_fired, cut);
        static tb_status tick(TB_UNUSED float dt) {
            if (core_Time_tick() > 0) return world_Object_set_parent(chain[1], chain[0]);
            for (int at = 0; at < 65; at++) TB_TRY(spawn("{}", &chain[at]));
            for (int at = 2; at < 65; at++) TB_TRY(world_Object_set_parent(chain[at], chain[at - 1]));
            return world_Timers_start(tb_text("cut"), 0.001f, false);
        }"#;
    assert_eq!(said(code, 3), "");
}

#[test]
fn a_rotation_that_a_mod_can_give_is_one_that_can_be_sent_and_stored() {
    let code = r#"typedef struct { int64_t coins; core_Quat facing; } Purse;
        typedef struct { world_Asset purse; } Safe;
        static const tb_component purse = {.name = "purse", TB_FIELDS(Purse, TB_FIELD(Purse, coins), TB_FIELD(Purse, facing))};
        static const tb_component safe = {.name = "safe", TB_FIELDS(Safe, TB_REPLICATED(Safe, purse, .asset_type = "purse"))};
        static tb_status start(void) { TB_TRY(tb_register_asset(&purse)); return tb_register(&safe); }
        TB_HOOK(core_Hook_start, start);
        static tb_status tick(TB_UNUSED float dt) {
            world_Object made; Safe own; world_Asset stored;
            if (core_Time_tick() > 0) return TB_OK;
            TB_TRY(spawn("{\"h.safe\": {\"purse\": {\"$data\": {}}}}", &made));
            TB_TRY(tb_read_component(made, &safe, &own));
            if (tb_write_asset(own.purse, &purse, &(Purse){1, {0, 9, 0, 0}})) tb_info("%s", tb_error_message().data);
            TB_TRY(tb_write_asset(own.purse, &purse, &(Purse){.coins = 500}));
            TB_TRY(world_Asset_save(own.purse, tb_text("kept")));
            return world_Asset_load_saved(tb_text("kept"), &stored);
        }
        static tb_status show(TB_UNUSED float dt) {
            world_Object object; tb_str json;
            if (core_Time_tick() != 1) return TB_OK;
            TB_TRY(world_Object_find(tb_text("A"), &object));
            TB_TRY(world_Object_get(object, tb_text("h.safe"), tb_text("/purse/$data"), &json));
            tb_info("%s", json.data);
            return TB_OK;
        }
        TB_HOOK(core_Hook_client_tick, show);"#;
    assert_eq!(
        said(code, 2),
        "Asset.set_row: `facing` has four numbers that are not a rotation\n\
         {\"coins\":500,\"facing\":[0.0,0.0,0.0,1.0]}"
    );
}
