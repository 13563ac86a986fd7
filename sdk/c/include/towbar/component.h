/* Components: plain structs whose fields the host owns, and whose methods run once per object. */
#pragma once

#include "../towbar.h"

TB_BEGIN_C

typedef struct tb_field {
    const char *name;
    size_t offset;
    world_FieldType kind;
    bool replicated;
} tb_field;

/** `self` is the component's struct. An error is logged, and other objects still get their turn. */
typedef tb_status tb_method(void *self, world_Object object, float dt);

/**
 * A type of component:
 *
 *     static const tb_component beacon = {
 *         .name = "beacon",
 *         TB_FIELDS(Beacon, TB_REPLICATED(Beacon, is_lit), TB_FIELD(Beacon, height)),
 *         .tick = tick,
 *     };
 */
typedef struct tb_component {
    /** Blueprints know it as `<mod id>.<name>`. */
    const char *name;
    size_t size;
    const tb_field *fields;
    size_t field_count;
    /** A struct with the values of a new component. Without one, they are zeros. */
    const void *defaults;
    /** Within a mod, components with a lower order run first. */
    int32_t order;
    /** Each tick on the server, before physics. */
    tb_method *pre_tick;
    /** Each tick on the server, after physics. */
    tb_method *tick;
    /** Each tick on the client. Changes to replicated fields are not kept there. */
    tb_method *client_tick;
} tb_component;

#define TB_FIELDS(type, ...)                                                                       \
    .size = sizeof(type), .fields = (const tb_field[]){__VA_ARGS__},                               \
    .field_count = sizeof((const tb_field[]){__VA_ARGS__}) / sizeof(tb_field)

/** A member that is `bool`, `int64_t`, `float`, `tb_str`, `core_Vec3` or `core_Quat`. */
#define TB_FIELD(type, member) TB_FIELD_(type, #member, member, false)
/** The same, and the server sends each change to the clients. */
#define TB_REPLICATED(type, member) TB_FIELD_(type, #member, member, true)

// clang-format off
#define TB_FIELD_(type, name, member, replicated)                                                  \
    {name, offsetof(type, member),                                                                 \
     _Generic(((type *)0)->member,                                                                 \
              bool: world_FieldType_boolean, int64_t: world_FieldType_integer,                     \
              float: world_FieldType_float, tb_str: world_FieldType_text,                          \
              core_Vec3: world_FieldType_vector, core_Quat: world_FieldType_rotation),             \
     replicated}
// clang-format on

/** Tells the host about a component. Call it from `start`. The description must outlive the mod. */
tb_status tb_register(const tb_component *component);

TB_END_C
