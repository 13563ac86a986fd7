/* From a `tb_component` to what the host and the encoding need. */

#include "towbar/component_layout.h"

static const tb_type *type_of(const tb_field *field) {
    switch (field->kind) {
    case world_FieldType_boolean:
        return &tb_bool_type_;
    case world_FieldType_float:
        return &tb_float32_type_;
    case world_FieldType_text:
        return &tb_str_type_;
    case world_FieldType_vector:
        return &core_Vec3_type_;
    case world_FieldType_rotation:
        return &core_Quat_type_;
    case world_FieldType_choice:
        return &tb_int32_type_;
    case world_FieldType_group:
        return tb_row_type(field->group);
    case world_FieldType_nothing:
        return NULL;
    default:
        return &tb_int64_type_;
    }
}

static const tb_type *made(uint32_t kind, size_t size, size_t count, const tb_member *members) {
    tb_type *const type = tb_scratch(sizeof *type);
    *type = (tb_type){kind, (uint32_t)size, (uint32_t)count, members};
    return type;
}

static const tb_type *wrapped_type_of(const tb_field *field) {
    if (!field->wrapper_size) return type_of(field);
    tb_member *const inner = tb_scratch(sizeof *inner);
    *inner = (tb_member){type_of(field), (uint32_t)field->value_offset, 0};
    const bool is_list = field->wrapper != world_FieldType_optional;
    return made(is_list ? TB_KIND_LIST : TB_KIND_OPTION, field->wrapper_size, 1, inner);
}

const tb_type *tb_row_type(const tb_component *component) {
    tb_member *const members = tb_scratch(component->field_count * sizeof(tb_member));
    for (size_t index = 0; index < component->field_count; index++) {
        const tb_field *const field = &component->fields[index];
        members[index] = (tb_member){wrapped_type_of(field), (uint32_t)field->offset, 0};
        if (component->is_variant) members[index].padding = (uint32_t)index;
    }
    const uint32_t kind = component->is_variant ? TB_KIND_VARIANT : TB_KIND_RECORD;
    return made(kind, component->size, component->field_count, members);
}

static tb_str text_or_empty(const char *text) {
    return tb_text(text ? text : "");
}

static tb_List_str words(const char *text) {
    tb_str *const found = tb_scratch((text_or_empty(text).size / 2 + 1) * sizeof(tb_str));
    size_t count = 0;
    for (const char *at = text; at && *at; at++) {
        if (*at == ' ') continue;
        if (at == text || at[-1] == ' ') found[count++] = (tb_str){at, 0};
        found[count - 1].size++;
    }
    return (tb_List_str){found, count};
}

static tb_bytes defaults_of(const tb_component *component) {
    if (!component->defaults) return (tb_bytes){NULL, 0};
    return tb_encode(tb_row_type(component), component->defaults);
}

/* Adds to `count`, and writes the fields unless `out` is null. */
static tb_status describe(const tb_component *component, world_Field *out, size_t *count) {
    for (size_t index = 0; index < component->field_count; index++) {
        const tb_field *const field = &component->fields[index];
        const bool is_group = field->kind == world_FieldType_group;
        if (is_group && !field->group) {
            return tb_fail("`%s` needs a `.group`, or a type that a field can have", field->name);
        }
        const bool is_variant = is_group && field->group->is_variant;
        const world_FieldType kind = is_variant ? world_FieldType_variant : field->kind;
        for (int level = field->wrapper_size ? 0 : 1; level < 2; level++, ++*count) {
            if (!out) continue;
            out[*count] = (world_Field){
                .name = tb_text(field->name),
                .kind = level == 0 ? field->wrapper : kind,
                .members = is_group ? (uint32_t)field->group->field_count : 0,
                .choices = words(field->choices),
                .asset_type = text_or_empty(field->asset_type),
                .unit = text_or_empty(field->unit),
                .about = text_or_empty(field->about),
                .min = field->min,
                .max = field->max,
                .replicated = field->replicated,
                .unreliable = field->unreliable,
            };
            if (is_group) out[*count].defaults = defaults_of(field->group);
        }
        if (is_group) TB_TRY(describe(field->group, out, count));
    }
    return TB_OK;
}

/* The same. What is removed comes last, and leads to no field. */
static size_t migrations_of(const tb_component *component, world_Migration *out) {
    size_t count = 0;
    for (size_t index = 0; index <= component->field_count; index++) {
        const tb_field *const field =
            index < component->field_count ? &component->fields[index] : NULL;
        const tb_List_str earlier = words(field ? field->renamed_from : component->removed);
        for (size_t word = 0; word < earlier.size; word++, count++) {
            if (out)
                out[count] =
                    (world_Migration){earlier.data[word], tb_text(field ? field->name : "")};
        }
    }
    return count;
}

tb_status tb_layout_of(const tb_component *component, world_Layout *out) {
    size_t room = 0, count = 0;
    TB_TRY(describe(component, NULL, &room));
    world_Field *const fields = tb_scratch(room * sizeof *fields);
    TB_TRY(describe(component, fields, &count));
    world_Migration *const migrations =
        tb_scratch(migrations_of(component, NULL) * sizeof *migrations);
    *out = (world_Layout){
        .name = text_or_empty(component->name),
        .about = text_or_empty(component->about),
        .fields = {fields, count},
        .defaults = defaults_of(component),
        .migrations = {migrations, migrations_of(component, migrations)},
    };
    return TB_OK;
}
