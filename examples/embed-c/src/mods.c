/* What mods may call, and what Towbar's tools may ask. */
#include <stdio.h>
#include <stdlib.h>
#include "crypt.h"

tb_tools *tools;
tb_host *mods;

/* The key is the serial. The host has checked the handle, so the monster is there. */
static Monster *find(crypt_Monster handle) {
    for (Monster *it = world.monsters;; it++)
        if (it->serial == (int32_t)handle.key) return it;
}
tb_status crypt_Monster_all(tb_call *call, tb_List_crypt_Monster *out) {
    crypt_Monster *const all = tb_call_allocate(call, MAX_MONSTERS * sizeof *all);
    *out = (tb_List_crypt_Monster){all, 0};
    for (const Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++)
        if (it->health > 0) all[out->size++].key = (uint64_t)it->serial;
    return TB_OK;
}
tb_status crypt_Monster_health(TB_UNUSED tb_call *call, crypt_Monster self, int32_t *out) {
    *out = find(self)->health;
    return TB_OK;
}
tb_status crypt_Monster_hurt(TB_UNUSED tb_call *call, crypt_Monster self, int32_t amount) {
    if (amount < 1 || amount > 1000) return TB_INVALID_ARGUMENT;
    hurt_monster(find(self), amount);
    return TB_OK;
}

static bool input(TB_UNUSED void *game, const char *name, float strength) {
    int button = 0;
    for (; button < BUTTONS && strcmp(name, button_names[button]) != 0; button++) {
    }
    if (button < BUTTONS) held[button] = strength > 0;
    return button < BUTTONS;
}
static uint64_t hash(TB_UNUSED void *game) { return checksum(&world); }
static void describe(TB_UNUSED void *game, tb_objects *objects) {
    tb_objects_number(objects, "Player", "health", world.health);
    for (const Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++) {
        char name[32];
        snprintf(name, sizeof name, "%s %d", kinds[it->kind].name, (int)it->serial);
        if (it->serial) tb_objects_number(objects, name, "health", it->health);
    }
}
static bool save(TB_UNUSED void *game, tb_save_writer *writer) {
    const Bytes bytes = pack_game();
    tb_save_writer_add(writer, bytes.data, bytes.size);
    free(bytes.data);
    return bytes.size > 0;
}
static bool load(TB_UNUSED void *game, const uint8_t *data, size_t size) {
    return unpack_game(data, size);
}

bool open_mods(void) {
    tools = tb_tools_new();
    tb_tools_on_input(tools, input);
    tb_tools_on_hash(tools, hash);
    tb_tools_on_describe(tools, describe);
    tb_tools_on_saves(tools, save, load);
    tb_options *const options = tb_options_new();
    tb_options_tick_rate(options, TICK_RATE);
    const tb_plan *const plan = tb_catalog_plan(tb_catalog_open_default("crypt"));
    mods = tb_host_new(TB_SERVER, tb_tools_prepare(tools, plan, crypt_Api(), options), NULL);
    return mods;
}
bool append_blob(Bytes *bytes, tb_blob *blob) {
    if (blob) append(bytes, tb_blob_data(blob), tb_blob_size(blob));
    const bool was_there = blob;
    tb_blob_free(blob);
    return was_there;
}
