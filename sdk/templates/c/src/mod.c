#include <towbar.h>

/* The server and the client each have their own copy of a static. A static is not in a saved game
   unless the hooks `save` and `load` carry it. */

static tb_status start(void) {
    tb_info("hello from the %s", core_Instance_side() == core_Side_server ? "server" : "client");
    return TB_OK;
}
TB_HOOK(core_Hook_start, start);

static tb_status server_tick(TB_UNUSED float dt) {
    const uint64_t ticks = core_Time_tick() + 1;
    if (ticks % 60 == 0) tb_info("%u s of play", (unsigned)(ticks / 60));
    return TB_OK;
}
TB_HOOK(core_Hook_server_tick, server_tick);
