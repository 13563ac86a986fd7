/* The least that a game does for the tools. */

#include "bare_host.h"

int main(void) {
    tb_tools *const tools = tb_tools_new();
    const tb_plan *const plan = tb_catalog_plan(tb_catalog_open_default("bare"));
    tb_host *const mods =
        tb_host_new(TB_SERVER, tb_tools_prepare(tools, plan, bare_Api(), NULL), NULL);
    tb_host_start(mods);
    while (tb_tools_next_tick(tools, mods)) {
        tb_host_tick(mods, tb_tick_seconds());
    }
    return tb_host_free(mods);
}
