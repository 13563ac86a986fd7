#include <float.h>

#include "scenario.h"

static lab_Thing thing;
static tb_subscription second;

static tb_status first_tick(void) {
    lab_Thing anchor;
    uint32_t number;
    TB_TRY(lab_Thing_make(tb_text("anchor"), &anchor));
    TB_TRY(values(anchor));
    TB_TRY(shapes(anchor));
    TB_TRY(calls(anchor));
    refused(lab_Bench_refuse(&number), TB_NOT_FOUND);
    refused(lab_Bench_client_only(), TB_WRONG_SIDE);
    refused(lab_Bench_secret(&number), TB_MISSING_CAPABILITY);
    TB_TRY(classes());
    TB_TRY(resources());
    TB_TRY(lab_Thing_make(tb_text("watched"), &thing));
    TB_TRY(watch(thing, "first", NULL));
    TB_TRY(watch(thing, "second", &second));
    TB_TRY(watch(thing, "third", NULL));
    TB_TRY(lab_Bench_signal(5));
    tb_info("signalled");
    return TB_OK;
}

static tb_status server_tick(TB_UNUSED float dt) {
    uint32_t number;
    switch (core_Time_tick()) {
    case 0:
        return first_tick();
    case 1:
        tb_cancel(second);
        return TB_OK;
    case 2:
        TB_TRY(lab_Thing_destroy(thing));
        refused(watch(thing, "late", NULL), TB_DEAD_HANDLE);
        return TB_OK;
    case 3:
        return lab_Thing_forget();
    default:
        return lab_Bench_refuse(&number);
    }
}
TB_HOOK(core_Hook_server_tick, server_tick);

static tb_status on_signal(uint32_t number) {
    tb_info("signal %u", number);
    return TB_OK;
}
TB_HOOK(lab_Hook_on_signal, on_signal);

static tb_status on_gift(lab_Token token) {
    uint32_t value;
    TB_TRY(lab_Token_value(token, &value));
    tb_info("gift %u", value);
    return lab_Token_release(token);
}
TB_HOOK(lab_Hook_on_gift, on_gift);

static tb_status describe(int8_t small, lab_Tree tree, lab_Thing visitor, tb_str label,
                          double large, tb_List_str *out) {
    check("hook", large == DBL_MAX && tree.at.z == 3.0f && !tree.note.present);
    tb_str *const lines = tb_scratch(4 * sizeof(tb_str));
    lines[0] = tree.name;
    TB_TRY(lab_Thing_name(visitor, &lines[1]));
    lines[2] = tb_format("%d %d %zu", small, tree.rows.data[0].data[0], label.size);
    lines[3] = tb_text("");
    *out = (tb_List_str){lines, 4};
    return TB_OK;
}
TB_HOOK(lab_Hook_describe, describe);

static tb_status vote(uint32_t round, bool *out) {
    *out = round == 1;
    return round == 2 ? tb_fail("Undecided") : TB_OK;
}
TB_HOOK(lab_Hook_vote, vote);
