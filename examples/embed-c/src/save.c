/* A save is a mark, a checksum, the world, and then the mods' part. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypt.h"

typedef struct {
    char mark[8];
    uint64_t checksum;
    World world;
} Save;

const char *save_path = "crypt.sav";

uint64_t checksum(const World *summed) {
    uint64_t sum = 0;
    for (size_t at = 0; at < sizeof *summed; at++) {
        sum = (sum + ((const uint8_t *)summed)[at] + 1) * 0x9E3779B97F4A7C15U;
        sum ^= sum >> 29;
    }
    return sum;
}

Bytes pack_game(void) {
    static Save save = {.mark = "CRYPT 1"};
    save.world = world;
    save.checksum = checksum(&world);
    Bytes bytes = {0};
    append(&bytes, &save, sizeof save);
    if (!append_blob(&bytes, tb_host_save(mods))) free(bytes.data), bytes = (Bytes){0};
    return bytes;
}

bool unpack_game(const uint8_t *data, size_t size) {
    Save save;
    if (size < sizeof save) return false;
    memcpy(&save, data, sizeof save);
    if (memcmp(save.mark, "CRYPT 1", sizeof save.mark) != 0) return false;
    if (save.checksum != checksum(&save.world) || !is_sound(&save.world)) return false;
    size -= sizeof save; /* A save from before the game had mods ends here. */
    if (size ? tb_host_load_game(mods, data + sizeof save, size) : tb_host_new_game(mods))
        return false;
    world = save.world;
    return tb_host_start(mods) == TB_OK;
}

/* The last save stays whole until the new one is. */
bool save_game(void) {
    char draft[1024];
    if (!save_path || snprintf(draft, sizeof draft, "%s.new", save_path) >= (int)sizeof draft) {
        return false;
    }
    FILE *const file = fopen(draft, "wb");
    if (!file) return false;
    const Bytes bytes = pack_game();
    const bool is_written = bytes.data && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    free(bytes.data);
    return fclose(file) == 0 && is_written && rename(draft, save_path) == 0;
}

bool load_game(void) {
    const Bytes bytes = save_path ? read_whole(save_path) : (Bytes){0};
    const bool is_loaded = bytes.data && unpack_game(bytes.data, bytes.size);
    free(bytes.data);
    return is_loaded;
}
