#include <towbar.h>

static tb_status pass(notes_Note note, uint8_t hops, notes_Note *out) {
    notes_Stamp stamp = {hops};
    uint32_t sent;
    if (note.due.present && note.due.value == 0) return tb_fail("it is overdue");
    if (notes_Desk_pass(note, hops + 1, out) != TB_NOT_FOUND) return tb_fail("it was there");
    TB_TRY(first_FirstStamps_send((tb_Slice_notes_Stamp){&stamp, 1}, &sent));
    *out = note;
    out->text = tb_format("%s, C after %d", note.text.data, hops);
    return TB_OK;
}
TB_HOOK(first_Hook_first_desk_pass, pass);

static tb_status start_a_sale(TB_UNUSED float dt) {
    const notes_Payment asked = {notes_Payment_coins, {.coins = 10}};
    first_SellingEvent sale;
    TB_TRY(first_Send_selling(tb_text(core_Time_tick() ? "moon" : "hat"), asked, &sale));
    tb_info("%s for %d after %zu, cancelled: %d", sale.item.data, (int)sale.price.as.coins,
            sale.seen.size, sale.cancelled);
    return TB_OK;
}
TB_HOOK(core_Hook_server_tick, start_a_sale);
