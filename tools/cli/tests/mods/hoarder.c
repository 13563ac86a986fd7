/* Has some of each kind of state: an object, fields, a timer, random numbers, a resource, and a
   count of its own that it hands over. Its setting `flaw` makes it go wrong. */

#include <string.h>
#include <towbar.h>

static int64_t count;
static world_Blueprint crate;

static bool has_flaw(const char *name) {
    tb_str flaw;
    return core_Settings_text(tb_text("flaw"), &flaw) == TB_OK && strcmp(flaw.data, name) == 0;
}

typedef struct {
    int64_t coins;
} Sack;

static tb_status fill(void *self, TB_UNUSED world_Object object, TB_UNUSED float dt) {
    Sack *const sack = self;
    sack->coins += ++count + (int64_t)(core_Random_bits() % 10);
    return TB_OK;
}

static tb_status created(TB_UNUSED void *self, TB_UNUSED world_Object object) {
    tb_info("created");
    return TB_OK;
}

static const tb_component sack = {
    .name = "sack", TB_FIELDS(Sack, TB_REPLICATED(Sack, coins)), .created = created, .tick = fill};

static tb_status start(void) {
    TB_TRY(tb_register(&sack));
    const bool is_server = core_Instance_side() == core_Side_server;
    if (has_flaw(is_server ? "server" : "client")) {
        TB_TRY(core_Storage_set(tb_text("left"), tb_text("behind")));
        return tb_fail("it will not start");
    }
    if (has_flaw("traps")) __builtin_trap();
    return TB_OK;
}
TB_HOOK(core_Hook_start, start);

static tb_status enter(core_EnterReason reason) {
    tb_info("entered for reason %d with %d", (int)reason, (int)count);
    TB_TRY(world_Blueprint_load(tb_text("Props/Crate"), &crate));
    if (core_Instance_side() == core_Side_client || reason != core_EnterReason_new_world) {
        return TB_OK;
    }
    world_Object hoard;
    const tb_str components = tb_text("{\"hoarder.sack\": {}}");
    const core_Vec3 above = {20, 3, 0};
    TB_TRY(world_Blueprint_spawn_with(crate, tb_text("Hoard"), above, components, &hoard));
    return world_Timers_start(tb_text("bonus"), 0.25f, true);
}
TB_HOOK(core_Hook_enter, enter);

static tb_status timer_fired(TB_UNUSED tb_str name) {
    count += 1000;
    return TB_OK;
}
TB_HOOK(world_Hook_timer_fired, timer_fired);

static tb_status save(tb_bytes *out) {
    if (has_flaw("mute")) return tb_fail("it cannot say");
    *out = (tb_bytes){(uint8_t *)&count, has_flaw("forgets") ? 0 : sizeof count};
    return TB_OK;
}
TB_HOOK(core_Hook_save, save);

static tb_status load(tb_bytes data, tb_str version) {
    const bool is_shy = has_flaw("shy") && core_Instance_side() == core_Side_client;
    if (is_shy || has_flaw("picky")) return tb_fail("%s is too old", version.data);
    if (data.size == sizeof count) memcpy(&count, data.data, sizeof count);
    return TB_OK;
}
TB_HOOK(core_Hook_load, load);

static tb_status stop(void) {
    if (crate.handle) world_Blueprint_release(crate);
    return TB_OK;
}
TB_HOOK(core_Hook_stop, stop);
