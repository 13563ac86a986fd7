/* The least that a game does for the tools. Its argument names a mistake to make. */

#include <stdlib.h>
#include <string.h>

#include "bare_host.h"

int main(int count, char **arguments) {
    const char *const mistake = count > 1 ? arguments[1] : "";
    tb_tools *const tools = tb_tools_new();
    const tb_plan *const plan = tb_catalog_plan(tb_catalog_open_default("bare"));
    tb_host *const mods =
        tb_host_new(TB_SERVER, tb_tools_prepare(tools, plan, bare_Api(), NULL), NULL);
    if (strcmp(mistake, "no-start") != 0) {
        tb_host_start(mods);
    }
    while (tb_tools_next_tick(tools, mods)) {
        tb_host_tick(mods, tb_tick_seconds());
    }
    if (strcmp(mistake, "late-crash") == 0) {
        abort();
    }
    for (volatile bool hangs = strcmp(mistake, "late-hang") == 0; hangs;) {
    }
    return tb_host_free(mods);
}
