/* Values that hold others in more ways than a list does, and calls that are more than plain. */

#include "scenario.h"

static tb_status variants(lab_Thing anchor) {
    lab_Target back;
    TB_TRY(lab_Echo_target((lab_Target){.which = lab_Target_nothing}, &back));
    check("variant", back.which == lab_Target_nothing);
    TB_TRY(lab_Echo_target((lab_Target){lab_Target_point, {.point = {0, 1, 0}}}, &back));
    check("variant", back.which == lab_Target_point && back.as.point.y == 1);
    TB_TRY(lab_Echo_target((lab_Target){lab_Target_thing, {.thing = anchor}}, &back));
    check("variant", back.which == lab_Target_thing && back.as.thing.handle == anchor.handle);
    TB_TRY(lab_Echo_target((lab_Target){lab_Target_named, {.named = tb_text("é")}}, &back));
    check("variant", back.which == lab_Target_named && same_text(back.as.named, tb_text("é")));
    return TB_OK;
}

static tb_status recursion(void) {
    const lab_Tech cart = {.name = tb_text("cart")}, axe = {.name = tb_text("axe")};
    lab_Tech back, chain[71] = {{tb_text("wheel"), {&cart, 1}, &axe}};
    TB_TRY(lab_Echo_tech(chain[0], &back));
    check("recursion", same_text(back.unlocks.data[0].name, cart.name) &&
                           same_text(back.needs->name, axe.name) && !back.needs->needs);
    for (size_t at = 1; at < 71; at++) {
        chain[at].needs = &chain[at - 1];
    }
    refused(lab_Echo_tech(chain[70], &back), TB_INVALID_ARGUMENT);
    return TB_OK;
}

static tb_status dynamic(lab_Thing anchor) {
    const core_Any object = {core_Any_object, {.object = lab_Thing_To_any(anchor)}};
    const tb_Entry_core_Any_core_Any entry = {{core_Any_integer, {.integer = 1}},
                                              {core_Any_text, {.text = tb_text("one")}}};
    const core_Any all[] = {
        {.which = core_Any_nothing},
        {core_Any_boolean, {.boolean = true}},
        {core_Any_integer, {.integer = -3}},
        {core_Any_float, {.float_ = 1.5}},
        {core_Any_bytes, {.bytes = {(const uint8_t[]){9}, 1}}},
        object,
        {core_Any_map, {.map = {&entry, 1}}},
    };
    core_Any back;
    TB_TRY(lab_Echo_any((core_Any){core_Any_list, {.list = {all, 7}}}, &back));
    const core_Any *const items = back.as.list.data;
    check("any", items[3].as.float_ == 1.5 &&
                     same_text(items[6].as.map.data[0].value.as.text, tb_text("one")));
    lab_Thing thing;
    lab_Machine machine;
    TB_TRY(lab_Echo_any(object, &back));
    TB_TRY(lab_Thing_From_any(back.as.object, &thing));
    check("any object", thing.handle == anchor.handle);
    refused(lab_Machine_From_any(back.as.object, &machine), TB_WRONG_TYPE);
    return TB_OK;
}

tb_status shapes(lab_Thing anchor) {
    lab_Traits traits;
    TB_TRY(lab_Echo_traits(lab_Traits_last | lab_Traits_brave, &traits));
    check("wide flags", traits == 0x8000000000000001);
    const tb_Entry_str_i64 entries[] = {{tb_text("b"), 1}, {tb_text("a"), -2}};
    lab_Scores scores;
    TB_TRY(lab_Echo_scores((lab_Scores){entries, 2}, &scores));
    check("map", same_text(scores.data[0].key, tb_text("b")) && scores.data[1].value == -2);
    TB_TRY(variants(anchor));
    lab_Tile tile;
    TB_TRY(lab_Echo_tile((lab_Tile){{{1, 2, 3, 4, 5, 255}}, 0.5f}, &tile));
    check("array", tile.edges.items[5] == 255 && tile.height == 0.5f);
    TB_TRY(recursion());
    return dynamic(anchor);
}

static tb_status nothing(TB_UNUSED void *context) {
    return TB_OK;
}

static tb_status count_letters(void *letters, lab_Thing thing, bool *goes_on) {
    tb_str name;
    TB_TRY(lab_Thing_name(thing, &name));
    *(size_t *)letters += name.size;
    *goes_on = true;
    return TB_OK;
}

static tb_status poked(TB_UNUSED void *context, lab_ThingPokedEvent *event) {
    tb_str name;
    TB_TRY(lab_Thing_name(event->sender, &name));
    event->force += (int32_t)name.size;
    return TB_OK;
}

static tb_status coins(void) {
    lab_Coin coin;
    lab_Token token;
    uint32_t number;
    TB_TRY(lab_Coin_strike(2026, &coin));
    TB_TRY(lab_Token_value(lab_Coin_as_Token(coin), &number));
    check("base", number == 2026);
    TB_TRY(lab_Coin_release(coin));
    TB_TRY(lab_Token_mint(2500, &token));
    TB_TRY(lab_Coin_from_Token(token, &coin));
    TB_TRY(lab_Coin_year(coin, &number));
    check("derived", number == 2500);
    TB_TRY(lab_Token_release(token));
    TB_TRY(lab_Token_mint(5, &token));
    refused(lab_Coin_from_Token(token, &coin), TB_WRONG_TYPE);
    return lab_Token_release(token);
}

tb_status calls(lab_Thing anchor) {
    lab_BenchGreetOptions asking = lab_BenchGreetOptions_defaults();
    asking.mark = tb_text("?");
    tb_str plain, asked;
    TB_TRY(lab_Bench_greet(tb_text("a"), &plain));
    TB_TRY(lab_Bench_greet_with(tb_text("b"), asking, &asked));
    check("defaults", same_text(plain, tb_text("a 2 ! 5")) && same_text(asked, tb_text("b 2 ? 5")));
    bool without, with;
    TB_TRY(lab_Bench_offer(&without));
    TB_TRY(lab_Bench_offer_with((lab_Bench_offer_Done){.run = nothing}, &with, NULL));
    check("no callback", !without && with);
    size_t letters = 0;
    uint32_t shown;
    TB_TRY(lab_Thing_each((lab_Thing_each_Visit){count_letters, &letters, NULL}, &shown));
    check("scoped", shown == 1 && letters == 6);
    TB_TRY(lab_Thing_on_poked(anchor, (lab_Thing_on_poked_Handler){.run = poked}, NULL));
    tb_Option_i32 dealt;
    TB_TRY(lab_Bench_strike(anchor, 3, &dealt));
    check("own event", dealt.present && dealt.value == 3);
    return coins();
}

static tb_status damage(lab_DamageEvent *event) {
    const size_t count = event->tags.size;
    tb_str *const tags = tb_scratch((count + 1) * sizeof(tb_str));
    for (size_t at = 0; at < count; at++) {
        tags[at] = event->tags.data[at];
    }
    TB_TRY(lab_Thing_name(event->target, &tags[count]));
    event->amount *= 2;
    event->tags = (tb_List_str){tags, count + 1};
    event->cancelled = event->fire;
    return event->amount < 0 ? tb_fail("Healing") : TB_OK;
}
TB_HOOK(lab_Hook_damage, damage);

static tb_status tuning(lab_TuningEvent *it) {
    *it = (lab_TuningEvent){false, (int8_t)-it->low, true, 440, (int16_t)-it->step, 2, it->by};
    return TB_OK;
}
TB_HOOK(lab_Hook_tuning, tuning);
