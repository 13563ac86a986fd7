/* Does on the client what its setting `act` says, and holds on to all that it makes. */

#include <string.h>
#include <towbar.h>

#define HOARD(make)                                                                                \
    do {                                                                                           \
        int count = 0;                                                                             \
        while ((make) == TB_OK)                                                                    \
            count++;                                                                               \
        tb_info("%d: %s", count, tb_error_message().data);                                         \
    } while (0)

static stage_Mesh mesh;
static stage_Node node;
static stage_Sound sound;
static stage_Texture texture;
static stage_Batch batch;
static stage_Widget widget;
static stage_Camera camera;
static stage_Voice voice;

static int thousandths(float value) {
    return (int)(value * 1000 + (value < 0 ? -0.5f : 0.5f));
}

static tb_status show_mesh(tb_str path) {
    stage_Bounds box;
    TB_TRY(stage_Mesh_load(path, &mesh));
    TB_TRY(stage_Node_create(mesh, &node));
    TB_TRY(stage_Mesh_bounds(mesh, &box));
    tb_info("%d %d %d %d %d %d", thousandths(box.min.x), thousandths(box.min.y),
            thousandths(box.min.z), thousandths(box.max.x), thousandths(box.max.y),
            thousandths(box.max.z));
    return TB_OK;
}

static tb_status hoard(const char *what) {
    const core_Vec3 end = {0, 1, 0};
    TB_TRY(stage_Mesh_of_shape(world_ShapeKind_sphere, &mesh));
    TB_TRY(stage_Sound_load(tb_text("m_res/a.wav"), &sound));
    int files = 0;
    if (!strcmp(what, "nodes")) HOARD(stage_Node_create(mesh, &node));
    if (!strcmp(what, "batches")) HOARD(stage_Batch_create(mesh, &batch));
    if (!strcmp(what, "widgets")) HOARD(stage_Widget_bar(&widget));
    if (!strcmp(what, "cameras")) HOARD(stage_Camera_take(&camera));
    if (!strcmp(what, "voices")) HOARD(stage_Voice_start(sound, true, &voice));
    if (!strcmp(what, "lines")) HOARD(stage_Debug_line(end, end, (core_Vec4){1, 1, 1, 1}));
    if (!strcmp(what, "files"))
        HOARD(stage_Texture_load(tb_format("none/%d.png", files++), &texture));
    return TB_OK;
}

static tb_status enter(TB_UNUSED core_EnterReason reason) {
    tb_str act;
    TB_TRY(core_Settings_text(tb_text("act"), &act));
    if (core_Instance_side() == core_Side_server) return TB_OK;
    if (!strncmp(act.data, "mesh ", 5)) return show_mesh(tb_text(act.data + 5));
    if (!strncmp(act.data, "hoard ", 6)) return hoard(act.data + 6);
    if (!strncmp(act.data, "texture ", 8)) {
        TB_TRY(stage_Texture_load(tb_text(act.data + 8), &texture));
        tb_info("loaded");
    } else if (!strncmp(act.data, "sound ", 6)) {
        float seconds;
        TB_TRY(stage_Sound_load(tb_text(act.data + 6), &sound));
        TB_TRY(stage_Sound_seconds(sound, &seconds));
        tb_info("%d ms", thousandths(seconds));
    } else {
        TB_TRY(stage_Mesh_of_shape(world_ShapeKind_sphere, &mesh));
        TB_TRY(stage_Widget_bar(&widget));
        TB_TRY(stage_Camera_take(&camera));
        TB_TRY(stage_Sound_load(tb_text("m_res/a.wav"), &sound));
    }
    return TB_OK;
}
TB_HOOK(core_Hook_enter, enter);
