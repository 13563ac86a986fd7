/* Leaves an asset in each place that keeps one: a file's shared copy, an object, and storage. */

#include <towbar.h>

typedef struct {
    int64_t pitch;
} Tune;

typedef struct {
    world_Asset shared;
    world_Asset own;
} Shelf;

static const tb_component tune_type = {.name = "tune", TB_FIELDS(Tune, TB_FIELD(Tune, pitch))};

static const tb_component shelf_type = {
    .name = "shelf",
    TB_FIELDS(Shelf, TB_FIELD(Shelf, shared, .asset_type = "tune"),
              TB_FIELD(Shelf, own, .asset_type = "tune")),
};

static tb_status start(void) {
    TB_TRY(tb_register_asset(&tune_type));
    return tb_register(&shelf_type);
}
TB_HOOK(core_Hook_start, start);

static tb_status fill_shelf(void) {
    world_Blueprint crate;
    world_Object object;
    const tb_str components =
        tb_text("{\"curator.shelf\": {\"shared\": {\"$asset\": \"curator_res/Low.asset\"},"
                "\"own\": {\"$data\": {\"pitch\": 5}}}}");
    const core_Vec3 aside = {-20, 1, 0};
    TB_TRY(world_Blueprint_load(tb_text("Props/Crate"), &crate));
    TB_TRY(world_Blueprint_spawn_with(crate, tb_text("Shelf"), aside, components, &object));
    world_Blueprint_release(crate);

    Shelf shelf;
    TB_TRY(tb_read_component(object, &shelf_type, &shelf));
    TB_TRY(world_Asset_save(shelf.shared, tb_text("first")));
    return tb_write_asset(shelf.shared, &tune_type, &(Tune){3});
}

static tb_status read_shelf(void) {
    world_Object object;
    world_Asset copy;
    Shelf shelf;
    Tune shared, own, stored;
    TB_TRY(world_Object_find(tb_text("Shelf"), &object));
    TB_TRY(world_Asset_load_saved(tb_text("first"), &copy));
    TB_TRY(tb_read_component(object, &shelf_type, &shelf));
    TB_TRY(tb_read_asset(shelf.shared, &tune_type, &shared));
    TB_TRY(tb_read_asset(shelf.own, &tune_type, &own));
    TB_TRY(tb_read_asset(copy, &tune_type, &stored));
    tb_info("shared %d, own %d, stored %d", (int)shared.pitch, (int)own.pitch, (int)stored.pitch);
    return TB_OK;
}

static tb_status enter(core_EnterReason reason) {
    if (core_Instance_side() == core_Side_client) return TB_OK;
    return reason == core_EnterReason_new_world ? fill_shelf() : read_shelf();
}
TB_HOOK(core_Hook_enter, enter);
