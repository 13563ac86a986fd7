/* Counts its ticks twice: in a field, and in data of its own. It also makes an object with a
   script. It traps while its setting `traps` is on. */

#include <string.h>
#include <towbar.h>

static int64_t count;

typedef struct {
    int64_t coins;
    /* A copy of `count`, for the test to read. */
    int64_t own;
    /* Only its patch sets this. */
    int64_t edition;
} Book;

static tb_status write_up(void *self, TB_UNUSED world_Object object, TB_UNUSED float dt) {
    bool traps = false;
    TB_TRY(core_Settings_boolean(tb_text("traps"), &traps));
    if (traps) __builtin_trap();
    Book *const book = self;
    book->coins++;
    book->own = ++count;
    return TB_OK;
}

static const tb_component book = {
    .name = "book",
    TB_FIELDS(Book, TB_FIELD(Book, coins), TB_FIELD(Book, own), TB_FIELD(Book, edition)),
    .tick = write_up};

static tb_status start(void) {
    return tb_register(&book);
}
TB_HOOK(core_Hook_start, start);

static tb_status enter(core_EnterReason reason) {
    if (reason != core_EnterReason_new_world) return TB_OK;
    const tb_str id = core_Instance_mod_id();
    world_Blueprint blueprint;
    world_Object scribe;
    TB_TRY(world_Blueprint_load(id, &blueprint));
    const tb_status status = world_Blueprint_spawn(blueprint, id, (core_Vec3){0, 0, 0}, &scribe);
    world_Blueprint_release(blueprint);
    return status;
}
TB_HOOK(core_Hook_enter, enter);

static tb_status save(tb_bytes *out) {
    *out = (tb_bytes){(uint8_t *)&count, sizeof count};
    return TB_OK;
}
TB_HOOK(core_Hook_save, save);

static tb_status load(tb_bytes data, TB_UNUSED tb_str version) {
    if (data.size == sizeof count) memcpy(&count, data.data, sizeof count);
    return TB_OK;
}
TB_HOOK(core_Hook_load, load);
