#include <inttypes.h>

#include "scenario.h"

static tb_status check_slots(lab_Thing heir, core_Slot stale) {
    tb_Option_core_Slot slot;
    lab_Thing found;
    TB_TRY(lab_Spots_slot_of(heir, &slot));
    TB_TRY(lab_Spots_object_in(slot.value, &found));
    check("slot", slot.value.index == stale.index && found.handle == heir.handle);
    TB_TRY(lab_Spots_object_in(stale, &found));
    check("stale slot", !found.handle);
    return TB_OK;
}

static tb_status heat_spots(void) {
    tb_Slice_lab_Spot all;
    tb_Slice_u32 generations;
    TB_TRY(lab_Spots_fetch(&all));
    TB_TRY(lab_Spots_generations(&generations));
    for (size_t at = 0; at < all.size; at++) {
        all.data[at].at.y = -2;
        all.data[at].heat += generations.data[at];
    }
    refused(lab_Spots_store((tb_Slice_lab_Spot){all.data + 1, all.size - 1}), TB_INVALID_ARGUMENT);
    return lab_Spots_store(all);
}

static tb_status use_channels(lab_Thing heir, core_Slot stale) {
    tb_Slice_lab_Ping pings;
    lab_Ping mine[] = {{7}, {8}};
    uint32_t sent;
    TB_TRY(check_slots(heir, stale));
    TB_TRY(heat_spots());
    TB_TRY(lab_Pings_receive(&pings));
    for (size_t at = 0; at < pings.size; at++) {
        tb_info("ping %" PRIu64, pings.data[at].number);
    }
    TB_TRY(lab_Pings_send((tb_Slice_lab_Ping){mine, 2}, &sent));
    tb_info("sent %u", sent);
    return TB_OK;
}
TB_HOOK(lab_Hook_use_channels, use_channels);
