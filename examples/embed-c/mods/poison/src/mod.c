/* Hurts every monster once a second. */

#include <towbar.h>

enum { TICK_RATE = 35, DOSE = 5 };

static tb_status server_tick(TB_UNUSED float dt) {
    if (core_Time_tick() % TICK_RATE != TICK_RATE - 1) return TB_OK;
    tb_List_crypt_Monster all;
    TB_TRY(crypt_Monster_all(&all));
    for (size_t at = 0; at < all.size; at++) TB_TRY(crypt_Monster_hurt(all.data[at], DOSE));
    return TB_OK;
}
TB_HOOK(core_Hook_server_tick, server_tick);
