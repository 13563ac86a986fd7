/* Run it in a terminal, in the folder that has crypt.dat. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "crypt.h"

static int fail(const char *why) {
    fprintf(stderr, "crypt: %s\n", why);
    return 2;
}

int main(int count, char **arguments) {
    const char *floor = "1";
    uint32_t seed = (uint32_t)time(NULL);
    bool is_hard = false;
    for (int at = 1; at < count; at++) {
        if (!strcmp(arguments[at], "--hard")) {
            is_hard = true;
        } else if (!strcmp(arguments[at], "--floor") && at + 1 < count) {
            floor = arguments[++at];
        } else if (!strcmp(arguments[at], "--seed") && at + 1 < count) {
            seed = (uint32_t)strtoul(arguments[++at], NULL, 10);
        } else {
            return fail("the options are --hard, --floor N and --seed N");
        }
    }
    if (!open_archive("crypt.dat")) return fail("cannot read crypt.dat");
    if (!open_mods()) return fail(tb_last_error());
    const bool has_player = !tb_tools_is_driving(tools);
    if (!has_player) save_path = NULL; /* A tool's game must not replace the player's save. */
    seed = (uint32_t)tb_tools_seed(tools, seed);
    if (tb_tools_level(tools)) floor = tb_tools_level(tools);
    if (!new_game((int32_t)strtol(floor, NULL, 10), seed, is_hard)) return fail("no such floor");

    if (has_player) open_screen();
    while (!must_quit && tb_tools_next_tick(tools, mods)) {
        if (has_player) wait_for_tick(), read_keys();
        run_menu();
        if (!is_paused) run_tick();
        tb_host_update(mods, 1.0F / TICK_RATE);
        for (const tb_log_line *line; (line = tb_host_next_log(mods));) say(line->printable);
        if (has_player) draw();
    }
    return tb_host_free(mods);
}
