/* It does what `act` says, and answers the game's other hooks as its setting `role` says. */

#include <towbar.h>

/* What a turn of the loop in `burn` costs, roughly. */
enum { TURN_FUEL = 12 };

static char role[16];
static int acts;

static bool is(tb_str text, const char *word) {
    return text.size == strlen(word) && !memcmp(text.data, word, text.size);
}

static bool plays(const char *word) {
    return !strcmp(role, word);
}

/* Less than 0 is for ever. */
static void burn(int64_t fuel) {
    for (volatile int64_t turn = 0; fuel < 0 || turn < fuel / TURN_FUEL; turn = turn + 1) {
    }
}

static tb_status start(void) {
    tb_str chosen;
    TB_TRY(core_Settings_text(tb_text("role"), &chosen));
    memcpy(role, chosen.data, chosen.size < sizeof role ? chosen.size : 0);
    return TB_OK;
}
TB_HOOK(core_Hook_start, start);

static tb_status may_hurt(arena_Beast beast, int32_t amount, bool *out) {
    if (plays("trap")) __builtin_trap();
    if (plays("spin")) burn(-1);
    if (plays("heavy")) burn(2000000);
    if (plays("echo")) arena_Beast_hurt(beast, amount + 1);
    if (!plays("heavy")) tb_info("asked about %d", (int)amount);
    *out = !plays("veto");
    return TB_OK;
}
TB_HOOK(arena_Hook_may_hurt, may_hurt);

static tb_status on_hurt(arena_Beast beast, int32_t amount) {
    if (plays("heavy")) return TB_OK;
    if (plays("again")) return arena_Beast_hurt(beast, amount), TB_OK;
    if (plays("reaper")) TB_TRY(arena_Beast_remove(beast));
    tb_info("heard of %d", (int)amount);
    return TB_OK;
}
TB_HOOK(arena_Hook_on_hurt, on_hurt);

static tb_status hurt_often(arena_Beast beast, int64_t count) {
    int done = 0;
    while (done < count && arena_Beast_hurt(beast, 1) == TB_OK)
        done++;
    tb_info("%s", done == count ? "hurt it" : "was refused");
    return TB_OK;
}

static tb_status show_marks(void) {
    tb_List_arena_Beast marked;
    TB_TRY(arena_Beast_with_mod_data(&marked));
    for (size_t at = 0; at < marked.size; at++) {
        uint64_t id = 0;
        tb_bytes data;
        TB_TRY(arena_Beast_lasting_id(marked.data[at], &id));
        TB_TRY(arena_Beast_mod_data(marked.data[at], &data));
        tb_info("%d has %.*s", (int)id, (int)data.size, (const char *)data.data);
    }
    return TB_OK;
}

static tb_status list_files(void) {
    tb_List_str paths;
    TB_TRY(core_Resources_list(tb_text("MAPS/"), &paths));
    for (size_t at = 0; at < paths.size; at++)
        tb_info("%.*s", (int)paths.data[at].size, paths.data[at].data);
    return TB_OK;
}

static tb_status act(tb_str what, int64_t number) {
    static uint8_t zeros[1 << 20];
    tb_List_arena_Beast all;
    TB_TRY(arena_Beast_all(&all));
    acts++;
    if (is(what, "burn")) return burn(number), TB_OK;
    if (is(what, "hurt")) return hurt_often(all.data[0], number);
    if (is(what, "marks")) return show_marks();
    if (is(what, "files")) return list_files();
    if (is(what, "mark"))
        return arena_Beast_set_mod_data(all.data[number],
                                        (tb_bytes){(const uint8_t *)role, strlen(role)});
    if (is(what, "load")) {
        const bool fits =
            arena_Beast_set_mod_data(all.data[0], (tb_bytes){zeros, (size_t)number}) == TB_OK;
        tb_info("%s", fits ? "it fits" : "it is too much");
    } else if (is(what, "find")) {
        arena_Beast found;
        TB_TRY(arena_Beast_with_lasting_id((uint64_t)number, &found));
        tb_info("%s", found.handle ? "it is there" : "it is gone");
    } else if (is(what, "clock")) {
        tb_info("act %d, tick %d, %d ms", acts, (int)core_Time_tick(),
                (int)(core_Time_seconds() * 1000));
    } else {
        tb_str answer;
        TB_TRY(arena_Engine_ask(what, &answer));
        tb_info("%.*s", (int)answer.size, answer.data);
    }
    return TB_OK;
}
TB_HOOK(arena_Hook_act, act);

static tb_status build_level(int64_t fuel) {
    burn(fuel);
    return TB_OK;
}
TB_HOOK(arena_Hook_build_level, build_level);
