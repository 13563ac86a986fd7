/* Components, on top of `components.define`. */

#include "towbar.h"

static const tb_type *type_of(world_FieldType kind) {
    switch (kind) {
    case world_FieldType_boolean:
        return &tb_bool_type_;
    case world_FieldType_integer:
        return &tb_int64_type_;
    case world_FieldType_float:
        return &tb_float32_type_;
    case world_FieldType_text:
        return &tb_str_type_;
    case world_FieldType_vector:
        return &core_Vec3_type_;
    default:
        return &core_Quat_type_;
    }
}

/* A row is encoded as a record of the described fields would be. */
static tb_type row_type(const tb_component *component) {
    tb_member *const members = tb_scratch(component->field_count * sizeof(tb_member));
    for (size_t index = 0; index < component->field_count; index++) {
        const tb_field *const field = &component->fields[index];
        members[index] = (tb_member){type_of(field->kind), (uint32_t)field->offset, 0};
    }
    const uint32_t size = (uint32_t)component->size, count = (uint32_t)component->field_count;
    return (tb_type){TB_KIND_RECORD, size, count, members};
}

static tb_status run(void *context, world_Phases phase, float dt, tb_List_world_Object objects,
                     tb_bytes rows, tb_bytes *out) {
    const tb_component *const component = context;
    tb_method *const method = phase == world_Phases_pre_tick      ? component->pre_tick
                              : phase == world_Phases_tick        ? component->tick
                              : phase == world_Phases_client_tick ? component->client_tick
                                                                  : NULL;
    const tb_type row = row_type(component);
    uint8_t *const values = tb_scratch(objects.size * row.size);
    tb_reader before = {rows.data, rows.size};
    size_t size = 0;
    for (size_t index = 0; index < objects.size; index++) {
        void *const self = values + index * row.size;
        tb_read(&before, &row, self);
        if (method && method(self, objects.data[index], dt) != TB_OK) {
            core_Abi_hook_failed(tb_format("%s: %s", component->name, tb_error_message().data));
        }
        size += tb_write(NULL, &row, self);
    }
    uint8_t *const after = tb_scratch(size);
    for (size_t index = 0, at = 0; index < objects.size; index++) {
        at += tb_write(after + at, &row, values + index * row.size);
    }
    *out = (tb_bytes){after, size};
    return TB_OK;
}

tb_status tb_register(const tb_component *component) {
    world_Field *const fields = tb_scratch(component->field_count * sizeof(world_Field));
    for (size_t index = 0; index < component->field_count; index++) {
        const tb_field *const field = &component->fields[index];
        fields[index] = (world_Field){tb_text(field->name), field->kind, field->replicated};
    }
    const tb_type row = row_type(component);
    const void *const zeros = memset(tb_scratch(row.size), 0, row.size);
    const world_ComponentType described = {
        .name = tb_text(component->name),
        .order = component->order,
        .phases = (component->pre_tick ? world_Phases_pre_tick : 0) |
                  (component->tick ? world_Phases_tick : 0) |
                  (component->client_tick ? world_Phases_client_tick : 0),
        .fields = {fields, component->field_count},
        .defaults = tb_encode(&row, component->defaults ? component->defaults : zeros),
    };
    const world_Components_define_Run callback = {run, (void *)component, NULL};
    return world_Components_define(described, callback, NULL);
}
