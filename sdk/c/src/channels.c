/* A mod's copies of channels. */

#include "towbar.h"

/* The host writes guard words before and after the items. */
enum { GUARD_BYTES = 64 };

bool tb_room_grew(tb_room *room, uint64_t status) {
    if ((uint32_t)status != TB_OK || (room->items && room->size <= room->capacity)) return false;
    uint8_t *const whole = room->items ? room->items - GUARD_BYTES : NULL;
    room->capacity = room->size + room->size / 2;
    room->items =
        (uint8_t *)tb_reallocate(whole, (size_t)room->capacity + GUARD_BYTES + GUARD_BYTES);
    room->items += GUARD_BYTES;
    return true;
}
