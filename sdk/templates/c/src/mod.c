#include <towbar.h>

/* The server and the client each have their own copy of a static. */
static unsigned seconds;

static tb_status start(void) {
    tb_info("hello from the %s", core_Instance_side() == core_Side_server ? "server" : "client");
    return TB_OK;
}
TB_HOOK(core_Hook_start, start);

static tb_status server_tick(TB_UNUSED float dt) {
    if (core_Time_tick() % 60 == 59) tb_info("%u s of play", ++seconds);
    return TB_OK;
}
TB_HOOK(core_Hook_server_tick, server_tick);
