/* Components and data assets, on top of `components.define` and rows. */

#include "towbar/component_layout.h"

static tb_moment *moment_for(const tb_component *component, world_Phases phase) {
    if (phase == world_Phases_created) return component->created;
    if (phase == world_Phases_ready) return component->ready;
    return phase == world_Phases_destroyed ? component->destroyed : NULL;
}

static tb_method *method_for(const tb_component *component, world_Phases phase) {
    if (phase == world_Phases_pre_tick) return component->pre_tick;
    if (phase == world_Phases_tick) return component->tick;
    if (phase == world_Phases_client_tick) return component->client_tick;
    return phase == world_Phases_update ? component->update : NULL;
}

static bool has_fixed_size(const tb_type *type) {
    for (size_t index = 0; type->kind == TB_KIND_RECORD && index < type->member_count; index++) {
        if (!has_fixed_size(type->members[index].type)) return false;
    }
    return type->kind <= TB_KIND_FLOAT || type->kind == TB_KIND_RECORD;
}

/* Rows of a fixed size are changed where they lie. Others are encoded anew, since they may grow. */
static tb_status run(void *context, world_Phases phase, float dt, tb_List_world_Object objects,
                     tb_bytes rows, tb_bytes *out) {
    const tb_component *const component = context;
    tb_method *const method = method_for(component, phase);
    tb_moment *const moment = moment_for(component, phase);
    const tb_type *const row = tb_row_type(component);
    const bool is_in_place = has_fixed_size(row);
    uint8_t *const values = tb_scratch((is_in_place ? 1 : objects.size) * row->size);
    tb_reader before = {rows.data, rows.size};
    size_t size = 0;
    for (size_t index = 0; index < objects.size; index++) {
        void *const self = values + (is_in_place ? 0 : index * row->size);
        uint8_t *const place = is_in_place ? (uint8_t *)before.next : NULL;
        tb_read(&before, row, self);
        if ((method && method(self, objects.data[index], dt) != TB_OK) ||
            (moment && moment(self, objects.data[index]) != TB_OK)) {
            core_Abi_hook_failed(tb_format("%s: %s", component->name, tb_error_message().data));
        }
        size += tb_write(place, row, self);
    }
    *out = rows;
    if (is_in_place) return TB_OK;
    uint8_t *const after = tb_scratch(size);
    for (size_t index = 0, at = 0; index < objects.size; index++) {
        at += tb_write(after + at, row, values + index * row->size);
    }
    *out = (tb_bytes){after, size};
    return TB_OK;
}

tb_status tb_register(const tb_component *component) {
    world_Layout layout;
    TB_TRY(tb_layout_of(component, &layout));
    world_Phases phases = 0;
    for (world_Phases phase = 1; phase <= world_Phases_destroyed; phase <<= 1) {
        if (method_for(component, phase) || moment_for(component, phase)) phases |= phase;
    }
    const world_Components_define_Run callback = {run, (void *)component, NULL};
    return world_Components_define(layout, component->order, phases, callback, NULL);
}

tb_status tb_register_asset(const tb_component *type) {
    world_Layout layout;
    TB_TRY(tb_layout_of(type, &layout));
    return world_Asset_define(layout);
}

static tb_str full_name(const tb_component *component) {
    return tb_format("%s.%s", core_Instance_mod_id().data, component->name);
}

static tb_status read_row(tb_bytes row, const tb_component *component, void *out) {
    tb_read(&(tb_reader){row.data, row.size}, tb_row_type(component), out);
    return TB_OK;
}

tb_status tb_read_component(world_Object object, const tb_component *component, void *out) {
    tb_Option_bytes row;
    TB_TRY(world_Object_row(object, full_name(component), &row));
    if (row.present) return read_row(row.value, component, out);
    tb_fail("the object has no `%s`", full_name(component).data);
    return TB_NOT_FOUND;
}

tb_status tb_write_component(world_Object object, const tb_component *component,
                             const void *value) {
    return world_Object_set_row(object, full_name(component),
                                tb_encode(tb_row_type(component), value));
}

static tb_status require_type(world_Asset asset, const tb_component *type) {
    tb_str found;
    TB_TRY(world_Asset_type_name(asset, &found));
    if (strcmp(found.data, full_name(type).data) == 0) return TB_OK;
    tb_fail("the asset is a `%s`, not a `%s`", found.data, full_name(type).data);
    return TB_WRONG_TYPE;
}

tb_status tb_read_asset(world_Asset asset, const tb_component *type, void *out) {
    tb_bytes row;
    TB_TRY(require_type(asset, type));
    TB_TRY(world_Asset_row(asset, &row));
    return read_row(row, type, out);
}

tb_status tb_write_asset(world_Asset asset, const tb_component *type, const void *value) {
    TB_TRY(require_type(asset, type));
    return world_Asset_set_row(asset, tb_encode(tb_row_type(type), value));
}
