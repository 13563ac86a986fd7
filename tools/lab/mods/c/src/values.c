/* Every kind of value, at its extremes. */

#include <float.h>
#include <math.h>

#include "scenario.h"

/* What `lab_Echo_<name>` returns for a value. */
#define ECHO(name, type, ...)                                                                      \
    __extension__({                                                                                \
        type echoed;                                                                               \
        TB_TRY(lab_Echo_##name(__VA_ARGS__, &echoed));                                             \
        echoed;                                                                                    \
    })

static tb_status scalars(void) {
    check("bool", ECHO(bool, bool, true) && !ECHO(bool, bool, false));
    check("u8", ECHO(u8, uint8_t, UINT8_MAX) == UINT8_MAX);
    check("u16", ECHO(u16, uint16_t, UINT16_MAX) == UINT16_MAX);
    check("u32", ECHO(u32, uint32_t, UINT32_MAX) == UINT32_MAX);
    check("u64", ECHO(u64, uint64_t, lab_HUGE) == UINT64_MAX && ECHO(u64, uint64_t, 0) == 0);
    check("i8", ECHO(i8, int8_t, INT8_MIN) == INT8_MIN && lab_Echo_sure_i8(INT8_MIN) == INT8_MIN);
    check("i16",
          ECHO(i16, int16_t, INT16_MIN) == INT16_MIN && ECHO(i16, int16_t, INT16_MAX) == INT16_MAX);
    check("i32",
          ECHO(i32, int32_t, INT32_MIN) == INT32_MIN && ECHO(i32, int32_t, lab_ANSWER) == -42);
    check("i64",
          ECHO(i64, int64_t, lab_TINY) == INT64_MIN && ECHO(i64, int64_t, INT64_MAX) == INT64_MAX);
    check("f32",
          ECHO(f32, float, FLT_MAX) == FLT_MAX && ECHO(f32, float, lab_THIRD) == 1.0f / 3.0f);
    check("f64", ECHO(f64, double, 5e-324) == 5e-324 && signbit(ECHO(f64, double, -0.0)));
    check("nan", tb_f32_slot(ECHO(f32, float, tb_slot_f32(0xffc00123))) == 0x7fc00000);
    check("enum", ECHO(gear, lab_Gear, lab_Gear_reverse) == lab_Gear_reverse &&
                      ECHO(gear, lab_Gear, 99) == 99);
    check("flags",
          ECHO(layers, lab_Layers, lab_Layers_top | lab_Layers_ground) == 0x80000001 && lab_READY);
    return TB_OK;
}

static tb_status sequences(void) {
    check("text",
          ECHO(text, tb_str, tb_text("")).size == 0 &&
              same_text(ECHO(text, tb_str, tb_text(lab_GREETING)), tb_text("héllo \"you\"\n")));
    const tb_str wide = {"日本\0🚀", sizeof "日本\0🚀" - 1};
    check("wide text", same_text(ECHO(text, tb_str, wide), wide));
    const uint8_t ends[] = {0, 255};
    const tb_bytes none = ECHO(data, tb_bytes, (tb_bytes){NULL, 0});
    const tb_bytes two = ECHO(data, tb_bytes, (tb_bytes){ends, 2});
    check("bytes", none.size == 0 && two.size == 2 && two.data[1] == 255);
    const tb_str words[] = {tb_text(""), tb_text("é")};
    const tb_List_str texts = ECHO(texts, tb_List_str, (tb_List_str){words, 2});
    check("texts", texts.size == 2 && same_text(texts.data[1], words[1]) &&
                       lab_Echo_sure_texts((tb_List_str){NULL, 0}).size == 0);
    const tb_Option_Option_u8 options[] = {
        {false, {false, 0}}, {true, {false, 0}}, {true, {true, 255}}};
    for (size_t at = 0; at < 3; at++) {
        const tb_Option_Option_u8 back = ECHO(maybe, tb_Option_Option_u8, options[at]);
        check("options", memcmp(&back, &options[at], sizeof back) == 0);
    }
    const uint32_t counts[] = {256, 257, 1 << 20};
    for (size_t turn = 0; turn < 3; turn++) {
        tb_bytes ramp;
        TB_TRY(lab_Bench_ramp(counts[turn], &ramp));
        bool counts_up = ramp.size == counts[turn];
        for (size_t at = 0; at < ramp.size; at += 64) {
            counts_up &= ramp.data[at] == (uint8_t)at;
        }
        check("ramp", counts_up && ramp.data[ramp.size - 1] == (uint8_t)(ramp.size - 1));
    }
    return TB_OK;
}

static bool is_sample(lab_Padded it) {
    return it.small == 255 && it.large == -1e300 && it.gear == lab_Gear_drive && it.on;
}

static tb_status records(lab_Thing anchor) {
    const lab_Padded padded = {255, -1e300, lab_Gear_drive, true}, pair[] = {padded, padded};
    check("flat",
          is_sample(ECHO(padded, lab_Padded, padded)) && is_sample(lab_Echo_sure_padded(padded)));
    const tb_List_lab_Padded list =
        ECHO(padded_list, tb_List_lab_Padded, (tb_List_lab_Padded){pair, 2});
    check("flat list", list.size == 2 && is_sample(list.data[1]));
    const int16_t row[] = {INT16_MIN, 2};
    const tb_List_i16 rows[] = {{NULL, 0}, {row, 2}};
    const lab_Tree tree = {tb_text("oak"), {1, 2, 3}, {pair, 1}, {true, tb_text("é")}, {rows, 2}};
    const lab_Tree back = ECHO(tree, lab_Tree, tree);
    check("tree", same_text(back.name, tree.name) && back.at.z == 3 &&
                      is_sample(back.leaves.data[0]) &&
                      same_text(back.note.value, tree.note.value) &&
                      back.rows.data[1].data[0] == INT16_MIN);
    const lab_Thing targets[] = {{0}, anchor};
    for (size_t at = 0; at < 2; at++) {
        const lab_Link link = ECHO(link, lab_Link, (lab_Link){anchor, targets[at], -1});
        check("link", link.from.handle == anchor.handle && link.to.handle == targets[at].handle &&
                          link.weight == -1 &&
                          ECHO(thing, lab_Thing, targets[at]).handle == targets[at].handle);
    }
    TB_BEGIN_GENERATED
    return lab_Bench_old();
    TB_END_GENERATED
}

static tb_status note(const char *label, core_Vec3 vector) {
    const float parts[] = {vector.x, vector.y, vector.z};
    return lab_Bench_note(tb_text(label), (tb_List_f32){parts, 3});
}

static tb_status maths(void) {
    const core_Vec3 one = {1.1f, 2.2f, 3.3f}, other = {-4.7f, 5.9f, 0.61f};
    const core_Quat turn = tb_quat_mul(tb_quat_from_axis_angle(tb_vec3_normalize(one), 0.7f),
                                       tb_quat_from_axis_angle(tb_vec3(0, 1, 0), -2.1f));
    const core_Mat4 matrix = tb_mat4_from_transform(one, turn, other);
    TB_TRY(note("cross", tb_vec3_scale(tb_vec3_cross(one, other), tb_vec3_dot(one, other))));
    TB_TRY(note("lerp", tb_vec3_scale(tb_vec3_lerp(one, other, 0.3f), tb_vec3_length(one))));
    TB_TRY(note("rotate", tb_quat_rotate(turn, other)));
    TB_TRY(note("inverse", tb_quat_rotate(tb_quat_inverse(turn), other)));
    TB_TRY(note("transform", tb_mat4_transform_point(tb_mat4_mul(matrix, matrix), other)));
    TB_TRY(note("slerp", tb_quat_rotate(tb_quat_slerp(turn, tb_quat_identity(), 0.3f), other)));
    return note("undo", tb_mat4_transform_point(tb_mat4_inverse(matrix), one));
}

tb_status values(lab_Thing anchor) {
    TB_TRY(scalars());
    TB_TRY(sequences());
    TB_TRY(records(anchor));
    return maths();
}
