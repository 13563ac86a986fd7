/* Owns a crate, reports changed settings, and kills the process when its setting `crash` is on. */

#include <towbar.h>

static tb_status enter(core_EnterReason reason) {
    tb_info("entered for reason %d", (int)reason);
    if (core_Instance_side() == core_Side_client || reason != core_EnterReason_new_world) {
        return TB_OK;
    }
    world_Blueprint blueprint;
    world_Object crate;
    TB_TRY(world_Blueprint_load(tb_text("Props/Crate"), &blueprint));
    const core_Vec3 above = {20, 50, 0};
    const tb_status status = world_Blueprint_spawn(blueprint, tb_text("Kept"), above, &crate);
    world_Blueprint_release(blueprint);
    return status;
}
TB_HOOK(core_Hook_enter, enter);

static tb_status setting_changed(tb_str name) {
    tb_info("%s has changed", name.data);
    return TB_OK;
}
TB_HOOK(core_Hook_setting_changed, setting_changed);

static tb_status server_tick(TB_UNUSED float dt) {
    bool crashes = false;
    TB_TRY(core_Settings_boolean(tb_text("crash"), &crashes));
    if (crashes) __builtin_trap();
    return TB_OK;
}
TB_HOOK(core_Hook_server_tick, server_tick);
