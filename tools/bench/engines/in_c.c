/* The game of `bench.idl` in C, as a library that its twin in C# loads. */

#include "bench_host.h"

static tb_host *mods;
static uint64_t tally;

tb_status bench_Thing_first(TB_UNUSED tb_call *call, bench_Thing *out) {
    out->key = 0;
    return TB_OK;
}

tb_status bench_Thing_all(TB_UNUSED tb_call *call, TB_UNUSED tb_List_bench_Thing *out) {
    return TB_OK;
}

tb_status bench_Thing_push(TB_UNUSED tb_call *call, TB_UNUSED bench_Thing self, core_Vec3 force) {
    tally += (uint64_t)(force.x + force.y + force.z);
    return TB_OK;
}

tb_status bench_Thing_exchange(TB_UNUSED tb_call *call, TB_UNUSED bench_Thing self,
                               bench_Place place, bench_Place *out) {
    *out = place;
    return TB_OK;
}

void bench_Tally_add(TB_UNUSED tb_call *call, uint32_t amount) {
    tally += amount;
}

void start(const char *folder) {
    tb_plan *const plan = tb_plan_new(&folder, 1);
    tb_plan_runtime(plan, "wasmtime");
    mods = tb_host_new(TB_SERVER, tb_prepare(plan, bench_Api(), NULL), NULL);
    tb_host_start(mods);
}

/* Has the mod push a thousand times, so often. Returns the tally so far. */
uint64_t run(int repeats) {
    for (int turn = 0; turn < repeats; turn++)
        bench_Emit_pushes(mods);
    tb_host_end_tick(mods);
    return tally;
}
